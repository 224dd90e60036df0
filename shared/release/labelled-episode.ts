import { CJK_NUMBER, cjkNumber } from './cjk-number'
import { type NumberSequence, readSequence } from './number-sequence'
import { firstRead } from './numbering'
import { anyOf, END, EPISODE_WORD, NUMBER_END, pattern, START, YEAR } from './patterns'
import { CARDINALS } from './seasons'
import type { Title } from './title'

/** A number that a word or sign calls an episode. */
export interface Labelled {
  start: number
  run: NumberSequence
  /** The label is one that mini-series use, so the season is the first unless named. */
  miniSeries: boolean
}

const DIGITS = String.raw`\d{1,4}(?:\.5|[-~]\d{1,4})?`
const WORD_AFTER = anyOf('b[öo]l[üu]m blm сери[яий] сері[яїй] выпуск rész díl')
const NUMBER_FIRST = pattern(
  'g',
)`(?:第 ?(?=${DIGITS} ?[集话話回])|(?<![全共\d.~-])(?=${DIGITS}[话話集화회](?!全))|${START}(?=${DIGITS}\.? ?${WORD_AFTER}${END}(?!:)))(?=\d)\d`
const IN_CJK_NUMERALS = pattern('g')`第(${CJK_NUMBER})[集话話回]`
const WORD_FIRST = pattern('g')`${START}${EPISODE_WORD}[ .:#-]{0,2}(?=\d{1,5}(?:${NUMBER_END}|ep?\d))`
const SIGN = pattern('g')`${START}(?:e|#)(?=\d{1,4}(?:${NUMBER_END}|e\d))`
const PART = pattern(
  'g',
)`${START}(?:(?:part|pt|teil|partie|parte)[ .]?(\d{1,2}|${CARDINALS.join('|')})|(\d{1,2})[ .]?of[ .]?\d{1,2})${END}`
const HAS_YEAR = pattern()`${START}${YEAR}${END}`

export function readLabelledEpisode(title: Title): Labelled | null {
  const { lower, fansub, tagged, joined, unlikely } = title
  const at = (start: number, digitsAt: number): Labelled => ({
    start,
    run: readSequence(lower, digitsAt),
    miniSeries: false,
  })
  const inScript =
    firstRead(NUMBER_FIRST, lower, (match, end) => at(match.index, end - 1)) ??
    firstRead(IN_CJK_NUMERALS, lower, (match, end) => single(match.index, end, cjkNumber(match[1] ?? ''), false))
  if (inScript || (unlikely && !fansub)) return inScript
  const worded = firstRead(WORD_FIRST, lower, (match, end) => (isFilmName(title, end) ? null : at(match.index, end)))
  if (worded || !(tagged || joined || fansub || / e0\d/.test(lower))) return worded
  return firstRead(SIGN, lower, (match, end) => {
    if (match.index > title.tagsAt || isFilmName(title, end)) return null
    return {
      ...at(match.index, end),
      miniSeries: match[0] === 'e' && match.index > 1 && !fansub && !/^\d{3}/.test(lower.slice(end)),
    }
  })
}

/** Reads "Part 2" and "2 of 6". In a film's name the year follows them. */
export function readPart(title: Title): Labelled | null {
  const { lower, tagged, tagsAt, fansub, joined, unlikely } = title
  if (!(tagged || joined) || fansub || unlikely) return null
  return firstRead(PART, lower, ({ index, 1: part, 2: counted }, end) => {
    if (index > tagsAt || (part && HAS_YEAR.test(lower.slice(end)))) return null
    const number = part ?? counted ?? ''
    return single(index, end, CARDINALS.indexOf(number) + 1 || Number(number), true)
  })
}

/** "Star Saga Episode 4 The Return 1983", or a year taken for the number, as in "Night EP 2019". */
function isFilmName({ lower, fansub, tagsAt }: Title, digitsAt: number): boolean {
  const rest = lower.slice(digitsAt, tagsAt)
  return (
    !fansub && /^(?:[1-9](?![\d-])|(?:19|20)\d\d\b)/.test(rest) && HAS_YEAR.test(rest.replace(/\d\d\.\d\d\.\d{4}/, ''))
  )
}

function single(start: number, end: number, number: number, miniSeries: boolean): Labelled {
  return { start, run: { numbers: [number], half: false, whole: false, end }, miniSeries }
}
