import { type Article, MAX_ARTICLES_PER_FEED } from '../../../shared/model/article'
import type { ArticleStore } from '../../articles/article-store'
import { fingerprintOf, packFingerprint } from '../../articles/fingerprint'

/**
 * Gives a feed in the backup the articles and read marks that it has gained since. Without them, whatever arrived after
 * the backup would be news to the rules a second time.
 */
export async function joinArticles(feedId: string, present: ArticleStore, backed: ArticleStore): Promise<void> {
  const [now, then] = [present.of(feedId), backed.of(feedId)]
  const earlier = new Map(then.articles.map((article) => [article.id, article]))
  const isGain = ({ id, read }: Article): boolean => !earlier.has(id) || (read && !earlier.get(id)?.read)
  if (!now.articles.some(isGain)) return

  const stored = now.articles.map((one) => ({ ...one, read: one.read || (earlier.get(one.id)?.read ?? false) }))
  // An article whose torrent was replaced has a new id, and its old guid.
  const known = new Set(stored.flatMap(({ id, guid }) => (guid && !earlier.has(id) ? [id, guid] : id)))
  const lost = then.articles.filter(({ id, guid }) => !known.has(id) && !known.has(guid ?? ''))
  const articles = [...stored, ...lost].sort((a, b) => b.date - a.date)
  const overflow = articles.splice(MAX_ARTICLES_PER_FEED).map((one) => packFingerprint(fingerprintOf(one)))
  const ids = new Set(articles.map(({ id }) => id))
  const removed = new Map([...then.removed, ...now.removed].map((one) => [one.id, one]))
  await backed.commit(feedId, {
    articles,
    dropped: [...new Set([...now.dropped, ...overflow, ...then.dropped])],
    removed: [...removed.values()].filter(({ id }) => !ids.has(id)),
    mostListed: Math.max(now.mostListed, then.mostListed),
    fresh: stored.filter(isGain),
    revisions: [],
    bodies: new Map(present.withBodies(now.articles, ({ id }, body) => [id, body] as const)),
  })
}
