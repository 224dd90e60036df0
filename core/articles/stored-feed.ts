import { isDeepStrictEqual } from 'node:util'
import type { LRUCache } from 'lru-cache'
import type { Article, Body } from '../../shared/model/article'
import { remember } from '../../shared/util/collections'
import { DeferredSave } from '../platform/storage/deferred-save'
import type { Storage } from '../platform/storage/json-file'
import type { WholeContent } from './feed-change'
import { type Bodies, FeedFiles } from './feed-files'
import { type KeptArticles, keepAsked, withKept } from './kept-articles'
import { editBetween } from './list-edits'
import type { Merge } from './merge'
import { cacheOutline, forgetOutline, type Outline, readOutline } from './outline'
import { StoredArticles } from './stored-articles'

export interface Surroundings {
  storage: Storage
  /** The files of texts that were last read, by feed. */
  recentTexts: LRUCache<string, Bodies>
  onLoad(feed: StoredFeed, articles: readonly Article[]): void
  /** The feed must then be fetched in full. */
  onDamage(feedId: string): void
}

/** One feed's articles, which are in memory only from their first use until `unload`. */
export class StoredFeed {
  readonly id: string
  current: StoredArticles
  readonly #with: Surroundings
  readonly #saving: DeferredSave
  #files: FeedFiles | null = null
  #isOutlineCached: boolean

  constructor(id: string, surroundings: Surroundings) {
    this.id = id
    this.#with = surroundings
    const { storage, recentTexts } = surroundings
    this.#saving = new DeferredSave(storage, () =>
      this.#loaded().save(this.current.content, () => recentTexts.delete(id)),
    )
    const outline = readOutline(storage, id, () => surroundings.onDamage(id))
    this.#isOutlineCached = outline !== null
    this.current = outline ? this.#unloaded(outline) : new StoredArticles(id, { content: this.#open().saved })
  }

  get isLoaded(): boolean {
    return this.#files !== null
  }

  bodyOf(articleId: string): Body | undefined {
    const files = this.#loaded()
    return files.newBodyOf(articleId) ?? remember(this.#with.recentTexts, this.id, () => files.loadTexts())[articleId]
  }

  mark(ids: ReadonlySet<string>, read: boolean): void {
    const changed = this.current.articles.filter((article) => article.read !== read && ids.has(article.id))
    for (const article of changed) this.#loaded().setField(article, 'read', read)
    this.current.marksChanged()
    if (changed.length > 0) this.#changed()
  }

  /** Takes a merge into memory, and says whether lists can tell. `flush` then saves it. */
  apply({ fresh: _, revisions, bodies, ...content }: Merge): boolean {
    const [files, before] = [this.#loaded(), this.current.content]
    const known = new Set(before.articles.map(({ id }) => id))
    let isChanged = editBetween(before.articles, content.articles) !== undefined
    let hasToSave = !isDeepStrictEqual([before.dropped, before.removed], [content.dropped, content.removed])
    for (const { id } of content.articles) {
      const body = bodies.get(id)
      if (!body || (known.has(id) && isDeepStrictEqual(body, this.bodyOf(id)))) continue
      files.setBody(id, body)
      hasToSave = true
    }
    for (const [article, fields] of revisions)
      for (const key of Object.keys(fields) as (keyof typeof fields)[]) {
        if (isDeepStrictEqual(article[key], fields[key])) continue
        files.setField(article, key, fields[key])
        isChanged = true
      }
    if (!isChanged && !hasToSave) return false
    this.current = new StoredArticles(this.id, { content })
    this.#changed()
    return isChanged
  }

  flush(): Promise<void> {
    return this.#saving.flush()
  }

  /** Lets the next start do without loading the feed. */
  cacheOutline(): void {
    if (this.#isOutlineCached || this.#saving.isPending) return
    // A feed without files needs none.
    if (this.current.size > 0) cacheOutline(this.#with.storage, this.id, this.current)
    this.#isOutlineCached = true
  }

  /** False while something is unsaved. Whoever still holds the earlier `current` keeps its articles. */
  unload(): boolean {
    if (this.#saving.isPending) return false
    this.cacheOutline()
    const { dates, unread, titlesKey, articles } = this.current
    this.#files = null
    this.#with.recentTexts.delete(this.id)
    this.current = this.#unloaded({ dates, unread }, titlesKey, keepAsked(titlesKey, articles))
    return true
  }

  async remove(): Promise<void> {
    const files = this.#loaded()
    this.#saving.cancel()
    await this.#saving.flush()
    this.#with.recentTexts.delete(this.id)
    forgetOutline(this.#with.storage, this.id)
    await files.remove()
  }

  #changed(): void {
    this.#isOutlineCached = false
    if (!this.#with.storage.readOnly) this.#saving.soon()
  }

  #unloaded(outline: Outline, titlesKey?: object, kept: KeptArticles = new Map()): StoredArticles {
    const load = (): WholeContent => {
      const { saved } = this.#open(kept)
      if (saved.articles.length !== outline.dates.length) this.#with.onDamage(this.id)
      return saved
    }
    return new StoredArticles(this.id, { outline, kept, load }, titlesKey)
  }

  #open(kept?: KeptArticles): FeedFiles {
    this.#files = new FeedFiles(this.#with.storage, this.id, () => this.#with.onDamage(this.id))
    if (kept?.size) this.#files.saved.articles = withKept(this.#files.saved.articles, kept)
    this.#with.onLoad(this, this.#files.saved.articles)
    return this.#files
  }

  #loaded(): FeedFiles {
    void this.current.content
    return this.#files as FeedFiles
  }
}
