import { because, type Reason } from '../../model/reason'
import { DAY } from '../../util/units'
import { mayCountOn, type Single, TOGETHER_MS } from './numbering'
import { numbered } from './place'
import type { ShowFacts } from './show-facts'
import { courOf, isSameGroup, type Sighting, seasonsOf } from './sighting'

const WEEK = 7 * DAY
/** A show of which nothing is posted for this long is between two runs. */
const BREAK_MS = 5 * WEEK

const isUnmoved = ({ places, episode }: Sighting): boolean => places[0]?.number === episode.numbers[0]

/** When the run began that `first` is in, if higher numbers were posted before a break. */
function startAfterBreak(first: Single, alike: Single[]): number | null {
  const before = alike.filter(({ postedAt }) => postedAt > 0 && postedAt < first.postedAt)
  let began = first.postedAt
  for (const { postedAt } of before.toSorted((a, b) => b.postedAt - a.postedAt))
    if (began - postedAt < BREAK_MS) began = postedAt
  return before.some(({ postedAt, number }) => postedAt < began && number > first.number) ? began : null
}

/**
 * A followed release whose count seems to have started again, so that a new season's 5 has the same title as an old
 * one's. Only the time at which each was posted tells them apart.
 */
export class Restart {
  /** Why a release from before it is not taken. */
  readonly reason: Reason
  readonly #first: Single
  readonly #began: number
  /** What the followed group has posted since, oldest first. */
  readonly #own: Single[]

  /** Null if nothing shows that the count started again, or it is known which season this is. */
  static at(first: Single, { show, singles }: ShowFacts): Restart | null {
    const { episode, season, number, postedAt } = first
    if (!isUnmoved(first)) return null
    const opening = postedAt - (number - 1) * WEEK - TOGETHER_MS
    if (courOf(episode))
      return new Restart(first, singles, opening, because('before-start', { start: numbered(season, number) }))
    if (episode.season !== null || season > 1) return null

    const twin = singles.find(
      (one) => mayCountOn(first, one) && one.number === number && Math.abs(one.postedAt - postedAt) <= TOGETHER_MS,
    )
    const alike = singles.filter((one) => one.season === season && isUnmoved(one))
    const began = startAfterBreak(first, alike) ?? (twin ? opening : null)
    const later = twin?.season ?? 2
    if (began === null || show.unlinkedSeasons.includes(later)) return null
    const numbering = { written: null, season: later, offset: 0, group: episode.group, since: Math.min(began, opening) }
    const reason = because('doubtful-number', { show: show.names[0] ?? '', number, numbering, group: episode.group })
    return new Restart(first, singles, began, reason)
  }

  private constructor(first: Single, seen: Single[], began: number, reason: Reason) {
    this.reason = reason
    this.#first = first
    this.#began = began
    this.#own = seen
      .filter((one) => this.#isOwn(one) && one.season === first.season && one.postedAt >= first.postedAt)
      .sort((a, b) => a.postedAt - b.postedAt)
  }

  /** Whether it was posted before this run began, or sooner than its episode can have aired. */
  isBefore(sighting: Sighting): boolean {
    const { episode, places, postedAt } = sighting
    const cour = courOf(this.#first.episode)
    if (!isUnmoved(sighting) || !seasonsOf(sighting).includes(this.#first.season)) return false
    if (cour !== null && courOf(episode) === cour) return false
    if (postedAt < this.#began) return true
    // Another group may count through the season's parts, which is a question of numbering.
    return cour === null && !this.#isOwn(sighting) && (places.at(-1)?.number ?? 0) > this.#airedBy(postedAt)
  }

  #isOwn({ episode }: Sighting): boolean {
    return isSameGroup(episode.group, this.#first.episode.group)
  }

  #airedBy(time: number): number {
    const first = this.#first
    const last = this.#own.reduce(
      (most, one) => (one.postedAt <= time + DAY && one.number > most.number ? one : most),
      first,
    )
    const period =
      last === first ? WEEK : Math.max((last.postedAt - first.postedAt) / (last.number - first.number), DAY)
    return last.number + Math.max(Math.round((time - last.postedAt) / period), 0)
  }
}
