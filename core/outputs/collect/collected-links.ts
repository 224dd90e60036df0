import { join } from 'node:path'
import * as z from 'zod'
import { digest } from '../../platform/ids'
import type { Job } from '../../platform/job-queue'
import type { Migrations, Stored } from '../../platform/storage/format'
import { Journal } from '../../platform/storage/journal'
import type { Storage } from '../../platform/storage/json-file'

export const linkSchema = z.object({ feedId: z.string(), link: z.string(), via: z.string().optional() })
export type LinkJob = Job<z.infer<typeof linkSchema>>

const recordSchema = z.discriminatedUnion('type', [
  /** A hidden file that is being written. */
  z.object({ type: z.literal('drafted'), draft: z.string() }),
  /** The draft is complete, and its links now count as collected. `draft` is blank if they gave no lines. */
  z.object({ type: z.literal('sealed'), draft: z.string(), output: z.string(), keys: z.array(z.string()) }),
  z.object({ type: z.literal('closed'), draft: z.string() }),
  /** Format 1 kept the waiting links here, with a record for each change to one. */
  linkSchema.extend({ type: z.literal('queued') }),
  linkSchema.extend({ type: z.literal('failed'), at: z.number(), reason: z.string() }),
  linkSchema.extend({ type: z.literal('dropped') }),
  /** The job queue has all the links that format 1 left waiting. */
  z.object({ type: z.literal('handedOver') }),
])
type LinkRecord = z.infer<typeof recordSchema>

/** Equal for two links to one page. */
export function keyOf(link: string): string {
  const page = (URL.canParse(link) ? new URL(link).href : link).replace(/#(?![!/]).*/s, '')
  return digest(page) + digest(`${page}\n`)
}

export function jobFor(payload: LinkJob['payload']): LinkJob {
  return { key: `${payload.feedId} ${keyOf(payload.link)}`, payload }
}

/**
 * Format 2 keeps the waiting links in the job queue, where an older Weir would not find them. The records stay as they
 * are, because the journal counts them to tell whether its mirror has more.
 */
const MIGRATIONS: Migrations<Stored[]> = [(older) => older]

/** Which links are collected, and which drafts are open. It is kept apart from the articles, which may be dropped. */
export class CollectedLinks {
  /** Drafts that have not been delivered or thrown away, with their output if they are sealed. */
  readonly openDrafts = new Map<string, string | null>()
  readonly #journal: Journal
  readonly #keys = new Set<string>()
  readonly #inherited = new Map<string, LinkJob>()

  constructor(storage: Storage) {
    this.#journal = new Journal(storage, join(storage.configDir, 'collect', 'ledger.jsonl'), MIGRATIONS)
    this.#journal.load((records) =>
      records.filter((stored) => {
        const record = recordSchema.safeParse(stored).data
        if (record) this.#apply(record)
        return !record
      }),
    )
  }

  get size(): number {
    return this.#keys.size
  }

  /** Jobs from format 1 that have yet to reach the job queue. */
  get inheritedJobs(): LinkJob[] {
    return [...this.#inherited.values()].filter(({ payload }) => !this.has(payload.link))
  }

  has(link: string): boolean {
    return this.#keys.has(keyOf(link))
  }

  /** The record counts only once it is on the disk. */
  async record(record: LinkRecord): Promise<void> {
    await this.#journal.append(record)
    this.#apply(record)
  }

  #apply(record: LinkRecord): void {
    if ('link' in record) this.#inherit(record)
    else if (record.type === 'handedOver') this.#inherited.clear()
    else if (record.type === 'closed') this.openDrafts.delete(record.draft)
    else if (record.type === 'drafted') this.openDrafts.set(record.draft, null)
    else {
      if (record.draft) this.openDrafts.set(record.draft, record.output)
      for (const key of record.keys) this.#keys.add(key)
    }
  }

  #inherit(record: Extract<LinkRecord, { link: string }>): void {
    const job = jobFor(linkSchema.parse(record))
    if (record.type === 'queued') this.#inherited.set(job.key, job)
    else if (record.type === 'dropped') this.#inherited.delete(job.key)
    else {
      const failure = { since: record.at, reason: record.reason }
      this.#inherited.set(job.key, { ...(this.#inherited.get(job.key) ?? job), failure })
    }
  }
}
