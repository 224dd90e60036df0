import type { Feed } from '../../shared/model/feed'
import { HOUR, MINUTE } from '../../shared/util/units'

export const MAX_BACKOFF_MS = 6 * HOUR

/** When a feed is next due. Each failure after the first doubles the wait, up to MAX_BACKOFF_MS. */
export function dueAt(feed: Feed, defaultMinutes: number, now: number): number {
  // A check in the future means that the clock was put back.
  if (feed.checkedAt === null || feed.checkedAt > now + MINUTE) return now
  const interval = (feed.refreshMinutes ?? defaultMinutes) * MINUTE
  const backoff = interval * 2 ** Math.max(feed.failures - 1, 0)
  return feed.checkedAt + Math.max(interval, Math.min(backoff, MAX_BACKOFF_MS))
}

export function nextRefreshAt(feeds: readonly Feed[], defaultMinutes: number): number | null {
  const times = feeds.filter(({ enabled }) => enabled).map((feed) => dueAt(feed, defaultMinutes, Date.now()))
  return times.length > 0 ? Math.min(...times) : null
}
