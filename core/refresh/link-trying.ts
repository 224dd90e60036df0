import { type Article, type Head, headSchema, type Item } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'
import { type DetailsPages, pageLinkOf } from '../../shared/model/full-text'
import type { ArticleStore } from '../articles/article-store'
import { mayBeTorrent } from '../sources/feed/torrent-fields'

function isTried(head: Head, choice: Exclude<DetailsPages, 'releases'>): true | undefined {
  return (choice === 'always' && !head.torrent && pageLinkOf(head) !== null) || undefined
}

/** Marks the links that rules may try, by the feed's `detailsPages`, so that the planner needs only the article. */
export function withLinksToTry({ detailsPages }: Feed, items: Item[]): Item[] {
  if (detailsPages === 'releases') return items
  return items.map((item) => ({ ...item, linkMayBeTorrent: isTried(item, detailsPages) }))
}

/** Marks the stored articles again after the feed's `detailsPages` has changed. */
export async function markLinksToTry(
  { articles }: { articles: ArticleStore },
  { id, detailsPages }: Feed,
): Promise<void> {
  const feedContent = articles.of(id)
  const revisions = articles.withBodies(feedContent.articles, (article, { enclosures = [] }): [Article, Head] => {
    const byDefault = (!article.torrent && mayBeTorrent({ ...article, enclosures }, article.seeders)) || undefined
    const linkMayBeTorrent = detailsPages === 'releases' ? byDefault : isTried(article, detailsPages)
    return [article, { ...headSchema.parse(article), linkMayBeTorrent }]
  })
  await articles.revise(id, revisions)
}
