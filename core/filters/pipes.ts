import { isDeepStrictEqual } from 'node:util'
import type { Item } from '../../shared/model/article'
import type { Feed, FeedDraft } from '../../shared/model/feed'
import { messageOf } from '../../shared/util/errors'
import { maskSecrets } from '../../shared/util/secrets'
import { plural } from '../../shared/util/units'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { fingerprintOf, recognise } from '../articles/fingerprint'
import type { EventLog } from '../platform/event-log'
import type { Reading } from '../sources/source'
import { withChanges } from './changes'
import { type EntryRecord, type EntryRecords, updateRecords } from './entry-records'
import { type Needs as ChainNeeds, FilterChain } from './filter-chain'

const MAX_LOGGED_A_REFRESH = 20

interface Needs extends ChainNeeds {
  feeds: FeedStore
  articles: ArticleStore
  entryRecords: EntryRecords
  closing: AbortSignal
  log: EventLog
}

export interface Filtered {
  reading: Reading
  /** Call this once the reading's items are stored. After a crash before then, they are offered again. */
  markStored(): Promise<void>
}

/** The step between a source and the merge: it puts each new or changed entry through the user's filters. */
export class Pipes {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** True when the feed's filters have changed, so that every entry must be fetched and filtered again. */
  haveChanged(feed: Feed): boolean {
    return this.chainFor(feed).signature !== feed.piped.signature
  }

  /** True when `apply` will need every item of a reading. */
  isInUse(feed: Feed): boolean {
    return Boolean(feed.piped.isOwing || feed.piped.signature) || this.haveChanged(feed)
  }

  chainFor(feed: FeedDraft): FilterChain {
    return new FilterChain(this.#with, feed)
  }

  /** An entry whose filter fails is left out of the reading, and is tried again at the next refresh. */
  async apply(feed: Feed, given: Reading): Promise<Filtered> {
    const { entryRecords, feeds, closing } = this.#with
    const chain = this.chainFor(feed)
    const { signature } = chain
    const isUpToDate = !feed.piped.isOwing && signature === feed.piped.signature
    if (isUpToDate && (!signature || !given.content)) return { reading: given, markStored: async () => {} }

    const known = entryRecords.load(feed.id) ?? []
    // What a filter makes of an item does not follow from its markup alone.
    const items = given.content?.items.map(({ markup: _, ...item }) => item) ?? []
    const { listed, unlisted } = updateRecords(known, items, given.rejected ?? [], (item) => chain.signatureFor(item))
    const records = [...listed, ...unlisted]
    const due = records.filter(({ outcome }) => !outcome)
    if (due.length > 0) {
      // The entries are saved before any filter runs, so that one outlives a crash even if it has left the feed by then.
      await entryRecords.save(feed.id, records)
      feeds.note(feed.id, { piped: { ...feed.piped, isOwing: true } })
    }
    const failure = await this.#filterAll(feed, chain, due)
    if (closing.aborted) await entryRecords.save(feed.id, records)
    closing.throwIfAborted()

    const markStored = async (): Promise<void> => {
      const stored = records.map(({ item, outcome, owed }) => (outcome ? { item, outcome } : { item, owed }))
      if (!signature) await entryRecords.forget(feed.id)
      else if (due.length > 0 || !isDeepStrictEqual(stored, known)) await entryRecords.save(feed.id, stored)
      feeds.note(feed.id, { piped: { signature, isOwing: records.some(({ outcome }) => !outcome) } })
    }
    return {
      reading: this.#filteredReading(feed, given, [...listed, ...unlisted.filter(({ owed }) => owed)], failure),
      markStored,
    }
  }

  /** Filters items that will not be stored, and remembers nothing of it. Throws if a filter fails. */
  async applyOnce(feed: Feed, items: Item[], signal: AbortSignal): Promise<Item[]> {
    const chain = this.chainFor(feed)
    const kept: Item[] = []
    for (const item of items) {
      signal.throwIfAborted()
      const changes = await chain.changesTo(item)
      if (changes) kept.push(withChanges(item, changes))
    }
    return kept
  }

  /** Gives each record its outcome. If a filter failed for some, gives the first reason. */
  async #filterAll(feed: Feed, chain: FilterChain, due: EntryRecord[]): Promise<string | undefined> {
    const { runaways, stderr } = chain.round
    let failure: string | undefined
    // An entry that has hung a filter goes last, so that it cannot keep the others waiting.
    for (const record of due.toSorted((a, b) => (a.owed?.failures ?? 0) - (b.owed?.failures ?? 0))) {
      if (this.#with.closing.aborted) break
      const { item, owed } = record
      const runawaysBefore = runaways.length
      try {
        const changes = await chain.changesTo(item)
        record.outcome = {
          signature: chain.signatureFor(item),
          changes,
          ...(!changes && owed?.isNews && { isUnseen: true }),
        }
      } catch (error) {
        failure ??= messageOf(error)
        if (owed && runaways.length > runawaysBefore) record.owed = { ...owed, failures: owed.failures + 1 }
      }
    }
    for (const message of [...stderr].slice(0, MAX_LOGGED_A_REFRESH))
      this.#with.log.error(`Feed ${feed.name}, filter ${message}`)
    return failure
  }

  /** The records begin with those of the given items, in their order. */
  #filteredReading(feed: Feed, given: Reading, records: EntryRecord[], failure: string | undefined): Reading {
    const { content, rejected = [] } = given
    const [kept, dropped, waiting]: [Item[], Item[], Item[]] = [[], [], []]
    for (const [at, { item, outcome, owed }] of records.entries()) {
      // Whether an entry is news was settled when it came, however long it has waited since.
      const isNews = owed?.isNews ?? content?.items[at]?.isNews
      if (outcome?.changes) kept.push({ ...withChanges(item, outcome.changes), isNews })
      else (outcome ? dropped : waiting).push(item)
    }
    // A reading that clears out whatever it does not list must not take the stored copy of a waiting entry with it.
    const items = rejected === 'unlisted' ? [...kept, ...this.#storedCopies(feed, waiting)] : kept
    const waits = failure && maskSecrets(`${plural(waiting.length, 'entry waits', 'entries wait')}: ${failure}`)
    return {
      ...given,
      content: content || kept.length + dropped.length > 0 ? { title: content?.title ?? feed.name, items } : null,
      rejected: rejected === 'unlisted' ? rejected : [...rejected, ...dropped],
      problem: [given.problem, waits].filter(Boolean).join('; ') || undefined,
    }
  }

  #storedCopies({ id }: Feed, items: Item[]): Item[] {
    const stored = items.length > 0 ? this.#with.articles.itemsOf(id) : []
    return recognise(items.map(fingerprintOf), stored.map(fingerprintOf)).flatMap((at) => stored[at] ?? [])
  }
}
