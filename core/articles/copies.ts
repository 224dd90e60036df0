import { type Article, feedIdOf } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'
import { conflict } from '../../shared/model/identity'
import { addTo, remember } from '../../shared/util/collections'
import { SECOND } from '../../shared/util/units'
import { type Origin, originsOf } from './origins'
import { rowsOf, type SortedFeed } from './sorted-feed'
import type { StoredArticles } from './stored-articles'

/** An article's fields as stored, or as they were before a pipe filter rewrote them. */
type Form = Pick<Article, 'guid' | 'title' | 'link' | 'published' | 'torrent'>
type ByGuid = Map<string, Article[]>

const formsOf = (article: Article): Form[] => (article.unfiltered ? [article, article.unfiltered] : [article])
const indexes = new WeakMap<StoredArticles, ByGuid>()

function addByGuid(index: ByGuid, article: Article): void {
  addTo(index, article.guid, article)
  if (article.unfiltered && article.unfiltered.guid !== article.guid) addTo(index, article.unfiltered.guid, article)
}

function indexOf(content: StoredArticles): ByGuid {
  return remember(indexes, content, () => {
    const index: ByGuid = new Map()
    for (const article of content.articles) addByGuid(index, article)
    return index
  })
}

/** 0 for different articles. A guid alone is not enough, since sites repeat one or reuse it for a new torrent. */
function likeness(a: Form, b: Form): number {
  if (a.guid !== b.guid || conflict(a.torrent?.infoHash ?? null, b.torrent?.infoHash ?? null)) return 0
  // A published feed gives whole seconds.
  if (a.published !== null && b.published !== null && Math.abs(a.published - b.published) >= SECOND) return 0
  return Number(a.title === b.title) + Number((a.torrent?.url ?? a.link) === (b.torrent?.url ?? b.link))
}

function findIn(
  index: ByGuid,
  copy: Article,
  isFree: (candidate: Article) => boolean = () => true,
): Article | undefined {
  let [best, most]: [Article | undefined, number] = [undefined, 0]
  for (const form of formsOf(copy)) {
    for (const candidate of index.get(form.guid) ?? []) {
      const score = Math.max(...formsOf(candidate).map((other) => likeness(form, other)))
      if (score > most && isFree(candidate)) [best, most] = [candidate, score]
    }
  }
  return best
}

/**
 * Which articles of filtered feeds are copies of others. It is worked out from the stored articles, and holds until a
 * feed that it involves changes. Without filtered feeds it reads no article.
 */
export class Copies {
  readonly feeds: readonly Feed[]
  /** Each article that has copies, with them. It is the source's own, or else the first filtered feed's. */
  readonly groups = new Map<Article, Article[]>()
  readonly #contentOf: (feedId: string) => StoredArticles
  readonly #origins: Map<string, Map<string, Origin>>
  readonly #involved: Set<string>
  readonly #originals = new Map<Article, Article>()
  readonly #copiesIn = new Map<string, Article[]>()
  /** By origin, the articles that only filtered feeds hold. */
  readonly #unowned = new Map<string, ByGuid>()
  readonly #withoutCopies = new Map<string, SortedFeed>()

  constructor(feeds: readonly Feed[], contentOf: (feedId: string) => StoredArticles) {
    this.feeds = feeds
    this.#contentOf = contentOf
    this.#origins = originsOf(feeds)
    this.#involved = new Set(this.#origins.keys())
    for (const feedId of this.#origins.keys())
      for (const article of contentOf(feedId).articles) this.#originalOf(article, feedId)
  }

  involves(feedId: string): boolean {
    return this.#involved.has(feedId)
  }

  /** The article, and the same one in every other feed. */
  groupOf(article: Article): Article[] {
    return this.groups.get(this.#originals.get(article) ?? article) ?? [article]
  }

  unreadIn(feedId: string): number {
    return this.#copiesIn.get(feedId)?.filter(({ read }) => !read).length ?? 0
  }

  /** A feed's part of the list of all feeds. */
  withoutCopies(feedId: string): SortedFeed {
    const [content, copies] = [this.#contentOf(feedId), this.#copiesIn.get(feedId)]
    if (!copies) return content
    return remember(this.#withoutCopies, feedId, () => {
      const hidden = new Set(copies)
      const own = content.articles.flatMap((article, index) => (hidden.has(article) ? [] : index))
      return rowsOf(content, own)
    })
  }

  #originalOf(article: Article, feedId: string): Article {
    const origin = this.#origins.get(feedId)?.get(article.via ?? '')
    const known = this.#originals.get(article)
    if (known || !origin) return known ?? article
    // Noted first, so that feeds which read each other's published addresses do not go round for ever.
    this.#originals.set(article, article)
    const original = this.#findInSource(article, origin) ?? this.#findAmongUnowned(article, origin)
    if (original === article) return article
    this.#originals.set(article, original)
    remember(this.groups, original, () => [original]).push(article)
    addTo(this.#copiesIn, feedId, article)
    return original
  }

  #findInSource(copy: Article, { feedId }: Origin): Article | undefined {
    if (!feedId) return undefined
    this.#involved.add(feedId)
    const found = findIn(indexOf(this.#contentOf(feedId)), copy)
    return found && this.#originalOf(found, feedId)
  }

  #findAmongUnowned(copy: Article, { key }: Origin): Article {
    const index = remember(this.#unowned, key, (): ByGuid => new Map())
    const isInOtherFeed = ({ id }: Article): boolean => feedIdOf(id) !== feedIdOf(copy.id)
    const found = findIn(index, copy, isInOtherFeed)
    if (!found) addByGuid(index, copy)
    return found ?? copy
  }
}
