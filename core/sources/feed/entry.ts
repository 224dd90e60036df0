import type { Body, Item } from '../../../shared/model/article'
import { isMagnet } from '../../../shared/util/magnet'
import { type DayOrder, dayOrderOf, parseDate } from './dates'
import type { Entry } from './entry-shape'
import { findCategories, findTerms } from './indexer-fields'
import { findMagnet, findTorrent } from './torrent-fields'

const MAX_TITLE_LENGTH = 1000
const MAX_CATEGORIES = 50

export interface ParsedFeed {
  title: string
  /** With `known` markup, only those that are not known. */
  items: Item[]
  /** Set if any were known. For each item of the document in turn, its known markup, or null for the next of `items`. */
  unchanged?: (string | null)[]
}

export function collapse(text: string): string {
  return text.replace(/[ \u00a0\p{Cc}]+/gu, ' ').trim()
}

function toItem(entry: Entry, dayOrder: DayOrder): Item {
  const { link, html, summary, author } = entry
  const title = collapse(entry.title).slice(0, MAX_TITLE_LENGTH)
  const offered = findTorrent(entry)
  const { torrent, size } = offered
  // An enclosure that only repeats the torrent is not stored a second time.
  const enclosures = entry.enclosures.filter(
    ({ url, type, length }) => url !== torrent?.url || !type.includes('torrent') || length !== size,
  )
  const magnet = torrent && !isMagnet(torrent.url) ? findMagnet(entry) : null
  const body: Body = { html, ...(summary && { summary }), ...(author && { author }), ...(magnet && { magnet }) }
  if (enclosures.length > 0) body.enclosures = enclosures
  return {
    guid: entry.guid || torrent?.infoHash || `${torrent?.url ?? link ?? ''} ${title || html.slice(0, 100)}`.trim(),
    title,
    link,
    published: entry.dates.reduce<number | null>((found, date) => found ?? parseDate(date, { dayOrder }), null),
    categories: [...new Set(findCategories(entry).map(collapse))].filter(Boolean).slice(0, MAX_CATEGORIES),
    ...offered,
    ...findTerms(entry),
    body,
  }
}

export function toItems(entries: Entry[]): Item[] {
  const dayOrder = dayOrderOf(entries.flatMap((entry) => entry.dates))
  return entries.map((entry) => toItem(entry, dayOrder))
}
