import { firstRead, type Numbering } from './numbering'
import { anyOf, END, pattern, START, YEAR } from './patterns'
import type { Title } from './title'

const MONTHS = 'jan feb mar apr may jun jul aug sep oct nov dec'.split(' ')
const MONTH = `(${anyOf(`
  jan(?:uary)? feb(?:ruary)? mar(?:ch)? apr(?:il)? may june? july? aug(?:ust)? sep(?:t|tember)? oct(?:ober)?
  nov(?:ember)? dec(?:ember)?`)})`
const DAY = String.raw`(\d{1,2})(?:st|nd|rd|th)?`
const GAP = '[ ./-]'

const YEAR_FIRST = pattern(
  'g',
)`${START}(${YEAR})(?:${GAP}(\d\d)${GAP}(\d\d)|[/-](\d\d?)[/-](\d\d?)|(\d\d)(\d\d))${END}(?![ -]?bit)`
const YEAR_LAST = pattern('g')`${START}(\d\d|\d(?=[/-]|\.\d\d))(${GAP})(\d\d?)\2(${YEAR})${END}`
const CJK = pattern('g')`(${YEAR}) ?[年년] ?(\d\d?) ?[月월] ?(\d\d?) ?[日일]`
const DAY_MONTH = pattern('g')`${START}${DAY}${GAP}?(?:of )?${MONTH},?${GAP}?(${YEAR})${END}`
const MONTH_DAY = pattern('g')`${START}${MONTH}${GAP}${DAY},?${GAP}(${YEAR})${END}`
const SHORT_YEAR = pattern('g')`(?<=[^\d][ .[(]|\d{3}[ .])(\d\d)(\.?)(\d\d)\2(\d\d)${END}`

/** Reads a date whose year is written in full. */
export function readAirDate(title: Title): Numbering | null {
  const { lower } = title
  if (title.unlikely) return null
  const inDigits =
    firstRead(YEAR_FIRST, lower, (match) => {
      const [year, month, day] = match.slice(1).filter(Boolean)
      return isChecksum(match) ? null : (dated(match, year, month, day) ?? dated(match, year, day, month))
    }) ??
    firstRead(YEAR_LAST, lower, (match) => {
      const [, day, , month, year] = match
      return dated(match, year, month, day) ?? dated(match, year, day, month)
    }) ??
    firstRead(CJK, lower, (match) => dated(match, match[1], match[2], match[3]))
  if (inDigits || (!title.tagged && !title.joined && !/\d(?:st|nd|rd|th) /.test(lower))) return inDigits
  return (
    firstRead(DAY_MONTH, lower, (match) => dated(match, match[3], monthNumber(match[2]), match[1])) ??
    firstRead(MONTH_DAY, lower, (match) => dated(match, match[3], monthNumber(match[1]), match[2]))
  )
}

/** Reads 240315 and 24.03.15, which are dates only in the name of a video. */
export function readShortAirDate({ lower, tagged, tagsAt, unlikely }: Title): Numbering | null {
  if (!tagged || unlikely) return null
  return firstRead(SHORT_YEAR, lower, (match) => {
    const [, year = '', , month, day] = match
    return match.index < tagsAt && Number(year) < 40 ? dated(match, `20${year}`, month, day) : null
  })
}

function isChecksum({ 0: text, index, input }: RegExpExecArray): boolean {
  return /^\[\d{8}\](?:\.\w{3})?$/.test(input.slice(index - 1)) && text.length === 8 && input.includes(' - ')
}

function monthNumber(name = ''): string {
  return String(MONTHS.indexOf(name.slice(0, 3)) + 1)
}

function dated(match: RegExpExecArray, year = '', month = '', day = ''): Numbering | null {
  const calendar = new Date(Date.UTC(Number(year), Number(month) - 1, Number(day)))
  if (calendar.getUTCMonth() !== Number(month) - 1) return null
  const date = `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`
  return { start: match.index, end: match.index + match[0].length, date }
}
