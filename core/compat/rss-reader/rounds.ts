import type { Round } from '../../../shared/model/collect'
import { messageOf } from '../../../shared/util/errors'
import { maskUrl } from '../../../shared/util/secrets'
import type { FeedStore } from '../../articles/feed-store'
import type { Collector } from '../../outputs/collect/collector'
import { type LocalFeed, type Needs as LocalFeedNeeds, writeLocalFeed } from '../../outputs/collect/local-feeds'
import type { EventLog } from '../../platform/event-log'
import { anonymousSite } from '../../platform/fetch/credentials'
import type { Refresher } from '../../refresh/refresher'

interface Needs extends LocalFeedNeeds {
  feeds: FeedStore
  refresher: Refresher
  collector: Collector
  closing: AbortSignal
  log: EventLog
}

export interface FullRound extends Round {
  failedFeeds: Round['failed']
}

/** One round of `weir collect`: makes the local feeds, refreshes, and collects. */
export async function runRound(needs: Needs, localFeeds: LocalFeed[]): Promise<FullRound> {
  const { feeds, refresher, collector, closing, log } = needs
  const failedFeeds: Round['failed'] = []
  const make = (feed: LocalFeed): Promise<void> =>
    writeLocalFeed(needs, feed, anonymousSite(feed.url)).catch((error) => {
      failedFeeds.push({ url: maskUrl(feed.url), reason: messageOf(error) })
      if (!closing.aborted) log.warn(`Could not make a feed from ${maskUrl(feed.url)}: ${messageOf(error)}`)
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
