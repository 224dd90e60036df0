import { type LibraryEntry, libraryOf } from '../../../shared/model/library'
import type { RuleDraft } from '../../../shared/model/rule'
import { WeirError } from '../../../shared/util/errors'
import { DAY, HOUR, MINUTE, SECOND } from '../../../shared/util/units'
import type { Transfer } from '../../downloads/transfers/transfer-store'
import type { Transfers } from '../../downloads/transfers/transfers'
import type { EventLog } from '../../platform/event-log'
import type { Events } from '../../platform/events'
import { type Job, JobQueue } from '../../platform/job-queue'
import { Serial } from '../../platform/serial'
import { diskCause } from '../../platform/storage/disk-errors'
import type { Storage } from '../../platform/storage/json-file'
import { entriesOf } from './entries'
import { type Finished, finishedSchema, readFinished } from './finished-files'
import { deleteExpired } from './library-disk'
import { PlacedFiles } from './placed-files'
import { Sorter, type Needs as SorterNeeds } from './sorter'

const [SHORTEST_WAIT_MS, LONGEST_WAIT_MS] = [5 * SECOND, 10 * MINUTE]

interface Needs extends SorterNeeds {
  storage: Storage
  transfers: Transfers
  events: Events
  log: EventLog
  rescans: { request(): Promise<void>; catchUp(isForced: boolean): Promise<void> }
}

/** Sees to it that each finished download is sorted into its library once. */
export class Library {
  readonly #with: Needs
  readonly #records: PlacedFiles
  readonly #jobs: JobQueue<Finished>
  readonly #sorter: Sorter
  readonly #rounds = new Serial()
  readonly #triedAt = new Map<string, number>()
  #nextRound: Promise<void> | null = null
  #isForced = false
  #tidiedAt = 0

  constructor(needs: Needs) {
    this.#with = needs
    this.#records = new PlacedFiles(needs.storage)
    this.#jobs = new JobQueue(needs, 'library', finishedSchema)
    this.#sorter = new Sorter(needs, this.#records)
  }

