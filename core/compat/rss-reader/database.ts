import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Collecting, Round } from '../../../shared/model/collect'
import { feedSchema } from '../../../shared/model/feed'
import { messageOf } from '../../../shared/util/errors'
import { maskUrl } from '../../../shared/util/secrets'
import type { Services } from '../../app/parts'
import { nameFromAddress } from '../../articles/address'
import { type LocalFeed, writeLocalFeed } from '../../outputs/collect/local-feeds'
import { anonymousSite } from '../../platform/fetch/credentials'
import { digest } from '../../platform/ids'

// The database of `weir collect` is a config folder of its own, whose feeds are those of rss.yml.

export interface FullRound extends Round {
  failedFeeds: Round['failed']
}

/** A file that is in the way is most likely rss_reader's SQLite database, and is never opened. */
export function stateFolderOf(database: string): string {
  const beside = `${database}.weir`
  const isInTheWay = existsSync(beside) || (existsSync(database) && !statSync(database).isDirectory())
  return join(isInTheWay ? beside : database, 'weir-collect')
}

/** A feed that has left the config is switched off, not removed, so that what waits for it is still collected. */
export async function adoptFeeds({ feeds }: Services, urls: string[], collect: Collecting): Promise<void> {
  // The id comes from the listed address, which finds the feed again after it has moved.
  const found = urls.map((url) => feeds.withAddress(url) ?? feeds.find(digest(url)))
  const listed = new Set(found.map((feed) => feed?.id))
  for (const { id, enabled, collect: before } of feeds.all) {
    const changes = { enabled: listed.has(id), collect }
    if (JSON.stringify([enabled, before]) !== JSON.stringify([changes.enabled, collect])) await feeds.edit(id, changes)
  }
  const added = urls.filter((_, index) => !found[index])
  await feeds.add(added.map((url) => feedSchema.parse({ id: digest(url), url, name: nameFromAddress(url), collect })))
}

/** Makes the local feeds, refreshes, and collects. */
export async function runRound(services: Services, localFeeds: LocalFeed[]): Promise<FullRound> {
  const { feeds, refresher, collector, fetcher, log } = services
  const failedFeeds: Round['failed'] = []
  const make = (feed: LocalFeed): Promise<void> =>
    writeLocalFeed(services, feed, anonymousSite(feed.url)).catch((error) => {
      failedFeeds.push({ url: maskUrl(feed.url), reason: messageOf(error) })
      if (!fetcher.closed) log.warn(`Could not make a feed from ${maskUrl(feed.url)}: ${messageOf(error)}`)
    })
  await Promise.all(localFeeds.map(make))
  const refreshes = feeds.all
    .filter(({ enabled }) => enabled)
    .map(async (feed) => {
      const { error } = await refresher.refresh(feed)
      if (error) failedFeeds.push({ url: maskUrl(feed.url), reason: error })
    })
  const [round] = await Promise.all([collector.run(feeds.all.map(({ id }) => id)), ...refreshes])
  return { ...round, failedFeeds }
}
