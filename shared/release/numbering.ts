import type { NumberSequence } from './number-sequence'

export interface Span {
  start: number
  end: number
}

/** Which part of a show a title names, and the span of the title that says so. */
export interface Numbering extends Span {
  /** Where the season is named, if that is apart from the episode. */
  seasonSpan?: Span
  /** The word in front of a number that counts something other than episodes: the "ova" of "OVA05". */
  label?: string
  season?: number
  seasons?: number[]
  episodes?: number[]
  absolute?: number[]
  half?: boolean
  date?: string
  seasonPack?: boolean
}

export function withinSeason(start: number, season: number, { numbers, half, whole, end }: NumberSequence): Numbering {
  return whole ? { start, end, season, seasonPack: true } : { start, end, season, episodes: numbers, half }
}

export function withoutSeason(start: number, { numbers, half, end }: NumberSequence): Numbering {
  return { start, end, absolute: numbers, half }
}

/** The first match that `read` makes something of. `matchAll` would copy the pattern on every call. */
export function firstRead<Found>(
  global: RegExp,
  text: string,
  read: (match: RegExpExecArray, end: number) => Found | null,
): Found | null {
  global.lastIndex = 0
  for (let match = global.exec(text); match; match = global.exec(text)) {
    const found = read(match, match.index + match[0].length)
    if (found) return found
    if (match[0] === '') global.lastIndex++
  }
  return null
}
