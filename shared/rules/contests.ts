import { because } from '../model/reason'
import { isDownloaded, type Take } from '../model/take'
import { remember } from '../util/collections'
import { HOUR, MINUTE } from '../util/units'
import { type Occasion, type Ruling, standby } from './decision'
import type { EpisodeJudge, Subject } from './episode-judge'
import { type Contest, compareScores, enter, type Score, scoreOf, USUAL_RESOLUTION, whyWait } from './preferences'
import { namePlace } from './shows/place'
import type { Standing } from './shows/standing'

/** However busy the feeds are, a release waits no longer than this for them. */
const MAX_WAIT_FOR_FEEDS_MS = 2 * MINUTE

/** Equal for the releases that compete to be one thing. */
function keyOf({ episode: { special, pack, year, part, fix }, places, standing }: Subject): string {
  const what = places.length + pack.length > 0 ? [places.map(namePlace), pack] : year
  return JSON.stringify([special, what, part, standing.compiled.rule.takeFixes && fix])
}

/** For each episode, which of the releases at hand a rule likes best, and whether it waits for a better one. */
export class Contests {
  readonly #episodes: EpisodeJudge
  readonly #occasion: Occasion
  readonly #contests = new Map<Standing, Map<string, Contest>>()
  readonly #usual = new Map<Standing, number>()

  constructor(episodes: EpisodeJudge, occasion: Occasion) {
    this.#episodes = episodes
    this.#occasion = occasion
  }

  enter(subject: Subject, earlier: Take | null): void {
    remember(this.#contests, subject.standing, () => new Map()).set(keyOf(subject), this.#with(subject, earlier))
  }

  isLedBy(subject: Subject): boolean {
    return this.#contests.get(subject.standing)?.get(keyOf(subject))?.best === subject.article
  }

  compare(a: Subject, b: Subject): number {
    return compareScores(this.#scoreOf(a), this.#scoreOf(b))
  }

  whyNotBest(subject: Subject, earlier: Take | null): Ruling | null {
    const { article, episode, standing } = subject
    const { now, chosenId, isMoreComing } = this.#occasion
    const { rule } = standing.compiled
    const { bestScore, best, since } = this.#with(subject, earlier)
    if (compareScores(this.#scoreOf(subject), bestScore) < 0)
      return standby(because('other-preferred', { title: best.title }))
    if (article.id === chosenId) return null

    const reason = whyWait(standing.compiled, article)
    const dueAt = since + rule.waitHours * HOUR
    // Nothing is gained by waiting once the show has moved on, or a download of the episode has come to nothing.
    const isUrgent = (): boolean =>
      standing.unfinished.covering(subject).length > 0 || (rule.follow !== null && this.#episodes.isLaterOut(subject))
    if (reason && dueAt > now && !isUrgent()) return { outcome: 'wait', reason, dueAt }
    const isIdeal =
      !reason && (rule.follow?.resolutions.length || [null, this.#usualFor(standing)].includes(episode.resolution))
    const mayWait =
      isMoreComing && earlier?.status !== 'failed' && now - (earlier?.createdAt ?? now) < MAX_WAIT_FOR_FEEDS_MS
    return isIdeal || !mayWait ? null : standby(because('awaiting-feeds'))
  }

  /** A follow counts its wait from when a release was posted, as the preferred group has had that long already. */
  #with(subject: Subject, earlier: Take | null): Contest {
    const { standing, article } = subject
    const seenAt = earlier?.createdAt ?? this.#occasion.now
    const since = standing.compiled.rule.follow ? Math.min(seenAt, article.date) : seenAt
    return enter(this.#contests.get(standing)?.get(keyOf(subject)), this.#scoreOf(subject), article, since)
  }

  #scoreOf({ standing, article }: Subject): Score {
    return [
      Number(article.id === this.#occasion.chosenId),
      ...scoreOf(standing.compiled, article, this.#usualFor(standing)),
    ]
  }

  /** The resolution that was last taken of the show. */
  #usualFor(standing: Standing): number {
    return remember(this.#usual, standing, () => {
      const last = standing.held.all.findLast(({ take, episode }) => take && isDownloaded(take) && episode.resolution)
      return last?.episode.resolution ?? USUAL_RESOLUTION
    })
  }
}
