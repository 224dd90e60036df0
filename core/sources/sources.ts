import { feedIdOf, type Head } from '../../shared/model/article'
import type { Feed, FeedDraft } from '../../shared/model/feed'
import type { FeedStore } from '../articles/feed-store'
import { anonymousSite, type Site } from '../platform/fetch/credentials'
import type { Source } from './source'

/** Stands in for a feed that has been removed: it is sent no secrets and counts as public. */
export const UNKNOWN_SITE = anonymousSite('https://removed-feed.invalid/')

type ByKind = { [Settings in Feed['source'] as Settings['kind']]: Source<Settings> }

/** Finds the `Source` for each kind of feed. */
export class Sources {
  readonly #feeds: Pick<FeedStore, 'find'>
  readonly #byKind: ByKind

  constructor(feeds: Pick<FeedStore, 'find'>, byKind: ByKind) {
    this.#feeds = feeds
    this.#byKind = byKind
  }

  of({ source }: Pick<FeedDraft, 'source'>): Source {
    return this.#byKind[source.kind]
  }

  /** On whose behalf a link from this feed is fetched. */
  siteIn(feedId: string, head: Head): Site {
    const feed = this.#feeds.find(feedId)
    return (feed && this.of(feed).siteOf(feed, head)) ?? UNKNOWN_SITE
  }

  /** Null for a link that the user gave, which belongs to no article. */
  siteOf(articleId: string | null, head: Head): Site | null {
    return articleId === null ? null : this.siteIn(feedIdOf(articleId), head)
  }
}
