import type { Article } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'
import { HOUR } from '../../shared/util/units'

/** A feed that has gone unread for this long may have dropped what it listed meanwhile. */
const AWAY_MS = 12 * HOUR
const MAX_FAILURES = 3
/** So many new articles after a long silence are more likely a page that has turned over than a feed waking up. */
const FULL_PAGE = 10

/**
 * From when on the feed may have listed articles that were never seen, or null if none can have been lost. The feed
 * and its stored dates are as they were before the refresh that brought `fresh`.
 */
export function unreadSince(
  { checkedAt, failures }: Feed,
  fresh: Article[],
  storedDates: () => Iterable<number>,
): number | null {
  if (checkedAt === null) return null
  const newest = fresh.length >= FULL_PAGE ? Math.max(0, ...storedDates()) : 0
  if (newest > 0 && fresh.every(({ date }) => date - newest > AWAY_MS)) return Math.min(newest, checkedAt)
  return Date.now() - checkedAt > AWAY_MS || failures > MAX_FAILURES ? checkedAt : null
}
