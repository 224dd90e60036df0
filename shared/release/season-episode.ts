import { matchAt, readSequence } from './number-sequence'
import { firstRead, type Numbering, withinSeason } from './numbering'
import { END, EPISODE_WORD, NUMBER_END, pattern, SEASON_WORD, START, YEAR } from './patterns'
import type { Title } from './title'

// Each pattern captures the season and stops in front of the episode's digits.
const LETTERS = pattern('g')`(?:s|${START}(?:t|se\.?))(\d{1,4})(?:[ .:x-]{0,3}|\] ?\[)(?:ep?|afl)[ .]?(?=\d{1,5}(?!\d))`
const WORDS = pattern(
  'g',
)`${START}(?:(?:${SEASON_WORD}|series)[ .:-]{0,2}(\d{1,4})[ .,:/|()[\]-]{0,4}|s(\d{1,4})[ .,]{0,2})(?:${EPISODE_WORD}|e)[ .:#-]{0,2}(?!${YEAR}${END})(?=\d{1,5}(?![\dpi]))`
const CROSS = pattern(
  'g',
)`${START}(?<!\d[.,]\d{0,2}(?=\d[x×]\d${END}))s?(\d{1,2}|(?:19|20)\d\d)(?:[x×х]| x (?=0))(?=(\d{1,3})(?:x\d|[a-d]?${NUMBER_END}))`
const DOTTED = pattern('g')`${START}s(\d{1,2})\.(?=(?:0\d|[1-4]\d)${NUMBER_END}(?![ .-]?bit))`
const LEADING = /^(\d{1,2})-(?=\d\d [^\d])/g
/** Spanish sites write season 2, episode 5 as "Cap.205". */
const CHAPTER = pattern('g')`${START}cap[ .]{0,2}(?=\d{3,4}${END})`

const ABSOLUTE_AFTER = /(?:v\d)?( - | \(| |\.)(?=\d{2,4}(?:-\d{2,4}){0,9}(?:v\d)?(?:\)| - | ?[[(]|\.[a-z]\w\w$|$))/y
const ABSOLUTE_NOTED = /[[(](?:episode|ep|e|#)[ .]?(\d{2,4})[\])]/
const ABSOLUTE_BEFORE = /(?:( - )|[ .])(\d{2,4}(?:-\d{2,4}){0,9})(?:v\d)?(?: - | [[(]?|\.)$/

/** Reads the forms that name season and episode together: S01E02, 1x02, Season 1 Episode 2. */
export function readSeasonEpisode(title: Title): Numbering | null {
  const { lower } = title
  const read = (match: RegExpExecArray, end: number): Numbering => {
    const season = Number(match[1] ?? match[2])
    return withinSeason(match.index, season, readSequence(lower, end, season))
  }
  const found =
    firstRead(LETTERS, lower, read) ??
    firstRead(CROSS, lower, (match, end) => (isMeasure(title, match, end) ? null : read(match, end))) ??
    firstRead(WORDS, lower, read) ??
    (title.unlikely ? null : firstRead(DOTTED, lower, read)) ??
    firstRead(CHAPTER, lower, (match, end) => readChapter(lower, match.index, end)) ??
    (title.tagged && !title.fansub ? firstRead(LEADING, lower, read) : null)
  return found && withAbsolute(title, found)
}

/** Whether what looks like 1x02 is a frame size, "4x4 Rally" or a product in a sentence. */
function isMeasure(title: Title, { 1: left = '', 2: right = '' }: RegExpExecArray, end: number): boolean {
  if (left.length === 4) return Number(left) === 1920 || Number(right) > 366
  if (title.unlikely && !right.startsWith('0')) return true
  if (left !== right || left === '1' || left.startsWith('0')) return false
  return (right.length === 1 ? /^\d[ .][a-z]/i : /^\d+ [a-z]{3}/).test(title.text.slice(end, title.tagsAt))
}

function readChapter(text: string, start: number, digitsAt: number): Numbering {
  const run = readSequence(text, digitsAt)
  const season = Math.floor((run.numbers[0] ?? 0) / 100)
  const numbers = run.numbers.map((number) => number - season * 100).filter((number) => number < 100)
  return withinSeason(start, season, { ...run, numbers })
}

/** Anime often gives its running number beside the season's: "S03E02 - 050", "- 50 (S03E02)". */
function withAbsolute({ lower, fansub }: Title, found: Numbering): Numbering {
  const { episodes = [], season = 0 } = found
  const fits = (numbers: number[]): boolean =>
    numbers.length === episodes.length && numbers.every((number, at) => number >= (episodes[at] ?? 0) && number < 1900)

  const lead = matchAt(ABSOLUTE_AFTER, lower, found.end)
  if (lead) {
    const digitsAt = found.end + lead[0].length
    const { numbers, end } = readSequence(lower, digitsAt)
    const marked = fansub || lead[1] === ' (' || /^0\d\d/.test(lower.slice(digitsAt))
    if (marked && fits(numbers)) return { ...found, end, absolute: numbers }
  }
  const noted = ABSOLUTE_NOTED.exec(lower.slice(found.end))
  if (noted && Number(noted[1]) > (episodes[0] ?? 0) && episodes.length === 1)
    return { ...found, absolute: [Number(noted[1])] }
  const before = ABSOLUTE_BEFORE.exec(lower.slice(0, found.start))
  if (!before?.[2]) return found
  const { numbers } = readSequence(before[2], 0)
  const [first = 0] = numbers
  // With no dash, a small or round number is more likely the end of the show's name.
  const marked = before[1]
    ? fansub || /^0\d\d/.test(before[2]) || /[[(]$/.test(before[0])
    : fansub && season > 1 && first > 100 && first % 100 > 0
  return marked && fits(numbers) ? { ...found, start: before.index, absolute: numbers } : found
}
