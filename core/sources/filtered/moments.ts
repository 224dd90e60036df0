import { InputError } from '../../../shared/util/errors'
import { readNumber } from '../../../shared/util/numbers'
import { DAY, HOUR, MINUTE, SECOND } from '../../../shared/util/units'
import { parseDate } from '../feed/dates'
import { fromWallTime } from '../feed/time-zone'

const LENGTHS: Record<string, number> = {
  sec: SECOND,
  second: SECOND,
  min: MINUTE,
  minute: MINUTE,
  hour: HOUR,
  day: DAY,
  week: 7 * DAY,
  fortnight: 14 * DAY,
}
const MONTHS: Record<string, number> = { month: 1, year: 12 }
const WEEKDAYS = ['sun', 'mon', 'tue', 'wed', 'thu', 'fri', 'sat']
const WORDS: Record<string, number> = { last: -1, previous: -1, this: 0, next: 1, a: 1, an: 1 }
const DAYS_AWAY: Record<string, number> = { yesterday: -1, today: 0, midnight: 0, tomorrow: 1 }

const STEP =
  /(?<![\w:])([+-]?\s*\d+|last|previous|this|next|an?)\s*(sec|second|min|minute|hour|day|week|fortnight|month|year)s?\b/g
const WEEKDAY = /^(last|previous|this|next)?\s*(sun|mon|tue|wed|thu|fri|sat)(?:s|rs?|sday|nesday|rsday|urday|day)?\b/
const CLOCK = /^(?:(\d{1,2})(?::(\d\d))?(?::(\d\d))?\s*([ap]m)|(\d{1,2}):(\d\d)(?::(\d\d))?)$/

const midnightOf = (time: number): number => Math.floor(time / DAY) * DAY

function timeOfDay(text: string): number | null {
  const clock = CLOCK.exec(text.replace('noon', '12:00').replace(/^(midnight)?$/, '0:00'))
  if (!clock) return null
  const [hours = 0, minutes = 0, seconds = 0] = (clock[4] ? clock.slice(1, 4) : clock.slice(5)).map((part) =>
    Number(part ?? 0),
  )
  return (clock[4] ? (hours % 12) + (clock[4] === 'pm' ? 12 : 0) : hours) * HOUR + minutes * MINUTE + seconds * SECOND
}

/** What is left once the steps are taken out: a date, a day by name, a time, or nothing. */
function readStart(text: string, now: number): number | null {
  if (text === '' || text === 'now') return now
  if (/^@-?\d+$/.test(text)) return Number(text.slice(1)) * SECOND
  const [word = '', ...rest] = text.split(' ')
  const weekday = WEEKDAY.exec(text)
  const clock = timeOfDay(Object.hasOwn(DAYS_AWAY, word) ? rest.join(' ') : text.replace(WEEKDAY, '').trim())
  if (clock === null) {
    const withDay = /^[a-z]+ \d{4}$/.test(text) ? `1 ${text}` : text
    // strtotime reads slashes the American way and dashes the European way.
    return parseDate(withDay, { dayOrder: text.includes('/') ? 'month' : 'day' })
  }
  const ahead = weekday
    ? (WEEKDAYS.indexOf(weekday[2] ?? '') - new Date(now).getUTCDay() + 7) % 7
    : (DAYS_AWAY[word] ?? 0)
  const direction = WORDS[weekday?.[1] ?? 'this'] ?? 0
  return midnightOf(now) + (direction < 0 ? ahead - 7 : direction > 0 ? ahead || 7 : ahead) * DAY + clock
}

/** What people write for PHP's strtotime: a date, "yesterday", "-2 weeks", "last monday". Without a zone it is UTC. */
export function readMoment(written: string, now: number): number {
  const [zone] = /\b[A-Z][a-z]+\/[\w/]+/.exec(written) ?? []
  const text = written.replace(zone ?? '', '').toLowerCase()
  const [edge, which] = /\b(first|last) day of\b/.exec(text) ?? []
  const rest = text.replace(edge ?? '', '')
  const left = rest
    .replace(STEP, '')
    .replace(/\bago\b/, '')
    .replace(/\s+/g, ' ')
    .trim()
  const start = readStart(left, zone ? 2 * now - fromWallTime(now, zone) : now)
  if (start === null)
    throw new InputError(`“${written}” is not a date such as 2030-12-31 23:59 +0100, yesterday or -2 weeks`)

  const date = new Date(start)
  if (edge) date.setUTCDate(1)
  for (const [, amount = '', unit = ''] of rest.matchAll(STEP)) {
    const count = (WORDS[amount] ?? Number(amount.replace(/\s/g, ''))) * (/\bago\b/.test(rest) ? -1 : 1)
    date.setUTCMonth(date.getUTCMonth() + count * (MONTHS[unit] ?? 0))
    date.setTime(date.getTime() + count * (LENGTHS[unit] ?? 0))
  }
  if (which === 'last') date.setUTCMonth(date.getUTCMonth() + 1, 0)
  if (Number.isNaN(date.getTime())) throw new InputError(`“${written}” is too far from now`)
  return zone ? fromWallTime(date.getTime(), zone) : date.getTime()
}

/** "90", "30m", "7d" or "2 days", in milliseconds. A bare number is seconds. */
export function readDuration(written: string): number {
  const [, amount, unit = ''] = /^(\d[\d.,]*)\s*([a-z]*)$/.exec(written.trim().toLowerCase()) ?? []
  const singular = unit.replace(/(?<=.)s$/, '')
  const name = unit.length <= 1 ? Object.keys(LENGTHS).find((known) => known.startsWith(unit)) : singular
  if (!amount || !name || !Object.hasOwn(LENGTHS, name))
    throw new InputError(`“${written}” is not a duration such as 90, 30m, 12h or 7d`)
  return readNumber(amount, 'small') * (LENGTHS[name] ?? 0)
}
