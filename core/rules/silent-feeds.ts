import { type Article, feedIdOf, torrentLinkOf } from '../../shared/model/article'
import type { RuleDraft } from '../../shared/model/rule'
import type { Limit } from '../../shared/model/verdict'
import { describeSilentFeeds, uncheckedLimits } from '../../shared/rules/unchecked-limits'
import { remember } from '../../shared/util/collections'
import type { FeedArticles } from './feed-articles'

/** How many of a feed's newest articles show what it gives. */
const SAMPLE = 20

/** Names the feeds that give no value for one of the rule's limits: in a match, or in any of their latest torrents. */
export function warnOfSilentFeeds(
  rule: RuleDraft,
  matches: Article[],
  read: FeedArticles[],
  nameOf: (feedId: string) => string,
): string[] {
  if (uncheckedLimits(rule, { size: null, seeders: null, published: null }).length === 0) return []
  const silent = new Map<Limit, Set<string>>()
  const note = (limit: Limit, feedId: string): unknown => remember(silent, limit, () => new Set()).add(feedId)
  for (const match of matches) for (const limit of uncheckedLimits(rule, match)) note(limit, feedIdOf(match.id))
  for (const { feedId, articles } of read) {
    const lacked = articles
      .slice(0, SAMPLE)
      .filter(torrentLinkOf)
      .map((article) => uncheckedLimits(rule, article))
    for (const limit of lacked[0] ?? []) if (lacked.every((limits) => limits.includes(limit))) note(limit, feedId)
  }
  return Array.from(silent, ([limit, feedIds]) => describeSilentFeeds(limit, Array.from(feedIds, nameOf)))
}
