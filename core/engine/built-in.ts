import { messageOf, WeirError } from '../../shared/errors'
import { buildMagnet } from '../../shared/magnet'
import type { Settings } from '../../shared/settings'
import { ENGINE_OFF } from '../../shared/settings'
import type { TransferDetails } from '../../shared/transfer'
import { DAY, MINUTE, SECOND } from '../../shared/units'
import { KeyedSerial } from '../serial'
import type { Services } from '../services'
import { Refusal } from '../takes/refusals'
import type { TorrentSource } from '../takes/torrent-sources'
import { type Activity, AT_REST, type Destination } from '../transfers/destination'
import type { Metainfo } from '../transfers/metainfo'
import type { Transfer } from '../transfers/transfer-store'
import type { TransferWatcher } from '../transfers/transfers'
import { deleteClaimed } from './claims'
import { storedDetails } from './details'
import { EngineGone } from './engine-link'
import { claimedByOthers, Preparation } from './preparation'
import type { EngineEvent, Progress } from './protocol'
import { chooseActive, hasSeededEnough } from './queue'
import { Run } from './run'
import { Supervisor } from './supervisor'

export const MAX_LOOKING_MS = DAY
const V2_ONLY =
  'it is a BitTorrent v2 torrent, which the built-in engine cannot download. Send it to qBittorrent (Settings → Clients)'

type Needs = Pick<Services, 'host' | 'transferStore' | 'settings' | 'workers' | 'log' | 'events'>

/** The built-in engine as a destination: decides what runs in the engine's process, and records what it reports. */
export class BuiltIn implements Destination {
  readonly seesFiles = true
  readonly #with: Needs
  readonly #supervisor: Supervisor
  readonly #preparation: Preparation
  readonly #runs = new Map<string, Run>()
  /** Magnets that the Add dialog is looking at. */
  readonly #peeks = new Map<string, (torrent: Uint8Array) => Promise<void>>()
  /** Everything that is done to one torrent is done in order. */
  readonly #steps = new KeyedSerial()
  /** The last one read, which the details pane asks for every second. */
  #meta: Metainfo | null = null
  #watcher: TransferWatcher | null = null
  #isStarted = false
  #isArranging = false

