import type { Article } from '../../../shared/model/article'
import { conflict } from '../../../shared/model/identity'
import { type Rule, type RuleDraft, ruleDraftSchema } from '../../../shared/model/rule'
import { FOLLOW_WAIT_HOURS, type Follow, followSchema, type Place } from '../../../shared/model/show'
import { parseRelease } from '../../../shared/release/release'
import { episodeIn, releaseOf } from '../../../shared/rules/conditions'
import { episodeOf, isPack, isRegular } from '../../../shared/rules/episode'
import { USUAL_RESOLUTION } from '../../../shared/rules/preferences'
import { languageOf, whyOtherLanguage } from '../../../shared/rules/shows/follow-conditions'
import { comparePlaces, namePlace } from '../../../shared/rules/shows/place'
import type { Seen, ShowFacts } from '../../../shared/rules/shows/show-facts'
import { whyNoSuchCount } from '../../../shared/rules/shows/show-words'
import { InputError } from '../../../shared/util/errors'
import type { Matcher } from '../matcher'
import type { Planning } from '../planning'
import type { RuleStore } from '../rule-store'

interface Needs {
  rules: RuleStore
  matcher: Matcher
  planning: Planning
}

export interface FollowDraft {
  /** Of the rule that follows the show already, if one does. */
  id?: string
  rule: RuleDraft
  chosenId?: string
}

/** The feeds that the rule is going to read. */
type Reading = Pick<RuleDraft, 'feeds' | 'folders'>

function startAt(article: Article): Follow['from'] {
  const { season = null, numbers = [], pack = [], date = null, group = null, part } = episodeIn(article) ?? {}
  const place = pack.length > 0 ? { season: pack[0] ?? 1, number: 1 } : { season, number: numbers[0] ?? null }
  return { ...place, date: place.number === null ? date : null, group, part, postedAt: article.date }
}

/** Drafts the rule that follows a show. Nothing is stored. */
export class Following {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** That release and the later episodes, in its resolution and language, from its group if that has them. */
  fromArticle(article: Article): FollowDraft {
    const release = releaseOf(article)
    const episode = episodeIn(article)
    if (!episode || !release.show || !isRegular(episode))
      throw new InputError(`“${article.title}” is not an episode of a show, so there is nothing to follow`)
    const { resolution, group, year } = release
    const follow = {
      ...languageOf(release),
      year,
      from: startAt(article),
      group: group ?? '',
      resolutions: resolution ? [resolution] : [],
    }
    const draft = this.#draft(release.show, follow)
    const begun = draft.id === undefined ? null : draft.rule.follow
    // To follow an earlier episode of a followed show moves its start back.
    const isEarlier = begun && this.#isBefore(article, draft.rule)
    const rule = isEarlier ? { ...draft.rule, follow: { ...begun, from: follow.from } } : draft.rule
    return { ...draft, rule, chosenId: article.id }
  }

