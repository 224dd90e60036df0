import { type Article, feedIdOf } from '../../shared/model/article'
import type { CompiledRule } from '../../shared/rules/compile'
import type { Candidate } from '../../shared/rules/decision'
import { groupBy } from '../../shared/util/collections'

/** One feed's articles, newest first. */
export interface FeedArticles {
  feedId: string
  /** For a stored feed, reading this may load it. */
  articles: readonly Article[]
  /** Set for a whole stored feed. */
  titlesKey?: object
  /** Where a feed that is not stored yet would go. */
  folder?: string
}

/** Groups articles by their feed, keeping their order. */
export function groupByFeed(articles: Iterable<Article>): FeedArticles[] {
  return [...groupBy(articles, ({ id }) => feedIdOf(id))].map(([feedId, ofFeed]) => ({ feedId, articles: ofFeed }))
}

/** The order in which rules see articles. Those of one date go from the end of their feed to its start. */
export function oldestFirst(wanted: ReadonlyMap<Article, CompiledRule[]>, byFeed: FeedArticles[]): Candidate[] {
  const feedIds = new Set(Array.from(wanted.keys(), ({ id }) => feedIdOf(id)))
  const found = byFeed
    .filter(({ feedId }) => feedIds.has(feedId))
    .flatMap(({ articles }) => articles.filter((article) => wanted.has(article)).reverse())
  return found.sort((a, b) => a.date - b.date).map((article) => ({ article, rules: wanted.get(article) ?? [] }))
}
