import type { NumberSequence } from './number-sequence'

/** Which part of a show a title names, and the span of the title that says so. */
export interface Numbering {
  start: number
  end: number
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
