import { basename } from 'node:path'
import type { Item } from '../../shared/model/article'
import type { FeedDraft } from '../../shared/model/feed'
import type { PipeFilter, PipeTrial } from '../../shared/model/pipe-filter'
import { messageOf } from '../../shared/util/errors'
import { maskUrl } from '../../shared/util/secrets'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { Storage } from '../platform/storage/json-file'
import type { WorkerPool } from '../platform/workers/worker-pool'
import { type Traits, traitsOf } from '../sources/traits'
import { type Changes, changesBetween } from './changes'
import { type FilterRunner, failureOf, Round } from './filter-runner'
import { signatureOf } from './locate'

export interface Needs {
  storage: Storage
  settings: SettingsStore
  workers: WorkerPool
  filterRunner: FilterRunner
}

interface Output {
  /** The entry as the last filter printed it. Null, like the changes, if a filter dropped it. */
  after: string | null
  changes: Changes | null
  droppedBy?: string
}

/** One feed's filters, for one refresh or trial: first those for all feeds, then its own. */
export class FilterChain {
  readonly round = new Round()
  /** Changes whenever the filters, or the programs that they name, do. It is blank if there are none. */
  readonly signature: string
  readonly #with: Needs
  readonly #feed: FeedDraft
  readonly #traits: Traits
  readonly #all: PipeFilter[]
  readonly #ownSignature: string

  constructor(needs: Needs, feed: FeedDraft) {
    const { configDir } = needs.storage
    this.#with = needs
    this.#feed = feed
    this.#traits = traitsOf(feed)
    this.#all = [...(this.#traits.fetches ? needs.settings.current.pipeFilters : []), ...feed.pipes.filters]
    this.signature = signatureOf(this.#all, configDir)
    this.#ownSignature = signatureOf(feed.pipes.filters, configDir)
  }

  signatureFor(item: Item): string {
    return this.#isFromOtherFeed(item) ? this.#ownSignature : this.signature
  }

  /** What the filters change in the item, or null if one drops it. Throws if one fails. */
  async changesTo(item: Item): Promise<Changes | null> {
    return this.#filtersFor(item).length === 0 ? {} : (await this.#run(item, await this.#entryOf(item))).changes
  }

  async trial(item: Item): Promise<Omit<PipeTrial, 'index' | 'total'> & { isSame: boolean }> {
    const before = await this.#entryOf(item)
    const verdict = await this.#run(item, before).then(
      ({ after, changes, droppedBy }) => {
        if (!changes) return { after, outcome: 'dropped' as const, reason: `Dropped by ${droppedBy}` }
        const isSame = Object.keys(changes).length === 0
        return { after, isSame, outcome: 'kept' as const, reason: isSame ? 'Kept as it is' : 'Kept, with changes' }
      },
      (error) => ({ after: null, outcome: 'waits' as const, reason: `It would wait: ${messageOf(error)}` }),
    )
    return { title: item.title, before, isSame: false, ...verdict, stderr: [...this.round.stderr] }
  }

  /** An item from another of the user's feeds has been through the filters for all feeds there. */
  #isFromOtherFeed({ via }: Item): boolean {
    return via !== undefined && this.#traits.drawsOn.includes(via)
  }

  #filtersFor(item: Item): PipeFilter[] {
    return this.#isFromOtherFeed(item) ? this.#feed.pipes.filters : this.#all
  }

  #entryOf(item: Item): Promise<string> {
    const { name, url, pipes } = this.#feed
    return this.#with.workers.run('entryOfItem', { item, source: { name, url: maskUrl(url), options: pipes.options } })
  }

  async #run(item: Item, before: string): Promise<Output> {
    const { filterRunner, workers } = this.#with
    let entry = before
    let changed: Item | undefined
    for (const filter of this.#filtersFor(item)) {
      const output = await filterRunner.run(filter, entry, 'entry', this.round)
      if (!output) return { after: null, changes: null, droppedBy: basename(filter.program) }
      if (output.trim() === entry.trim()) continue
      changed = await workers.run('itemOfEntry', output).catch((error) => Promise.reject(failureOf(filter, error)))
      entry = output.trimStart()
    }
    // The original is read back from Atom too, so that what the round trip alters does not count as a change.
    return { after: entry, changes: changed ? changesBetween(await workers.run('itemOfEntry', before), changed) : {} }
  }
}
