import { DAY, HOUR } from '../../util/units'

/** Episodes that come closer together than this were released at once. */
const SHORTEST_PERIOD_MS = 12 * HOUR
const RECENT_GAPS = 7

export interface Rhythm {
  /** The usual time from one episode to the next. */
  periodMs: number
  expectedAt: number
  lateAt: number
  /** From then on the season is taken to be over. */
  quietAt: number
}

/** `postings` are the episodes in order: when each was first posted, and how many episodes on from the last it is. */
export function rhythmOf(postings: { at: number; steps: number }[]): Rhythm | null {
  const gaps = postings
    .flatMap(({ at, steps }, index) => (steps > 0 ? (at - (postings[index - 1]?.at ?? at)) / steps : []))
    .filter((gap) => gap >= SHORTEST_PERIOD_MS)
    .slice(-RECENT_GAPS)
    .sort((a, b) => a - b)
  const [periodMs, last] = [gaps[(gaps.length - 1) >> 1], postings.at(-1)]
  if (periodMs === undefined || !last) return null
  const expectedAt = last.at + periodMs
  // A show that comes on weekdays is not late over the weekend.
  const slack = periodMs < 3 * DAY ? Math.max(Math.min((gaps.at(-1) ?? 0) - periodMs, 4 * DAY), 0) + DAY : DAY
  return { periodMs, expectedAt, lateAt: expectedAt + slack, quietAt: expectedAt + Math.max(3 * periodMs, 21 * DAY) }
}
