import type { Body, Enclosure, Item } from '../../../shared/model/article'
import { isMagnet, isWebLink } from '../../../shared/util/magnet'
import { type DayOrder, dayOrderOf, parseDate } from './dates'
import { findDuty, findMagnet, findTorrent, mayBeTorrent } from './torrent-fields'

const MAX_TITLE_LENGTH = 1000
const MAX_CATEGORIES = 50

/** An item as its format gives it, before its date and torrent are worked out. */
export interface Entry {
  guid: string
  title: string
  link: string | null
  /** In order of preference. */
  dates: string[]
  categories: string[]
  html: string
  summary?: string
  author?: string
  enclosures: Enclosure[]
  /** Extension elements by lower-case local name: where hashes, sizes and seeders are found. */
  fields: Map<string, string>
}

export interface ParsedFeed {
  title: string
  items: Item[]
}

export function collapse(text: string): string {
  return text.replace(/[ \u00a0\p{Cc}]+/gu, ' ').trim()
}

/** An http, https or magnet link, made absolute; null for anything else. An absolute one stays as written. */
export function resolveLink(written: string, base: string): string | null {
  const link = written
    .replace(/[\t\r\n]/g, '')
    .replaceAll('&amp;', '&')
    .trim()
  if (isMagnet(link) || isWebLink(link)) return link
  if (!link || !URL.canParse(link, base)) return null
  const url = new URL(link, base)
  // The feed's password is not to travel in its articles.
  url.username = ''
  url.password = ''
  return isWebLink(url.href) ? url.href : null
}

function toItem(entry: Entry, dayOrder: DayOrder): Item {
  const { link, html, summary, author } = entry
  const title = collapse(entry.title).slice(0, MAX_TITLE_LENGTH)
  const torrent = findTorrent(entry)
  const duty = findDuty(entry)
  // The usual enclosure says nothing that the torrent does not, and is not kept twice.
  const enclosures = entry.enclosures.filter(
    ({ url, type, length }) => url !== torrent?.url || !type.includes('torrent') || length !== torrent.size,
  )
  const magnet = torrent && !isMagnet(torrent.url) ? findMagnet(entry) : null
  const body: Body = { html, ...(summary && { summary }), ...(author && { author }), ...(magnet && { magnet }) }
  if (enclosures.length > 0) body.enclosures = enclosures
  return {
    guid: entry.guid || torrent?.infoHash || `${torrent?.url ?? link ?? ''} ${title || html.slice(0, 100)}`.trim(),
    title,
    link,
    published: entry.dates.reduce<number | null>((found, date) => found ?? parseDate(date, { dayOrder }), null),
    categories: [...new Set(entry.categories.map(collapse))].filter(Boolean).slice(0, MAX_CATEGORIES),
    torrent,
    ...(!torrent && mayBeTorrent(entry) && { linkMayBeTorrent: true }),
    ...(duty && { duty }),
    body,
  }
}

export function toItems(entries: Entry[]): Item[] {
  const dayOrder = dayOrderOf(entries.flatMap((entry) => entry.dates))
  return entries.map((entry) => toItem(entry, dayOrder))
}
