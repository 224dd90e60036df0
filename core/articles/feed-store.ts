import { join } from 'node:path'
import { type Feed, type FeedChanges, type FeedDraft, feedSchema } from '../../shared/model/feed'
import { type Placed, putBack } from '../../shared/util/collections'
import { WeirError } from '../../shared/util/errors'
import { SECOND } from '../../shared/util/units'
import type { Events } from '../platform/events'
import { newId } from '../platform/ids'
import { DeferredSave } from '../platform/storage/deferred-save'
import type { Migrations } from '../platform/storage/format'
import type { Storage } from '../platform/storage/json-file'
import { ListFile } from '../platform/storage/list-file'
import { addressKey } from './address'

type FetchState = Pick<Feed, 'validators' | 'caps' | 'checkedAt' | 'failures' | 'error' | 'url' | 'piped'>

/**
 * Format 2 adds each feed's seeding duty, format 3 its search address and format 4 its folder. The schema fills them in,
 * but an older Weir would drop them on saving.
 */
const MIGRATIONS: Migrations = [(older) => older, (older) => older, (older) => older]

const SAVE_DELAY_A_FEED_MS = 100

export class FeedStore {
  readonly #file: ListFile<Feed>
  readonly #saving: DeferredSave
  readonly #events: Events
  #index: { of: readonly Feed[]; byId: Map<string, Feed> } | null = null

  constructor({ storage, events }: { storage: Storage; events: Events }) {
    this.#file = new ListFile(storage, join(storage.configDir, 'rss', 'feeds.json'), feedSchema, MIGRATIONS)
    this.#saving = new DeferredSave(storage, () => this.#file.save())
    this.#events = events
  }

  get all(): readonly Feed[] {
    return this.#file.entries
  }

  find(id: string): Feed | undefined {
    if (this.#index?.of !== this.all)
      this.#index = { of: this.all, byId: new Map(this.all.map((feed) => [feed.id, feed])) }
    return this.#index.byId.get(id)
  }

  get(id: string): Feed {
    const feed = this.find(id)
    if (!feed) throw new WeirError('That feed is no longer there')
    return feed
  }

  withAddress(url: string): Feed | undefined {
    const key = addressKey(url)
    return this.all.find((feed) => addressKey(feed.url) === key)
  }

  async add(drafts: (FeedDraft & Partial<Feed>)[]): Promise<Feed[]> {
    const added = drafts.map((draft) => feedSchema.parse({ id: newId(), ...draft }))
    await this.#change((feeds) => {
      const known = new Set(feeds.map(({ url }) => addressKey(url)))
      for (const { url } of added) if (known.has(addressKey(url))) this.refuseDuplicate(url)
      return [...feeds, ...added]
    })
    return added
  }

  async edit(id: string, changes: Partial<Feed>): Promise<Feed> {
    await this.#change((feeds) => {
      const edited = { ...this.get(id), ...changes }
      this.refuseDuplicate(edited.url, id)
      return feeds.map((feed) => (feed.id === id ? edited : feed))
    })
    return this.get(id)
  }

  editMany(ids: string[], changesOf: (feed: Feed) => FeedChanges): Promise<void> {
    return this.#change((feeds) => {
      const chosen = new Set(ids.map((id) => this.get(id)))
      return feeds.map((feed) => (chosen.has(feed) ? { ...feed, ...changesOf(feed) } : feed))
    })
  }

  remove(ids: string[]): Promise<void> {
    const gone = new Set(ids)
    return this.#change((feeds) => feeds.filter(({ id }) => !gone.has(id)))
  }

  /** Puts removed feeds back in their places. */
  restore(removed: Placed<Feed>[]): Promise<void> {
    return this.#change((feeds) => {
      for (const { entry } of removed) this.refuseDuplicate(entry.url)
      return putBack(feeds, removed)
    })
  }

  /** Records how a fetch went. The save is deferred, since losing it in a crash costs only one more fetch. */
  note(id: string, state: Partial<FetchState>): void {
    const feed = this.find(id)
    if (!feed) return
    Object.assign(feed, state)
    // The whole list is written, so the longer it is, the less often. What filters still owe cannot wait.
    this.#saving.soon(state.piped ? SECOND : Math.max(this.all.length * SAVE_DELAY_A_FEED_MS, SECOND))
    this.#events.changed('feeds')
  }

  flush(): Promise<void> {
    return this.#saving.flush()
  }

  refuseDuplicate(url: string, exceptId?: string): void {
    const other = this.withAddress(url)
    if (other && other.id !== exceptId) throw new WeirError(`You already subscribe to this address, as “${other.name}”`)
  }

  async #change(rewrite: (feeds: readonly Feed[]) => Feed[]): Promise<void> {
    await this.#file.change(rewrite)
    this.#events.changed('feeds')
  }
}
