import { messageOf, WeirError } from '../../../shared/util/errors'
import { buildMagnet, withTrackers } from '../../../shared/util/magnet'
import { DAY, MINUTE, SECOND } from '../../../shared/util/units'
import type { EventLog } from '../../platform/event-log'
import type { Events } from '../../platform/events'
import type { Host } from '../../platform/host'
import { KeyedSerial } from '../../platform/serial'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { Storage } from '../../platform/storage/json-file'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { type Gain, NO_GAIN, type SecondSource } from '../transfers/second-source'
import type { Transfer, TransferStore } from '../transfers/transfer-store'
import type { TransferWatcher } from '../transfers/transfer-watcher'
import { EngineGone, type EngineLink } from './engine-link'
import { FileKeeper, type Running } from './file-keeper'
import { isComplete } from './files/disk-state'
import { isStoppedByFaults } from './files/faults'
import { markWholeFiles } from './files/judging'
import type { KnownFolders } from './files/known-folders'
import { hasFinishedRepair } from './files/repairing'
import { takeMetadata, torrentToKeep } from './magnet-metadata'
import { ProgressRecorder } from './progress-recorder'
import type { EngineEvent, Progress } from './protocol'
import { chooseActive, type Standing } from './queue'
import { describeBans, RunningTransfer } from './running-transfer'
import { SpaceGuard } from './space-guard'
import { Supervisor } from './supervisor'
import { planSupplement } from './supplementing'

export const MAX_LOOKING_MS = DAY

/** Seeds start a few at a time, so that hundreds of them do not keep the downloads and the window waiting. */
const SEEDS_STARTING = 16

export interface Needs {
  host: Host
  transferStore: TransferStore
  folders: KnownFolders
  storage: Storage
  settings: SettingsStore
  workers: WorkerPool
  log: EventLog
  events: Events
}

/** Decides what runs in the engine's process, and records what it reports. */
export class Dispatcher implements Running {
  readonly keeper: FileKeeper
  readonly space: SpaceGuard
  readonly #with: Needs
  readonly #supervisor: Supervisor
  readonly #runs = new Map<string, RunningTransfer>()
  /** Magnets that the Add dialog is looking at. */
  readonly #peeks = new Map<string, (torrent: Uint8Array) => Promise<void>>()
  /** Everything that is done to one torrent is done in order. */
  readonly #steps = new KeyedSerial()
  /** When each transfer last left the engine. */
  readonly #stoppedAt = new WeakMap<Transfer, number>()
  /** Transfers that are being given new trackers or metadata, and must not start until they have them. */
  readonly #supplementing = new Set<Transfer>()
  readonly #recorder: ProgressRecorder
  #watcher: TransferWatcher | null = null
  #isStarted = false
  #isArranging = false

