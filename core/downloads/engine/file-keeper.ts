import type { Recheck, Removal } from '../../../shared/model/transfer'
import { messageOf } from '../../../shared/util/errors'
import { MIB } from '../../../shared/util/units'
import type { Events } from '../../platform/events'
import { type Activity, AT_REST } from '../transfers/destination'
import type { Transfer } from '../transfers/transfer-store'
import { FileTasks, Interrupted } from './file-tasks'
import { FileWatch } from './file-watch'
import { hasWholeFile } from './files/faults'
import type { Task } from './files/hashing'
import { Mover } from './files/mover'
import { type Needs as FileNeeds, FolderAway, TransferFiles } from './files/transfer-files'
import type { RunningTransfer } from './running-transfer'

/** The most that a one-off command hashes unasked, so that listing the transfers stays quick. */
const UNASKED_HASHING = 256 * MIB
const UNCHECKED = 'Its files may have changed. They are checked when Weir next runs, or by a recheck.'
const MOVE_DUE: Activity = {
  ...AT_REST,
  state: 'moving',
  message: 'Its move was cut short. It is finished when Weir next runs, or by Resume.',
}

function isMoveDue({ moveTo, movedFrom }: Transfer): boolean {
  return (moveTo ?? movedFrom) !== null
}

/** What the keeper needs of whatever runs the transfers. */
export interface Running {
  runOf(transfer: Transfer): RunningTransfer | undefined
  /** Stops the transfer, does the work in its turn, and then lets it run again. */
  whileStopped<Result>(transfer: Transfer, work: () => Promise<Result>): Promise<Result>
  /** Records a finish that the work on its files has brought about. */
  finishIfComplete(transfer: Transfer): Promise<void>
  fail(transfer: Transfer, error: unknown): void
  arrange(): void
}

/** Keeps each transfer's state in step with its files, and runs the checks and moves during which it must stand still. */
export class FileKeeper {
  readonly files: TransferFiles
  readonly #with: FileNeeds & { events: Events }
  readonly #running: Running
  readonly #mover: Mover
  readonly #tasks: FileTasks
  readonly #watch: FileWatch
  /** Transfers that wait for their folder or for a check, with what is shown meanwhile. */
  readonly #waiting = new WeakMap<Transfer, Activity>()
  #isStarted = false

  constructor(needs: FileNeeds & { events: Events }, running: Running) {
    this.#with = needs
    this.#running = running
    this.files = new TransferFiles(needs)
    this.#mover = new Mover(needs, this.files)
    this.#tasks = new FileTasks(() => needs.events.changed('transfers'))
    this.#watch = new FileWatch(
      () => this.#own(),
      async (transfer) => {
        if (await this.#needsExamining(transfer)) void this.examine(transfer)
      },
    )
  }

  get underWay(): number {
    return this.#tasks.count + Number(this.#watch.isCatchingUp)
  }

  start(): void {
    this.#isStarted = true
    this.#watch.start()
  }

  close(): void {
    this.#watch.stop()
    this.#tasks.interrupt('Weir is closing')
  }

  /** Null unless the transfer is being checked or moved, or is waiting for that or for its folder. */
  activityOf(transfer: Transfer): Activity | null {
    const waiting = this.#waiting.get(transfer)
    const shown = waiting?.state === 'waiting' && transfer.paused ? { ...waiting, state: 'paused' as const } : waiting
    return (
      this.#tasks.activityOf(transfer.infoHash) ??
      shown ??
      (isMoveDue(transfer) && transfer.error === null ? MOVE_DUE : null)
    )
  }

  isWaiting(transfer: Transfer): boolean {
    return this.#waiting.has(transfer)
  }

  /** Whether the transfer's files are being checked or moved, or a move has yet to be finished. */
  isBusy(transfer: Transfer): boolean {
    return this.#tasks.activityOf(transfer.infoHash) !== null || isMoveDue(transfer)
  }

  /** Has the transfer wait if its folder is away, which explains any failure. False if the folder is there. */
  async waitIfAway(transfer: Transfer, failure?: unknown): Promise<boolean> {
    const folder = await this.files.findAbsentFolder(transfer)
    const away = folder ? new FolderAway(folder) : failure instanceof FolderAway ? failure : null
    if (!away) return false
    const message = `${away.message} Weir goes on when it is back.`
    const isTold = this.#own().some((other) => this.#waiting.get(other)?.message === message)
    if (!isTold && this.#isStarted) this.#with.log.warn(`${away.message} Its transfers wait.`)
    this.#setWaiting(transfer, { ...AT_REST, state: 'waiting', message })
    return true
  }

  /** For a one-off command. A check that would take long is left for later, and the transfer says so. */
  async catchUp(): Promise<void> {
    if (this.#isStarted || this.#with.storage.readOnly) return
    let allowance = UNASKED_HASHING
    for (const transfer of this.#own()) {
      if (this.isBusy(transfer) || !(await this.#needsExamining(transfer))) continue
      await this.examine(transfer, (bytes) => {
        if (bytes <= allowance) allowance -= bytes
        else {
          this.#setWaiting(transfer, { ...AT_REST, state: 'checking', message: UNCHECKED })
          throw new Interrupted(UNCHECKED)
        }
      })
    }
  }

  /** Judges what has changed. It never throws: a failure stops the transfer. */
  examine(transfer: Transfer, beforeHashing?: Task['beforeHashing']): Promise<void> {
    return this.#unasked(transfer, (task) => this.files.examine(transfer, { ...task, beforeHashing }))
  }

  /** Judges the files again after the engine found one changed. `differing` is the one that holds wrong data. */
  onDisturbed(transfer: Transfer, differing: number | null): Promise<void> {
    return this.#unasked(transfer, async (task) => {
      if (differing !== null) await this.files.giveUpFile(transfer, differing)
      await this.files.examine(transfer, task)
    })
  }

  recheck(transfer: Transfer, repair: boolean): Promise<Recheck> {
    return this.#work(transfer, 'checking', (task) => this.files.recheck(transfer, repair, task))
  }

  move(transfer: Transfer, folder: string): Promise<void> {
    return this.#work(transfer, 'moving', async (task) => {
      await this.#mover.move(transfer, folder, task)
      if (transfer.files) await this.files.examine(transfer, task)
    })
  }

