import { isDeepStrictEqual } from 'node:util'
import { remember } from '../../shared/collections'
import { messageOf } from '../../shared/errors'
import type { Feed, RefreshResult } from '../../shared/feed'
import { maskSecrets } from '../../shared/secrets'
import { merge } from '../articles/merge'
import { KeyedSerial } from '../serial'
import type { Services } from '../services'
import type { Reading } from './feed-reader'

type Needs = Pick<
  Services,
  'feeds' | 'articles' | 'reader' | 'runner' | 'history' | 'settings' | 'fetcher' | 'events' | 'log'
>

/** The pipeline: read the source, merge, let the rules see what is new, store. */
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

  /** Never throws: a failure becomes the feed's status. `reading` saves a fetch that has just been made. */
  refresh(feed: Feed, reading?: Reading): Promise<RefreshResult> {
    return remember(this.#running, feed.id, () => {
      this.#with.events.changed('feeds')
      return this.#refresh(feed, reading).finally(() => this.#running.delete(feed.id))
    })
  }

  /** Runs `task` while nothing is being merged into the feed. */
  exclusively<Result>(feedId: string, task: () => Promise<Result>): Promise<Result> {
    return this.#turns.run(feedId, task)
  }

  async idle(): Promise<void> {
    await Promise.all(this.#running.values())
  }

  async #refresh(feed: Feed, given?: Reading): Promise<RefreshResult> {
    const { feeds, articles, reader, fetcher, log } = this.#with
    const { id, name } = feed
    try {
      // Loading the articles first drops the validators if their file is damaged or gone.
      const hasArticles = articles.shelf(id).articles.length > 0
      const reading = given ?? (await reader.read(feed, hasArticles ? feed.validators : null))
      const newArticles = await this.exclusively(id, async () =>
        this.#isCurrent(feed) ? this.#store(feed, reading) : null,
      )
      if (newArticles === null) return this.#refreshEdited(feed)
      if (feed.failures > 0) log.info(`Feed ${name} answers again`)
      feeds.note(id, { checkedAt: Date.now(), failures: 0, error: null })
      return { id, name, newArticles, error: null }
    } catch (cause) {
      const error = maskSecrets(messageOf(cause))
      if (fetcher.closed) return { id, name, newArticles: 0, error }
      if (!this.#isCurrent(feed)) return this.#refreshEdited(feed)
      if (error !== feed.error) log.error(`Feed ${name} could not be refreshed: ${error}`)
      feeds.note(id, { checkedAt: Date.now(), failures: feed.failures + 1, error })
      return { id, name, newArticles: 0, error }
    }
  }

  /** False if the feed was removed, or pointed elsewhere, while it was being fetched. */
  #isCurrent(feed: Feed): boolean {
    const current = this.#with.feeds.find(feed.id)
    return current?.url === feed.url && isDeepStrictEqual(current.access, feed.access)
  }

  async #refreshEdited({ id, name }: Feed): Promise<RefreshResult> {
    const edited = this.#with.feeds.find(id)
    return edited ? this.#refresh(edited) : { id, name, newArticles: 0, error: null }
  }

  async #store(feed: Feed, { content, validators, url }: Reading): Promise<number> {
    const { feeds, articles, runner, history, settings, log } = this.#with
    const merged = content && merge(feed.id, articles.shelf(feed.id), content.items, Date.now())
    if (merged) {
      if (feed.skipBacklog) for (const article of merged.fresh) article.read = true
      // The takes are written down before the articles stop being new, so a crash between the two loses nothing.
      if (settings.current.autoDownload && !feed.skipBacklog) await runner.offer(merged.fresh, merged.bodies)
      await articles.commit(feed.id, merged)
      articles.mark(
        merged.fresh.filter((article) => history.isDownloaded(article)),
        true,
      )
      if (merged.revisions.length > 0) runner.review()
    }
    if (feed.skipBacklog) await feeds.edit(feed.id, { skipBacklog: false })
    feeds.note(feed.id, { validators })
    if (url !== feed.url && (feeds.withAddress(url)?.id ?? feed.id) === feed.id) {
      log.info(`Feed ${feed.name} has moved to ${url}`)
      feeds.note(feed.id, { url })
    }
    return merged?.fresh.length ?? 0
  }
}
