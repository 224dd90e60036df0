import * as z from 'zod'
import { InputError } from '../util/errors'
import type { ItemView } from './article'
import { collectingSchema } from './collect'
import { folderSchema } from './feed-folder'
import { ruleSetSchema } from './filtered-feed'
import { detailsPagesSchema, fullTextSettingsSchema } from './full-text'
import { pageSourceSchema } from './page-feed'
import { feedPipesSchema } from './pipe-filter'
import { capsSchema, searchUrlSchema } from './search'
import { dutySchema } from './seeding-duty'

export const MIN_REFRESH_MINUTES = 5
export const MAX_REFRESH_MINUTES = 1440

const INTERVAL_RANGE = `must be a whole number of minutes from ${MIN_REFRESH_MINUTES} to ${MAX_REFRESH_MINUTES}`
export const refreshMinutesSchema = z
  .int(INTERVAL_RANGE)
  .min(MIN_REFRESH_MINUTES, INTERVAL_RANGE)
  .max(MAX_REFRESH_MINUTES, INTERVAL_RANGE)

const headerValue = z.string().regex(/^[\t\x20-\x7e\x80-\xff]*$/, 'must be one line of Latin letters, digits and signs')

/** How to reach a feed that is behind a login or a proxy. All of it is secret. */
export const accessSchema = z.object({
  cookie: headerValue.default(''),
  headers: z.record(z.string().regex(/^[\w!#$%&'*+.^`|~-]+$/), headerValue).default({}),
  username: z.string().default(''),
  password: z.string().default(''),
  userAgent: headerValue.default(''),
  proxy: z
    .string()
    .regex(/^((https?|socks5h?):\/\/\S+)?$/i, 'must start with http://, https:// or socks5://')
    .default(''),
  /** Hosts besides the feed's own that are sent its cookie, headers and password. */
  trustedHosts: z.array(z.string()).default([]),
})
export type Access = z.infer<typeof accessSchema>

/** Where a feed's articles come from. */
const sourceSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('feed') }),
  z.object({ kind: z.literal('filtered'), sets: z.array(ruleSetSchema).max(1000) }),
  pageSourceSchema,
])

/** What the user chooses. */
export const feedDraftSchema = z.object({
  /** Weir makes up the address of a filtered feed. */
  url: z.string().trim().default(''),
  source: sourceSchema.default({ kind: 'feed' }),
  name: z.string().trim().default(''),
  /** Blank is no folder. */
  folder: folderSchema.default(''),
  /** Null follows the setting. */
  refreshMinutes: refreshMinutesSchema.nullable().default(null),
  enabled: z.boolean().default(true),
  access: accessSchema.prefault({}),
  /** Where the feed is searched. Blank is nowhere. Null is the indexer, or the address that Weir proposes. */
  searchUrl: searchUrlSchema.nullable().default(null),
  pipes: feedPipesSchema.prefault({}),
  fullText: fullTextSettingsSchema.prefault({}),
  detailsPages: detailsPagesSchema.default('releases'),
  collect: collectingSchema.nullable().default(null),
  /** Each minimum that is set replaces the one that its articles state. */
  duty: dutySchema.prefault({}),
  /** The most bytes that rules may take of it in any seven days. 0 is no limit. */
  weeklyBudget: z.number().min(0, 'cannot be negative').default(0),
})
export type FeedDraft = z.infer<typeof feedDraftSchema>

/** What can be set on many feeds in one step, since none of it has to be tried on a feed's site. */
export const feedChangesSchema = z.strictObject({
  folder: folderSchema.optional(),
  enabled: z.boolean().optional(),
  refreshMinutes: refreshMinutesSchema.nullable().optional(),
  weeklyBudget: z.number().min(0, 'cannot be negative').optional(),
})
export type FeedChanges = z.infer<typeof feedChangesSchema>

const validatorsSchema = z.object({
  etag: z.string().nullable(),
  lastModified: z.string().nullable(),
  /** A hash of the document, for servers that send neither ETag nor Last-Modified. */
  digest: z.string(),
  at: z.number(),
})
export type Validators = z.infer<typeof validatorsSchema>

export const feedSchema = feedDraftSchema.extend({
  id: z.string().regex(/^\w+$/),
  validators: validatorsSchema.nullable().default(null),
  caps: capsSchema.nullable().default(null),
  checkedAt: z.number().nullable().default(null),
  failures: z.int().default(0),
  error: z.string().nullable().default(null),
  /** Imported and not yet fetched: what the first fetch holds counts as already seen. */
  skipBacklog: z.boolean().default(false),
  /**
   * A filtered feed's sources, or a page feed's listings, that have answered since the feed was last changed. The first
   * items from any other are not news.
   */
  knownSources: z.array(z.string()).default([]),
  /** Which pipe filters the feed's entries have been through, and whether any entry is still unfiltered. */
  piped: z.object({ signature: z.string().default(''), isOwing: z.boolean().default(false) }).prefault({}),
})
export type Feed = z.infer<typeof feedSchema>

export interface FeedView
  extends Pick<Feed, 'id' | 'name' | 'folder' | 'url' | 'refreshMinutes' | 'enabled' | 'error'> {
  kind: Feed['source']['kind']
  unread: number
  /** How many of the unread articles the list of all feeds shows under another feed. */
  unreadCopies: number
  articles: number
  refreshing: boolean
  searchable: boolean
  checkedAt: string | null
}

export function isFailing({ enabled, error }: Pick<Feed, 'enabled' | 'error'>): boolean {
  return enabled && error !== null
}

export function unreadInAll(feeds: FeedView[]): number {
  return feeds.reduce((sum, { unread, unreadCopies }) => sum + unread - unreadCopies, 0)
}

/** What Add feed shows before anything is saved. */
export interface FeedPreview {
  url: string
  title: string
  total: number
  first: ItemView[]
  wouldTake: number
  /** The name of the feed that already has this address. */
  subscribedAs: string | null
}

export interface RefreshResult {
  id: string
  name: string
  newArticles: number
  error: string | null
}

/** Reads lines of the form "Name: value". */
export function readHeaders(lines: string[]): Access['headers'] {
  const pairs = lines
    .filter((line) => line.trim())
    .map((line) => {
      const [, name = '', value = ''] = /^\s*([^:\s]+)\s*:(.*)$/s.exec(line) ?? []
      if (!name) throw new InputError('A header is written as “Name: value”')
      return [name, value.trim()]
    })
  return Object.fromEntries(pairs)
}
