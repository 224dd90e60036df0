import { isDeepStrictEqual } from 'node:util'
import type { Head } from '../../shared/model/article'
import type { Feed, RefreshResult } from '../../shared/model/feed'
import { remember } from '../../shared/util/collections'
import { messageOf } from '../../shared/util/errors'
import { maskSecrets } from '../../shared/util/secrets'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { merge } from '../articles/merge'
import type { Pipes } from '../filters/pipes'
import type { Collector } from '../outputs/collect/collector'
import type { FullTexts } from '../outputs/full-text/full-texts'
import { withLinksToTry } from '../outputs/full-text/link-trying'
import type { Documents } from '../outputs/publish/documents'
import type { EventLog } from '../platform/event-log'
import type { Events } from '../platform/events'
import type { Fetcher } from '../platform/fetch/fetcher'
import { KeyedSerial } from '../platform/serial'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { Runner } from '../rules/runner'
import type { FeedReader, Reading } from '../sources/feed/feed-reader'
import type { FilteredFeeds } from '../sources/filtered/filtered-feeds'
import { RECENT_MS, sourceIdsOf } from '../sources/filtered/filtered-feeds'
import type { PageFeeds } from '../sources/page/page-feeds'
import type { History } from '../takes/history'

interface Needs {
  feeds: FeedStore
  articles: ArticleStore
  reader: FeedReader
  filtered: FilteredFeeds
  pageFeeds: PageFeeds
  pipes: Pipes
  documents: Documents
  runner: Runner
  fullTexts: FullTexts
  collector: Collector
  history: History
  settings: SettingsStore
  fetcher: Fetcher
  events: Events
  log: EventLog
}

function isNews(feed: Feed, { isBacklog, wasNews }: Reading, head: Head): boolean {
  const was = wasNews?.(head)
  if (was !== undefined) return was
  if (isBacklog?.(head)) return false
  if (feed.source.kind === 'page') return true
  return head.via === undefined ? !feed.skipBacklog : feed.knownSources.includes(head.via)
}

/** The pipeline: read the source, filter, merge, let the rules see what is new, store. */
export class Refresher {
  readonly #with: Needs
  readonly #turns = new KeyedSerial()
  readonly #running = new Map<string, Promise<RefreshResult>>()

  constructor(needs: Needs) {
    this.#with = needs
  }

  isRefreshing(feedId: string): boolean {
    return this.#running.has(feedId)
  }

