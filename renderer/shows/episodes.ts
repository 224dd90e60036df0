import type { Place } from '../../shared/model/show'
import type { EpisodeState, EpisodeView } from '../../shared/model/show-view'
import { namePlace } from '../../shared/rules/shows/place'
import { describePlace } from '../../shared/rules/shows/show-words'

const MOST_URGENT_FIRST: EpisodeState[] = ['missing', 'late', 'waiting', 'downloading', 'have']

export const STATE_WORDS: Record<EpisodeState, string> = {
  have: 'had',
  downloading: 'downloading',
  waiting: 'waiting',
  missing: 'missing',
  late: 'late',
  expected: 'expected',
  skipped: 'skipped',
}

export function indexOfPlace(episodes: EpisodeView[], place: Place | null): number {
  const name = place && namePlace(place)
  return episodes.findLastIndex((episode) => namePlace(episode) === name)
}

/** The episode that a show opens on: the latest of those that most need a look. */
export function mostUrgent(episodes: EpisodeView[]): EpisodeView | undefined {
  const state = MOST_URGENT_FIRST.find((one) => episodes.some((episode) => episode.state === one))
  return episodes.findLast((episode) => episode.state === state) ?? episodes.at(-1)
}

export function titleOf(show: string, place: Place): string {
  return `${show}, ${describePlace(place)}`
}

/** Its season, or the month of a dated episode. */
export function sectionOf({ season, number, date }: Place): string {
  if (number !== null || !date) return `S${season ?? 1}`
  return new Date(date).toLocaleDateString('en', { month: 'short', timeZone: 'UTC' })
}

export function figureOf({ number, date }: Place): number {
  return number ?? Number(date?.slice(-2))
}

/**
 * The run of episodes, around the one at `anchor`, that fits in `slots`. A section's label takes a slot too. Runs are
 * counted from the end, so that the strip stands still while the cursor moves within one.
 */
export function fittingRun(episodes: Place[], anchor: number, slots: number): { start: number; end: number } {
  const costOf = (index: number, neighbour: number): number => {
    const [own, other] = [episodes[index], episodes[neighbour]]
    return own && other && (own.season !== other.season || own.date?.slice(0, 7) !== other.date?.slice(0, 7)) ? 2 : 1
  }
  let [start, end, free] = [episodes.length, episodes.length, 0]
  while (start > Math.max(anchor, 0)) {
    end = start
    start -= 1
    free = slots - 2
    while (start > 0 && free >= costOf(start - 1, start)) free -= costOf(--start, start + 1)
  }
  while (start === 0 && end < episodes.length && free >= costOf(end, end - 1)) free -= costOf(end, end++ - 1)
  return { start, end }
}
