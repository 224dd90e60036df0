import { messageOf, WeirError } from '../../shared/errors'
import { buildMagnet } from '../../shared/magnet'
import { DAY, MINUTE, SECOND } from '../../shared/units'
import { KeyedSerial } from '../serial'
import type { Services } from '../services'
import type { Transfer } from '../transfers/transfer-store'
import type { TransferWatcher } from '../transfers/transfers'
import { EngineGone, type EngineLink } from './engine-link'
import { FileKeeper, type Running } from './file-keeper'
import { isComplete } from './files/disk-state'
import { isStoppedByFaults } from './files/faults'
import { markWholeFiles } from './files/judging'
import { hasFinishedRepair } from './files/repairing'
import type { EngineEvent, Progress } from './protocol'
import { chooseActive } from './queue'
import { describeBans, Run } from './run'
import { Supervisor } from './supervisor'

export const MAX_LOOKING_MS = DAY

export type Needs = Pick<Services, 'host' | 'transferStore' | 'storage' | 'settings' | 'workers' | 'log' | 'events'>

/** Decides what runs in the engine's process, and records what it reports. */
export class Dispatcher implements Running {
  readonly keeper: FileKeeper
  readonly #with: Needs
  readonly #supervisor: Supervisor
  readonly #runs = new Map<string, Run>()
  /** Magnets that the Add dialog is looking at. */
  readonly #peeks = new Map<string, (torrent: Uint8Array) => Promise<void>>()
  /** Everything that is done to one torrent is done in order. */
  readonly #steps = new KeyedSerial()
  #watcher: TransferWatcher | null = null
  #isStarted = false
  #isArranging = false

  constructor(needs: Needs) {
    this.#with = needs
    this.keeper = new FileKeeper(needs, this)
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
    this.arrange()
  }

  async close(): Promise<void> {
    this.#isStarted = false
    for (const run of this.#runs.values()) run.preparing.abort()
    await this.#supervisor.close()
    await this.#steps.idle()
  }

  /** The transfers that would run if the queue had room, oldest first. */
  willing(): Transfer[] {
    const isStopped = (transfer: Transfer): boolean =>
      transfer.paused || transfer.error !== null || this.keeper.isWaiting(transfer) || isStoppedByFaults(transfer)
    return this.#with.transferStore.all().filter((transfer) => transfer.client === null && !isStopped(transfer))
  }

  runOf({ infoHash }: Transfer): Run | undefined {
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

  /** Starts and stops transfers to match the queue. Many calls in one turn cost one look. */
  arrange(): void {
    if (!this.#isStarted || this.#isArranging) return
    this.#isArranging = true
    setImmediate(() => {
      this.#isArranging = false
      if (this.#isStarted) this.#followQueue()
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
    await this.#with.transferStore.update(transfer, { finishedAt: Date.now() })
    await this.#watcher?.finished(transfer).catch((error) => this.#with.log.alert(messageOf(error)))
    this.arrange()
  }

  fail(transfer: Transfer, error: unknown): void {
    const { transferStore, log, events } = this.#with
    transferStore.note(transfer, { error: messageOf(error) }, 0)
    log.error(`${transfer.name} stopped: ${messageOf(error)}`)
    events.emit({ type: 'notice', notice: { kind: 'failed', title: transfer.name } })
  }

  #followQueue(): void {
    const isStalled = (transfer: Transfer): boolean => this.runOf(transfer)?.isStalled ?? false
    const active = chooseActive(this.willing(), this.#with.settings.current, isStalled)
    for (const { transfer } of this.#runs.values()) if (!active.has(transfer)) void this.stop(transfer)
    for (const transfer of active) if (!this.runOf(transfer) && !this.keeper.isBusy(transfer)) this.#start(transfer)
    this.#supervisor.setIdle(active.size === 0 && this.#peeks.size === 0)
  }

  #start(transfer: Transfer): void {
    const link = this.#supervisor.link()
    if (!link) return
    const { infoHash, magnet, publicOnly, name } = transfer
    const run = new Run(transfer)
    this.#runs.set(infoHash, run)
    this.#step(run, () =>
      run.isLookUp
        ? link.call('lookUp', { infoHash, magnet: magnet ?? buildMagnet(infoHash, name), publicOnly })
        : this.#prepareAndRun(run, link),
    )
  }

  async #prepareAndRun(run: Run, link: EngineLink): Promise<void> {
    const { transferStore, events } = this.#with
    const { transfer } = run
    const { infoHash, publicOnly } = transfer
    const disk = await this.keeper.files.prepare(transfer, {
      signal: run.preparing.signal,
      onProgress(share) {
        run.checked = share
        events.changed('transfers')
      },
    })
    await this.finishIfComplete(transfer)
    if (isStoppedByFaults(transfer)) return this.#end(run)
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

  async #end(run: Run | undefined): Promise<void> {
    if (!run || this.runOf(run.transfer) !== run) return
    const { transfer } = run
    await this.#supervisor.running?.call('stop', transfer.infoHash).catch(() => {})
    this.#runs.delete(transfer.infoHash)
    await this.#recordWholeFiles(run).catch(() => {})
    this.#with.transferStore.note(transfer, {}, 0)
    this.arrange()
  }

  /** Does something to a run, unless it has ended meanwhile. A failure stops the transfer with the reason. */
  #step(run: Run, task: () => Promise<void>): void {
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

  #onEvent(event: Exclude<EngineEvent, { type: 'reply' | 'warning' | 'crashed' }>): void {
    if (event.type === 'progress') {
      for (const report of event.reports) this.#onProgress(report)
      this.arrange()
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
    this.#with.transferStore.note(transfer, run.record(report), report.checkpoint ? 3 * SECOND : MINUTE)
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

  async #recordWholeFiles(run: Run): Promise<void> {
    const { disk, transfer } = run
    if (!disk) return
    await markWholeFiles(disk)
    this.#with.transferStore.note(transfer, disk.toStored(), 3 * SECOND)
    if (disk.isComplete) run.disk = null
    await this.finishIfComplete(transfer)
  }

  async #onMetadata(run: Run, torrent: Uint8Array): Promise<void> {
    const { transferStore, workers } = this.#with
    const { transfer } = run
    const { files, name } = await workers.run('readMetainfo', { torrent })
    if ((await this.#watcher?.approve(transfer, files)) === false) return this.#drop(run)
    await transferStore.writeTorrent(transfer.infoHash, torrent)
    await transferStore.update(transfer, { name, size: files.reduce((sum, file) => sum + file.size, 0) })
    await this.#end(run)
  }

  async #drop(run: Run): Promise<void> {
    await this.#with.transferStore.remove(run.transfer)
    await this.#end(run)
  }
}
