import { type FeedItem, rss } from '../../e2e/support/feed-xml'
import { serveIndexer } from '../../e2e/support/indexer'
import type { Profile } from '../../e2e/support/profile'
import type { Site } from '../../e2e/support/site'
import { bytes, type Swarm } from '../../e2e/support/swarm'
import {
  AFTER_THE_GAP,
  type DemoArticle,
  type DemoFeed,
  FEEDS,
  FOLLOWED,
  INDEX,
  INDEX_PAGE_SIZE,
  MISSED_EPISODE,
  MISSED_IN_720P,
  NEW_EPISODE,
  RULE,
  SHOW_FEED,
} from './feeds'

const MEGABYTE = 1_000_000
const HOUR_MS = 60 * 60 * 1000
const STAND_IN_BYTES = 200_000
const DOWNLOAD_SECONDS = 12

export interface Stage {
  /** Publishes `NEW_EPISODE`, seeded slowly enough to watch, and refreshes. Resolves with its info-hash. */
  releaseEpisode(): Promise<string>
  /** Publishes the episode after `MISSED_EPISODE`, and refreshes. Resolves with the missed one's info-hash. */
  leaveGap(): Promise<string>
}

/** Gives `profile` the invented feeds, a rule and some followed shows. Every article is seeded, so any other rule downloads too. */
export async function stageDemo(profile: Profile, site: Site, swarm: Swarm): Promise<Stage> {
  async function publish(feed: DemoFeed, article: DemoArticle, size: number): Promise<FeedItem & { guid: string }> {
    const { infoHash, torrent } = await swarm.seed(article.title, bytes(size, article.title))
    const path = `/torrents/${infoHash}.torrent`
    site.serve(path, torrent, { 'content-type': 'application/x-bittorrent' })
    return {
      title: article.title,
      guid: infoHash,
      link: `https://${feed.host}/t/${Number.parseInt(infoHash.slice(0, 4), 16)}`,
      date: new Date(Date.now() - article.hoursAgo * HOUR_MS),
      description: article.description,
      torrent: site.url(path),
      size: article.megabytes * MEGABYTE,
      // Any number will do, as long as it is the same each time.
      seeders: 3 + (Number.parseInt(infoHash.slice(0, 4), 16) % 400),
      categories: [feed.category],
    }
  }

  const published = new Map<DemoFeed, FeedItem[]>()
  function prepend(feed: DemoFeed, newItems: FeedItem[]): void {
    const items = [...newItems, ...(published.get(feed) ?? [])]
    published.set(feed, items)
    site.serve(feed.path, rss(feed.name, items), { 'content-type': 'application/rss+xml' })
  }

  for (const feed of FEEDS) {
    prepend(feed, await Promise.all(feed.articles.map((article) => publish(feed, article, STAND_IN_BYTES))))
    await profile.json('feed', 'add', site.url(feed.path), '--name', feed.name)
  }
  const standIns = (articles: DemoArticle[]): Promise<FeedItem[]> =>
    Promise.all(articles.map((article) => publish(INDEX, article, STAND_IN_BYTES)))
  const indexer = serveIndexer(site, await standIns(INDEX.articles), { pageSize: INDEX_PAGE_SIZE })
  await profile.json('feed', 'add', indexer.url, '--name', INDEX.name)
  for (const [show, from] of FOLLOWED) await profile.json('show', 'follow', show, '--from', from)
  // After the feeds, so that the rule leaves the earlier episodes alone.
  await profile.json('rule', 'add', RULE.name, '--must-contain', RULE.mustContain, '--smart')
  await profile.json('config', 'set', 'autoDownload', 'true')

  return {
    async releaseEpisode() {
      const size = NEW_EPISODE.megabytes * MEGABYTE
      const item = await publish(SHOW_FEED, NEW_EPISODE, size)
      await swarm.limitUpload(Math.round(size / DOWNLOAD_SECONDS))
      prepend(SHOW_FEED, [item])
      await profile.json('refresh')
      return item.guid
    },
    async leaveGap() {
      const missed = await publish(INDEX, MISSED_EPISODE, MISSED_EPISODE.megabytes * MEGABYTE)
      indexer.items.unshift(...(await standIns(AFTER_THE_GAP)), missed, ...(await standIns([MISSED_IN_720P])))
      await profile.json('refresh')
      return missed.guid
    },
  }
}
