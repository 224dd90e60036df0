import * as z from 'zod'
import { noticeSchema, type SentNotice } from '../../../shared/model/notice'
import { messageOf } from '../../../shared/util/errors'
import { DAY, MINUTE, plural, SECOND } from '../../../shared/util/units'
import type { EventLog } from '../../platform/event-log'
import type { Fetcher } from '../../platform/fetch/fetcher'
import type { Job, JobQueue } from '../../platform/job-queue'
import type { Storage } from '../../platform/storage/json-file'
import { batchSize, plainText, takesBatches } from './messages'
import { post } from './post'
import { runFor } from './program-target'
import { SendFailure } from './send-failure'
import type { Failure, Target, TargetStore } from './target-store'

/** A chat service's first notice waits this long for others to join it. */
const GATHER_MS = 5 * SECOND
const FIRST_RETRY_MS = 2 * SECOND
const LONGEST_RETRY_MS = 15 * MINUTE
const GIVE_UP_AFTER_MS = 7 * DAY
/** More than fit in any message. */
const MOST_IN_BATCH = 500
/** Stands as a job's failure while its program runs. A program outlives a killed Weir, so it is not started again. */
const STARTED = 'its program was started'

export const noticeJobSchema = z.object({
  targetId: z.string(),
  notice: noticeSchema,
  queuedAt: z.number(),
  /** The problem that it tells of. */
  problemId: z.string().optional(),
})
export type NoticeJob = Job<z.infer<typeof noticeJobSchema>>

/** `gathering` is the running Weir's pace. `now` gathers no batch, and `retrying` also cuts Weir's own back-off short. */
export type Haste = 'gathering' | 'now' | 'retrying'

interface Needs {
  storage: Storage
  targets: TargetStore
  fetcher: Fetcher
  log: EventLog
  closing: AbortSignal
}

/** How long from now until the target may be sent these jobs. A time that is in the future means that the clock was put back. */
export function waitFor({ type, failure }: Target, [first]: NoticeJob[], haste: Haste): number {
  if (!first || failure?.next === 'stop') return Number.POSITIVE_INFINITY
  const left = (from: number, length: number): number =>
    from > Date.now() ? 0 : Math.max(from + length - Date.now(), 0)
  const gathering = haste === 'gathering' && takesBatches(type) ? left(first.payload.queuedAt, GATHER_MS) : 0
  if (failure?.next !== 'retry') return gathering
  const backOff = haste === 'retrying' ? 0 : Math.min(FIRST_RETRY_MS * 2 ** (failure.count - 1), LONGEST_RETRY_MS)
  return Math.max(gathering, left(failure.at, Math.max(backOff, failure.askedMs)))
}

/** Sends one target its jobs in order, and records how that went. */
export class Sender {
  readonly #with: Needs
  readonly #queue: JobQueue<NoticeJob['payload']>

  constructor(needs: Needs, queue: JobQueue<NoticeJob['payload']>) {
    this.#with = needs
    this.#queue = queue
  }

  /** Throws the reason if the target does not take them. */
  deliver(target: Target, batch: SentNotice[]): Promise<void> {
    const { fetcher, storage, closing } = this.#with
    const [first] = batch
    return target.type === 'program' && first
      ? runFor(target, first, storage.configDir, closing)
      : post(fetcher, target, batch)
  }

  /** Stops at the first failure that is to be retried. Throws only if something cannot be saved. */
  async send(targetId: string, jobs: NoticeJob[]): Promise<void> {
    const { targets, closing } = this.#with
    const left = await this.#withoutSpent(targets.get(targetId), jobs)
    for (
      let target = targets.find(targetId);
      target && left.length > 0 && !closing.aborted;
      target = targets.find(targetId)
    ) {
      const notices = left.slice(0, MOST_IN_BATCH).map(({ payload }) => payload.notice)
      if (!(await this.#try(target, left.splice(0, batchSize(target.type, notices))))) return
    }
  }

  async #withoutSpent({ name }: Target, jobs: NoticeJob[]): Promise<NoticeJob[]> {
    const { log } = this.#with
    const started = jobs.filter(({ failure }) => failure?.reason === STARTED)
    const old = jobs.filter(({ payload }) => Date.now() - payload.queuedAt > GIVE_UP_AFTER_MS)
    const spent = new Set([...started, ...old])
    await this.#queue.finish([...spent])
    for (const { payload } of started)
      log.warn(`Weir was killed while ${name} ran for ${payload.notice.title}. It is not run again`)
    if (old.length > 0) log.warn(`Gave up ${plural(old.length, 'notice')} that ${name} has not taken in a week`)
    return jobs.filter((job) => !spent.has(job))
  }

  /** False if the batch goes on waiting. */
  async #try(target: Target, batch: NoticeJob[]): Promise<boolean> {
    const { targets, log, closing } = this.#with
    if (target.type === 'program') await this.#queue.noteFailure(batch, STARTED)
    const notices = batch.map(({ payload }) => payload.notice)
    const error = await this.deliver(target, notices).then(
      () => null,
      (cause) => (cause instanceof SendFailure ? cause : new SendFailure(plainText(messageOf(cause)), 'retry')),
    )
    const isDone = !error || error.next === 'drop'
    if (isDone) await this.#queue.finish(batch)
    // The stored job says that its program was started, whatever failure this copy has.
    else if (target.type === 'program')
      await this.#queue.noteFailure(
        batch.map(({ failure: _, ...job }) => job),
        error.message,
      )
    if (!isDone && closing.aborted) return false

    if (!error && target.failure) log.info(`Notices reach ${target.name} again`)
    if (error?.next === 'drop')
      log.error(`${target.name} failed for ${notices[0]?.title}: ${error.message}. It is not tried again`)
    else if (error && error.message !== target.failure?.reason)
      log.error(`Notices do not reach ${target.name}: ${error.message}`)
    await targets.noteOutcome(target, error && failureAfter(target, error))
    return isDone
  }
}

function failureAfter({ failure }: Target, { message, next, askedMs }: SendFailure): Failure {
  return { reason: message, count: (failure?.count ?? 0) + 1, at: Date.now(), askedMs, next }
}