  /** Never throws: a failure becomes the feed's status. `read` stands in for reading its source afresh. */
  refresh(feed: Feed, read?: () => Promise<Reading>): Promise<RefreshResult> {
    return remember(this.#running, feed.id, () => {
      this.#with.events.changed('feeds')
      return this.#refresh(feed, read).finally(() => {
        this.#running.delete(feed.id)
        this.#startLaterStages(feed.id)
      })
    })
  }

  /** Runs `task` while nothing is being merged into the feed. */
  exclusively<Result>(feedId: string, task: () => Promise<Result>): Promise<Result> {
    return this.#turns.run(feedId, task)
  }

  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running.values())
  }

  async #read(feed: Feed, maxAgeMs = 0): Promise<Reading> {
    const { articles, reader, filtered } = this.#with
    if (feed.source.kind === 'filtered') {
      await Promise.all(sourceIdsOf(feed).map((id) => this.#running.get(id)))
      return filtered.read(feed, maxAgeMs)
    }
    if (feed.source.kind === 'page') return this.#with.pageFeeds.read(feed, feed.source)
    // Loading the articles first drops the validators if their file is damaged or gone.
    const hasArticles = articles.of(feed.id).size > 0
    return reader.read(feed, hasArticles && !this.#with.pipes.haveChanged(feed) ? feed.validators : null)
  }

  async #refresh(feed: Feed, read = (): Promise<Reading> => this.#read(feed)): Promise<RefreshResult> {
    const { feeds, fetcher, pipes, documents, log } = this.#with
    const { id, name } = feed
    try {
      const given = await read()
      if (!this.#isCurrent(feed)) return this.#refreshEdited(feed)
      const reading = await pipes.apply(feed, given, (head) => isNews(feed, given, head))
      const newArticles = await this.exclusively(id, async () =>
        this.#isCurrent(feed) ? this.#store(feed, reading) : null,
      )
      if (newArticles === null) return this.#refreshEdited(feed)
      if (feed.failures > 0) log.info(`Feed ${name} answers again`)
      const teeProblem = await documents.writeTees(feed).catch((cause) => maskSecrets(messageOf(cause)))
      const error = reading.problem ?? teeProblem ?? null
      if (error && error !== feed.error) log.error(`Feed ${name}: ${error}`)
      feeds.note(id, { checkedAt: Date.now(), failures: 0, error })
      if (reading.content) this.#refreshDependents(id)
      return { id, name, newArticles, error }
    } catch (cause) {
      const error = maskSecrets(messageOf(cause))
      if (fetcher.closed) return { id, name, newArticles: 0, error }
      if (!this.#isCurrent(feed)) return this.#refreshEdited(feed)
      if (error !== feed.error) log.error(`Feed ${name} could not be refreshed: ${error}`)
      feeds.note(id, { checkedAt: Date.now(), failures: feed.failures + 1, error })
      return { id, name, newArticles: 0, error }
    }
  }

  /** They run whatever came of the refresh, since pages that failed earlier may be waiting. */
  #startLaterStages(feedId: string): void {
    const { feeds, fullTexts, collector, fetcher } = this.#with
    if (fetcher.closed) return
    fullTexts.catchUp(feedId)
    if (feeds.find(feedId)?.collect) void collector.run([feedId])
  }

  #refreshDependents(sourceId: string): void {
    for (const feed of this.#with.feeds.all) {
      if (feed.enabled && sourceIdsOf(feed).includes(sourceId))
        void this.refresh(feed, () => this.#read(feed, RECENT_MS))
    }
  }

  /** False if the feed was removed, or pointed elsewhere, while it was being fetched. */
  #isCurrent(feed: Feed): boolean {
    const current = this.#with.feeds.find(feed.id)
    return (
      current?.url === feed.url &&
      isDeepStrictEqual([current.access, current.source, current.pipes], [feed.access, feed.source, feed.pipes])
    )
  }

  async #refreshEdited({ id, name }: Feed): Promise<RefreshResult> {
    const edited = this.#with.feeds.find(id)
    return edited ? this.#refresh(edited) : { id, name, newArticles: 0, error: null }
  }

  async #store(feed: Feed, reading: Reading): Promise<number> {
    const { content, validators, url, rejected, knownSources = [], isBacklog, wasNews } = reading
    const { feeds, articles, runner, history, settings, log } = this.#with
    const merged =
      content &&
      merge(feed.id, articles.of(feed.id), withLinksToTry(feeds.get(feed.id), content.items), Date.now(), rejected)
    if (merged) {
      if (feed.skipBacklog) for (const article of merged.fresh) article.read = true
      for (const article of merged.fresh)
        if (isBacklog?.(article) || wasNews?.(article) === false) article.backlog = true
      const news = merged.fresh.filter((article) => isNews(feed, reading, article))
      // The takes are written down before the articles stop being new, so a crash between the two loses nothing.
      if (settings.current.autoDownload) await runner.offer(news, merged.bodies)
      await this.#with.collector.queue(feed, merged.fresh)
      await articles.commit(feed.id, merged)
      articles.mark(
        merged.fresh.filter((article) => history.isDealtWith(article)),
        true,
      )
      if (merged.revisions.length > 0) runner.review()
    }
    // Saved at once: losing either in a crash would keep the next new articles from the rules.
    if (feed.skipBacklog || knownSources.length > feed.knownSources.length)
      await feeds.edit(feed.id, { skipBacklog: false, knownSources })
    await reading.onStored?.()
    feeds.note(feed.id, { validators })
    if (url !== feed.url && (feeds.withAddress(url)?.id ?? feed.id) === feed.id) {
      log.info(`Feed ${feed.name} has moved to ${url}`)
      feeds.note(feed.id, { url })
    }
    return merged?.fresh.length ?? 0
  }
}