  /** What is typed is a name, or else a title that no feed lists, or a name with a year or a season after it. */
  fromName(typed: string, reading?: Reading): FollowDraft {
    const name = typed.trim()
    if (!name) throw new InputError('Name the show')
    if (this.#factsOf(name).seen.length > 0) return this.#fromNewest(name, null, reading)
    const release = parseRelease(name)
    const episode = episodeOf(release, false)
    const isTitle = release.season !== null || release.seasons.length > 0 || release.resolution !== null
    if (!episode || !release.show || !isRegular(episode) || !isTitle) {
      const [, bare = name, year] = /^(.*[^\s.(])[\s.(]+((?:19|20)\d\d)\)?$/.exec(name) ?? []
      return this.#fromNewest(bare, year ? Number(year) : null, reading)
    }
    const { resolution, group, year } = release
    const { season, numbers, pack, date } = episode
    const place = pack.length > 0 ? { season: pack[0], number: 1 } : { season, number: numbers[0] ?? null }
    const from = { ...place, date: place.number === null ? date : null, group }
    const kept = resolution && { ...languageOf(release), resolutions: [resolution], group: group ?? '' }
    const { id, rule } = this.#fromNewest(release.show, year, reading)
    return { id, rule: id ? rule : ruleDraftSchema.parse({ ...rule, follow: { ...rule.follow, ...kept, from } }) }
  }

  /** A start that is a date, for a show whose titles have numbers, would take nothing. So would the reverse. */
  checkStart({ show, follow }: RuleDraft): void {
    if (typeof follow?.from !== 'object' || follow.from.postedAt !== null) return
    const whyNot = whyNoSuchCount(this.#factsOf(show), follow.from)
    if (whyNot) throw new InputError(`${show} cannot start at ${namePlace(follow.from)}: ${whyNot}`)
  }

  /** The rules that follow other shows under these names. Once the shows are one, each would take a copy. */
  mergedBy({ show, follow }: Rule, names: string[]): Rule[] {
    const { known } = this.#with.planning.newStudy()
    const others = new Set(names.map((name) => known.of(name)))
    others.delete(known.of(show))
    return this.#with.rules.all.filter(
      (rule) => follow && rule.follow && others.has(known.of(rule.show)) && !conflict(rule.follow.year, follow.year),
    )
  }

  #factsOf(show: string, reading?: Reading): ShowFacts {
    const { planning, matcher } = this.#with
    const [study, stored] = [planning.newStudy(), matcher.stored()]
    study.find(show, reading ? matcher.readBy(ruleDraftSchema.parse({ name: 'draft', ...reading }), stored) : stored)
    return study.factsOf(show)
  }

  #isBefore(article: Article, { show, follow }: RuleDraft): boolean {
    const [facts, episode] = [this.#factsOf(show), episodeIn(article)]
    if (!episode || typeof follow?.from !== 'object') return false
    const placeOf = (start: Follow['from']): Place | undefined => {
      if (typeof start !== 'object') return undefined
      const { number, postedAt, ...rest } = start
      const written = { ...episode, ...rest, pack: [], numbers: number === null ? [] : [number] }
      return facts.sight(written, postedAt ?? Date.now()).places[0]
    }
    const [chosen, start] = [placeOf(startAt(article)), placeOf(follow.from)]
    // Two counts that are not linked yet cannot be compared, but the times of posting can.
    const isOlder = article.date <= (follow.from.postedAt ?? article.date)
    return !!chosen && !!start && !chosen.date === !start.date && isOlder && comparePlaces(chosen, start) < 0
  }

  /** From the newest episode that its feeds have, or else from the first to come. */
  #fromNewest(bare: string, year: number | null, reading?: Reading): FollowDraft {
    const plain = followSchema.parse({ year })
    const singles = this.#factsOf(bare, reading).seen.filter(
      ({ article, episode }) => article && !isPack(episode) && !conflict(episode.year, plain.year),
    )
    const undubbed = singles.filter(({ article }) => article && !whyOtherLanguage(plain, releaseOf(article)))
    const distanceOf = ({ episode }: Seen): number =>
      Math.abs((episode.resolution ?? -USUAL_RESOLUTION) - USUAL_RESOLUTION)
    const candidates = undubbed.length > 0 ? undubbed : singles
    const [model] = candidates.toSorted((a, b) => distanceOf(a) - distanceOf(b) || b.postedAt - a.postedAt)
    if (!model?.article) return this.#draft(bare, plain)
    // Of two counts that are not linked yet, the start is in the one that the model uses.
    const alike = candidates.filter(({ episode }) => (episode.season === null) === (model.episode.season === null))
    const newest = alike.reduce(
      (a, b) => (a.places[0] && b.places[0] && comparePlaces(b.places[0], a.places[0]) > 0 ? b : a),
      model,
    )
    const { resolution } = model.episode
    const kept = { ...languageOf(releaseOf(model.article)), resolutions: resolution ? [resolution] : [] }
    const name =
      bare === bare.toLowerCase()
        ? (singles.find(({ episode }) => episode.show?.toLowerCase() === bare)?.episode.show ?? bare)
        : bare
    return this.#draft(name, { ...plain, ...kept, from: startAt(newest.article ?? model.article) })
  }

  /** A show that is followed already keeps its rule. */
  #draft(show: string, follow: Partial<Follow>): FollowDraft {
    const { rules, planning, matcher } = this.#with
    const study = planning.newStudy()
    study.find(show, matcher.stored())
    const isSame = (rule: Rule): boolean =>
      rule.follow !== null &&
      study.known.of(rule.show) === study.known.of(show) &&
      !conflict(rule.follow.year, follow.year)
    const existing = rules.all.find(isSame)
    if (existing) return { id: existing.id, rule: { ...ruleDraftSchema.parse(existing), enabled: true } }
    const isFree = (name: string): boolean => !rules.all.some((rule) => rule.name === name)
    let name = [show, follow.year && `${show} (${follow.year})`].find((one) => one && isFree(one)) || ''
    for (let number = 2; !name || !isFree(name); number++) name = `${show} (${number})`
    const rule = {
      name,
      show,
      follow: { ...follow, since: Date.now() },
      smartFilter: true,
      waitHours: FOLLOW_WAIT_HOURS,
    }
    return { rule: ruleDraftSchema.parse(rule) }
  }
}