  constructor(needs: Needs) {
    this.#with = needs
    this.#recorder = new ProgressRecorder(needs)
    this.keeper = new FileKeeper(needs, this)
    this.space = new SpaceGuard(needs, {
      files: this.keeper.files,
      willing: () => this.willing(),
      isWriting: (transfer) => Boolean(this.runOf(transfer)?.disk),
      arrange: () => this.arrange(),
    })
    this.#supervisor = new Supervisor(needs, {
      onEvent: (event) => this.#onEvent(event),
      onLost: () => {
        for (const run of this.#runs.values()) run.preparing.abort()
        this.#runs.clear()
      },
      onReady: () => this.arrange(),
    })
    needs.settings.onChange(() => this.arrange())
  }

  watch(watcher: TransferWatcher): void {
    this.#watcher = watcher
  }

  start(): void {
    this.#isStarted = true
    this.space.start()
    this.arrange()
    void this.#readPrivateFlags()
  }

  async close(): Promise<void> {
    this.#isStarted = false
    for (const run of this.#runs.values()) run.preparing.abort()
    await this.#supervisor.close()
    await this.#steps.idle()
    await this.space.close()
  }

  /** The transfers that would run if the queue had room, oldest first. */
  willing(): Transfer[] {
    const isStopped = (transfer: Transfer): boolean =>
      transfer.paused || transfer.error !== null || this.keeper.isWaiting(transfer) || isStoppedByFaults(transfer)
    return this.#with.transferStore.all().filter((transfer) => transfer.client === null && !isStopped(transfer))
  }

  /** Why the chosen interface or proxy keeps every transfer waiting. */
  get routeProblem(): string | null {
    return this.#supervisor.routeProblem
  }

  runOf({ infoHash }: Transfer): RunningTransfer | undefined {
    return this.#runs.get(infoHash)
  }

  /** The engine's process, if the transfer runs in it. */
  linkOf(transfer: Transfer): EngineLink | null {
    return this.runOf(transfer) ? this.#supervisor.running : null
  }

  /** Looks a magnet's metadata up for the Add dialog. Gives the function that stops looking, or null if it cannot look. */
  peek(
    infoHash: string,
    magnet: string,
    publicOnly: boolean,
    found: (torrent: Uint8Array) => Promise<void>,
  ): (() => void) | null {
    const link = this.#isStarted && !this.#with.transferStore.find(infoHash) ? this.#supervisor.link() : null
    if (!link) return null
    this.#peeks.set(infoHash, found)
    link.tell('lookUp', { infoHash, magnet, publicOnly })
    return () => {
      if (this.#peeks.delete(infoHash) && !this.#runs.has(infoHash)) link.tell('stop', infoHash)
      this.arrange()
    }
  }

  /** Starts and stops transfers to match the queue. Calls in one turn of the event loop are merged into one. */
  arrange(): void {
    if (!this.#isStarted || this.#isArranging) return
    this.#isArranging = true
    setImmediate(() => {
      this.#isArranging = false
      if (this.#isStarted) this.#followQueue()
    })
  }

  /** Applies a queue order that the user has changed. Downloads that woke from a stall lose their claim to a slot. */
  followOrder(): void {
    for (const run of this.#runs.values()) run.hasWoken = false
    this.arrange()
  }

  async supplement(transfer: Transfer, second: SecondSource): Promise<Gain> {
    const { transferStore } = this.#with
    const { gain } = await planSupplement(this.#with, transfer, second)
    if (!gain.metadata && gain.trackers + gain.webSeeds === 0) return gain
    this.#supplementing.add(transfer)
    return this.whileStopped(transfer, async () => {
      if (transferStore.find(transfer.infoHash) !== transfer) return NO_GAIN
      // Planned again, since peers may have sent the metadata meanwhile.
      const { gain, changes, torrent } = await planSupplement(this.#with, transfer, second)
      await transferStore.update(transfer, changes)
      if (torrent && !gain.metadata) await transferStore.writeTorrent(transfer.infoHash, torrent)
      else if (torrent && !(await takeMetadata(this.#with, this.#watcher, transfer, torrent))) return NO_GAIN
      // Forgetting the last stop puts a stalled transfer first in turn, so its new trackers are tried at once.
      this.#stoppedAt.delete(transfer)
      return gain
    }).finally(() => {
      this.#supplementing.delete(transfer)
      this.arrange()
    })
  }

  async stop(transfer: Transfer): Promise<void> {
    if (this.runOf(transfer)) await this.whileStopped(transfer, async () => {})
  }

  whileStopped<Result>(transfer: Transfer, work: () => Promise<Result>): Promise<Result> {
    const run = this.runOf(transfer)
    run?.preparing.abort()
    return this.#steps.run(transfer.infoHash, () => this.#end(run).then(work))
  }

  async finishIfComplete(transfer: Transfer): Promise<void> {
    if (transfer.finishedAt !== null || !isComplete(transfer.files, new Set(transfer.skipFiles))) return
    await this.#with.transferStore.update(transfer, { finishedAt: Date.now(), stalledSince: null })
    await this.#watcher?.finished(transfer).catch((error) => this.#with.log.alert(messageOf(error)))
    this.arrange()
  }

  fail(transfer: Transfer, error: unknown): void {
    const { transferStore, log, events } = this.#with
    transferStore.note(transfer, { error: messageOf(error) }, 0)
    log.error(`${transfer.name} stopped: ${messageOf(error)}`)
    events.emit({ type: 'notice', notice: { kind: 'failed', title: transfer.name } })
  }

  #standingOf(transfer: Transfer, now: number): Standing {
    const run = this.runOf(transfer)
    if (run?.preparing.signal.aborted) return { isRunning: false, forMs: 0, hasWoken: false }
    if (run) return { isRunning: true, forMs: now - run.startedAt, hasWoken: run.hasWoken }
    const stoppedAt = this.#stoppedAt.get(transfer)
    return { isRunning: false, forMs: stoppedAt === undefined ? Number.MAX_VALUE : now - stoppedAt, hasWoken: false }
  }

  #followQueue(): void {
    const now = performance.now()
    if (!this.space.isCurrent) void this.space.review()
    const fitting = this.willing().filter((transfer) => this.space.allows(transfer))
    const active = chooseActive(fitting, this.#with.settings.current, (one) => this.#standingOf(one, now))
    let seedsStarting = 0
    for (const { transfer, hasReported, checked } of this.#runs.values()) {
      if (!active.has(transfer)) void this.stop(transfer)
      else if (transfer.finishedAt !== null && !hasReported && checked === 0) seedsStarting++
    }
    for (const transfer of active) {
      if (this.runOf(transfer) || this.keeper.isBusy(transfer) || this.#supplementing.has(transfer)) continue
      if (transfer.finishedAt === null || seedsStarting++ < SEEDS_STARTING) this.#start(transfer)
    }
    this.#supervisor.setIdle(active.size === 0 && this.#peeks.size === 0)
  }

  #start(transfer: Transfer): void {
    const link = this.#supervisor.link()
    if (!link) return
    const { infoHash, magnet, publicOnly, name, laterTrackers } = transfer
    const run = new RunningTransfer(transfer)
    this.#runs.set(infoHash, run)
    this.#step(run, () =>
      run.isLookUp
        ? link.call('lookUp', {
            infoHash,
            magnet: withTrackers(magnet ?? buildMagnet(infoHash, name), laterTrackers),
            publicOnly,
          })
        : this.#prepareAndRun(run, link),
    )
  }

  async #prepareAndRun(run: RunningTransfer, link: EngineLink): Promise<void> {
    const { transferStore, events } = this.#with
    const { transfer } = run
    const { infoHash, publicOnly } = transfer
    const disk = await this.keeper.files.prepare(transfer, {
      signal: run.preparing.signal,
      onProgress: (share) => {
        if (run.checked === 0) this.arrange()
        run.checked = share
        events.changed('transfers')
      },
    })
    await this.finishIfComplete(transfer)
    // Only now is it known whether the files that had its names hold its data.
    await this.space.lookAgain(transfer)
    if (isStoppedByFaults(transfer) || !this.space.allows(transfer)) return this.#end(run)
    if (transfer.finishedAt === null) run.disk = disk
    const needed = disk.neededPieces()
    const rounds = [true, false].map((isInDoubt) => needed.filter((piece) => disk.doubtful.has(piece) === isInDoubt))
    await link.call('run', {
      infoHash,
      publicOnly,
      torrentPath: transferStore.pathOf(infoHash, 'torrent'),
      inOrder: transfer.inOrder,
      listsNamedPadding: transfer.listsNamedPadding,
      layout: disk.layout(),
      bitfield: disk.held.toString(),
      rounds: rounds.filter((round) => round.length > 0),
    })
  }

  async #end(run: RunningTransfer | undefined): Promise<void> {
    if (!run || this.runOf(run.transfer) !== run) return
    const { transfer } = run
    await this.#supervisor.running?.call('stop', transfer.infoHash).catch(() => {})
    this.#runs.delete(transfer.infoHash)
    this.#stoppedAt.set(transfer, performance.now())
    await this.#recordWholeFiles(run).catch(() => {})
    this.#with.transferStore.note(transfer, {}, 0)
    this.arrange()
  }

  /** Queues a task for a running transfer, and skips it if that run has ended. A failure stops the transfer. */
  #step(run: RunningTransfer, task: () => Promise<void>): void {
    const { transfer } = run
    void this.#steps.run(transfer.infoHash, async () => {
      try {
        if (this.runOf(transfer) === run) await task()
      } catch (error) {
        if (error instanceof EngineGone || run.preparing.signal.aborted) return
        if (!(await this.keeper.waitIfAway(transfer, error))) this.fail(transfer, error)
        await this.#end(run)
      }
    })
  }

  #onEvent(event: Exclude<EngineEvent, { type: 'warning' | 'crashed' }>): void {
    if (event.type === 'progress') {
      for (const report of event.reports) this.#onProgress(report)
      return
    }
    const run = this.#runs.get(event.infoHash)
    if (event.type === 'metadata') {
      const torrent = Buffer.from(event.torrent, 'base64')
      this.#peeks
        .get(event.infoHash)?.(torrent)
        .catch((error) => this.#with.log.error(messageOf(error)))
      if (run?.isLookUp) this.#step(run, () => this.#onMetadata(run, torrent))
    } else if (!run || run.preparing.signal.aborted) return
    else if (event.type === 'disturbed') void this.keeper.onDisturbed(run.transfer, event.differing)
    else this.#step(run, () => Promise.reject(new WeirError(event.reason)))
  }

  #onProgress(report: Progress): void {
    const run = this.#runs.get(report.infoHash)
    if (!run) return
    const { transfer } = run
    for (const name of run.newBans(report)) this.#with.log.warn(`${transfer.name}: ${describeBans([name])}`)
    if (this.#recorder.record(run, report)) this.arrange()
    if (report.checkpoint) {
      this.#step(run, async () => {
        await this.#recordWholeFiles(run)
        if (run.disk && hasFinishedRepair(run.disk)) void this.keeper.examine(transfer)
      })
    } else if (run.isLookUp && transfer.lookingMs >= MAX_LOOKING_MS) {
      this.#step(run, async () => {
        await this.#watcher?.abandoned(transfer, 'no peer sent the magnet’s metadata in a day of trying')
        await this.#drop(run)
      })
    }
  }

  /** Format 1 did not store which torrents are private. Each is read once, and then that is stored. */
  async #readPrivateFlags(): Promise<void> {
    const { transferStore } = this.#with
    for (const transfer of transferStore.all()) {
      if (!this.#isStarted || transfer.client !== null || transfer.isPrivate !== null || transfer.size === null)
        continue
      // A step with its own key: closing waits for it, and a long check of the transfer does not hold it up.
      await this.#steps.run('private flags', async () => {
        const stored = await transferStore.loadTorrent(transfer.infoHash).catch(() => null)
        if (stored) transferStore.note(transfer, { isPrivate: stored.meta.isPrivate }, MINUTE)
        if (stored) this.arrange()
      })
    }
  }

  async #recordWholeFiles(run: RunningTransfer): Promise<void> {
    const { disk, transfer } = run
    if (!disk) return
    await markWholeFiles(disk)
    this.#with.transferStore.note(transfer, disk.toStored(), 3 * SECOND)
    if (disk.isComplete) run.disk = null
    await this.finishIfComplete(transfer)
  }

  async #onMetadata(run: RunningTransfer, found: Uint8Array): Promise<void> {
    const torrent = await torrentToKeep(this.#with, run.transfer, found)
    await takeMetadata(this.#with, this.#watcher, run.transfer, torrent)
    await this.#end(run)
  }

  async #drop(run: RunningTransfer): Promise<void> {
    await this.#with.transferStore.remove(run.transfer)
    await this.#end(run)
  }
}