  /** Sorts downloads as they finish, and tries what waits again when a folder or a mapping may have changed. */
  start(): void {
    this.#with.events.subscribe((event) => {
      const topics = event.type === 'changed' ? event.topics : []
      if (topics.includes('clients') || topics.includes('settings')) this.#triedAt.clear()
      if (topics.some((topic) => ['history', 'rules', 'clients', 'settings'].includes(topic))) void this.catchUp()
    })
  }

  /** Does what is due. It never throws. */
  catchUp(): Promise<void> {
    const { closing, log, storage } = this.#with
    if (storage.readOnly) return Promise.resolve()
    this.#nextRound ??= this.#rounds
      .run(() => this.#round())
      .catch((error) => void (closing.aborted || log.error(`The library was not updated: ${diskCause(error)}`)))
    return this.#nextRound
  }

  /** Tries again whatever waits or was left out, even in a library folder that seems to be away. */
  retry(): Promise<void> {
    this.#isForced = true
    return this.catchUp()
  }

  /** For a one-off command, which must not be held up by what has failed before. */
  catchUpWithNew(): Promise<void> {
    const queued = new Set(this.#jobs.waiting.map(({ key }) => key))
    const isAnyNew = this.#with.transferStore.all().some((one) => !queued.has(one.takeId) && this.#isNew(one, false))
    return isAnyNew ? this.catchUp() : this.idle()
  }

  idle(): Promise<void> {
    return this.#rounds.idle()
  }

  /** Newest first. */
  list(unplacedOnly: boolean): LibraryEntry[] {
    return entriesOf(this.#with, this.#records, this.#jobs.waiting, unplacedOnly)
  }

  /** Whether a finished download has yet to get its first try. */
  isSorting(takeId: string): boolean {
    const [job, transfer] = [this.#jobs.find(takeId), this.#transferOf(takeId)]
    return job ? !job.failure : transfer !== undefined && this.#isNew(transfer, false)
  }

  /** Where a download's videos were placed. */
  videosOf(takeId: string): string[] {
    return this.#records.of(takeId).flatMap(({ state, video, path }) => (state === 'placed' && !video ? path : []))
  }

  example(rule: RuleDraft, title: string): Promise<string | null> {
    return this.#sorter.example(rule, title)
  }

  async #round(): Promise<void> {
    const { transferStore, transfers, rescans, closing } = this.#with
    const isForced = this.#isForced
    this.#nextRound = null
    this.#isForced = false
    if (closing.aborted) return
    const queued = new Set(this.#jobs.waiting.map(({ key }) => key))
    for (const transfer of transferStore.all().filter((one) => !queued.has(one.takeId) && this.#isNew(one, isForced))) {
      const payload = await readFinished(transfer, transfers).catch(() => null)
      if (payload) await this.#jobs.add([{ key: transfer.takeId, payload }])
    }
    await this.#jobs.run(
      this.#jobs.waiting.filter((job) => isForced || this.#isDue(job)),
      {
        laneOf: () => 'library',
        perform: (job) => this.#perform(job, isForced),
        onFailure: (job, reason) => this.#noteFailure(job, reason),
      },
    )
    await rescans.catchUp(isForced)
    if (Date.now() - this.#tidiedAt < HOUR) return
    this.#tidiedAt = Date.now()
    await deleteExpired(this.#records)
  }

  #isNew({ takeId, finishedAt }: Transfer, isForced: boolean): boolean {
    const { history, rules, settings } = this.#with
    const outcome = this.#records.outcomeOf(takeId)
    const isSorted = outcome?.finishedAt === finishedAt && !(isForced && outcome.left.length > 0)
    const take = finishedAt === null || isSorted ? undefined : history.find(takeId)
    return take !== undefined && libraryOf(rules.find(take.ruleId)?.library, settings.current, true) !== ''
  }

  /** The longer a job has been failing, the longer it rests. */
  #isDue({ key, failure }: Job<Finished>): boolean {
    const rest = Math.min(Math.max((Date.now() - (failure?.since ?? 0)) / 4, SHORTEST_WAIT_MS), LONGEST_WAIT_MS)
    return !failure || Math.abs(Date.now() - (this.#triedAt.get(key) ?? 0)) >= rest
  }

  async #perform({ key, payload, failure }: Job<Finished>, isForced: boolean): Promise<boolean> {
    const { transfers, rescans, events } = this.#with
    this.#triedAt.set(key, Date.now())
    const transfer = this.#transferOf(key)
    // The files may have been moved or renamed while the job waited.
    const finished = (transfer && (await readFinished(transfer, transfers).catch(() => null))) ?? payload
    // A job that keeps failing must not keep interrupting its transfer.
    const whileLinking = (work: () => Promise<void>): Promise<void> =>
      transfer && !failure ? transfers.link(transfer, work) : work()
    try {
      const left = await this.#sorter.sort(finished, isForced, whileLinking).catch((error) => {
        const { path } = error as NodeJS.ErrnoException
        throw path ? new WeirError(`Cannot use ${path}: ${diskCause(error)}`) : error
      })
      if (this.#records.of(key).length > 0) await rescans.request()
      await this.#records.record({ takeId: key, finishedAt: finished.finishedAt, left })
      this.#triedAt.delete(key)
      return true
    } finally {
      events.changed('library')
    }
  }

  /** A job whose transfer has been removed is given up after a week, since its files may be gone too. */
  #noteFailure({ key, failure }: Job<Finished>, reason: string): boolean {
    const { history, log } = this.#with
    const title = history.find(key)?.article.title
    if (failure?.reason !== reason) log.warn(`${title} is not in the library: ${reason}`)
    return this.#transferOf(key) !== undefined || Date.now() - (failure?.since ?? Date.now()) < 7 * DAY
  }

  #transferOf(takeId: string): Transfer | undefined {
    const transfer = this.#with.transferStore.find(this.#with.history.find(takeId)?.infoHash ?? '')
    return transfer?.takeId === takeId ? transfer : undefined
  }
}
