import { join } from 'node:path'
import * as z from 'zod'
import { bodySchema, type Head, headSchema, type Item, MAX_ARTICLES_PER_FEED } from '../../shared/model/article'
import { fingerprintOf, isNewTorrent, recognise } from '../articles/fingerprint'
import type { Rejected } from '../articles/merge'
import { JsonFile, type Storage } from '../platform/storage/json-file'
import { changesSchema } from './changes'
import { isSameEntry, withNewTokens } from './same-entry'

const itemSchema = headSchema.extend({ body: bodySchema })

const passageSchema = z.object({
  /** As its source gave it. */
  item: itemSchema,
  /** What the filters with this signature made of it. Null changes mean that they dropped it. */
  outcome: z
    .object({
      signature: z.string(),
      changes: changesSchema.nullable(),
      /** It was dropped while it was news, so it still is when a filter lets it in. */
      isUnseen: z.boolean().optional(),
    })
    .optional(),
  /** Present until the outcome is in the article store. */
  owed: z.object({ isNews: z.boolean(), failures: z.int() }).optional(),
})
/** One entry's way through a feed's filters. */
export type Passage = z.infer<typeof passageSchema>

const ledgerSchema = z.object({ passages: z.array(passageSchema) })
export type LedgerFile = JsonFile<z.infer<typeof ledgerSchema>>

export function ledgerFile(storage: Storage, feedId: string): LedgerFile {
  const path = join(storage.configDir, 'rss', 'piped', `${feedId}.json`)
  return new JsonFile(storage, path, { schema: ledgerSchema, compact: true })
}

export interface Arrival {
  items: Item[]
  rejected?: Rejected
  signatureFor(item: Item): string
  isNews(head: Head): boolean
}

function follow(known: Passage | undefined, item: Item, { signatureFor, isNews }: Arrival): Passage {
  if (!known || isNewTorrent(fingerprintOf(item), fingerprintOf(known.item)))
    return { item, owed: { isNews: isNews(item), failures: 0 } }
  const { outcome, owed } = known
  const isSameFilters = outcome?.signature === signatureFor(item)
  if (isSameFilters && isSameEntry(known.item, item)) {
    const changes = outcome.changes && withNewTokens(outcome.changes, known.item, item)
    return { item, outcome: { ...outcome, changes }, ...(owed && { owed }) }
  }
  // An entry is news if the filters have kept it from the rules so far, or if it is an edit that gets it through.
  const isStillNews = outcome?.isUnseen ?? (isSameFilters && isNews(item))
  return { item, owed: owed ?? { isNews: isStillNews, failures: 0 } }
}

/** The passages after this reading. One without an outcome has to go through the filters. */
export function admit(known: Passage[], arrival: Arrival): { listed: Passage[]; unlisted: Passage[] } {
  const { items, rejected = [] } = arrival
  const prints = known.map(({ item }) => fingerprintOf(item))
  const matches = recognise(items.map(fingerprintOf), prints)
  const listed = items.map((item, at) => follow(known[matches[at] ?? -1], itemSchema.parse(item), arrival))
  if (rejected === 'unlisted') return { listed, unlisted: [] }
  const gone = new Set([...matches, ...recognise(rejected.map(fingerprintOf), prints)])
  const unlisted = known
    .filter((_, at) => !gone.has(at))
    .filter(({ owed }, at) => owed || at < MAX_ARTICLES_PER_FEED)
    .map((passage) => follow(passage, passage.item, arrival))
  return { listed, unlisted }
}
