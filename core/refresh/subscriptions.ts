import { isDeepStrictEqual } from 'node:util'
import { check } from '../../shared/api/contract'
import { type Feed, type FeedDraft, feedDraftSchema } from '../../shared/model/feed'
import type { PageSource } from '../../shared/model/page-feed'
import { InputError, messageOf, WeirError } from '../../shared/util/errors'
import { maskUrl } from '../../shared/util/secrets'
import { madeAddress, nameFromAddress, readAddress } from '../articles/address'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import type { Pipes } from '../filters/pipes'
import { checkCollecting } from '../outputs/collect/collecting'
import type { Collector } from '../outputs/collect/collector'
import type { FullTexts } from '../outputs/full-text/full-texts'
import { markLinksToTry } from '../outputs/full-text/link-trying'
import type { EventLog } from '../platform/event-log'
import { newId } from '../platform/ids'
import type { WorkerPool } from '../platform/workers/worker-pool'
import type { RuleStore } from '../rules/rule-store'
import type { FeedReader, FullReading } from '../sources/feed/feed-reader'
import type { FilteredFeeds } from '../sources/filtered/filtered-feeds'
import type { PageFeeds } from '../sources/page/page-feeds'
import { listingKey } from '../sources/page/page-feeds'
import type { Refresher } from './refresher'

interface Needs {
  feeds: FeedStore
  articles: ArticleStore
  reader: FeedReader
  filtered: FilteredFeeds
  pageFeeds: PageFeeds
  pipes: Pipes
  fullTexts: FullTexts
  collector: Collector
  refresher: Refresher
  rules: RuleStore
  workers: WorkerPool
  log: EventLog
}

const NEVER_FETCHED = { validators: null, failures: 0, error: null, checkedAt: null, knownSources: [] }

function differ(before: FeedDraft, after: FeedDraft, ...keys: (keyof FeedDraft)[]): boolean {
  return keys.some((key) => !isDeepStrictEqual(before[key], after[key]))
}

function cannotRead(url: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof InputError ? error : new WeirError(`Cannot read ${maskUrl(url)}: ${messageOf(error)}`)
  }
}

/** Adds, changes and removes feeds of every kind, and tells the stages that keep something of them. */
export class Subscriptions {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** The feed at a typed address. Nothing is stored. */
  async find({ url: typed, access }: FeedDraft): Promise<FullReading> {
    const url = readAddress(typed)
    return this.#with.reader.find({ url, access }).catch(cannotRead(url))
  }

  /** `found` saves a fetch, when a preview has just made it. */
  async add(typed: FeedDraft, found?: FullReading): Promise<Feed> {
    const { feeds, pageFeeds } = this.#with
    const draft = await this.#checked(typed)
    const { source, access } = draft
    if (source.kind === 'filtered')
      return this.#subscribe({ ...draft, url: madeAddress(newId()), name: draft.name || 'Filtered feed' })

    const page = source.kind === 'page' ? await pageFeeds.check(source, access) : null
    const url = page ? pageFeeds.addressOf(page) : readAddress(draft.url)
    feeds.refuseDuplicate(url)
    const reading = page
      ? await pageFeeds.read({ url, access }, page).catch(cannotRead(url))
      : (found ?? (await this.find(draft)))
    const name = draft.name || reading.content.title || nameFromAddress(reading.url)
    return this.#subscribe({ ...draft, name, url: reading.url, source: page ?? source }, reading)
  }

  async edit(id: string, changes: Partial<FeedDraft>): Promise<Feed> {
    const { feeds, refresher } = this.#with
    const before = feeds.get(id)
    const typed = check(feedDraftSchema, { ...before, ...changes })
    if (typed.source.kind !== before.source.kind) throw new InputError('A feed cannot become another kind of feed')
    const draft = await this.#checked({ ...typed, name: typed.name || before.name }, before)
    const edited =
      draft.source.kind === 'page' ? await this.#editPage(before, draft, draft.source) : await this.#edit(before, draft)

    const isRemade = edited.source.kind !== 'feed' && differ(before, edited, 'access', 'source')
    if (edited.enabled && (isRemade || differ(before, edited, 'pipes'))) await refresher.refresh(edited)
    await this.#updateLaterStages(before, edited)
    return feeds.get(id)
  }