  /** Goes on with a move that was cut short, unless that is under way. */
  async finishMove(transfer: Transfer): Promise<void> {
    if (isMoveDue(transfer) && !this.#tasks.activityOf(transfer.infoHash)) await this.examine(transfer)
  }

  chooseFiles(transfer: Transfer, skipFiles: number[]): Promise<void> {
    return this.#work(transfer, 'checking', () => this.files.chooseFiles(transfer, skipFiles))
  }

  link<Result>(transfer: Transfer, work: () => Promise<Result>): Promise<Result> {
    return this.#work(transfer, 'checking', () => this.files.link(transfer, work))
  }

  /** The user says that the drive is gone for good, and that the folder is to be used as it is now. */
  async acceptFolder(transfer: Transfer): Promise<void> {
    await this.#work(transfer, 'checking', async (task) => {
      await this.files.acceptFolder(transfer)
      if (transfer.files) await this.files.examine(transfer, task)
    })
  }

  acceptFaults(transfer: Transfer): Promise<void> {
    return this.#unasked(transfer, async (task) => {
      const state = await this.files.examine(transfer, task)
      for (const { file } of state.placed()) if (file.state === 'missing') file.state = 'partial'
      await this.files.save(transfer, state, { seedsTheRest: hasWholeFile(transfer) || !state.isComplete })
    })
  }

  release(transfer: Transfer, shouldDelete: boolean): Promise<Removal> {
    this.#tasks.interrupt('The transfer was removed', transfer.infoHash)
    return this.#tasks.track(transfer.infoHash, 'checking', (task) =>
      this.#running.whileStopped(transfer, async () => {
        await this.#mover.callOff(transfer, task)
        await this.#mover.finish(transfer, task).catch(() => task.signal.throwIfAborted())
        return this.files.release(transfer, shouldDelete, task)
      }),
    )
  }

  #own(): Transfer[] {
    return this.#with.transferStore.all().filter(({ client }) => client === null)
  }

  #setWaiting(transfer: Transfer, activity: Activity | null): void {
    if (this.#waiting.get(transfer)?.message === activity?.message) return
    if (activity) this.#waiting.set(transfer, activity)
    else this.#waiting.delete(transfer)
    this.#with.events.changed('transfers')
    this.#running.arrange()
  }

  async #needsExamining(transfer: Transfer): Promise<boolean> {
    const run = this.#running.runOf(transfer)
    if (this.#tasks.activityOf(transfer.infoHash) || run?.activity.state === 'checking') return false
    if (this.#waiting.get(transfer)?.state === 'waiting') return !(await this.files.findAbsentFolder(transfer))
    if (this.isBusy(transfer)) return transfer.error === null
    const isWriting = (): boolean => run?.disk != null && !run.isAtRest
    const finishedOnly = isWriting()
    const isAsStored = await this.files.areAsStored(transfer, { finishedOnly })
    // If writing began while the stamps were being read, a changed stamp is the engine's own doing.
    if (!finishedOnly && isWriting()) return false
    // A transfer with an error is not examined again, since a check that failed would only fail again.
    return !isAsStored && !(await this.waitIfAway(transfer)) && transfer.error === null
  }

  #work<Result>(
    transfer: Transfer,
    state: 'checking' | 'moving',
    work: (task: Task) => Promise<Result>,
  ): Promise<Result> {
    const { infoHash } = transfer
    const done = this.#tasks.track(infoHash, isMoveDue(transfer) ? 'moving' : state, (task) =>
      this.#running.whileStopped(transfer, async () => {
        task.signal.throwIfAborted()
        if (this.#with.transferStore.find(infoHash) !== transfer) throw new Interrupted('The transfer was removed')
        // The folder is back, so an error that was recorded when it went away is cleared.
        if (this.#waiting.get(transfer)?.state === 'waiting')
          this.#with.transferStore.note(transfer, { error: null }, 0)
        this.#setWaiting(transfer, null)
        try {
          await this.#mover.finish(transfer, task)
          return await work(task)
        } finally {
          await this.waitIfAway(transfer)
          await this.#running.finishIfComplete(transfer)
        }
      }),
    )
    return done.finally(() => this.#running.arrange())
  }

  async #unasked(transfer: Transfer, work: (task: Task) => Promise<unknown>): Promise<void> {
    const wasMoving = transfer.moveTo !== null
    await this.#work(transfer, 'checking', async (task) => transfer.files && work(task)).catch(async (error) => {
      if (error instanceof Interrupted || (await this.waitIfAway(transfer, error))) return
      // A move that was called off leaves the transfer as it was.
      if (wasMoving && transfer.movedFrom === null) this.#with.log.alert(`${transfer.name}: ${messageOf(error)}`)
      else this.#running.fail(transfer, error)
    })
  }
}
