import { isAbsolute, resolve } from 'node:path'
import { ENGINE_OFF } from '../../../shared/model/settings'
import type { QueueMove, Recheck, Removal, TransferDetails } from '../../../shared/model/transfer'
import { describeShortage } from '../../../shared/model/transfer-words'
import { InputError, WeirError } from '../../../shared/util/errors'
import { expandHome } from '../../platform/paths'
import { type Activity, AT_REST, type Destination } from '../transfers/destination'
import { Refusal } from '../transfers/refusals'
import type { Gain, SecondSource } from '../transfers/second-source'
import { hasSeededEnough } from '../transfers/seeding'
import type { TorrentSource } from '../transfers/torrent-source'
import type { Transfer } from '../transfers/transfer-store'
import type { TransferWatcher } from '../transfers/transfer-watcher'
import { storedDetails } from './details'
import { Dispatcher, type Needs } from './dispatcher'
import type { FileKeeper } from './file-keeper'
import { describeFaults, isStoppedByFaults } from './files/faults'
import { inQueueOrder, ranksAfterMove } from './queue-order'
import { findBinding } from './route/find-binding'

const V2_ONLY =
  'it is a BitTorrent v2 torrent, which the built-in engine cannot download. Send it to qBittorrent (Settings → Clients)'

/** The built-in engine as a destination. */
export class BuiltIn implements Destination {
  readonly seesFiles = true
  readonly #with: Needs
  readonly #keeper: FileKeeper
  readonly #dispatcher: Dispatcher
  /** Queue positions, cached for one turn of the event loop, since a list asks for every transfer's. */
  #positions: Map<Transfer, number> | null = null
  #isStarted = false

  constructor(needs: Needs) {
    this.#with = needs
    this.#dispatcher = new Dispatcher(needs)
    this.#keeper = this.#dispatcher.keeper
  }

  watch(watcher: TransferWatcher): void {
    this.#dispatcher.watch(watcher)
  }

  /** Starts running transfers. A one-off command never calls this, so it only records them. */
  start(): void {
    this.#isStarted = true
    this.#dispatcher.start()
    this.#keeper.start()
  }

  async close(): Promise<void> {
    this.#keeper.close()
    await this.#dispatcher.close()
  }

