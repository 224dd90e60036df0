import type { FeedView } from '../../shared/model/feed'
import { formatMoment } from '../../shared/util/dates'
import { call } from '../app/bridge'
import { liveStore } from '../app/live'

/** Null until the first answer. */
export const useFeeds = liveStore<FeedView[] | null>(['feeds'], () => call('feeds.list', {}), null)

export function findFeed(id: string | null | undefined): FeedView | undefined {
  return useFeeds.getState()?.find((feed) => feed.id === id)
}

export function statusOf({ enabled, refreshing, error, checkedAt }: FeedView): string {
  if (refreshing) return 'refreshing'
  if (!enabled) return 'switched off'
  if (error) return `last error: ${error}`
  return checkedAt ? `checked ${formatMoment(Date.parse(checkedAt))}` : 'not fetched yet'
}
