import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Feed } from '../../../shared/model/feed'
import { remember } from '../../../shared/util/collections'
import type { ArticleStore } from '../../articles/article-store'
import type { FeedStore } from '../../articles/feed-store'
import type { OutputFilters } from '../../filters/output-filters'
import type { EventLog } from '../../platform/event-log'
import { type Channel, writeRss } from '../../platform/markup/rss-writer'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { Storage } from '../../platform/storage/json-file'
import { traitsOf } from '../../sources/traits'

interface Needs {
  storage: Storage
  feeds: FeedStore
  articles: ArticleStore
  log: EventLog
  outputFilters: OutputFilters
  settings: SettingsStore
  /** The feed that an rss-filter config describes, fetched now. */
  channelOfConfig(path: string): Promise<Omit<Channel, 'link'> & { warnings: string[] }>
}

/** The feeds that Weir publishes. Each gives null if there is no such feed. */
export class Documents {
  readonly #with: Needs
  /** Requests that come together share one round of fetching, which also stops a config that names itself. */
  readonly #building = new Map<string, Promise<string>>()
  readonly #lastWarnings = new Map<string, string>()

  constructor(needs: Needs) {
    this.#with = needs
  }

  async ofConfig(name: string, link: string): Promise<string | null> {
    if (!/^[^./\\:\0][^/\\:\0]*$/.test(name)) return null
    const path = join(this.#with.storage.configDir, 'config', `${name}.xml`)
    if (!existsSync(path)) return null
    return remember(this.#building, name, () => this.#build(path, link).finally(() => this.#building.delete(name)))
  }

  async ofFeed(id: string, link: string): Promise<string | null> {
    const { feeds, outputFilters } = this.#with
    const feed = feeds.find(id)
    return feed && traitsOf(feed).isMadeByWeir ? outputFilters.apply(feed, this.#rssOf(feed, link)) : null
  }

  /** The feed's own address, for a document that is made without a request to take it from. */
  usualLinkOf(id: string): string {
    return `http://localhost:${this.#with.settings.current.publishPort}/feeds/${id}.xml`
  }

  /** Saves the files that the feed's output filters ask for. */
  async write(feed: Feed): Promise<void> {
    if (feed.pipes.output.some(({ tee }) => tee))
      await this.#with.outputFilters.writeTees(feed, this.#rssOf(feed, this.usualLinkOf(feed.id)))
  }

  #rssOf(feed: Feed, link: string): string {
    const items = this.#with.articles.itemsOf(feed.id)
    return writeRss({ title: feed.name, link, description: `${feed.name}, published by Weir`, items })
  }

  async #build(path: string, link: string): Promise<string> {
    const { channelOfConfig, log } = this.#with
    const { warnings, ...channel } = await channelOfConfig(path)
    if (this.#lastWarnings.get(path) !== warnings.join()) for (const warning of warnings) log.warn(warning)
    this.#lastWarnings.set(path, warnings.join())
    return writeRss({ ...channel, link })
  }
}
