import { InputError } from '../util/errors'
import { fold } from '../util/fold'

export const LONGEST_EPISODE_FILTER = 2000

/** Episodes `first` to `last` of a season. With no `last`, later seasons are included. */
export interface EpisodeSpan {
  season: number
  first: number
  last: number | null
}

const PART = /^(?:(\d{1,4})x|s(\d{1,4})e)?e?(\d{1,5})?(?:(-)(?:(\d{1,4})x|s(\d{1,4})e|e)?(\d{1,5})?)?$/
// A space ends a part only between a number and the start of another.
const BETWEEN_PARTS = /[;,]|(?<=\d) (?=\d|s\d)/

/** Reads "1x2;5;8-15;30-;". A part with no season belongs to the one named last. */
export function readEpisodeSpans(text: string): EpisodeSpan[] {
  if (text.length > LONGEST_EPISODE_FILTER) {
    throw new InputError(`An episode filter can be at most ${LONGEST_EPISODE_FILTER} characters long.`)
  }
  const spans: EpisodeSpan[] = []
  for (const part of fold(text)
    .replace(/\s+/g, ' ')
    .replace(/[‐-―−]/g, '-')
    .split(BETWEEN_PARTS)) {
    if (part.trim()) spans.push(readSpan(part.trim(), spans.at(-1)?.season))
  }
  if (spans.length === 0) throw new InputError('The episode filter names no episode. Write it like 1x2;5;8-15;30-.')
  return spans
}

function readSpan(part: string, currentSeason: number | undefined): EpisodeSpan {
  const [, crossed, lettered, from, dash, lastCrossed, lastLettered, to] = PART.exec(part.replaceAll(' ', '')) ?? []
  const lastSeason = lastCrossed ?? lastLettered
  if ((from ?? to) === undefined || (lastSeason !== undefined && to === undefined)) {
    throw new InputError(
      `“${part}” is not an episode or a range. Write 1x2 for one, 1x8-15 for several or 1x1- for all from there on.`,
    )
  }
  const season = Number(crossed ?? lettered ?? currentSeason)
  if (Number.isNaN(season)) throw new InputError(`“${part}” has no season. Write 1x${part} for season 1.`)
  if (lastSeason !== undefined && Number(lastSeason) !== season) {
    throw new InputError(
      `The range “${part}” crosses seasons. Give each season a range of its own, as in 1x5-99;2x1-3.`,
    )
  }
  const first = Number(from ?? 0)
  if (!dash) return { season, first, last: first }
  if (to === undefined) return { season, first, last: null }
  if (Number(to) < first) throw new InputError(`The range “${part}” runs backwards. Put the lower number first.`)
  return { season, first, last: Number(to) }
}
