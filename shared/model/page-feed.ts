import * as z from 'zod'
import type { ItemView } from './article'

export const MAX_LISTINGS = 100
const MAX_INTERVAL_SECONDS = 3600

const text = z.string().max(10_000).default('')

/** One index page and how to read it. The first four fields each take a pattern, a CSS selector or XPath. */
export const listingSchema = z.object({
  url: z.string().trim(),
  indexFilter: text,
  /** As a selector it gives one element for each item. If it is blank, `link` and `title` pair by position. */
  index: text,
  contentFilter: text,
  /** Blank leaves the linked pages unfetched. */
  content: text,
  /** Selectors within an item. What is left blank is worked out. */
  link: text,
  title: text,
  torrent: text,
  date: text,
  size: text,
  seeders: text,
  /** Tried in order. Without any, the usual forms are read. */
  datePatterns: z.array(z.string().max(1000)).max(100).default([]),
})
export type Listing = z.infer<typeof listingSchema>

export const ITEM_SELECTORS = ['link', 'title', 'torrent', 'date', 'size', 'seeders'] as const

const INTERVAL_RANGE = `must be a number of seconds from 0 to ${MAX_INTERVAL_SECONDS}`

export const pageSourceSchema = z.object({
  kind: z.literal('page'),
  listings: z.array(listingSchema).min(1).max(MAX_LISTINGS),
  /** Blank is this computer's time zone. */
  timeZone: z.string().trim().default(''),
  intervalSeconds: z.number(INTERVAL_RANGE).min(0, INTERVAL_RANGE).max(MAX_INTERVAL_SECONDS, INTERVAL_RANGE).default(0),
  timeoutMs: z.int().positive().nullable().default(null),
  /** An item stays although its page gives no description. */
  keepEmpty: z.boolean().default(false),
  /** While the site is down, cached pages are read. */
  mayStandIn: z.boolean().default(false),
})
export type PageSource = z.infer<typeof pageSourceSchema>

export function pageSourceAt(url: string, index = ''): PageSource {
  return pageSourceSchema.parse({ kind: 'page', listings: [{ url, index }] })
}

/** Whether a listing's field is a pattern, and not a CSS selector or XPath. */
export function isPattern(written: string): boolean {
  return /\{(any|title|link|description|pubdate|filter)\}|^\s*<|\(\?P?<\w+>/.test(written)
}

/** A series of similar links on a page, proposed as its items. */
export interface Proposal {
  index: string
  items: number
  torrents: number
  firstTitle: string
}

export interface PagePreview {
  title: string
  total: number
  first: ItemView[]
  problems: string[]
  /** How many items the rules would take if the feed were added now. */
  wouldTake: number
}
