import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { type Article, feedIdOf } from '../../../shared/model/article'
import { type FullText, type FullTextSettings, fullTextSchema, pageLinkOf } from '../../../shared/model/full-text'
import { remember } from '../../../shared/util/collections'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { maskSecrets } from '../../../shared/util/secrets'
import { plural } from '../../../shared/util/units'
import type { ArticleStore } from '../../articles/article-store'
import type { FeedStore } from '../../articles/feed-store'
import type { EventLog } from '../../platform/event-log'
import type { Events } from '../../platform/events'
import type { Fetcher } from '../../platform/fetch/fetcher'
import { isDown } from '../../platform/fetch/page-cache'
import { KeyedSerial } from '../../platform/serial'
import type { Storage } from '../../platform/storage/json-file'
import { JsonFile } from '../../platform/storage/json-file'
import type { Runner } from '../../rules/runner'
import { isDownloadLink } from '../../sources/feed/link-kinds'
import type { Taker } from '../../takes/taker'
import type { Route, StoryReader } from './story-reader'

/** For a site that is down. Any other failure waits for the user. */
const MAX_TRIES = 3
const READ_MORE = [
  'read more',
  'continue reading',
  'read the full article',
  'read full article',
  'read the full story',
  'weiterlesen',
  'lire la suite',
  'leer más',
  '記事全文を読む',
  '続きを読む',
  '阅读全文',
]
const NEXT_PAGE = [
  'next page',
  'next',
  'nächste seite',
  'page suivante',
  'página siguiente',
  '次のページ',
  '次のページへ',
  '次へ',
  '下一页',
  '下一頁',
]

interface Needs {
  storage: Storage
  stories: StoryReader
  feeds: FeedStore
  articles: ArticleStore
  taker: Taker
  runner: Runner
  fetcher: Fetcher
  events: Events
  log: EventLog
}

function routeOf({ readMore, nextPage, maxPages }: FullTextSettings): Route {
  const [more, next] = [readMore, nextPage].map((texts) => texts.filter((text) => text.trim()))
  return {
    readMore: more?.length ? { is: more, contains: more } : { is: READ_MORE, isGuess: true },
    nextPage: next?.length ? { is: next } : { is: NEXT_PAGE, isGuess: true },
    maxPages,
  }
}

function readableLink(article: Article): string | null {
  const link = pageLinkOf(article)
  return link && URL.canParse(link) && !isDownloadLink(link) ? link : null
}

/** The stage after storing: each article's whole text, in a file of its own that no refresh rewrites. */
export class FullTexts {
  readonly #with: Needs
  readonly #sweeps = new KeyedSerial()
  readonly #perHost = new KeyedSerial()
  readonly #fetching = new Map<string, Promise<FullText>>()

  constructor(needs: Needs) {
    this.#with = needs
  }

  find(articleId: string): FullText | null {
    return this.#file(articleId).load()
  }

  /** A failed page is an answer too: it is kept, with the reason. */
  async fetch(article: Article, again = false): Promise<FullText> {
    const known = this.find(article.id)
    if (known?.text && !again) return known
    return remember(this.#fetching, article.id, () =>
      this.#fetch(article, known).finally(() => this.#fetching.delete(article.id)),
    )
  }

  /** Fetches what the feed's articles lack, and drops the texts of those that are gone. Nothing waits for it. */
  catchUp(feedId: string): void {
    const { log, fetcher } = this.#with
    this.#sweeps
      .run(feedId, () => this.#sweep(feedId))
      .catch((error) => fetcher.closed || log.error(`Full text: ${messageOf(error)}`))
  }

  async idle(): Promise<void> {
    await Promise.all([this.#sweeps.idle(), Promise.allSettled(this.#fetching.values())])
  }

  async #sweep(feedId: string): Promise<void> {
    const { feeds, articles, runner, fetcher } = this.#with
    const folder = this.#folder(feedId)
    if (!feeds.find(feedId)) return rm(folder, { recursive: true, force: true })
    const names = await readdir(folder).catch(() => [])
    const isWanted = (): boolean => !fetcher.closed && feeds.find(feedId)?.fullText.automatic === true
    if (names.length === 0 && !isWanted()) return
    const stored = articles.of(feedId).articles
    const ids = new Set(stored.map(({ id }) => id))
    for (const name of names) if (!ids.has(name.replace(/\..*/, ''))) await rm(join(folder, name), { force: true })

    for (const article of stored) {
      if (!isWanted()) return
      const link = readableLink(article)
      if (!link || this.find(article.id)?.triesLeft === 0) continue
      // Takes go first, and never find more than one page ahead of them in a host's queue.
      await this.#perHost.run(new URL(link).host, async () => {
        await runner.settled()
        if (isWanted()) await this.fetch(article)
      })
    }
  }

  async #fetch(article: Article, known: FullText | null): Promise<FullText> {
    const { stories, feeds, taker, fetcher, events } = this.#with
    const [link, site] = [readableLink(article), taker.siteOf(article.id, article)]
    if (!link || !site) throw new WeirError('This article has no page')
    const route = routeOf(feeds.get(feedIdOf(article.id)).fullText)
    let result: FullText
    try {
      const { blocks, pages, isCutShort } = await stories.read(link, site, route)
      const problem = isCutShort ? `It goes on past the limit of ${plural(pages, 'page')}` : null
      result = { text: blocks.map(({ text }) => text).join('\n\n'), pages, problem, triesLeft: 0 }
    } catch (error) {
      if (fetcher.closed) throw error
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
