import type { Article, Item } from '../../shared/model/article'
import type { Feed, RefreshResult } from '../../shared/model/feed'
import { remember } from '../../shared/util/collections'
import { messageOf } from '../../shared/util/errors'
import { maskSecrets } from '../../shared/util/secrets'
import { SECOND } from '../../shared/util/units'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { type Merge, merge } from '../articles/merge'
import type { Pipes } from '../filters/pipes'
import { abortable } from '../platform/abortable'
import type { Backlog } from '../platform/backlog'
import type { EventLog } from '../platform/event-log'
import type { Events } from '../platform/events'
import { KeyedSerial } from '../platform/serial'
import type { Expected, Runner } from '../rules/runner'
import type { Reading } from '../sources/source'
import type { Sources } from '../sources/sources'
import { differ, traitsOf } from '../sources/traits'
import { withLinksToTry } from './link-trying'
import type { Stage } from './stage'

/** How long a request may have waited before a refresh by hand sends it again. */
const HUNG_MS = 2 * SECOND

interface Needs {
  feeds: FeedStore
  articles: ArticleStore
  sources: Sources
  reader: { backlog: Backlog }
  pipes: Pipes
  runner: Pick<Runner, 'expectNews' | 'review'>
  history: { isDealtWith(article: Article): boolean }
  stages: Stage[]
  closing: AbortSignal
  events: Events
  log: EventLog
}

interface Start {
  /** A reading that is already in hand. */
  reading?: Reading
  isFollowUp?: boolean
  /** The user asked, so a request that has hung is abandoned and sent again. */
  byHand?: boolean
}

type Running = Start & { expected: Expected }

/** The feed was removed, pointed elsewhere or asked for again while it was being read. */
class Outdated extends Error {}

/** The pipeline: source, filters, merge, rules, store, and then the later stages. */
export class Refresher {
  readonly #with: Needs
  readonly #merges = new KeyedSerial()
  readonly #running = new Map<string, Promise<RefreshResult>>()
  readonly #reads = new Map<string, { stop: AbortController; since: number }>()

  constructor(needs: Needs) {
    this.#with = needs
  }

  isRefreshing(feedId: string): boolean {
    return this.#running.has(feedId)
  }

  /** Never throws: a failure becomes the feed's status. A refresh that is under way is joined. */
  refresh(feed: Feed, start: Start = {}): Promise<RefreshResult> {
    const { articles, stages, closing, events } = this.#with
    if (start.byHand) this.#rereadIfHung(feed.id)
    return remember(this.#running, feed.id, () => {
      events.changed('feeds')
      const expected = this.#with.runner.expectNews()
      return articles
        .visit(feed.id, () => this.#attempt(feed, { ...start, expected }))
        .finally(() => {
          expected.end()
          this.#running.delete(feed.id)
          if (!closing.aborted) for (const stage of stages) stage.catchUp?.(feed.id)
        })
    })
  }

