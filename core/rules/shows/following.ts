import type { Article } from '../../../shared/model/article'
import { conflict } from '../../../shared/model/identity'
import { type Rule, type RuleDraft, ruleDraftSchema } from '../../../shared/model/rule'
import { FOLLOW_WAIT_HOURS, type Follow, followSchema } from '../../../shared/model/show'
import { episodeIn, releaseOf } from '../../../shared/rules/conditions'
import { isPack, isRegular } from '../../../shared/rules/episode'
import { USUAL_RESOLUTION } from '../../../shared/rules/preferences'
import { languageOf, whyOtherLanguage } from '../../../shared/rules/shows/follow-conditions'
import { comparePlaces } from '../../../shared/rules/shows/place'
import type { Seen } from '../../../shared/rules/shows/show-facts'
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

function startAt(article: Article): Follow['from'] {
  const { season = null, numbers = [], pack = [], date = null, group = null } = episodeIn(article) ?? {}
  const place = pack.length > 0 ? { season: pack[0] ?? 1, number: 1 } : { season, number: numbers[0] ?? null }
  return { ...place, date: place.number === null ? date : null, group, postedAt: article.date }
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
    return { ...this.#draft(release.show, follow), chosenId: article.id }
  }

  /** From the newest episode that is stored, or else from the first to come. */
  fromName(typed: string): FollowDraft {
    const { planning, matcher } = this.#with
    const [, bare = typed.trim(), year] = /^(.*\S)\s*\(((?:19|20)\d\d)\)$/.exec(typed.trim()) ?? []
    if (!bare) throw new InputError('Name the show')
    const study = planning.newStudy()
    study.find(bare, matcher.stored())
    const plain = followSchema.parse({ year: year ? Number(year) : null })
    const singles = study
      .factsOf(bare)
      .seen.filter(({ article, episode }) => article && !isPack(episode) && !conflict(episode.year, plain.year))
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
