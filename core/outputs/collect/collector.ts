import type { Head } from '../../../shared/model/article'
import type { CollectStatus, Round } from '../../../shared/model/collect'
import type { Feed } from '../../../shared/model/feed'
import { pageLinkOf } from '../../../shared/model/full-text'
import { maskUrl } from '../../../shared/util/secrets'
import type { ArticleStore } from '../../articles/article-store'
import type { Events } from '../../platform/events'
import { JobQueue } from '../../platform/job-queue'
import { Serial } from '../../platform/serial'
import type { Storage } from '../../platform/storage/json-file'
import { differ } from '../../sources/traits'
import { CollectedLinks, jobFor, linkSchema } from './collected-links'
import { CollectingRound, type CollectingState, type Progress, type Needs as RoundNeeds } from './collecting-round'
import { Outbox } from './outbox'

interface Needs extends RoundNeeds {
  storage: Storage
  articles: ArticleStore
  events: Events
  /** Resolves once no feed is being refreshed. */
  refreshesDone(): Promise<void>
}

/** The stage that turns a feed's new links into lines of JSON, each exactly once. */
export class Collector {
  onProgress: (progress: Progress) => void = () => {}
  readonly #with: Needs
  readonly #rounds = new Serial()
  /** By feed, what stopped its last round. It may be a failure that could not be stored with any link. */
  readonly #problems = new Map<string, string | null>()
  #state: Promise<CollectingState> | null = null
  /** The round that has been asked for and has not begun. */
  #next: { feedIds: Set<string>; round: Promise<Round> } | null = null

  constructor(needs: Needs) {
    this.#with = needs
  }

  async queue(feed: Feed, newestFirst: readonly Head[]): Promise<void> {
    if (!this.#with.feeds.find(feed.id)?.collect) return
    const { jobs, collected } = await this.#open()
    const wanted = newestFirst.flatMap((head) => {
      const link = pageLinkOf(head)
      return link && URL.canParse(link) && !collected.has(link) ? jobFor({ feedId: feed.id, link, via: head.via }) : []
    })
    await jobs.add(wanted.reverse())
  }

  catchUp(feedId: string): void {
    if (this.#with.feeds.find(feedId)?.collect) void this.run([feedId])
  }

  /** A feed that starts collecting begins with its unread articles. */
  async onEdited(before: Feed, feed: Feed): Promise<boolean> {
    if (!feed.collect || !differ(before, feed, 'collect')) return false
    await this.queue(
      feed,
      this.#with.articles.of(feed.id).articles.filter(({ read }) => !read),
    )
    return true
  }

  /** Collects what waits for these feeds. Feeds that are refreshed together share one round and one file. It never throws. */
  run(feedIds: string[]): Promise<Round> {
    this.#next ??= { feedIds: new Set(), round: this.#rounds.run(() => this.#runNext()) }
    for (const id of feedIds) this.#next.feedIds.add(id)
    return this.#next.round
  }

  async status(feedId?: string): Promise<CollectStatus> {
    const { jobs, collected } = await this.#open()
    const isAsked = (id: string): boolean => (feedId ? id === feedId : this.#with.feeds.find(id) !== undefined)
    const waiting = jobs.waiting.filter(({ payload }) => isAsked(payload.feedId) && !collected.has(payload.link))
    return {
      collected: collected.size,
      problem: [...this.#problems].find(([id, problem]) => problem && isAsked(id))?.[1] ?? null,
      waiting: waiting.map(({ payload, failure }) => ({ url: maskUrl(payload.link), reason: failure?.reason ?? null })),
    }
  }

  idle(): Promise<void> {
    return this.#rounds.idle()
  }

  async #runNext(): Promise<Round> {
    await this.#with.refreshesDone()
    const feedIds = this.#next?.feedIds ?? new Set()
    this.#next = null
    const round = await new CollectingRound(this.#with, this.onProgress).run(this.#open(), feedIds)
    for (const id of feedIds) this.#problems.set(id, round.problem)
    this.#with.events.changed('collect')
    return round
  }

  /** The files are read on first use, since most people collect nothing. */
  #open(): Promise<CollectingState> {
    this.#state ??= this.#load().catch((error) => {
      this.#state = null
      throw error
    })
    return this.#state
  }

  async #load(): Promise<CollectingState> {
    const { storage } = this.#with
    const [collected, jobs] = [new CollectedLinks(storage), new JobQueue(this.#with, 'collect', linkSchema)]
    if (collected.inheritedJobs.length > 0) {
      await jobs.add(collected.inheritedJobs)
      await collected.record({ type: 'handedOver' })
    }
    return { collected, jobs, outbox: new Outbox(storage.configDir, collected) }
  }
}
