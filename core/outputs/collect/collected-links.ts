import { join } from 'node:path'
import * as z from 'zod'
import { digest } from '../../platform/ids'
import type { Job } from '../../platform/job-queue'
import type { Stored } from '../../platform/storage/format'
import { Journal } from '../../platform/storage/journal'
import type { Storage } from '../../platform/storage/json-file'

export const linkSchema = z.object({ feedId: z.string(), link: z.string(), via: z.string().optional() })
export type LinkJob = Job<z.infer<typeof linkSchema>>

const recordSchema = z.discriminatedUnion('type', [
  /** A hidden file that is being written. */
  z.object({ type: z.literal('drafted'), draft: z.string() }),
  /** It is whole, and from here on its links count as collected. Links that gave no lines have no draft. */
  z.object({ type: z.literal('sealed'), draft: z.string(), output: z.string(), keys: z.array(z.string()) }),
  z.object({ type: z.literal('closed'), draft: z.string() }),
  /** The links that were waiting in format 1, until an empty list says that the job queue has them. */
  z.object({
    type: z.literal('waiting'),
    links: z.array(linkSchema.extend({ failure: z.object({ since: z.number(), reason: z.string() }).optional() })),
  }),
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

/** Format 1 had a record for each change to a waiting link. */
function gatherWaitingLinks(records: Stored[]): Stored[] {
  const waiting = new Map<string, Stored>()
  const others = records.filter(({ type, feedId, link, via, at, reason }) => {
    const key = `${feedId} ${keyOf(String(link))}`
    if (type === 'queued') waiting.set(key, { feedId, link, via })
    else if (type === 'failed') waiting.set(key, { ...waiting.get(key), feedId, link, failure: { since: at, reason } })
    else if (type === 'dropped') waiting.delete(key)
    return !['queued', 'failed', 'dropped'].includes(String(type))
  })
  return [...others, { type: 'waiting', links: [...waiting.values()] }]
}

/** Which links are collected, and the files on their way out. It outlives the articles, which the cap and the feed may drop. */
export class CollectedLinks {
  /** Drafts that have not been delivered or thrown away, with their output if they are sealed. */
  readonly openDrafts = new Map<string, string | null>()
  /** Jobs from format 1 that have yet to reach the job queue. */
  inheritedJobs: LinkJob[] = []
  readonly #journal: Journal
  readonly #keys = new Set<string>()

  constructor(storage: Storage) {
    this.#journal = new Journal(storage, join(storage.configDir, 'collect', 'ledger.jsonl'), [gatherWaitingLinks])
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

  has(link: string): boolean {
    return this.#keys.has(keyOf(link))
  }

  /** The record counts only once it is on the disk. */
  async record(record: LinkRecord): Promise<void> {
    await this.#journal.append(record)
    this.#apply(record)
  }

  #apply(record: LinkRecord): void {
    if (record.type === 'waiting')
      this.inheritedJobs = record.links.flatMap(({ failure, ...payload }) =>
        this.has(payload.link) ? [] : { ...jobFor(payload), failure },
      )
    else if (record.type === 'closed') this.openDrafts.delete(record.draft)
    else if (record.type === 'drafted') this.openDrafts.set(record.draft, null)
    else {
      if (record.draft) this.openDrafts.set(record.draft, record.output)
      for (const key of record.keys) this.#keys.add(key)
    }
  }
}
