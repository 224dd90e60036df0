import type { Item } from '../../../shared/model/article'
import { ITEM_SELECTORS, isPattern, type Listing, type Proposal } from '../../../shared/model/page-feed'
import { InputError, messageOf, RanAway, WeirError } from '../../../shared/util/errors'
import { SECOND } from '../../../shared/util/units'
import type { FetchedDocument } from '../../platform/fetch/document'
import { describeGate } from '../../platform/fetch/not-a-feed'
import { stripTags } from '../../platform/markup/html-text'
import { decodeText } from '../../platform/storage/read-input'
import { finishesInTime } from '../../platform/workers/patterns'
import { collapse } from '../feed/entry'
import { compileDatePattern, readByPatterns } from './dates/date-pattern'
import type { PageDate } from './dates/written-dates'
import { checkPattern, matchesIn, withoutScripts } from './pattern'
import { rowsByPattern } from './pattern-rows'
import { baseOf, isTorrentLink, itemsOf, linksIn, otherGuidsOf, plainText, type Row, withAbsoluteLinks } from './row'

// These run in worker threads.

const PATTERN_DEADLINE_MS = 3 * SECOND

export interface Extraction {
  document: FetchedDocument
  listing: Listing
  /** Blank means the local time zone. */
  timeZone?: string
  /** It is a search's page, on which there may well be no item. */
  mayBeEmpty?: boolean
  /** What "2 hours ago" counts back from. The default is the present. */
  now?: number
}

export interface Listed {
  item: Item
  /** What its guid would be by the other links that only its row has. */
  otherGuids: string[]
  /** All that its row says. */
  words: string
  isDateRelative: boolean
}

export interface ListingRead {
  title: string
  listed: Listed[]
  /** The dates that do not read, as the page writes them. */
  unreadDates: string[]
}

export interface Content extends Pick<Item, 'published' | 'torrent' | 'size' | 'seeders'> {
  html: string
}

export interface Fault {
  field: keyof Listing
  cause: string
}

const selectors = (): Promise<typeof import('./selector-rows')> => import('./selector-rows')

function inTime<Result>(what: string, html: string, work: () => Result): Result {
  const results: Result[] = []
  if (finishesInTime(() => results.push(work()), PATTERN_DEADLINE_MS + Math.round(html.length / 200)))
    return results[0] as Result
  throw new RanAway(`the ${what} takes too long on this page; make it more exact`)
}

class NoMatch extends WeirError {}

function mismatch(what: string, html: string): WeirError {
  const gate = describeGate(html.slice(0, 2 ** 17))
  return gate ? new WeirError(gate) : new NoMatch(`the ${what} matches nothing on the page`)
}

async function narrowed(html: string, filter: string, base: string, what: string): Promise<string> {
  if (!filter.trim()) return html
  const parts = isPattern(filter)
    ? inTime(what, html, () => [...matchesIn(html, filter)].flatMap(({ all }) => all('filter')))
    : (await selectors()).markupOf(html, filter, base)
  if (parts.length === 0) throw mismatch(what, html)
  return parts.join('')
}

function opened({ bytes, contentType, url }: FetchedDocument): { html: string; base: string } {
  const html = withoutScripts(decodeText(bytes, contentType))
  return { html, base: baseOf(html, url) }
}

type Dated = Pick<Row, 'date' | 'dateWords'>

const dateTextOf = ({ date, dateWords = '' }: Dated): string => collapse(stripTags(date || dateWords))

async function datesOf(
  rows: Dated[],
  { listing, timeZone: typed, now = Date.now() }: Extraction,
): Promise<(PageDate | null)[]> {
  const [patterns, timeZone] = [listing.datePatterns.filter(Boolean), typed || undefined]
  if (patterns.length === 0) {
    const texts = rows.map(dateTextOf)
    return texts.some(Boolean) ? (await import('./dates/written-dates')).readWrittenDates(texts, { now, timeZone }) : []
  }
  const written = rows.flatMap(({ date, dateWords = '' }) => [dateWords, date])
  const times = inTime('date pattern', written.join(''), () => readByPatterns(written, patterns, timeZone))
  return rows.map((_, at) => {
    const time = times[2 * at] ?? times[2 * at + 1] ?? null
    return time === null ? null : { time, isRelative: false }
  })
}

/** An index page's items, in its own order. Throws if it has none. */
export async function readListing(extraction: Extraction): Promise<ListingRead> {
  return readItems(extraction).catch((error) =>
    extraction.mayBeEmpty && error instanceof NoMatch
      ? { title: '', listed: [], unreadDates: [] }
      : Promise.reject(error),
  )
}

