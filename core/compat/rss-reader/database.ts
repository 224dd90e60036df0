import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Collecting } from '../../../shared/model/collect'
import { feedSchema } from '../../../shared/model/feed'
import { nameFromAddress } from '../../articles/address'
import type { FeedStore } from '../../articles/feed-store'
import { digest } from '../../platform/ids'

// The database of `weir collect` is a config folder of its own, whose feeds are those of rss.yml.

/** A file that is in the way is most likely rss_reader's SQLite database, and is never opened. */
export function stateFolderOf(database: string): string {
  const beside = `${database}.weir`
  const isInTheWay = existsSync(beside) || (existsSync(database) && !statSync(database).isDirectory())
  return join(isInTheWay ? beside : database, 'weir-collect')
}

/** A feed that has left the config is switched off, not removed, so that what waits for it is still collected. */
export async function adoptFeeds(feeds: FeedStore, urls: string[], collect: Collecting): Promise<void> {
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
