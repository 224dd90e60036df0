import { existsSync } from 'node:fs'
import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { type Article, feedIdOf } from '../../../shared/model/article'
import type { Feed } from '../../../shared/model/feed'
import { type FullText, fullTextSchema, pageLinkOf } from '../../../shared/model/full-text'
import { remember } from '../../../shared/util/collections'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { maskSecrets } from '../../../shared/util/secrets'
import { plural } from '../../../shared/util/units'
import type { ArticleStore } from '../../articles/article-store'
import type { FeedStore } from '../../articles/feed-store'
import type { EventLog } from '../../platform/event-log'
import type { Events } from '../../platform/events'
import { isDown } from '../../platform/fetch/failures'
import { type Job, JobQueue } from '../../platform/job-queue'
import { KeyedSerial } from '../../platform/serial'
import type { Storage } from '../../platform/storage/json-file'
import { JsonFile } from '../../platform/storage/json-file'
import { isDownloadLink } from '../../sources/feed/link-kinds'
import type { Sources } from '../../sources/sources'
import { differ } from '../../sources/traits'
import { routeOf } from './route'
import type { StoryReader } from './story-reader'

/** How often a page is tried while its site is down. After any other failure, only the user can ask again. */
const MAX_TRIES = 3

/** A job's key is its article's id. */
const payloadSchema = z.object({ host: z.string() })
type PageJob = Job<z.infer<typeof payloadSchema>>

interface Needs {
  storage: Storage
  stories: StoryReader
  feeds: FeedStore
  articles: ArticleStore
  sources: Sources
  runner: { settled(): Promise<void> }
  closing: AbortSignal
  events: Events
  log: EventLog
}

function readableLink(article: Article): string | null {
  const link = pageLinkOf(article)
  return link && URL.canParse(link) && !isDownloadLink(link) ? link : null
}

/** The stage after storing: each article's whole text, in a file of its own that no refresh rewrites. */
export class FullTexts {
  readonly #with: Needs
  readonly #catchingUp = new KeyedSerial()
  readonly #fetching = new Map<string, Promise<FullText>>()
  #jobs: JobQueue<PageJob['payload']> | null = null

  constructor(needs: Needs) {
    this.#with = needs
  }

  find(articleId: string): FullText | null {
    return this.#file(articleId).load()
  }

  /** The stored text, or else one fetched now. A failure is stored too, with its reason. */
  async fetch(article: Article, again = false): Promise<FullText> {
    const known = this.find(article.id)
    if (known?.text && !again) return known
    return remember(this.#fetching, article.id, () =>
      this.#fetch(article, known).finally(() => this.#fetching.delete(article.id)),
    )
  }

