import * as chrono from 'chrono-node'
import { DAY } from '../../../../shared/util/units'
import { type DayOrder, dayOrderOf, namesZone, parseDate } from '../../feed/dates'
import { fromWallTime } from '../../feed/time-zone'
import { datesIn } from './date-forms'
import { withYearsFirst } from './year-first'

export interface PageDate {
  time: number
  /** It was worked out from the present, so the next reading may give another. */
  isRelative: boolean
}

export interface Clock {
  /** When the page was made. */
  now: number
  /** Undefined is the local one. */
  timeZone?: string
}

const MAX_LENGTH = 100
const LANGUAGES = [chrono.en, chrono.de, chrono.fr, chrono.ru, chrono.uk, chrono.es, chrono.pt, chrono.it, chrono.nl]
const DAY_AND_MONTH = /^(\d\d?)([-/.月월]) ?(\d\d?)[日일]?(?![\d./-])(.*)/

/** "11-27 2012" and "7am" in the forms that feeds use. */
const regular = (text: string): string =>
  text.replace(/\b(\d\d)([-/.])(\d\d) (\d{4})\b/, '$1$2$3$2$4').replace(/(?<![\d:])(\d\d?) ?([ap]m)\b/i, '$1:00 $2')

/** The order that the page's dates show. Failing that, the one that keeps them in the past, together, or recent. */
function dayOrderAmong(texts: string[], now: number): DayOrder {
  const stated = dayOrderOf(
    texts.map((text) => text.replace(/^(\d\d[-/]\d\d)(?= )/, '$1/2000').replace(/^(\d\d)-(\d\d)\//, '$1/$2/')),
  )
  const open = texts.filter((text) => parseDate(text) === null && parseDate(text, { dayOrder: 'day' }) !== null)
  if (stated || open.length === 0) return stated
  if (open.some((text) => /\d ?[ap]m\b/i.test(text))) return 'month'
  const [day, month] = (['day', 'month'] as const).map((dayOrder) => {
    const times = texts.flatMap((text) => parseDate(text, { dayOrder }) ?? []).sort((a, b) => a - b)
    const [oldest = 0, newest = 0] = [times[0], times.at(-1)]
    return [newest < now + 2 * DAY, newest - oldest < 13 * DAY, newest > now - 7 * DAY]
  })
  const telling = day?.findIndex((holds, at) => holds !== month?.[at]) ?? -1
  return telling < 0 ? null : day?.[telling] ? 'day' : 'month'
}

/** The latest such day that is not ahead, as a wall time. */
function withoutYear(text: string, dayOrder: DayOrder, now: number): number | null {
  const [, a, mark = '', b, time = ''] = DAY_AND_MONTH.exec(text) ?? []
  if (!a) return null
  const isDayFirst = mark === '.' || Number(a) > 12 || (dayOrder === 'day' && /[-/]/.test(mark))
  const thisYear = new Date(now).getUTCFullYear()
  const times = [1, 0, -1].map((step) =>
    parseDate(`${thisYear + step}-${isDayFirst ? `${b}-${a}` : `${a}-${b}`} ${regular(time)}`),
  )
  return times.find((one) => one !== null && one < now + 2 * DAY) ?? null
}

/** Only a reading of the whole text counts: any language finds a time of day in another's date. */
function relative(text: string, { now, timeZone }: Clock): number | null {
  const offset = now - fromWallTime(now, timeZone)
  for (const language of LANGUAGES) {
    const [found] = language.casual.parse(text, { instant: new Date(now), timezone: offset / 60_000 })
    if (!found || found.text.length < text.length) continue
    const time = found.date().getTime()
    const isNextWeek = time > now && found.start.isCertain('weekday')
    return isNextWeek ? time - 7 * DAY : Math.min(time, now)
  }
  return null
}

function readDate(text: string, dayOrder: DayOrder, clock: Clock): PageDate | null {
  const spans = datesIn(text)
  const span = spans.find(({ form }) => form !== 'bare') ?? spans[0]
  const words = span ? text.slice(span.start, span.end) : text
  const time = parseDate(text, { dayOrder }) ?? (span?.form === 'dated' ? parseDate(words, { dayOrder }) : null)
  if (time !== null) return { time: namesZone(text) ? time : fromWallTime(time, clock.timeZone), isRelative: false }
  if (span?.form === 'dated') return null

  const wallTime = withoutYear(span?.form === 'yearless' ? (span.english ?? words) : text, dayOrder, clock.now)
  // A time of day beside words that do not read is not today's.
  const isPart = span?.form === 'bare' && span.english?.startsWith('today') && words !== text
  const found = wallTime
    ? fromWallTime(wallTime, clock.timeZone)
    : relative(((!isPart && span?.english) || text).trim(), clock)
  return found === null ? null : { time: found, isRelative: true }
}

/** Reads the dates of one page as sites write them. Null for each that does not read. */
export function readWrittenDates(written: string[], clock: Clock): (PageDate | null)[] {
  const texts = withYearsFirst(
    written.map((text) => regular(text.slice(0, MAX_LENGTH))),
    clock.now,
  )
  const distinct = [...new Set(texts)].filter(Boolean)
  const dayOrder = dayOrderAmong(distinct, clock.now)
  const dates = new Map(distinct.map((text) => [text, readDate(text, dayOrder, clock)]))
  return texts.map((text) => dates.get(text) ?? null)
}
