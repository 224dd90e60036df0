import { basename } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Head, Item } from '../../shared/model/article'
import type { Feed, FeedDraft } from '../../shared/model/feed'
import type { PipeFilter, PipeTrial } from '../../shared/model/pipe-filter'
import { messageOf, WeirError } from '../../shared/util/errors'
import { maskSecrets, maskUrl } from '../../shared/util/secrets'
import { plural } from '../../shared/util/units'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { fingerprintOf, packFingerprint, recognise } from '../articles/fingerprint'
import type { EventLog } from '../platform/event-log'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { Storage } from '../platform/storage/json-file'
import type { WorkerPool } from '../platform/workers/worker-pool'
import type { Reading } from '../sources/feed/feed-reader'
import { setsOf, sourceIdsOf } from '../sources/filtered/filtered-feeds'
import { type Changes, changesBetween, withChanges } from './changes'
import { admit, ledgerFile, type Passage } from './entry-records'
import type { FilterRunner } from './filter-runner'
import { failureOf, Round } from './filter-runner'
import { signatureOf } from './locate'

const MAX_LOGGED_A_REFRESH = 20

interface Needs {
  storage: Storage
  settings: SettingsStore
  feeds: FeedStore
  articles: ArticleStore
  workers: WorkerPool
  filterRunner: FilterRunner
  log: EventLog
}

interface Piped {
  after: string | null
  changes: Changes | null
  droppedBy?: string
}

const keyOf = (head: Head): string => packFingerprint(fingerprintOf(head))

/** The stage that puts each new or changed entry through the user's filters. */
export class Pipes {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** If so, its source has to be read in full. */
  haveChanged(feed: Feed): boolean {
    return this.#signatureOf(feed) !== feed.piped.signature
  }

  /** Its entries as they were before any filter of its own. */
  originalsOf(feedId: string): Item[] {
    const { articles } = this.#with
    return (
      this.#passagesOf(feedId)?.map(({ item }) => item) ??
      articles.withBodies(articles.of(feedId).articles, (article, body) => ({ ...article, body }))
    )
  }

  droppedFrom(feedId: string): Head[] {
    return this.#passagesOf(feedId)?.flatMap(({ item, outcome }) => (outcome?.changes === null ? item : [])) ?? []
  }