  async remove(id: string): Promise<void> {
    const { feeds, articles, rules, pipes, fullTexts, refresher, log } = this.#with
    const { name } = feeds.get(id)
    await refresher.exclusively(id, async () => {
      await rules.forgetFeed(id)
      await feeds.remove(id)
      await articles.remove(id)
      await pipes.forget(id)
    })
    fullTexts.catchUp(id)
    log.info(`Removed feed ${name}`)
  }

  async #checked(draft: FeedDraft, before?: Feed): Promise<FeedDraft> {
    const { filtered, workers } = this.#with
    const { source, pipes, collect } = draft
    if (source.kind === 'feed' && pipes.output.length > 0)
      throw new InputError('Output filters are for a feed that Weir publishes. Make a filtered feed of this one.')
    // A spider that has since gone missing must not stand in the way of other changes.
    const isNewlyCollecting = collect && !isDeepStrictEqual(collect, before?.collect)
    return {
      ...draft,
      source: source.kind === 'filtered' ? { ...source, sets: filtered.check(source.sets) } : source,
      collect: isNewlyCollecting ? await checkCollecting(collect, workers) : collect,
    }
  }

  async #subscribe(draft: FeedDraft, reading?: FullReading): Promise<Feed> {
    const { feeds, refresher, log } = this.#with
    const [feed] = (await feeds.add([draft])) as [Feed]
    log.info(`Added feed ${feed.name}`)
    await refresher.refresh(feed, reading && (async () => reading))
    return feeds.get(feed.id)
  }

  #edit(before: Feed, draft: FeedDraft): Promise<Feed> {
    const url = draft.url === before.url || draft.source.kind === 'filtered' ? before.url : readAddress(draft.url)
    const isRepointed = differ(before, { ...draft, url }, 'url', 'access', 'source')
    return this.#with.feeds.edit(before.id, { ...draft, url, ...(isRepointed && NEVER_FETCHED) })
  }

  /** A listing that is unchanged stays known, so what it gained while a cookie was stale is still news. */
  async #editPage(before: Feed, draft: FeedDraft, typed: PageSource): Promise<Feed> {
    const { feeds, pageFeeds, refresher } = this.#with
    const { id } = before
    const isMoved = draft.url !== before.url
    const listings = typed.listings.map((listing, at) =>
      at === 0 && isMoved ? { ...listing, url: draft.url } : listing,
    )
    const source = await pageFeeds.check({ ...typed, listings }, draft.access)
    const url = differ(before, { ...draft, source }, 'access', 'source') ? pageFeeds.addressOf(source, id) : before.url
    const keys = source.listings.map((listing) => listingKey(listing, source))
    return refresher.exclusively(id, () => {
      const knownSources = feeds.get(id).knownSources.filter((key) => keys.includes(key))
      return feeds.edit(id, { ...draft, url, source, knownSources })
    })
  }

  async #updateLaterStages(before: Feed, feed: Feed): Promise<void> {
    const { articles, collector, fullTexts, refresher } = this.#with
    const isNewlyCollecting = feed.collect && differ(before, feed, 'collect')
    await refresher.exclusively(feed.id, async () => {
      if (differ(before, feed, 'detailsPages')) await markLinksToTry(this.#with, feed)
      if (!isNewlyCollecting) return
      const unread = articles.of(feed.id).articles.filter(({ read }) => !read)
      await collector.queue(feed, unread)
    })
    if (isNewlyCollecting) void collector.run([feed.id])
    if (differ(before, feed, 'fullText')) fullTexts.catchUp(feed.id)
  }
}
