import { DAY } from '../../../../shared/util/units'
import { parseDate } from '../../feed/dates'

const THREE_PAIRS = /^(\d\d)([-/.])(\d\d)\2(\d\d)(?!\d)/

const spelt = (text: string): string => text.replace(THREE_PAIRS, '20$1-$3-$4')

/** The range of a page's dates in one reading. Null if any does not read, or lies ahead. */
function rangeOf(times: (number | null)[], now: number): { newest: number; spread: number } | null {
  const past = times.filter((time): time is number => time !== null && time < now + 2 * DAY).sort((a, b) => a - b)
  const [oldest = 0, newest = 0] = [past[0], past.at(-1)]
  return past.length === times.length ? { newest, spread: newest - oldest } : null
}

/** Spells out the year of `31.03.07`, where the page's dates then lie closer together, or are as close and of this week. */
export function withYearsFirst(texts: string[], now: number): string[] {
  const short = [...new Set(texts)].filter((text) => THREE_PAIRS.test(text))
  const own = rangeOf(
    short.map((text) => parseDate(spelt(text))),
    now,
  )
  if (short.length === 0 || !own) return texts
  const isLikelier = (['day', 'month'] as const).every((dayOrder) => {
    const usual = rangeOf(
      short.map((text) => parseDate(text, { dayOrder })),
      now,
    )
    return (
      !usual ||
      own.spread < usual.spread ||
      (own.spread === usual.spread && own.newest > Math.max(usual.newest, now - 7 * DAY))
    )
  })
  return isLikelier ? texts.map(spelt) : texts
}
