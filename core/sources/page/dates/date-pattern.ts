import { compilePcre } from '../../../../shared/regex/pcre'
import { InputError } from '../../../../shared/util/errors'
import { DAY } from '../../../../shared/util/units'
import { stripTags } from '../../../platform/markup/html-text'
import { collapse } from '../../feed/entry'
import { monthNumber } from '../../feed/month-names'
import { fromWallTime } from '../../feed/time-zone'
import { tighten } from '../pattern'

const PART = /\{(year|month|day|hour|minute|second)\}/g
const FORMS: Record<string, string> = { year: String.raw`\d{4}|\d\d`, month: String.raw`\d\d?|\p{L}+\.?` }

export function compileDatePattern(pattern: string): RegExp {
  if (pattern.search(PART) < 0)
    throw new InputError('it has none of {year}, {month}, {day}, {hour}, {minute}, {second}')
  const source = pattern
    .replaceAll('{any}', '(?s:.*?)')
    .replace(PART, (_, name: string) => ` *(?<${name}>${FORMS[name] ?? String.raw`\d\d?`})`)
  return compilePcre(String.raw`(?:(?<!\d)|(?!\d))(?:${source})(?:(?<!\d)|(?!\d))`)
}

function wallTimeOf(parts: Record<string, string | undefined>, text: string, today: Date): number | null {
  const { year, month, day, hour = '0', minute = '0', second = '0' } = parts
  const half = /\d\s*([ap])\.?m\b/i.exec(text)?.[1]?.toLowerCase()
  const hours = half && parts.hour ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour)
  const months = month ? Number(month) || monthNumber(month.replace('.', '')) : year ? 1 : today.getMonth() + 1
  const days = Number(day ?? (year || month ? 1 : today.getDate()))
  if (!months || hours > 24 || Number(minute) > 59 || Number(second) > 60) return null

  const thisYear = today.getFullYear()
  const isAhead = Date.UTC(thisYear, months - 1, days) > today.getTime() + 2 * DAY
  const century = year?.length === 2 ? (Number(year) < 70 ? 2000 : 1900) : 0
  const years = year ? Number(year) + century : thisYear - Number(isAhead)
  const exists = new Date(Date.UTC(years, months - 1, days)).getUTCMonth() === months - 1
  return exists ? Date.UTC(years, months - 1, days, hours, Number(minute), Number(second)) : null
}

/** Reads each date by the first pattern that fits it. Null for one that none fits. */
export function readByPatterns(written: string[], patterns: string[], timeZone?: string): (number | null)[] {
  const compiled = patterns.map(compileDatePattern)
  return written.map((html) => {
    const text = collapse(stripTags(html))
    for (const pattern of compiled) {
      const parts = (pattern.exec(tighten(html)) ?? pattern.exec(text))?.groups
      const wallTime = parts && wallTimeOf(parts, text, new Date())
      if (wallTime) return fromWallTime(wallTime, timeZone)
    }
    return null
  })
}
