import { join } from 'node:path'
import * as z from 'zod'
import { digest } from '../../platform/ids'
import { Journal } from '../../platform/storage/journal'
import type { Storage } from '../../platform/storage/json-file'

const place = { feedId: z.string(), link: z.string() }
const recordSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('queued'), ...place, via: z.string().optional() }),
  z.object({ type: z.literal('failed'), ...place, at: z.number(), reason: z.string() }),
  z.object({ type: z.literal('dropped'), ...place }),
  /** A hidden file that is being written. */
  z.object({ type: z.literal('drafted'), draft: z.string() }),
  /** It is whole, and from here on its links count as collected. Links that gave no lines have no draft. */
  z.object({ type: z.literal('sealed'), draft: z.string(), output: z.string(), keys: z.array(z.string()) }),
  z.object({ type: z.literal('closed'), draft: z.string() }),
])
type LedgerRecord = z.infer<typeof recordSchema>

export interface Entry {
  feedId: string
  link: string
  via?: string | undefined
  failingSince?: number
  reason?: string
}

/** Equal for two links to one page. */
export function keyOf(link: string): string {
  const page = (URL.canParse(link) ? new URL(link).href : link).replace(/#(?![!/]).*/s, '')
  return digest(page) + digest(`${page}\n`)
}

/** Which links wait and which are collected. It outlives the articles, which the cap and the feed may drop. */
export class CollectedLinks {
  readonly #journal: Journal
  readonly #waiting = new Map<string, Map<string, Entry>>()
  readonly #collected = new Set<string>()
  /** Drafts that are not yet seen through, with their output if they are sealed. */
  readonly openDrafts = new Map<string, string | null>()

  constructor(storage: Storage) {
    this.#journal = new Journal(storage, join(storage.configDir, 'collect', 'ledger.jsonl'))
    this.#journal.load((records) =>
      records.filter((stored) => {
        const record = recordSchema.safeParse(stored).data
        if (record) this.#apply(record)
        return !record
      }),
    )
  }

  get collected(): number {
    return this.#collected.size
  }

  /** Oldest first. */
  get waiting(): Entry[] {
    return [...this.#waiting.values()].flatMap((byFeed) => [...byFeed.values()])
  }

  async queue(entries: Entry[]): Promise<void> {
    const unknown = entries.filter(({ feedId, link }) => {
      const key = keyOf(link)
      return !this.#collected.has(key) && !this.#waiting.get(key)?.has(feedId)
    })
    await Promise.all(unknown.map((entry) => this.record({ type: 'queued', ...entry })))
  }

  /** It counts only once it is on the disk. */
  async record(record: LedgerRecord): Promise<void> {
    await this.#journal.append(record)
    this.#apply(record)
  }

  #apply(record: LedgerRecord): void {
    if (record.type === 'closed') this.openDrafts.delete(record.draft)
    else if (record.type === 'drafted') this.openDrafts.set(record.draft, null)
    else if (record.type === 'sealed') {
      if (record.draft) this.openDrafts.set(record.draft, record.output)
      for (const key of record.keys) {
        this.#collected.add(key)
        this.#waiting.delete(key)
      }
    } else {
      const { feedId, link } = record
      const key = keyOf(link)
      const byFeed = this.#waiting.get(key) ?? new Map<string, Entry>()
      if (record.type === 'dropped') byFeed.delete(feedId)
      else if (record.type === 'queued') byFeed.set(feedId, { feedId, link, via: record.via })
      else byFeed.set(feedId, { ...byFeed.get(feedId), feedId, link, failingSince: record.at, reason: record.reason })
      if (byFeed.size === 0 || this.#collected.has(key)) this.#waiting.delete(key)
      else this.#waiting.set(key, byFeed)
    }
  }
}
