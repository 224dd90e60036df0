import { datesIn } from '../dates/date-forms'
import { spacedTextOf } from './elements'

/** The most rows or paragraphs that an item has after its first. */
const MAX_FOLLOWERS = 3
const MAX_DAY_HEADING = 60

/** The elements on one side of an item, up to the next item. */
function between(item: Element, side: 'previousElementSibling' | 'nextElementSibling', items: Set<Element>): Element[] {
  const found: Element[] = []
  if (item.localName === 'a' || item.localName === 'td') return found
  for (let next = item[side]; next && !items.has(next) && found.length <= MAX_FOLLOWERS; next = next[side])
    found.push(next)
  return found
}

/** Where items are followed by elements that are no items, as a `dt` is by its `dd`, those hold their details. */
export function followersOf(items: Element[]): Element[][] | null {
  const all = new Set(items)
  const followers = items.map((item) => between(item, 'nextElementSibling', all))
  const counts = followers.map(({ length }) => length).sort((a, b) => a - b)
  const usual = counts[Math.floor(counts.length / 4)] ?? 0
  // What follows every item but the last stands before the next.
  if (items.length < 2 || usual === 0 || usual > MAX_FOLLOWERS || !followers.at(-1)?.length) return null
  return followers.map((found) => found.slice(0, usual))
}

/** Where a listing is divided by headings that name a day, the day of each item. */
export function daysAbove(items: Element[]): string[] | null {
  const all = new Set(items)
  const dayIn = (element: Element): string[] => {
    const text = spacedTextOf(element)
    const spans = text.length > MAX_DAY_HEADING ? [] : datesIn(text).filter(({ form }) => form !== 'bare')
    return spans.map(({ start, end }) => text.slice(start, end))
  }
  let day = ''
  const days = items.map((item) => {
    day = between(item, 'previousElementSibling', all).flatMap(dayIn)[0] ?? day
    return day
  })
  // A single date above the list may only say when the page was made.
  return days[0] && new Set(days).size > 1 ? days : null
}
