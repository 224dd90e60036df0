import { END, NUMBER_END, OF_WORD, pattern } from './patterns'
import { LESSER_TAG, VIDEO_TAG } from './quality'

export const LONGEST_SEQUENCE = 1500
/** Past this, a number after a dash is more likely a year or a resolution than the end of a range. */
const LONGEST_BARE_STEP = 200

/** One episode number or several, as written from some place in a title. */
export interface NumberSequence {
  numbers: number[]
  half: boolean
  /** The numbers cover every episode, as in "1-8 of 8". */
  whole: boolean
  end: number
}

const FIRST = /\d{1,5}/y
const HALF = pattern('y')`\.5${NUMBER_END}(?!\.(?!${VIDEO_TAG}|${LESSER_TAG}|[[(]|$))`
const JOINER = String.raw`(?:v\d)?(?<joiner>[话話集][-~]第?|[ .]?(?:[-~+&,]|to|and)[ .]?|[ .]|\]\[|)`
const LABEL = String.raw`(?<label>(?:s(?<season>\d{1,4})[ .]?)?ep?\.?|(?<crossSeason>\d{1,4})?x(?!26[456]))`
const NEXT = pattern('y')`${JOINER}${LABEL}?(?<digits>\d{1,5})(?=[ex]p?\d|v\d|tv|${END})(?![ -]?bits?\b|\.\d${END})`
const TOTAL = pattern('y')`(?: сери[ий])?[ .]?${OF_WORD}[ .]?(\d{1,4})${END}`

export function matchAt(sticky: RegExp, text: string, index: number): RegExpExecArray | null {
  sticky.lastIndex = index
  return sticky.exec(text)
}

export function range(first: number, last: number): number[] {
  return Array.from({ length: last - first + 1 }, (_, offset) => first + offset)
}

export function firstEpisodes(count = 0): number[] {
  return range(1, Math.min(count, LONGEST_SEQUENCE))
}

/** Reads from the digits at `index`. Later numbers may repeat `season`, as in "2x01-2x02". */
export function readSequence(text: string, index: number, season: number | null = null): NumberSequence {
  const first = matchAt(FIRST, text, index)?.[0] ?? ''
  const numbers = [Number(first)]
  let end = index + first.length
  if (matchAt(HALF, text, end)) return { numbers, half: true, whole: false, end: end + '.5'.length }

  for (let next = matchAt(NEXT, text, end); next; next = matchAt(NEXT, text, end)) {
    const added = numbersAdded(next, numbers.at(-1) ?? 0, season)
    if (added.length === 0 || numbers.length + added.length > LONGEST_SEQUENCE) break
    numbers.push(...added)
    end += next[0].length
  }
  const total = Number(matchAt(TOTAL, text, end)?.[1])
  return { numbers, half: false, whole: total > 1 && numbers.length === total && numbers[0] === 1, end }
}

function numbersAdded(next: RegExpExecArray, previous: number, season: number | null): number[] {
  const { joiner = '', label, digits = '', season: named, crossSeason } = next.groups ?? {}
  const number = Number(digits)
  const step = number - previous
  const repeated = named ?? crossSeason
  if (step < 1 || step > (label ? LONGEST_SEQUENCE : LONGEST_BARE_STEP)) return []
  if (repeated !== undefined && Number(repeated) !== season) return []
  // A spaced dash also leads to the episode's name, which may start with a number.
  const loose = !label && /^(?:[ .]|[ .]-.?|-[ .]|\]\[)$/.test(joiner)
  if (loose && !(digits.startsWith('0') && step === 1) && !closesRange(next, season)) return []
  return /[-~]|to/.test(joiner) ? range(previous + 1, number) : [number]
}

/** Whether this is the end of a batch such as "Show - 01 - 12 [1080p]". */
function closesRange({ 0: text, index, input }: RegExpExecArray, season: number | null): boolean {
  const afterPadded = /\b0\d+$/.test(input.slice(Math.max(0, index - 5), index))
  return (
    season === null && afterPadded && text.includes('-') && /^ ?(?:[[(\])]|$)/.test(input.slice(index + text.length))
  )
}