  /** Fetches what the feed's articles lack, and drops the texts of those that are gone. */
  catchUp(feedId: string): void {
    const { log, closing } = this.#with
    this.#catchingUp
      .run(feedId, () => this.#catchUp(feedId))
      .catch((error) => closing.aborted || log.error(`Full text: ${messageOf(error)}`))
  }

  async onEdited(before: Feed, feed: Feed): Promise<boolean> {
    return differ(before, feed, 'fullText')
  }

  async idle(): Promise<void> {
    await Promise.all([this.#catchingUp.idle(), Promise.allSettled(this.#fetching.values())])
  }

  /** The file is read on first use, since most feeds fetch no full text. */
  get #queue(): JobQueue<PageJob['payload']> {
    this.#jobs ??= new JobQueue(this.#with, 'full-text', payloadSchema)
    return this.#jobs
  }

  #isAutomatic(feedId: string): boolean {
    return this.#with.feeds.find(feedId)?.fullText.automatic === true
  }

  async #catchUp(feedId: string): Promise<void> {
    const { feeds, articles } = this.#with
    const folder = this.#folder(feedId)
    // This runs after every refresh, and most feeds have no full text at all.
    const names = existsSync(folder) ? await readdir(folder).catch(() => []) : []
    const hasJobs = this.#jobs?.waiting.some(({ key }) => feedIdOf(key) === feedId)
    if (names.length === 0 && feeds.find(feedId) && !this.#isAutomatic(feedId) && !hasJobs) return
    const stored = feeds.find(feedId) ? articles.of(feedId).articles : []
    const ids = new Set(stored.map(({ id }) => id))
    for (const name of names) if (!ids.has(name.replace(/\..*/, ''))) await rm(join(folder, name), { force: true })
    if (!feeds.find(feedId)) await rm(folder, { recursive: true, force: true })

    // Each text's own file says whether it is due, since a page may have failed while no job was kept for it.
    if (this.#isAutomatic(feedId)) await this.#addJobs(stored.filter(({ id }) => this.find(id)?.triesLeft !== 0))
    const places = new Map(stored.map(({ id }, place) => [id, place]))
    const jobs = this.#queue.waiting.filter(({ key }) => feedIdOf(key) === feedId)
    await this.#runInTurn(jobs.sort((a, b) => (places.get(a.key) ?? -1) - (places.get(b.key) ?? -1)))
  }

  /** One page at a time, so that a feed neither calls on all its sites at once nor keeps another feed waiting. */
  async #runInTurn(jobs: PageJob[]): Promise<void> {
    for (const job of jobs)
      await this.#queue.run([job], {
        laneOf: ({ payload }) => payload.host,
        perform: ({ key }) => this.#fetchUnasked(key),
        // A page that fails does not come here. A text that cannot be saved does, and the rest would fail alike.
        onFailure(_, reason) {
          throw new WeirError(reason)
        },
      })
  }

  #addJobs(articles: Article[]): Promise<void> {
    const jobs = articles.flatMap((article): PageJob[] => {
      const link = readableLink(article)
      return link ? [{ key: article.id, payload: { host: new URL(link).host } }] : []
    })
    return this.#queue.add(jobs)
  }

  /** False if the page is to be tried again at the next refresh. */
  async #fetchUnasked(articleId: string): Promise<boolean> {
    // Torrents are fetched first, so that none waits behind more than one page for the same host.
    await this.#with.runner.settled()
    const article = this.#isAutomatic(feedIdOf(articleId)) && this.#with.articles.find(articleId)
    return !article || this.find(articleId)?.triesLeft === 0 || (await this.fetch(article)).triesLeft === 0
  }

  async #fetch(article: Article, known: FullText | null): Promise<FullText> {
    const { stories, feeds, sources, closing, events } = this.#with
    const [link, site] = [readableLink(article), sources.siteOf(article.id, article)]
    if (!link || !site) throw new WeirError('This article has no page')
    const route = routeOf(feeds.get(feedIdOf(article.id)).fullText)
    let result: FullText
    try {
      const { blocks, pages, isCutShort } = await stories.read(link, site, route)
      const problem = isCutShort ? `It goes on past the limit of ${plural(pages, 'page')}` : null
      result = { text: blocks.map(({ text }) => text).join('\n\n'), pages, problem, triesLeft: 0 }
    } catch (error) {
      if (closing.aborted) throw error
      const problem = `The page could not be read: ${maskSecrets(messageOf(error))}`
      const triesLeft = isDown(error) ? Math.max((known?.triesLeft ?? MAX_TRIES) - 1, 0) : 0
      result = { text: known?.text ?? null, pages: known?.pages ?? 0, problem, triesLeft }
    }
    await this.#file(article.id).save(result)
    events.changed('fullText')
    return result
  }

  #folder(feedId: string): string {
    return join(this.#with.storage.configDir, 'rss', 'full-texts', feedId)
  }

  #file(articleId: string): JsonFile<FullText> {
    const path = join(this.#folder(feedIdOf(articleId)), `${articleId}.json`)
    return new JsonFile(this.#with.storage, path, { schema: fullTextSchema, compact: true })
  }
}
