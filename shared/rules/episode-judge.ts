import type { Article } from '../model/article'
import { because } from '../model/reason'
import { takesOnce } from '../model/rule'
import { isDownloaded, type Take } from '../model/take'
import { extend, remember } from '../util/collections'
import type { CompiledRule } from './compile'
import { episodeFor } from './conditions'
import { type Occasion, type Past, type Ruling, skip, standby } from './decision'
import { isPack, isRegular } from './episode'
import type { Memory } from './episode-memory'
import { areApart, lookAlikesOf } from './shows/known-shows'
import { comparePlaces } from './shows/place'
import { episodesOut } from './shows/progress'
import type { ShowFacts } from './shows/show-facts'
import type { Sighting } from './shows/sighting'
import { Standing } from './shows/standing'

/** One article, as an episode of a show that one rule takes once. */
export interface Subject extends Sighting {
  article: Article
  standing: Standing
}

/** A fix replaces an episode, or a pack its pack, unless that same fix is held. */
function isNewFix({ episode: { fix, pack } }: Subject, held: Memory[]): boolean {
  const isFixed = ({ episode, take, libraryPath }: Memory): boolean => {
    // A pack is held as the episodes in its files, so only its take tells that it was taken whole.
    const seasons = take?.episode && !take.ticksFrom ? take.episode.pack : episode.pack
    return episode.fix !== fix && seasons.length >= pack.length && take?.status !== 'handled' && !libraryPath
  }
  return fix !== null && held.every(isFixed)
}

/** Whether it is better than a fallback that the rule took itself, and would replace. */
function isUpgrade({ episode, standing }: Subject, held: Memory[]): boolean {
  const { follow, id } = standing.compiled.rule
  if (!follow?.upgradeUntil) return false
  const rankOf = (resolution: number | null): number => follow.resolutions.indexOf(resolution ?? 0)
  const isWorse = ({ episode: { resolution }, take }: Memory): boolean =>
    take?.ruleId === id && rankOf(resolution) > Math.max(rankOf(episode.resolution), rankOf(follow.upgradeUntil))
  return held.every(isWorse)
}

/** Says whether a release is a new episode to a rule, remembering what the plan has taken so far. */
export class EpisodeJudge {
  readonly #past: Past
  readonly #occasion: Occasion
  readonly #standings = new Map<CompiledRule, Map<ShowFacts, Standing>>()
  readonly #subjects = new Map<CompiledRule, Map<Article, Subject | null>>()
  readonly #lookAlikes = new Map<ShowFacts, ShowFacts[]>()
  readonly #out = new Map<Standing, Sighting[]>()

  constructor(past: Past, occasion: Occasion) {
    this.#past = past
    this.#occasion = occasion
  }