  /** Refreshes the chosen feeds, and waits for the filtered feeds that draw on them too. */
  async refreshAll(chosen: readonly Feed[]): Promise<RefreshResult[]> {
    const isDerived = (feed: Feed): boolean => traitsOf(feed).isDerived
    // Derived feeds start last, so that they find their sources under way and wait for them.
    const inOrder = chosen.toSorted((a, b) => Number(isDerived(a)) - Number(isDerived(b)))
    // Sound feeds start first, since a failing one may hold its place among the requests until it times out.
    const start = (feed: Feed): Promise<RefreshResult> => this.refresh(feed, { byHand: true })
    const started = inOrder.map((feed) => (feed.failures === 0 && !isDerived(feed) ? start(feed) : null))
    const results = await Promise.all(inOrder.map((feed, at) => started[at] ?? start(feed)))
    await Promise.all(this.#with.feeds.all.filter(isDerived).map(({ id }) => this.#running.get(id)))
    return results
  }

  /** Abandons the feed's request, if one is under way, and reads the feed as it is now. */
  reread(feedId: string): void {
    this.#reads.get(feedId)?.stop.abort(new Outdated('the request was abandoned'))
  }

  /** Stores an item that did not come with a refresh. It is no news to the rules. */
  adopt(feedId: string, item: Item): Promise<void> {
    const { feeds, articles } = this.#with
    return this.exclusively(feedId, async () => {
      if (!feeds.find(feedId)) return
      await articles.commit(feedId, merge(feedId, articles.of(feedId), [{ ...item, isNews: false }], Date.now()))
    })
  }

  /** Gives stored articles the seeders and freeleech that their site states now, which may be long after they left the feed. */
  async recount(feedId: string, found: [Article, Item][]): Promise<void> {
    const { feeds, articles } = this.#with
    const revisions = found.flatMap(([article, item]): Merge['revisions'] => {
      const [seeders, freeleech] = [item.seeders ?? article.seeders, item.freeleech ?? article.freeleech]
      return seeders === article.seeders && freeleech === article.freeleech ? [] : [[article, { seeders, freeleech }]]
    })
    if (revisions.length > 0)
      await this.exclusively(feedId, async () => feeds.find(feedId) && articles.revise(feedId, revisions))
  }

  /** Runs `task` while nothing is being merged into the feed, and the feed does not leave memory. */
  exclusively<Result>(feedId: string, task: () => Promise<Result>): Promise<Result> {
    return this.#merges.run(feedId, () => this.#with.articles.keepDuring(feedId, task))
  }

  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running.values())
  }

  async #run(feed: Feed, start: Running): Promise<RefreshResult> {
    const { pipes, stages } = this.#with
    const given = start.reading ?? (await this.#read(feed, start.isFollowUp ?? false))
    this.#requireCurrent(feed)
    if (given.content?.unchanged && pipes.isInUse(feed)) throw new Outdated('a filter was added')
    const { reading, markStored } = await pipes.apply(feed, given)
    const newArticles = await this.exclusively(feed.id, async () => {
      this.#requireCurrent(feed)
      const count = await this.#with.reader.backlog.count(this.#store(feed, reading, start.expected))
      await this.#noteSourceState(feed, reading, markStored)
      return count
    })
    let error = reading.problem ?? null
    for (const stage of stages) await stage.write?.(feed).catch((cause) => (error ??= maskSecrets(messageOf(cause))))
    if (reading.content) this.#refreshFollowers(feed.id)
    return { id: feed.id, name: feed.name, newArticles, error }
  }

  async #read(feed: Feed, isFollowUp: boolean): Promise<Reading> {
    const { articles, sources, pipes } = this.#with
    await Promise.all(traitsOf(feed).drawsOn.map((id) => this.#running.get(id)))
    // Opening the articles also drops the feed's validators if their file is damaged or gone.
    const inFull = articles.of(feed.id).size === 0 || pipes.haveChanged(feed)
    const stop = new AbortController()
    this.#reads.set(feed.id, { stop, since: performance.now() })
    const stored = (): readonly Article[] => (pipes.isInUse(feed) ? [] : articles.of(feed.id).articles)
    const read = (signal: AbortSignal): Promise<Reading> =>
      sources.of(feed).read(feed, { inFull, isFollowUp, signal, stored })
    return abortable([stop.signal], read).finally(() => this.#reads.delete(feed.id))
  }

  #rereadIfHung(feedId: string): void {
    const read = this.#reads.get(feedId)
    const check = (): unknown => this.#reads.get(feedId) === read && this.reread(feedId)
    if (read) setTimeout(check, Math.max(read.since + HUNG_MS - performance.now(), 0)).unref()
  }

  /** Gives the number of new articles. */
  async #store(feed: Feed, { content, rejected }: Reading, expected: Expected): Promise<number> {
    if (!content) return 0
    const { feeds, articles, runner, history, stages } = this.#with
    const items = withLinksToTry(feeds.get(feed.id), content.items)
    let next = 0
    const listed = content.unchanged?.map((article) => article ?? (items[next++] as Item)) ?? items
    const merged = merge(feed.id, articles.of(feed.id), listed, Date.now(), rejected)
    const { fresh, bodies, revisions } = merged
    if (feed.skipBacklog) for (const article of fresh) article.read = true
    // Takes and jobs are written down before the articles stop being new, so a crash between the two loses nothing.
    await expected.offer(
      fresh.filter(({ backlog }) => !backlog),
      bodies,
    )
    for (const stage of stages) await stage.queue?.(feed, fresh)
    await articles.commit(feed.id, merged)
    articles.mark(
      fresh.filter((article) => history.isDealtWith(article)),
      true,
    )
    if (revisions.length > 0) runner.review()
    return fresh.length
  }

  /** Comes after the articles are stored, or a crash would leave a source that seems to have nothing new. */
  async #noteSourceState(feed: Feed, reading: Reading, markStored: () => Promise<void>): Promise<void> {
    const { feeds, log } = this.#with
    const { validators, url, knownSources = [] } = reading
    // Saved at once: losing either in a crash would keep the next new articles from the rules.
    if (feed.skipBacklog || knownSources.length > feed.knownSources.length)
      await feeds.edit(feed.id, { skipBacklog: false, knownSources })
    await markStored()
    feeds.note(feed.id, { validators })
    if (url !== feed.url && (feeds.withAddress(url)?.id ?? feed.id) === feed.id) {
      log.info(`Feed ${feed.name} has moved to ${url}`)
      feeds.note(feed.id, { url })
    }
  }

  /** Runs the pipeline and records how it went. A feed that was edited meanwhile is read again as it is now. */
  async #attempt(feed: Feed, start: Running): Promise<RefreshResult> {
    const { feeds, closing, log } = this.#with
    const { id, name, failures, error: lastError } = feed
    try {
      const result = await this.#run(feed, start)
      if (failures > 0) log.info(`Feed ${name} answers again`)
      if (result.error && result.error !== lastError) log.error(`Feed ${name}: ${result.error}`)
      feeds.note(id, { checkedAt: Date.now(), failures: 0, error: result.error })
      return result
    } catch (cause) {
      const error = maskSecrets(messageOf(cause))
      if (closing.aborted) return { id, name, newArticles: 0, error }
      const current = feeds.find(id)
      if (!current) return { id, name, newArticles: 0, error: null }
      if (cause instanceof Outdated || !this.#isCurrent(feed))
        return this.#attempt(current, { expected: start.expected })
      if (error !== lastError) log.error(`Feed ${name} could not be refreshed: ${error}`)
      feeds.note(id, { checkedAt: Date.now(), failures: failures + 1, error })
      return { id, name, newArticles: 0, error }
    }
  }

  #refreshFollowers(feedId: string): void {
    for (const feed of this.#with.feeds.all)
      if (feed.enabled && traitsOf(feed).drawsOn.includes(feedId)) void this.refresh(feed, { isFollowUp: true })
  }

  #isCurrent(feed: Feed): boolean {
    const current = this.#with.feeds.find(feed.id)
    return current !== undefined && !differ(feed, current, 'url', 'access', 'source', 'pipes')
  }

  #requireCurrent(feed: Feed): void {
    if (!this.#isCurrent(feed)) throw new Outdated('the feed was edited')
  }
}
