import type { Head } from '../../../shared/model/article'
import type { CollectStatus, Round } from '../../../shared/model/collect'
import type { Feed } from '../../../shared/model/feed'
import { pageLinkOf } from '../../../shared/model/full-text'
import { addTo, groupBy } from '../../../shared/util/collections'
import { messageOf } from '../../../shared/util/errors'
import { maskSecrets, maskUrl } from '../../../shared/util/secrets'
import { DAY, plural } from '../../../shared/util/units'
import type { Services } from '../../app/parts'
import { Serial } from '../../platform/serial'
import { CollectedLinks, type Entry, keyOf } from './collected-links'
import { workDirOf } from './collecting'
import { Outbox } from './outbox'
import { assignSpiders, type Spider } from './spiders'

const GIVE_UP_AFTER_DAYS = 30

interface Job {
  entry: Entry
  output: string
  spider: Spider
}

export interface Progress {
  done: number
  total: number
  link: string
}

const hostOf = ({ entry }: Job): string => new URL(entry.link).host

/** The stage that turns a feed's new links into lines of JSON, each exactly once. */
export class Collector {
  readonly #with: Services
  readonly #rounds = new Serial()
  readonly #stopping = new AbortController()
  #opened: { ledger: CollectedLinks; outbox: Outbox } | null = null
  #next: { feedIds: Set<string>; round: Promise<Round> } | null = null
  onProgress: (progress: Progress) => void = () => {}

  constructor(services: Services) {
    this.#with = services
  }

