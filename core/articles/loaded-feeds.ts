import { SECOND } from '../../shared/util/units'
import { returnUnusedMemory } from '../platform/memory'
import { TimeSlicer } from '../platform/time-slicer'
import type { StoredFeed } from './stored-feed'

const SWEEP_MS = 4 * SECOND
/** Fewer are not worth a pause for collecting garbage. */
const MANY_FEEDS = 20

/** Takes the feeds that nothing has used between two sweeps out of memory. */
export class LoadedFeeds {
  readonly #feeds = new Set<StoredFeed>()
  readonly #holds = new Map<object, { feedIds: ReadonlySet<string>; until: number }>()
  readonly #kept = new Set<{ feedId: string }>()
  readonly #isNeeded: (feedId: string) => boolean
  readonly #closing: AbortSignal
  #timer: NodeJS.Timeout | null = null
  #hasLoaded = false
  #unloaded = 0

  constructor(closing: AbortSignal, isNeeded: (feedId: string) => boolean) {
    this.#closing = closing
    this.#isNeeded = isNeeded
  }

  get all(): StoredFeed[] {
    return [...this.#feeds]
  }

  add(feed: StoredFeed): void {
    this.#feeds.add(feed)
    this.#hasLoaded = true
    this.#timer ??= setTimeout(() => this.#sweep(), SWEEP_MS).unref()
  }

  delete(feed: StoredFeed): void {
    this.#feeds.delete(feed)
  }

  /** Keeps these feeds for a while, in place of those that the same holder named before. */
  hold(holder: object, feedIds: Iterable<string>, forMs: number): void {
    this.#holds.set(holder, { feedIds: new Set(feedIds), until: performance.now() + forMs })
  }

  async keepDuring<Result>(feedId: string, task: () => Promise<Result>): Promise<Result> {
    const entry = { feedId }
    this.#kept.add(entry)
    try {
      return await task()
    } finally {
      this.#kept.delete(entry)
    }
  }

  /** A feed that is kept, held, needed or unsaved stays. */
  unload(feed: StoredFeed): void {
    for (const { feedId } of this.#kept) if (feedId === feed.id) return
    const isHeld = [...this.#holds.values()].some(
      ({ feedIds, until }) => feedIds.has(feed.id) && until > performance.now(),
    )
    if (!this.#feeds.has(feed) || isHeld || this.#isNeeded(feed.id) || !feed.unload()) return
    this.#feeds.delete(feed)
    this.#unloaded++
  }

  async #sweep(): Promise<void> {
    // A refresh that is still under way would only fill the memory again.
    const isQuiet = !this.#hasLoaded
    this.#hasLoaded = false
    const slicer = new TimeSlicer()
    for (const feed of this.all) {
      if (this.#closing.aborted) return
      if (!feed.current.wasUsed) this.unload(feed)
      feed.current.wasUsed = false
      if (slicer.isDue) await slicer.yieldIfDue()
    }
    if (isQuiet && this.#unloaded >= MANY_FEEDS) {
      this.#unloaded = 0
      returnUnusedMemory().catch(() => {})
    }
    const goesOn = (this.#feeds.size > 0 || !isQuiet) && !this.#closing.aborted
    this.#timer = goesOn ? setTimeout(() => this.#sweep(), SWEEP_MS).unref() : null
  }
}
