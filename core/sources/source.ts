import type { Article, Head, Item } from '../../shared/model/article'
import type { Feed, FeedDraft, Validators } from '../../shared/model/feed'
import type { Rejected } from '../articles/merge'
import type { Site } from '../platform/fetch/credentials'

type AnySettings = Feed['source']

/** A feed or a draft of one kind. */
export type OfKind<Subject, Settings> = Subject & { source: Settings }

/** What one look at a source found. */
export interface Reading {
  /** Null when nothing has changed. */
  content: {
    title: string
    items: Item[]
    /** Set if some items are as they were. For each in turn, its stored article, or null for the next of `items`. */
    unchanged?: (Article | null)[]
  } | null
  validators: Validators | null
  /** The address to use from now on. */
  url: string
  rejected?: Rejected
  /** Why part of the source failed. The rest is stored, and this becomes the feed's status. */
  problem?: string
  knownSources?: string[]
}
export type FullReading = Reading & { content: NonNullable<Reading['content']> }

export interface ReadOptions {
  /** Every item is needed, even if the source has not changed. */
  inFull: boolean
  /** The refresh was set off by a feed that this one draws on, so recent answers from addresses may be reused. */
  isFollowUp: boolean
  signal: AbortSignal
  /** The articles whose items need not be given again if they are unchanged. Calling it may load them. */
  stored?(): readonly Article[]
}

/** What to search for. */
export interface Query {
  words: string
  /** The same in parts, for an indexer that can be asked for a season or an episode. */
  episode?: { show: string; season: number; number?: number }
}

/** One way of getting items. The source alone decides whether an item is news, and says so in `Item.isNews`. */
export interface Source<Settings extends AnySettings = AnySettings> {
  read(feed: OfKind<Feed, Settings>, options: ReadOptions): Promise<Reading>
  /** The items that a draft would have. Nothing is stored. */
  sample(draft: OfKind<FeedDraft, Settings>): Promise<Item[]>
  /** The draft as it is to be stored, with its first reading if checking it took one. `found` is a preview's. */
  checkNew(
    draft: OfKind<FeedDraft, Settings>,
    options: { found?: FullReading; signal?: AbortSignal },
  ): Promise<{ draft: FeedDraft; reading?: FullReading }>
  /** Gives the function that turns the feed, as it is by then, into its edited form. */
  checkEdit(
    before: Feed,
    draft: OfKind<FeedDraft, Settings>,
    signal?: AbortSignal,
  ): Promise<(current: Feed) => Partial<Feed>>
  /** The items that the feed's site finds, a page at a time. Only for a feed that has a `searchWayOf`. */
  search?(feed: OfKind<Feed, Settings>, query: Query, signal: AbortSignal): AsyncIterable<Item[]>
  /** The site whose secrets, and whose access to the local network, an article's links are fetched with. */
  siteOf(feed: OfKind<Feed, Settings>, head: Head): Site | undefined
}

/** What the pipe filters remember, for sources that build on items which have been through them. */
export interface Unfiltered {
  /** A feed's items as they were before any filter of its own. */
  originalsOf(feedId: string): Item[]
  droppedFrom(feedId: string): Head[]
}

/** The state of a feed that points somewhere new. */
export const NEVER_FETCHED = {
  validators: null,
  caps: null,
  failures: 0,
  error: null,
  checkedAt: null,
  knownSources: [],
}