  constructor(needs: Needs) {
    this.#with = needs
    this.#preparation = new Preparation(needs)
    this.#supervisor = new Supervisor(needs, {
      onEvent: (event) => this.#onEvent(event),
      onLost: () => this.#runs.clear(),
      onReady: () => this.#arrange(),
    })
    needs.settings.onChange(() => this.#arrange())
  }

  watch(watcher: TransferWatcher): void {
    this.#watcher = watcher
  }

  /** Until then transfers are only recorded, as a one-off command wants. */
  start(): void {
    this.#isStarted = true
    this.#arrange()
  }

  async close(): Promise<void> {
    this.#isStarted = false
    await this.#supervisor.close()
    await this.#steps.idle()
  }

  /** How many can still make progress. */
  get unfinished(): number {
    const willing = this.#with.settings.current.engineEnabled ? this.#own() : []
    return willing.filter(({ finishedAt, paused, error }) => finishedAt === null && !paused && !error).length
  }

  async add(_transfer: Transfer, source: TorrentSource): Promise<void> {
    if (source.v2Only) throw new Refusal(V2_ONLY)
  }

  track(): void {
    this.#arrange()
  }

  async pause(transfer: Transfer): Promise<void> {
    await this.#with.transferStore.update(transfer, { paused: true })
    await this.#stop(transfer.infoHash)
    this.#arrange()
  }

  async resume(transfer: Transfer): Promise<void> {
    const isSpent = transfer.finishedAt !== null && hasSeededEnough(transfer, this.#with.settings.current)
    await this.#with.transferStore.update(transfer, {
      paused: false,
      error: null,
      seedsOn: transfer.seedsOn || isSpent,
    })
    this.#arrange()
  }

  async remove(transfer: Transfer, deleteFiles: boolean): Promise<void> {
    await this.pause(transfer)
    const shared = claimedByOthers(this.#own(), transfer)
    if (deleteFiles) await deleteClaimed(transfer.savePath ?? '', transfer.claims ?? [], (path) => shared.has(path))
  }

  activityOf(transfer: Transfer): Activity {
    if (transfer.error) return { ...AT_REST, state: 'error', message: transfer.error }
    if (transfer.paused) return { ...AT_REST, state: 'paused' }
    const run = this.#runs.get(transfer.infoHash)
    if (run) return run.activity
    if (transfer.finishedAt !== null) return { ...AT_REST, state: 'finished' }
    const message = this.#with.settings.current.engineEnabled ? null : ENGINE_OFF
    return { ...AT_REST, state: 'queued', message }
  }

  async detailsOf(transfer: Transfer): Promise<TransferDetails> {
    const run = this.#runs.get(transfer.infoHash)
    const swarm = run && (await this.#supervisor.running?.call('swarm', transfer.infoHash))
    return { ...storedDetails(transfer, await this.#metaOf(transfer)), ...swarm, speeds: run?.speeds ?? [] }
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
      this.#arrange()
    }
  }

  #own(): Transfer[] {
    return this.#with.transferStore.all().filter(({ client }) => client === null)
  }

  /** Starts and stops transfers to match the queue. Many calls in one turn cost one look. */
  #arrange(): void {
    if (!this.#isStarted || this.#isArranging) return
    this.#isArranging = true
    setImmediate(() => {
      this.#isArranging = false
      if (this.#isStarted) this.#follow(this.#with.settings.current)
    })
  }

  #follow(settings: Settings): void {
    const active = chooseActive(this.#own(), settings, ({ infoHash }) => this.#runs.get(infoHash)?.isStalled ?? false)
    for (const [infoHash, { transfer }] of this.#runs) if (!active.has(transfer)) void this.#stop(infoHash)
    for (const transfer of active) if (!this.#runs.has(transfer.infoHash)) this.#start(transfer)
    this.#supervisor.setIdle(active.size === 0 && this.#peeks.size === 0)
  }

  #start(transfer: Transfer): void {
    const link = this.#supervisor.link()
    if (!link) return
    const { infoHash, magnet, publicOnly, name } = transfer
    const run = new Run(transfer)
    this.#runs.set(infoHash, run)
    this.#step(run, async () => {
      if (run.isLookUp)
        return link.call('lookUp', { infoHash, magnet: magnet ?? buildMagnet(infoHash, name), publicOnly })
      const meta = await this.#metaOf(transfer)
      if (!meta) throw new WeirError('Its stored .torrent file is lost. Remove it, then use Download again in History.')
      return link.call('run', await this.#preparation.jobFor(transfer, meta))
    })
  }

  #stop(infoHash: string): Promise<void> {
    const run = this.#runs.get(infoHash)
    return this.#steps.run(infoHash, () => this.#end(run))
  }

  async #end(run: Run | undefined): Promise<void> {
    if (!run || this.#runs.get(run.transfer.infoHash) !== run) return
    const { transfer } = run
    await this.#supervisor.running?.call('stop', transfer.infoHash).catch(() => {})
    this.#runs.delete(transfer.infoHash)
    this.#with.transferStore.note(transfer, {}, 0)
    this.#arrange()
  }

  /** Does something to a run, unless it has ended meanwhile. A failure stops the transfer with the reason. */
  #step(run: Run, task: () => Promise<void>): void {
    const { transfer } = run
    void this.#steps.run(transfer.infoHash, async () => {
      try {
        if (this.#runs.get(transfer.infoHash) === run) await task()
      } catch (error) {
        if (error instanceof EngineGone || !this.#isStarted) return
        const { transferStore, log, events } = this.#with
        transferStore.note(transfer, { error: messageOf(error) }, 0)
        log.error(`${transfer.name} stopped: ${messageOf(error)}`)
        events.emit({ type: 'notice', notice: { kind: 'failed', title: transfer.name } })
        await this.#end(run)
      }
    })
  }

  #onEvent(event: Exclude<EngineEvent, { type: 'reply' | 'crashed' }>): void {
    const run = event.type === 'progress' ? undefined : this.#runs.get(event.infoHash)
    if (event.type === 'progress') {
      for (const report of event.reports) this.#onProgress(report)
      this.#arrange()
    } else if (event.type === 'metadata') {
      const torrent = Buffer.from(event.torrent, 'base64')
      this.#peeks
        .get(event.infoHash)?.(torrent)
        .catch((error) => this.#with.log.error(messageOf(error)))
      if (run?.isLookUp) this.#step(run, () => this.#onMetadata(run, torrent))
    } else if (run) this.#step(run, () => Promise.reject(new WeirError(event.reason)))
  }

  #onProgress(report: Progress): void {
    const run = this.#runs.get(report.infoHash)
    if (!run) return
    const { transferStore } = this.#with
    const { transfer } = run
    transferStore.note(transfer, run.record(report), report.downloaded > 0 ? 3 * SECOND : MINUTE)
    if (report.held?.progress === 1 && transfer.finishedAt === null) {
      transferStore.note(transfer, { finishedAt: Date.now() }, 0)
      this.#steps
        .run(transfer.infoHash, async () => this.#watcher?.finished(transfer))
        .catch((error) => this.#with.log.alert(messageOf(error)))
    } else if (run.isLookUp && transfer.lookingMs >= MAX_LOOKING_MS) {
      this.#step(run, async () => {
        await this.#watcher?.abandoned(transfer, 'no peer sent the magnet’s metadata in a day of trying')
        await this.#drop(run)
      })
    }
  }

  async #onMetadata(run: Run, torrent: Uint8Array): Promise<void> {
    const { transferStore, workers } = this.#with
    const { transfer } = run
    const { files, name } = await workers.run('readMetainfo', torrent)
    if ((await this.#watcher?.approve(transfer, files)) === false) return this.#drop(run)
    await transferStore.writeTorrent(transfer.infoHash, torrent)
    await transferStore.update(transfer, { name, size: files.reduce((sum, file) => sum + file.size, 0) })
    await this.#end(run)
  }

  async #drop(run: Run): Promise<void> {
    await this.#with.transferStore.remove(run.transfer)
    await this.#end(run)
  }

  async #metaOf({ infoHash }: Transfer): Promise<Metainfo | null> {
    const meta =
      this.#meta?.infoHash === infoHash ? this.#meta : (await this.#with.transferStore.loadTorrent(infoHash))?.meta
    this.#meta = meta ?? null
    return this.#meta
  }
}
