import { join } from 'node:path'
import * as z from 'zod'
import { messageOf } from '../../shared/util/errors'
import { maskSecrets } from '../../shared/util/secrets'
import { KeyedSerial } from './serial'
import { Journal } from './storage/journal'
import type { Storage } from './storage/json-file'

/** The file is rewritten at a start once it holds this many lines more than the waiting jobs need. */
const MOST_SPENT_LINES = 1000

export interface Job<Payload> {
  /** A job is not added while another with its key waits. */
  key: string
  payload: Payload
  /** Since when it has been failing, and why it did last. */
  failure?: { since: number; reason: string }
}

export interface JobWork<Payload> {
  /** Jobs in one lane, such as a host, are done in order. Lanes run side by side. */
  laneOf(job: Job<Payload>): string
  /** False leaves the job waiting, for the caller to finish later. */
  perform(job: Job<Payload>): Promise<boolean>
  /** Whether the job is to be tried again. It still has its previous failure. */
  onFailure(job: Job<Payload>, reason: string): boolean
}

/** Work of one kind that must outlive a restart and be tried again. A job counts once it is on the disk. */
export class JobQueue<Payload> {
  readonly #journal: Journal
  readonly #closing: AbortSignal
  readonly #waiting = new Map<string, Job<Payload>>()
  readonly #lanes = new KeyedSerial()

  constructor(
    { storage, closing }: { storage: Storage; closing: AbortSignal },
    kind: string,
    payload: z.ZodType<Payload>,
  ) {
    const failure = z.object({ since: z.number(), reason: z.string() }).optional()
    const lineSchema = z.union([z.object({ finished: z.string() }), z.object({ key: z.string(), payload, failure })])
    let lineCount = 0
    this.#closing = closing
    this.#journal = new Journal(storage, join(storage.configDir, 'jobs', `${kind}.jsonl`))
    this.#journal.load((lines) =>
      lines.filter((stored) => {
        const line = lineSchema.safeParse(stored).data as Job<Payload> | { finished: string } | undefined
        if (line && 'finished' in line) this.#waiting.delete(line.finished)
        else if (line) this.#waiting.set(line.key, line)
        lineCount++
        return !line
      }),
    )
    if (lineCount > this.#waiting.size + MOST_SPENT_LINES) this.#journal.rewrite(this.waiting)
  }

  /** Oldest first. */
  get waiting(): Job<Payload>[] {
    return [...this.#waiting.values()]
  }

  find(key: string): Job<Payload> | undefined {
    return this.#waiting.get(key)
  }

  async add(jobs: Job<Payload>[]): Promise<void> {
    await Promise.all(jobs.filter(({ key }) => !this.#waiting.has(key)).map((job) => this.#save(job)))
  }

  async finish(jobs: Job<Payload>[]): Promise<void> {
    await Promise.all(jobs.map(({ key }) => this.#journal.append({ finished: key })))
    for (const { key } of jobs) this.#waiting.delete(key)
  }

  /** Stores why these jobs go on waiting. */
  async noteFailure(jobs: Job<Payload>[], reason: string): Promise<void> {
    const changed = jobs.filter(({ failure }) => failure?.reason !== reason)
    await Promise.all(
      changed.map((job) => this.#save({ ...job, failure: { since: job.failure?.since ?? Date.now(), reason } })),
    )
  }

  /** Tries each of these jobs once. One that closing cuts short stays as it was. Throws only if the queue cannot be saved. */
  async run(jobs: Job<Payload>[], work: JobWork<Payload>): Promise<void> {
    const tries = await Promise.allSettled(
      jobs.map((job) => this.#lanes.run(work.laneOf(job), () => this.#try(job.key, work))),
    )
    for (const outcome of tries) if (outcome.status === 'rejected') throw outcome.reason
  }

  async #try(key: string, work: JobWork<Payload>): Promise<void> {
    const job = this.#waiting.get(key)
    if (!job || this.#closing.aborted) return
    const isDone = await work.perform(job).catch(async (error) => {
      if (this.#closing.aborted) return false
      const reason = maskSecrets(messageOf(error))
      if (!work.onFailure(job, reason)) return true
      await this.noteFailure([job], reason)
      return false
    })
    if (isDone) await this.finish([job])
  }

  async #save(job: Job<Payload>): Promise<void> {
    await this.#journal.append(job)
    this.#waiting.set(job.key, job)
  }
}