  /** Must be awaited before the articles are stored: after a crash they are then either new again or waiting. */
  async queue(feed: Feed, newestFirst: readonly Head[]): Promise<void> {
    if (!this.#with.feeds.find(feed.id)?.collect) return
    const entries = newestFirst.flatMap((head) => {
      const link = pageLinkOf(head)
      return link && URL.canParse(link) ? { feedId: feed.id, link, via: head.via } : []
    })
    await this.#state.ledger.queue(entries.reverse())
  }

  /** Collects what waits for these feeds. Feeds that are refreshed together share one round. It never throws. */
  run(feedIds: string[]): Promise<Round> {
    this.#next ??= { feedIds: new Set(), round: this.#rounds.run(() => this.#startRound()) }
    for (const id of feedIds) this.#next.feedIds.add(id)
    return this.#next.round
  }

  status(feedId?: string): CollectStatus {
    const { collected, waiting } = this.#state.ledger
    const own = waiting.filter((entry) => (feedId ? entry.feedId === feedId : this.#with.feeds.find(entry.feedId)))
    return { collected, waiting: own.map(({ link, reason }) => ({ url: maskUrl(link), reason: reason ?? null })) }
  }

  /** A round that is under way writes out what it has. */
  stop(): void {
    this.#stopping.abort()
  }

  idle(): Promise<void> {
    return this.#rounds.idle()
  }

  /** Read on first use, since most people collect nothing. */
  get #state(): { ledger: CollectedLinks; outbox: Outbox } {
    if (this.#opened) return this.#opened
    const ledger = new CollectedLinks(this.#with.storage)
    this.#opened = { ledger, outbox: new Outbox(this.#with.storage.configDir, ledger) }
    return this.#opened
  }

  async #startRound(): Promise<Round> {
    const { refresher, log, events } = this.#with
    await refresher.idle()
    const feedIds = this.#next?.feedIds ?? new Set()
    this.#next = null
    const round: Round = { collected: 0, skipped: 0, failed: [], files: [], problem: null }
    const report = (error: unknown): void => {
      round.problem = maskSecrets(messageOf(error))
      log.error(`Collecting: ${round.problem}`)
    }
    await this.#collect(feedIds, round, report).catch(report)
    events.changed('collect')
    return round
  }

  async #collect(feedIds: Set<string>, round: Round, report: (error: unknown) => void): Promise<void> {
    const { ledger, outbox } = this.#state
    round.files.push(...(await outbox.finishDrafts()))
    const jobs = await this.#plan(
      ledger.waiting.filter(({ feedId }) => feedIds.has(feedId)),
      round,
      report,
    )
    const hosts = new Map<Spider, string[]>()
    for (const [host, atHost] of groupBy(jobs, hostOf))
      for (const spider of new Set(atHost.map((job) => job.spider))) addTo(hosts, spider, host)

    let done = 0
    const crawls = [...groupBy(jobs, hostOf).values()].map(async (atHost) => {
      for (const job of atHost) {
        if (this.#stopping.signal.aborted) return
        this.onProgress({ done, total: jobs.length, link: maskUrl(job.entry.link) })
        await this.#crawl(job, hosts.get(job.spider) ?? [], round).catch(report)
        done++
      }
    })
    await Promise.all(crawls)

    const finished = jobs.filter(({ entry }) => outbox.holds(keyOf(entry.link)))
    for (const [output, ofOutput] of groupBy(finished, (job) => job.output)) {
      const files = await outbox
        .send(
          output,
          ofOutput.map(({ entry }) => keyOf(entry.link)),
        )
        .catch(report)
      if (!files) continue
      round.collected += ofOutput.length
      round.files.push(...files)
      this.#with.log.info(
        `Collected ${plural(ofOutput.length, 'article')}${files.map((file) => ` in ${file}`).join('')}`,
      )
    }
  }

  /** One job for each link that a rule matches. The rest are dropped. */
  async #plan(waiting: Entry[], round: Round, report: (error: unknown) => void): Promise<Job[]> {
    const jobs = new Map<string, Job>()
    const alike = groupBy(waiting, ({ feedId }) => JSON.stringify(this.#with.feeds.find(feedId)?.collect ?? null))
    for (const entries of alike.values()) {
      const collecting = this.#with.feeds.find(entries[0]?.feedId ?? '')?.collect
      if (!collecting || this.#stopping.signal.aborted) continue
      const links = entries.map(({ link }) => link)
      const spiders = await assignSpiders(collecting.rules, links, workDirOf(collecting), this.#with.workers).catch(
        (error) => void (this.#stopping.signal.aborted || report(error)),
      )
      if (!spiders) continue
      for (const [index, entry] of entries.entries()) {
        const [spider, key] = [spiders[index], keyOf(entry.link)]
        if (spider && !jobs.has(key)) jobs.set(key, { entry, spider, output: collecting.output })
      }
      const unmatched = entries.filter((_, index) => !spiders[index])
      round.skipped += unmatched.length
      await Promise.all(unmatched.map((entry) => this.#drop(entry)))
    }
    return [...jobs.values()]
  }

  async #crawl({ entry, spider }: Job, hosts: string[], round: Round): Promise<void> {
    const { ledger, outbox } = this.#state
    const { feedId, link, via, failingSince = Date.now() } = entry
    const { signal } = this.#stopping
    if (outbox.holds(keyOf(link)) || !this.#with.feeds.find(feedId)?.collect) return
    const head = { guid: link, title: '', link, published: null, categories: [], torrent: null, via }
    const site = this.#with.taker.siteIn(feedId, head)
    try {
      await this.#with.runner.settled()
      await outbox.put(keyOf(link), await spider(this.#with, { link, site, hosts, signal }))
    } catch (error) {
      if (signal.aborted) return
      const [url, reason] = [maskUrl(link), maskSecrets(messageOf(error))]
      round.failed.push({ url, reason })
      const isHopeless = Date.now() - failingSince > GIVE_UP_AFTER_DAYS * DAY
      if (!isHopeless && reason === entry.reason) return
      const outlook = isHopeless ? `Given up after ${GIVE_UP_AFTER_DAYS} days` : 'It will be tried again'
      this.#with.log.warn(`Could not collect ${url}: ${reason}. ${outlook}`)
      await (isHopeless ? this.#drop(entry) : ledger.record({ type: 'failed', feedId, link, at: failingSince, reason }))
    }
  }

  #drop({ feedId, link }: Entry): Promise<void> {
    return this.#state.ledger.record({ type: 'dropped', feedId, link })
  }
}
