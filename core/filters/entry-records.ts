import { join } from 'node:path'
import * as z from 'zod'
import { bodySchema, type Head, headSchema, type Item, MAX_ARTICLES_PER_FEED } from '../../shared/model/article'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { areNewTorrents, fingerprintOf, recognise } from '../articles/fingerprint'
import { withSizeOutsideTorrent } from '../articles/head-format'
import type { Rejected } from '../articles/merge'
import type { Stored } from '../platform/storage/format'
import { JsonFile, type Storage } from '../platform/storage/json-file'
import type { Unfiltered } from '../sources/source'
import { changesSchema } from './changes'
import { isSameEntry, withNewTokens } from './same-entry'

const itemSchema = headSchema.extend({ body: bodySchema })

export const recordSchema = z.object({
  /** As its source gave it. */
  item: itemSchema,
  /** What the filters with this signature made of the item. Null changes mean that they dropped it. */
  outcome: z
    .object({
      signature: z.string(),
      changes: changesSchema.nullable(),
      /** The item was dropped while it was news, so it still is when a filter lets it in. */
      isUnseen: z.boolean().optional(),
    })
    .optional(),
  /** Present until the outcome is in the article store. `failures` counts the times that the item hung a filter. */
  owed: z.object({ isNews: z.boolean(), failures: z.int() }).optional(),
})
/** What the filters have done with one entry. Without an outcome it has yet to go through them. */
export type EntryRecord = z.infer<typeof recordSchema>

const fileSchema = z.object({ passages: z.array(recordSchema) })

function moveSizes(file: Stored): Stored {
  const records = file.passages as { item: Stored }[]
  return { ...file, passages: records.map((record) => ({ ...record, item: withSizeOutsideTorrent(record.item) })) }
}

interface Needs {
  storage: Storage
  feeds: FeedStore
  articles: ArticleStore
}

/** The entry records of each feed that has filters, kept so that an unchanged entry is not filtered twice. */
export class EntryRecords implements Unfiltered {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  load(feedId: string): EntryRecord[] | undefined {
    return this.#fileOf(feedId).load()?.passages
  }

  save(feedId: string, records: EntryRecord[]): Promise<void> {
    return this.#fileOf(feedId).save({ passages: records })
  }

  forget(feedId: string): Promise<void> {
    return this.#fileOf(feedId).remove()
  }

  originalsOf(feedId: string): Item[] {
    return this.#loadIfFiltered(feedId)?.map(({ item }) => item) ?? this.#with.articles.itemsOf(feedId)
  }

  droppedFrom(feedId: string): Head[] {
    return this.#loadIfFiltered(feedId)?.flatMap(({ item, outcome }) => (outcome?.changes === null ? item : [])) ?? []
  }

  /** True once the feed has filters. An entry with a record is filtered again even after it has left the feed. */
  keepsRecordsOf(feedId: string): boolean {
    const { signature, isOwing } = this.#with.feeds.find(feedId)?.piped ?? {}
    return Boolean(signature || isOwing)
  }

  #loadIfFiltered(feedId: string): EntryRecord[] | undefined {
    return this.keepsRecordsOf(feedId) ? this.load(feedId) : undefined
  }

  #fileOf(feedId: string): JsonFile<z.infer<typeof fileSchema>> {
    const { storage } = this.#with
    return new JsonFile(storage, join(storage.configDir, 'rss', 'piped', `${feedId}.json`), {
      schema: fileSchema,
      migrations: [moveSizes],
      compact: true,
    })
  }
}

/** An item's record after a new reading. It keeps its outcome only if neither the item nor the filters have changed. */
function updateRecord(known: EntryRecord | undefined, given: Item, signature: string): EntryRecord {
  const [item, isNews] = [itemSchema.parse(given), given.isNews ?? true]
  if (!known) return { item, owed: { isNews, failures: 0 } }
  const { outcome, owed } = known
  const isSameFilters = outcome?.signature === signature
  if (isSameFilters && isSameEntry(known.item, item)) {
    const changes = outcome.changes && withNewTokens(outcome.changes, known.item, item)
    return { item, outcome: { ...outcome, changes }, ...(owed && { owed }) }
  }
  // An entry is news if the filters have kept it from the rules so far, or if it is an edit that gets it through.
  return { item, owed: owed ?? { isNews: outcome?.isUnseen ?? (isSameFilters && isNews), failures: 0 } }
}

/** The records after a reading: one for each of its items, in order, and those of items that it no longer lists. */
export function updateRecords(
  known: EntryRecord[],
  items: Item[],
  rejected: Rejected,
  signatureFor: (item: Item) => string,
): { listed: EntryRecord[]; unlisted: EntryRecord[] } {
  const prints = known.map(({ item }) => fingerprintOf(item))
  const incoming = items.map(fingerprintOf)
  const matches = recognise(incoming, prints)
  const areNew = areNewTorrents(
    incoming,
    matches.map((match) => prints[match]),
  )
  const listed = items.map((item, at) =>
    updateRecord(areNew[at] ? undefined : known[matches[at] ?? -1], item, signatureFor(item)),
  )
  if (rejected === 'unlisted') return { listed, unlisted: [] }
  const gone = new Set([...matches, ...recognise(rejected.map(fingerprintOf), prints)])
  const unlisted = known
    .filter((_, at) => !gone.has(at))
    .filter(({ owed }, at) => owed || at < MAX_ARTICLES_PER_FEED)
    .map((record) => updateRecord(record, record.item, signatureFor(record.item)))
  return { listed, unlisted }
}