  /** Null if the rule takes every release, or the title names no episode. */
  subjectOf(compiled: CompiledRule, article: Article): Subject | null {
    if (!takesOnce(compiled.rule)) return null
    return remember(
      remember(this.#subjects, compiled, () => new Map()),
      article,
      () => {
        const { follow, show } = compiled.rule
        const episode = episodeFor(compiled, article)
        if (!episode) return null
        const facts = this.#past.factsOf(follow ? show : (episode.show ?? ''))
        return extend(facts.sight(episode, article.date), { article, standing: this.#standingOf(compiled, facts) })
      },
    )
  }

  whyNot(subject: Subject, earlier: Take | null): Ruling | null {
    return (
      this.#whyNotFollowed(subject, earlier) ??
      this.#whyRepeat(subject) ??
      this.#whyRemoved(subject, earlier) ??
      this.#whyLookAlike(subject)
    )
  }

  /** Why the release is not the followed show's, or not for certain. It holds for a pack too. */
  whyDoubtful(subject: Subject): Ruling | null {
    const { episode, standing } = subject
    const { follow, show: name } = standing.compiled.rule
    if (!follow) return null
    if (this.#past.factsOf(episode.show ?? '') !== standing.facts) {
      const isAsked =
        standing.isNear(subject) && !standing.placesOf(subject).every((place) => standing.isBeforeStart(place))
      return isAsked
        ? standby(because('doubtful-name', { name: episode.show ?? '', show: name }))
        : skip(because('other-show', { show: name }))
    }
    if (standing.isOtherYear(subject)) return skip(because('other-year', { year: episode.year }))
    if (!isRegular(episode)) return null
    if (standing.isOtherCount(subject)) return skip(because('other-count'))
    const doubt = standing.held.covering(subject).length > 0 ? null : standing.doubtAbout(subject)
    return doubt && (doubt.code === 'before-start' ? skip(doubt) : standby(doubt))
  }

  /** What the held release that it replaces is, if it is an upgrade. */
  upgraded(subject: Subject): Memory | undefined {
    const held = subject.standing.held.covering(subject)
    return isUpgrade(subject, held) ? held.at(-1) : undefined
  }

  isLaterOut({ standing, ...sighting }: Subject): boolean {
    const last = standing.placesOf(sighting).at(-1)
    const isLater = (other: Sighting): boolean =>
      !isPack(other.episode) && standing.placesOf(other).some((place) => last && comparePlaces(place, last) > 0)
    return isRegular(sighting.episode) && this.outOf(standing).some(isLater)
  }

  outOf(standing: Standing): Sighting[] {
    return remember(this.#out, standing, () => episodesOut(standing).out)
  }

  /** Notes that the plan takes the release, or these parts of it. */
  reserve(subject: Subject, settled: boolean, parts?: Sighting[]): void {
    const { article: _, standing, ...whole } = subject
    for (const sighting of parts ?? [whole]) standing.hold(extend(sighting, { take: null, holding: 'coming', settled }))
    standing.beginWith(whole)
  }

  #standingOf(compiled: CompiledRule, facts: ShowFacts): Standing {
    return remember(
      remember(this.#standings, compiled, () => new Map()),
      facts,
      () => new Standing(compiled, facts, this.#past),
    )
  }

  #whyNotFollowed(subject: Subject, earlier: Take | null): Ruling | null {
    const { standing, episode, article } = subject
    const { follow } = standing.compiled.rule
    const doubt = this.whyDoubtful(subject)
    if (!follow || doubt) return doubt
    const { start } = standing
    if (!isRegular(episode)) {
      const isOld = start && typeof follow.from === 'object' && article.date < (follow.from.postedAt ?? 0)
      return isOld ? skip(because('before-start', { start })) : null
    }
    const places = standing.placesOf(subject)
    if (start && episode.pack.length === 0 && places.every((place) => standing.isBeforeStart(place)))
      return skip(because('before-start', { start }))
    if (isPack(episode)) return skip(because('pack-not-needed'))
    // A follow that has yet to begin starts with what arrives, or else with the newest episode.
    const isStale = !start && !earlier && !this.#occasion.news?.has(article) && this.isLaterOut(subject)
    const newest = isStale
      ? this.outOf(standing)
          .flatMap((one) => standing.placesOf(one))
          .sort(comparePlaces)
          .at(-1)
      : undefined
    return newest ? skip(because('before-start', { start: newest })) : null
  }

  #whyRepeat(subject: Subject): Ruling | null {
    const { episode, standing } = subject
    const isRepeatOf = (held: Memory[]): boolean =>
      held.length > 0 && !(standing.compiled.rule.takeFixes && isNewFix(subject, held)) && !isUpgrade(subject, held)
    const all = standing.held.covering(subject)
    if (!isRepeatOf(all)) return null
    const settled = standing.held.covering(subject, (memory) => memory.settled)
    const repeat = (isRepeatOf(settled) ? settled[0] : all.find((memory) => !memory.settled)) ?? (all[0] as Memory)
    if (repeat.take?.status === 'handled' && repeat.take.reason && !isPack(episode)) return skip(repeat.take.reason)
    if (repeat.libraryPath && !isPack(episode)) return skip(because('in-library', { path: repeat.libraryPath }))
    const isTaken = repeat.settled || (repeat.take !== null && isDownloaded(repeat.take))
    const held = episode.pack.length > 0 || repeat.episode.pack.length > 0 ? repeat.episode : episode
    const reason = because(isTaken ? 'episode-taken' : 'episode-under-way', { episode: held })
    return repeat.settled ? skip(reason) : standby(reason)
  }

  /** An episode that the user removed unfinished is open only to releases that came after. */
  #whyRemoved(subject: Subject, earlier: Take | null): Ruling | null {
    const { byHand, news } = this.#occasion
    if (byHand || news?.has(subject.article)) return null
    const isSince = ({ holding, take }: Memory): boolean =>
      holding === 'removed' && (earlier?.createdAt ?? 0) <= (take?.endedAt ?? take?.updatedAt ?? 0)
    const isRemoved = subject.standing.unfinished.covering(subject, isSince).length > 0
    return isRemoved ? skip(because('episode-removed', { episode: subject.episode })) : null
  }

  /** The same episode is held under a name that differs by a country alone. */
  #whyLookAlike(subject: Subject): Ruling | null {
    const { compiled, facts } = subject.standing
    const name = subject.episode.show ?? ''
    if (compiled.rule.follow || !name || !isRegular(subject.episode)) return null
    const lookAlikes = remember(this.#lookAlikes, facts, () =>
      lookAlikesOf(name)
        .map((other) => this.#past.factsOf(other))
        .filter(
          (other) =>
            other !== facts && other.takes.length + other.articles.length > 0 && !areApart(other.show, facts.show),
        ),
    )
    const holder = lookAlikes.find((other) => this.#standingOf(compiled, other).held.covering(subject).length > 0)
    return holder ? standby(because('doubtful-name', { name, show: holder.show.names[0] ?? '' })) : null
  }
}
