import type { Collecting, Round } from '../../../shared/model/collect'
import { groupBy } from '../../../shared/util/collections'
import { messageOf } from '../../../shared/util/errors'
import { maskSecrets, maskUrl } from '../../../shared/util/secrets'
import { DAY, plural } from '../../../shared/util/units'
import type { FeedStore } from '../../articles/feed-store'
import type { EventLog } from '../../platform/event-log'
import type { JobQueue } from '../../platform/job-queue'
import type { Sources } from '../../sources/sources'
import { type CollectedLinks, keyOf, type LinkJob } from './collected-links'
import type { Outbox } from './outbox'
import type { Spider, Spiders } from './spiders'

const GIVE_UP_AFTER_DAYS = 30

export interface Needs {
  feeds: FeedStore
  sources: Sources
  spiders: Spiders
  runner: { settled(): Promise<void> }
  closing: AbortSignal
  log: EventLog
}

export interface CollectingState {
  jobs: JobQueue<LinkJob['payload']>
  collected: CollectedLinks
  outbox: Outbox
}

export interface Progress {
  done: number
  total: number
  link: string
}

/** A link with the spider that reads it and the file that its lines go to. */
interface Assignment {
  job: LinkJob
  spider: Spider
  output: string
}

const hostOf = ({ payload }: LinkJob): string => new URL(payload.link).host

/** One pass over the waiting links: give each a spider, read it, then write one file for each output. */
export class CollectingRound {
  readonly #with: Needs
  readonly #onProgress: (progress: Progress) => void
  readonly #result: Round = { collected: 0, skipped: 0, failed: [], files: [], problem: null }

  constructor(needs: Needs, onProgress: (progress: Progress) => void) {
    this.#with = needs
    this.#onProgress = onProgress
  }

  /** Never throws. A round that closing cuts short still writes out what it has read. */
  async run(opening: Promise<CollectingState>, feedIds: Set<string>): Promise<Round> {
    try {
      const state = await opening
      const { jobs, collected, outbox } = state
      this.#result.files.push(...(await outbox.finishDrafts()))
      const due = jobs.waiting.filter(({ payload }) => feedIds.has(payload.feedId) && !collected.has(payload.link))
      const assignments = await this.#assign(state, due)
      await this.#readAll(state, assignments).catch((error) => this.#report(error))
      await this.#writeFiles(state, assignments)
      await jobs.finish(jobs.waiting.filter(({ payload }) => collected.has(payload.link)))
    } catch (error) {
      this.#report(error)
    }
    return this.#result
  }

  #report(error: unknown): void {
    this.#result.problem = maskSecrets(messageOf(error))
    this.#with.log.error(`Collecting: ${this.#result.problem}`)
  }

  /** Reports a failure that is not a page's own, and notes it as the reason why these links wait. */
  async #holdBack({ jobs }: CollectingState, held: LinkJob[], error: unknown): Promise<undefined> {
    this.#report(error)
    await jobs.noteFailure(held, maskSecrets(messageOf(error)))
  }

  /** A page that several feeds link to is assigned once. A link that no rule matches is dropped. */
  async #assign(state: CollectingState, due: LinkJob[]): Promise<Assignment[]> {
    const { feeds, spiders, closing } = this.#with
    const byPage = new Map<string, Assignment>()
    const settingsOf = (job?: LinkJob): Collecting | null => feeds.find(job?.payload.feedId ?? '')?.collect ?? null
    for (const alike of groupBy(due, (job) => JSON.stringify(settingsOf(job))).values()) {
      const collecting = settingsOf(alike[0])
      if (!collecting || closing.aborted) continue
      const chosen = await spiders
        .assign(
          collecting,
          alike.map(({ payload }) => payload.link),
        )
        .catch((error) => (closing.aborted ? undefined : this.#holdBack(state, alike, error)))
      if (!chosen) continue
      for (const [index, job] of alike.entries()) {
        const [spider, page] = [chosen[index], keyOf(job.payload.link)]
        if (spider && !byPage.has(page)) byPage.set(page, { job, spider, output: collecting.output })
      }
      const unmatched = alike.filter((_, index) => !chosen[index])
      this.#result.skipped += unmatched.length
      await state.jobs.finish(unmatched)
    }
    return [...byPage.values()]
  }

  /** Each link's lines go into the outbox. Its job is finished only once they are in a file. */
  #readAll({ jobs, outbox }: CollectingState, assignments: Assignment[]): Promise<void> {
    const { feeds, sources, runner } = this.#with
    const visits = new Map<string, { spider: Spider; hosts: string[] }>()
    for (const [spider, own] of groupBy(assignments, ({ spider }) => spider)) {
      const hosts = [...new Set(own.map(({ job }) => hostOf(job)))]
      for (const { job } of own) visits.set(job.key, { spider, hosts })
    }
    let done = 0
    const read = async ({ key, payload: { feedId, link, via } }: LinkJob): Promise<boolean> => {
      this.#onProgress({ done, total: assignments.length, link: maskUrl(link) })
      const visit = visits.get(key)
      const feed = feeds.find(feedId)
      if (!visit || outbox.holds(keyOf(link)) || !feed?.collect) return false
      const site = sources.siteIn(feedId, {
        guid: link,
        title: '',
        link,
        published: null,
        categories: [],
        torrent: null,
        size: null,
        seeders: null,
        via,
      })
      // Torrents are fetched first, so that none waits behind a queue of pages for the same host.
      await runner.settled()
      await outbox.put(keyOf(link), await visit.spider({ link, site, hosts: visit.hosts, fullText: feed.fullText }))
      return false
    }
    return jobs.run(
      assignments.map(({ job }) => job),
      {
        laneOf: hostOf,
        perform: (job) => read(job).finally(() => done++),
        onFailure: (job, reason) => this.#noteFailure(job, reason),
      },
    )
  }

  /** Gives whether the link is to be tried again. The log hears of a failure only when its reason changes. */
  #noteFailure({ payload, failure }: LinkJob, reason: string): boolean {
    const url = maskUrl(payload.link)
    this.#result.failed.push({ url, reason })
    const isHopeless = Date.now() - (failure?.since ?? Date.now()) > GIVE_UP_AFTER_DAYS * DAY
    const outlook = isHopeless ? `Given up after ${GIVE_UP_AFTER_DAYS} days` : 'It will be tried again'
    if (isHopeless || reason !== failure?.reason) this.#with.log.warn(`Could not collect ${url}: ${reason}. ${outlook}`)
    return !isHopeless
  }

  async #writeFiles(state: CollectingState, assignments: Assignment[]): Promise<void> {
    const { outbox, jobs } = state
    const read = assignments
      .map(({ job, output }) => ({ page: keyOf(job.payload.link), output }))
      .filter(({ page }) => outbox.holds(page))
    for (const [output, pages] of groupBy(read, ({ output }) => output)) {
      const keys = new Set(pages.map(({ page }) => page))
      const held = jobs.waiting.filter(({ payload }) => keys.has(keyOf(payload.link)))
      const files = await outbox.send(output, [...keys]).catch((error) => this.#holdBack(state, held, error))
      if (!files) continue
      this.#result.collected += pages.length
      this.#result.files.push(...files)
      this.#with.log.info(`Collected ${plural(pages.length, 'article')}${files.map((file) => ` in ${file}`).join('')}`)
    }
  }
}