async function readItems(extraction: Extraction): Promise<ListingRead> {
  const { listing } = extraction
  const { html, base } = opened(extraction.document)
  const part = await narrowed(html, listing.indexFilter, base, 'index filter')
  const found = isPattern(listing.index)
    ? inTime('index pattern', part, () => rowsByPattern(part, listing.index, base))
    : (await selectors()).rowsBySelector(part, listing, base)
  const rows = found.filter(({ link, title }) => link && title)
  if (rows.length === 0) throw mismatch(isPattern(listing.index) ? 'index pattern' : 'selector', html)
  const dates = await datesOf(rows, extraction)
  const otherGuids = otherGuidsOf(rows)
  const items = itemsOf(
    rows,
    dates.map((date) => date?.time ?? null),
  )
  return {
    title: plainText(/<title[^<>]*>([^<]*)/i.exec(html)?.[1] ?? ''),
    listed: items.map((item, at) => ({
      item,
      otherGuids: otherGuids[at] ?? [],
      words: `${item.title} ${rows[at]?.text}`,
      isDateRelative: dates[at]?.isRelative ?? false,
    })),
    unreadDates: rows
      .flatMap((row, at) => (dates[at] ? [] : dateTextOf(row)))
      .filter((text) => /[\p{L}\d]/u.test(text)),
  }
}

/** What an item's own page holds. Throws if the content pattern does not match. */
export async function readContent(extraction: Extraction): Promise<Content> {
  const { content, contentFilter } = extraction.listing
  const { html, base } = opened(extraction.document)
  const part = await narrowed(html, contentFilter, base, 'content filter')
  const match = isPattern(content) ? inTime('content pattern', part, () => matchesIn(part, content).next().value) : null
  const parts = isPattern(content) ? match?.all('description') : (await selectors()).markupOf(part, content, base)
  if (!parts?.length) throw mismatch('content pattern', html)

  const description = withAbsoluteLinks(parts.join(''), base).trim()
  const torrents = linksIn(description, base).filter((link) => isTorrentLink(link) && /^magnet:|\.torrent/i.test(link))
  const row: Row = { link: null, title: '', torrents, date: '', size: '', seeders: '', description, text: '' }
  const [date] = await datesOf([{ date: match?.all('pubdate').join(' ') ?? '' }], extraction)
  const { torrent = null, size = null, seeders = null } = itemsOf([row], [])[0] ?? {}
  return { html: description, published: date?.time ?? null, torrent, size, seeders }
}

export async function proposeListings(document: FetchedDocument): Promise<Proposal[]> {
  const proposals = (await import('./propose')).propose(document)
  const gate = describeGate(opened(document).html.slice(0, 2 ** 17))
  // A login page has a few links of its own, while a listing may have a login box.
  if (gate && !proposals.some(({ items, torrents }) => torrents > 0 || items > 5)) throw new WeirError(gate)
  return proposals
}

const COUNTS = {
  indexFilter: { filter: [1, Infinity] },
  index: { title: [1, 1], link: [1, 1] },
  contentFilter: { filter: [1, Infinity] },
  content: { description: [1, 1], title: [0, 0], link: [0, 0] },
} satisfies Record<string, Parameters<typeof checkPattern>[1]>

async function checkField(
  listing: Listing,
  field: keyof typeof COUNTS | (typeof ITEM_SELECTORS)[number],
): Promise<void> {
  const written = listing[field]
  if (!written.trim()) return
  if (field in COUNTS && isPattern(written)) checkPattern(written, COUNTS[field as keyof typeof COUNTS])
  else (await selectors()).checkSelector(written)
  if (field === 'content' && written.includes('{pubdate}') && listing.index.includes('{pubdate}'))
    throw new InputError('{pubdate} belongs in the index pattern or the content pattern, not both')
}

/** The first field that does not read, if any. */
export async function findFault(listing: Listing): Promise<Fault | null> {
  let field: keyof Listing = 'datePatterns'
  try {
    for (const pattern of listing.datePatterns.filter(Boolean)) compileDatePattern(pattern)
    for (field of [...(Object.keys(COUNTS) as (keyof typeof COUNTS)[]), ...ITEM_SELECTORS])
      await checkField(listing, field)
  } catch (error) {
    return { field, cause: messageOf(error) }
  }
  return listing.index.trim() || listing.link.trim() ? null : { field: 'index', cause: 'it is missing' }
}

declare module '../../platform/workers/worker-pool' {
  interface WorkerTasks {
    findFault: typeof findFault
    proposeListings: typeof proposeListings
    readContent: typeof readContent
    readListing: typeof readListing
  }
}
