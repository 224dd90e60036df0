import type { Feed } from '../../../shared/model/feed'
import type { ArticleStore } from '../../articles/article-store'
import type { FeedStore } from '../../articles/feed-store'
import { merge } from '../../articles/merge'
import { traitsOf } from '../traits'

interface Needs {
  feeds: FeedStore
  articles: ArticleStore
}

export function hasLostSources(feeds: FeedStore, feed: Feed): boolean {
  return traitsOf(feed).drawsOn.some((id) => !feeds.find(id))
}

/** Takes the feeds that were removed out of a filtered feed, with their articles. Nothing may be merging into it. */
export async function dropLostSources({ feeds, articles }: Needs, feedId: string): Promise<void> {
  const feed = feeds.find(feedId)
  if (feed?.source.kind !== 'filtered') return
  const lost = new Set(traitsOf(feed).drawsOn.filter((id) => !feeds.find(id)))
  const content = articles.of(feedId)
  const theirs = content.articles.filter(({ via }) => via && lost.has(via))
  // The articles go first, so that after a crash the sources are still found to be lost.
  if (theirs.length > 0) await articles.commit(feedId, merge(feedId, content, [], Date.now(), theirs))
  const sets = feed.source.sets.map((set) => ({
    ...set,
    sources: set.sources.filter((source) => !('feedId' in source && lost.has(source.feedId))),
  }))
  // The other sources stay known, so what they bring next is still news.
  const knownSources = feed.knownSources.filter((via) => !lost.has(via))
  await feeds.edit(feedId, { source: { ...feed.source, sets }, knownSources, error: null, failures: 0 })
}
