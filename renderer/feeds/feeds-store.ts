import type { FeedView } from '../../shared/model/feed'
import { remember } from '../../shared/util/collections'
import { formatMoment } from '../../shared/util/dates'
import { call } from '../app/bridge'
import { liveStore } from '../app/live'

/** Null until the first answer. */
export const useFeeds = liveStore<FeedView[] | null>(['feeds'], () => call('feeds.list', {}), null)

const byId = new WeakMap<FeedView[], Map<unknown, FeedView>>()

export function findFeed(id: string | null | undefined): FeedView | undefined {
  const feeds = useFeeds.getState() ?? []
  return remember(byId, feeds, () => new Map(feeds.map((feed) => [feed.id, feed]))).get(id)
}

export function statusOf({ enabled, refreshing, error, checkedAt }: FeedView): string {
  if (refreshing) return 'refreshing'
  if (!enabled) return 'switched off'
  if (error) return `last error: ${error}`
  return checkedAt ? `checked ${formatMoment(Date.parse(checkedAt))}` : 'not fetched yet'
}