  forget(feedId: string): Promise<void> {
    return ledgerFile(this.#with.storage, feedId).remove()
  }

  async apply(feed: Feed, reading: Reading, isNews: (head: Head) => boolean): Promise<Reading> {
    const { storage, feeds } = this.#with
    const signature = this.#signatureOf(feed)
    const isSettled = !feed.piped.isOwing && signature === feed.piped.signature
    if (isSettled && (!signature || !reading.content)) return reading

    const file = ledgerFile(storage, feed.id)
    const known = file.load()?.passages ?? []
    const own = signatureOf(feed.pipes.filters, storage.configDir)
    const signatureFor = (item: Item): string => (isFromOwnFeed(feed, item) ? own : signature)
    const { rejected = [], content } = reading
    const { listed, unlisted } = admit(known, { items: content?.items ?? [], rejected, signatureFor, isNews })
    const passages = [...listed, ...unlisted]
    const due = passages.filter(({ outcome }) => !outcome)
    if (due.length > 0) {
      // Written down first, so that an entry outlives a crash even if it has left the feed by then.
      await file.save({ passages })
      feeds.note(feed.id, { piped: { ...feed.piped, isOwing: true } })
    }
    const problem = await this.#pipeAll(feed, due, signatureFor)
    if (this.#with.filterRunner.isClosed) {
      await file.save({ passages })
      throw new WeirError('Weir is closing')
    }

    const ready = [...listed, ...unlisted.filter(({ owed }) => owed)].filter(({ outcome }) => outcome)
    const kept = ready.flatMap(({ item, outcome }) => (outcome?.changes ? withChanges(item, outcome.changes) : []))
    const dropped = ready.flatMap(({ item, outcome }) => (outcome?.changes ? [] : item))
    const waiting = passages.flatMap(({ item, outcome }) => (outcome ? [] : item))
    const news = new Map(ready.flatMap(({ item, owed }) => (owed ? [[keyOf(item), owed.isNews]] : [])))
    const items = rejected === 'unlisted' ? [...kept, ...this.#storedCopies(feed, waiting)] : kept
    const waits = `${plural(waiting.length, 'entry waits', 'entries wait')}: ${problem}`
    return {
      ...reading,
      content: content || ready.length > 0 ? { title: content?.title ?? feed.name, items } : null,
      rejected: rejected === 'unlisted' ? rejected : [...rejected, ...dropped],
      problem: [reading.problem, problem && maskSecrets(waits)].filter(Boolean).join('; ') || undefined,
      wasNews: (head) => news.get(keyOf(head)),
      onStored: async () => {
        const settled = passages.map(({ item, outcome, owed }) => (outcome ? { item, outcome } : { item, owed }))
        if (!signature) await file.remove()
        else if (due.length > 0 || !isDeepStrictEqual(settled, known)) await file.save({ passages: settled })
        feeds.note(feed.id, { piped: { signature, isOwing: waiting.length > 0 } })
      },
    }
  }

  async trial(feed: FeedDraft, item: Item): Promise<Omit<PipeTrial, 'index' | 'total'>> {
    const round = new Round()
    const before = await this.#entryOf(feed, item)
    const verdict = await this.#pipe(this.#filtersFor(feed, item), before, round).then(
      ({ after, changes, droppedBy }) => {
        if (!changes) return { after, outcome: 'dropped' as const, reason: `Dropped by ${droppedBy}` }
        const isSame = Object.keys(changes).length === 0
        return { after, outcome: 'kept' as const, reason: isSame ? 'Kept as it is' : 'Kept, with changes' }
      },
      (error) => ({ after: null, outcome: 'waits' as const, reason: `It would wait: ${messageOf(error)}` }),
    )
    return { title: item.title, before, ...verdict, stderr: [...round.stderr] }
  }

  #passagesOf(feedId: string): Passage[] | undefined {
    const { signature, isOwing } = this.#with.feeds.find(feedId)?.piped ?? {}
    return signature || isOwing ? ledgerFile(this.#with.storage, feedId).load()?.passages : undefined
  }

  /** Gives each passage its outcome, and says why some have none. */
  async #pipeAll(feed: Feed, due: Passage[], signatureFor: (item: Item) => string): Promise<string | undefined> {
    const round = new Round()
    let problem: string | undefined
    // An entry that has hung a filter goes last, so that it cannot keep the others waiting.
    for (const passage of due.toSorted((a, b) => (a.owed?.failures ?? 0) - (b.owed?.failures ?? 0))) {
      if (this.#with.filterRunner.isClosed) break
      const { item, owed } = passage
      const filters = this.#filtersFor(feed, item)
      const runaways = round.runaways.length
      try {
        const { changes } =
          filters.length > 0 ? await this.#pipe(filters, await this.#entryOf(feed, item), round) : { changes: {} }
        passage.outcome = {
          signature: signatureFor(item),
          changes,
          ...(!changes && owed?.isNews && { isUnseen: true }),
        }
      } catch (error) {
        problem ??= messageOf(error)
        if (owed && round.runaways.length > runaways) passage.owed = { ...owed, failures: owed.failures + 1 }
      }
    }
    for (const message of [...round.stderr].slice(0, MAX_LOGGED_A_REFRESH))
      this.#with.log.error(`Feed ${feed.name}, filter ${message}`)
    return problem
  }

  async #pipe(filters: PipeFilter[], before: string, round: Round): Promise<Piped> {
    const { filterRunner, workers } = this.#with
    let entry = before
    let changed: Item | undefined
    for (const filter of filters) {
      const output = await filterRunner.run(filter, entry, 'entry', round)
      if (!output) return { after: null, changes: null, droppedBy: basename(filter.program) }
      if (output.trim() === entry.trim()) continue
      changed = await workers.run('itemOfEntry', output).catch((error) => Promise.reject(failureOf(filter, error)))
      entry = output.trimStart()
    }
    return { after: entry, changes: changed ? changesBetween(await workers.run('itemOfEntry', before), changed) : {} }
  }

  #entryOf({ name, url, pipes }: FeedDraft, item: Item): Promise<string> {
    return this.#with.workers.run('entryOfItem', { item, source: { name, url: maskUrl(url), options: pipes.options } })
  }

  #filtersFor(feed: FeedDraft, item: Item): PipeFilter[] {
    return [...(isFromOwnFeed(feed, item) ? [] : this.#with.settings.current.pipeFilters), ...feed.pipes.filters]
  }

  #signatureOf(feed: Feed): string {
    const { settings, storage } = this.#with
    const fetches =
      feed.source.kind !== 'filtered' || setsOf(feed).some(({ sources }) => sources.some((one) => 'url' in one))
    return signatureOf([...(fetches ? settings.current.pipeFilters : []), ...feed.pipes.filters], storage.configDir)
  }

  /** While an entry waits, the copy that an earlier filter let in stays. */
  #storedCopies({ id }: Feed, waiting: Item[]): Item[] {
    const { articles } = this.#with
    const stored = articles.of(id).articles
    const copies = recognise(waiting.map(fingerprintOf), stored.map(fingerprintOf)).flatMap((at) => stored[at] ?? [])
    return articles.withBodies(copies, (article, body) => ({ ...article, body }))
  }
}

/** Such an article has been through the filters for all feeds already. */
function isFromOwnFeed(feed: FeedDraft, { via }: Head): boolean {
  return via !== undefined && sourceIdsOf(feed).includes(via)
}