  /** Checks the files against the disk once, for a one-off command, in which nothing watches them. */
  async catchUp(): Promise<void> {
    await this.#keeper.catchUp()
    if (!this.#dispatcher.space.isCurrent) await this.#dispatcher.space.review()
  }

  /** Why the chosen interface or proxy keeps transfers waiting. A one-off command watches neither, and looks at the interface. */
  async findRouteProblem(): Promise<string | null> {
    const { engineEnabled, networkInterface } = this.#with.settings.current
    if (this.#isStarted || !engineEnabled || !networkInterface) return this.#dispatcher.routeProblem
    const found = await findBinding(networkInterface).catch(() => null)
    return typeof found === 'string' ? found : null
  }

  /** How many transfers can still make progress. */
  get unfinished(): number {
    const willing = this.#with.settings.current.engineEnabled ? this.#dispatcher.willing() : []
    const { space } = this.#dispatcher
    const downloads = willing.filter(({ finishedAt }) => finishedAt === null)
    const able = space.isCurrent ? downloads.filter((transfer) => !space.shortageOf(transfer)) : downloads
    return able.length + this.#keeper.underWay
  }

  async add(_transfer: Transfer, source: TorrentSource): Promise<void> {
    if (source.v2Only) throw new Refusal(V2_ONLY)
  }

  track(): void {
    this.#dispatcher.arrange()
  }

  async pause(transfer: Transfer): Promise<void> {
    await this.#with.transferStore.update(transfer, { paused: true })
    await this.#dispatcher.stop(transfer)
  }

  /** If faulty files stopped the transfer, this fetches the missing ones again and seeds without the changed ones. */
  async resume(transfer: Transfer, { anyway = false } = {}): Promise<void> {
    const { transferStore, settings } = this.#with
    const { space } = this.#dispatcher
    await space.lookAgain(transfer)
    if (anyway && space.shortageOf(transfer)) await transferStore.update(transfer, { ignoresFreeSpace: true })
    else if (anyway) await this.#keeper.acceptFolder(transfer)
    const hasFaults = isStoppedByFaults(transfer)
    const isSpent = transfer.finishedAt !== null && !hasFaults && hasSeededEnough(transfer, settings.current)
    await transferStore.update(transfer, {
      paused: false,
      error: null,
      stalledSince: null,
      seedsOn: transfer.seedsOn || isSpent,
    })
    await this.#keeper.finishMove(transfer)
    if (hasFaults) await this.#keeper.acceptFaults(transfer)
    this.#dispatcher.arrange()
  }

  async remove(transfer: Transfer, deleteFiles: boolean): Promise<Removal> {
    await this.#with.transferStore.update(transfer, { paused: true })
    return this.#keeper.release(transfer, deleteFiles)
  }

  recheck(transfer: Transfer, repair: boolean): Promise<Recheck> {
    return this.#keeper.recheck(transfer, repair)
  }

  async move(transfer: Transfer, folder: string): Promise<void> {
    if (!isAbsolute(expandHome(folder))) throw new InputError('The folder must be a full path')
    await this.#keeper.move(transfer, resolve(expandHome(folder)))
  }

  chooseFiles(transfer: Transfer, skipFiles: number[]): Promise<void> {
    return this.#keeper.chooseFiles(transfer, skipFiles)
  }

  link<Result>(transfer: Transfer, work: () => Promise<Result>): Promise<Result> {
    return this.#keeper.link(transfer, work)
  }

  supplement(transfer: Transfer, second: SecondSource): Promise<Gain> {
    return this.#dispatcher.supplement(transfer, second)
  }

  queuePositionOf(transfer: Transfer): number | null {
    if (!this.#positions) {
      this.#positions = new Map(this.#queue().map((queued, index) => [queued, index + 1]))
      queueMicrotask(() => {
        this.#positions = null
      })
    }
    return this.#positions.get(transfer) ?? null
  }

  async moveInQueue(transfers: Transfer[], to: QueueMove): Promise<void> {
    const ranks = ranksAfterMove(this.#queue(), new Set(transfers), to)
    const saves = ranks.map(([transfer, queueRank]) => this.#with.transferStore.update(transfer, { queueRank }))
    this.#dispatcher.followOrder()
    await Promise.all(saves)
  }

  async announce(transfer: Transfer): Promise<void> {
    const link = this.#dispatcher.linkOf(transfer)
    if (!link) throw new WeirError('It is not running, so it has nothing to announce')
    await link.call('announce', transfer.infoHash)
  }

  async setInOrder(transfer: Transfer, inOrder: boolean): Promise<void> {
    await this.#with.transferStore.update(transfer, { inOrder })
    this.#dispatcher.linkOf(transfer)?.tell('order', { infoHash: transfer.infoHash, inOrder })
  }

  activityOf(transfer: Transfer): Activity {
    const held = this.#keeper.activityOf(transfer)
    if (held) return held
    const faults = describeFaults(transfer)
    if (transfer.error || isStoppedByFaults(transfer))
      return { ...AT_REST, state: 'error', message: transfer.error ?? faults }
    if (transfer.paused) return { ...AT_REST, state: 'paused', message: faults }
    const { routeProblem } = this.#dispatcher
    const isDone = transfer.finishedAt !== null && hasSeededEnough(transfer, this.#with.settings.current)
    if (routeProblem && !isDone) return { ...AT_REST, state: 'waiting', message: routeProblem }
    const shortage = this.#dispatcher.space.shortageOf(transfer)
    if (shortage) return { ...AT_REST, state: 'waiting', message: describeShortage(shortage), shortage }
    const activity = this.#dispatcher.runOf(transfer)?.activity
    if (activity) return { ...activity, message: activity.message ?? faults }
    if (transfer.finishedAt !== null) return { ...AT_REST, state: 'finished', message: faults }
    const rest = transfer.stalledSince === null ? null : 'It got nothing last time, and waits for its next turn'
    return {
      ...AT_REST,
      state: 'queued',
      message: this.#with.settings.current.engineEnabled ? (faults ?? rest) : ENGINE_OFF,
    }
  }

  async detailsOf(transfer: Transfer): Promise<TransferDetails> {
    const speeds = this.#dispatcher.runOf(transfer)?.speeds ?? []
    const swarm = await this.#dispatcher.linkOf(transfer)?.call('swarm', transfer.infoHash)
    return { ...storedDetails(transfer, await this.#keeper.files.stateOf(transfer)), ...swarm, speeds }
  }

  peek(...args: Parameters<Dispatcher['peek']>): ReturnType<Dispatcher['peek']> {
    return this.#dispatcher.peek(...args)
  }

  #queue(): Transfer[] {
    return inQueueOrder(this.#with.transferStore.all().filter(({ client }) => client === null))
  }
}
