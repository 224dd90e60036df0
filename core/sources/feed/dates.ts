import { MINUTE } from '../../../shared/util/units'
import { monthNumber } from './month-names'

/** Which comes first in 03/04/2030. Null when nothing tells, and such a date is then not read. */
export type DayOrder = 'day' | 'month' | null

const ZONES: Record<string, number> = {
  ...{ est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7, et: -5, ct: -6, mt: -7, pt: -8 },
  ...{ ast: -4, adt: -3, at: -4, nst: -3.5, ndt: -2.5, akst: -9, akdt: -8, hst: -10, brt: -3, art: -3 },
  ...{ bst: 1, west: 1, cet: 1, cest: 2, met: 1, mest: 2, mez: 1, mesz: 2, eet: 2, eest: 3, sast: 2, msk: 3, msd: 4 },
  ...{ ist: 5.5, ict: 7, wib: 7, hkt: 8, sgt: 8, pht: 8, awst: 8, jst: 9, kst: 9 },
  ...{ acst: 9.5, acdt: 10.5, aest: 10, aedt: 11, nzst: 12, nzdt: 13 },
}

/** The form of nearly every date. JavaScript's own parser reads it correctly, and far faster. */
const USUAL =
  /^\w{3}, (?!(?:29|30) Feb|31 (?:Feb|Apr|Jun|Sep|Nov))([0-2]\d|3[01]) (Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec) 2\d{3} \d\d:\d\d:[0-5]\d (GMT|[+-]\d{4})$/
const TIME = /(?<![\d:+])(\d{1,2}):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s*([ap])\.?m\b\.?)?/i
const OFFSET = /^\s*(?:gmt|utc?|z)?\s*([+-])(\d{1,2}):?(\d\d)?\b/i
const SLASHED = /(?<!\d)(\d{1,2})([/.-])(\d{1,2})\2(\d{4}|\d\d)(?!\d)/

type Day = [year: number, month: number, day: number]

function fullYear(written: string): number {
  const year = Number(written)
  return written.length > 2 ? year : year + (year < 70 ? 2000 : 1900)
}

function namedDay(text: string): Day | null {
  const dayFirst =
    /(?<!\d)(\d{1,2})(?:st|nd|rd|th|er|\.)?,?[\s-]*(?:of |de )?(\p{L}{3,})\.?,?[\s-]*(?:de |['’])?(\d{4}|\d\d)(?!\d)/iu
  const monthFirst = /(\p{L}{3,})\.?[\s-]*(\d{1,2})(?:st|nd|rd|th)?\b(?:\D{1,12}(\d{4})|[\s,'’-]{1,3}(\d\d)(?!\d))/iu
  const [, earlyYear, middle = '', lastDay] = /(?<!\d)(\d{4})[-/. ](\p{L}{3,})[-/. ](\d{1,2})(?!\d)/u.exec(text) ?? []
  const middleNumber = earlyYear && monthNumber(middle)
  if (middleNumber) return [Number(earlyYear), middleNumber, Number(lastDay)]
  const [, day, month, year] = dayFirst.exec(text) ?? []
  const number = month && monthNumber(month)
  if (number && year) return [fullYear(year), number, Number(day)]
  const [, name, laterDay, laterYear, shortYear = ''] = monthFirst.exec(text) ?? []
  const laterNumber = name && monthNumber(name)
  return laterNumber ? [fullYear(laterYear ?? shortYear), laterNumber, Number(laterDay)] : null
}

function readDay(text: string, dayOrder: DayOrder): Day | null {
  const yearFirst =
    /(?<!\d)(\d{4})\s?[-/.年년]\s?(\d{1,2})\s?[-/.月월]\s?(\d{1,2})(?!\d)/.exec(text) ??
    /^(\d{4})(?:-?(\d\d)(\d\d)?)?(?:t|\s*$)/i.exec(text)
  if (yearFirst) return [Number(yearFirst[1]), Number(yearFirst[2] ?? 1), Number(yearFirst[3] ?? 1)]

  const slashed = SLASHED.exec(text)
  if (!slashed) return namedDay(text)
  const [a, b, year] = [Number(slashed[1]), Number(slashed[3]), fullYear(slashed[4] ?? '')]
  const order = a > 12 || a === b || slashed[2] === '.' ? 'day' : b > 12 ? 'month' : dayOrder
  return order && (order === 'day' ? [year, b, a] : [year, a, b])
}

/** Minutes east of UTC, from the text after the time; null if it names no zone. */
function readZone(after: string): number | null {
  const [, sign, hours, minutes] = OFFSET.exec(after) ?? []
  if (sign) return (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes ?? 0))
  const name = /^\s*\(?([a-z]{1,4})\b/i.exec(after)?.[1]?.toLowerCase() ?? ''
  if (Object.hasOwn(ZONES, name)) return (ZONES[name] ?? 0) * 60
  return /^(z|gmt|utc?)$/.test(name) ? 0 : null
}

/** Whether reading this date may depend on the feed's others, or they on it. */
export function bearsOnDayOrder(date: string): boolean {
  return !USUAL.test(date) && SLASHED.test(date)
}

/** The order that a feed's unambiguous dates show, which then holds for its others. */
export function dayOrderOf(dates: string[]): DayOrder {
  for (const date of dates) {
    const [, a, , b] = SLASHED.exec(date) ?? []
    if (Number(a) > 12) return 'day'
    if (Number(b) > 12) return 'month'
  }
  return null
}

/** Reads a date as sites write them. Without a zone it is UTC. Null when it does not read. */
export function parseDate(written: string, { dayOrder = null }: { dayOrder?: DayOrder } = {}): number | null {
  const trimmed = written.trim().slice(0, 100)
  if (/^\d{10}(\d{3})?$/.test(trimmed)) return Number(trimmed.padEnd(13, '0'))
  if (USUAL.test(trimmed)) return Date.parse(trimmed) || null
  const text = trimmed.replace(/^(\d{8})T(\d\d)(\d\d)(\d\d)/i, '$1T$2:$3:$4')

  const time = TIME.exec(text)
  const after = time ? text.slice(time.index + time[0].length) : ''
  const day = readDay(time ? `${text.slice(0, time.index)} ${after.replace(OFFSET, '')}` : text, dayOrder)
  if (!day) return null

  const [year, month, date] = day
  const [, hours = '0', minutes = '0', seconds = '0', fraction = '0', half] = time ?? []
  const hour = half ? (Number(hours) % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : Number(hours)
  const midnight = new Date(Date.UTC(year, month - 1, date))
  const exists = year >= 1000 && midnight.getUTCMonth() === month - 1
  if (!exists || hour > 24 || Number(minutes) > 59 || Number(seconds) > 61) return null
  const sinceMidnight = (hour * 60 + Number(minutes) - (readZone(after) ?? 0)) * MINUTE
  return midnight.getTime() + sinceMidnight + Math.round(Number(`${seconds}.${fraction}`) * 1000)
}

/** Whether the text fixes the instant, wherever it is read. */
export function namesZone(written: string): boolean {
  const time = TIME.exec(written)
  return time ? readZone(written.slice(time.index + time[0].length)) !== null : /^\d{10,13}$/.test(written.trim())
}
