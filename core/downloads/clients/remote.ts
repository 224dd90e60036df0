import type { QueueMove, Recheck, Removal, TransferDetails, TransferState } from '../../../shared/model/transfer'
import { describeDiffering } from '../../../shared/model/transfer-words'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { maskSecrets, maskUrl } from '../../../shared/util/secrets'
import { SECOND } from '../../../shared/util/units'
import { KeyedSerial, Serial } from '../../platform/serial'
import {
  type Activity,
  AT_REST,
  allStay,
  type Destination,
  NO_DETAILS,
  NOTHING_DELETED,
} from '../transfers/destination'
import type { Gain, SecondSource } from '../transfers/second-source'
import type { TorrentSource } from '../transfers/torrent-source'
import type { Transfer } from '../transfers/transfer-store'
import type { TransferWatcher } from '../transfers/transfer-watcher'
import { ClientConnection, type Lock } from './client-connection'
import type { Client } from './client-store'
import { Follower, type Needs } from './follower'
import { handOver } from './hand-over'
import { Qbittorrent } from './qbittorrent'
import { type RemoteApi, type RemoteStatus, stillThere } from './remote-api'
import { upholdDuty } from './remote-duty'
import { moveInClient } from './remote-move'
import { findFaults } from './remote-recheck'
import { removeWithFiles } from './remote-removal'
import { supplementInClient } from './remote-supplement'
import { Transmission } from './transmission'
import { caughtUp } from './waiting'

const BUSY_POLL_MS = SECOND
const CALM_POLL_MS = 5 * SECOND
const UNDER_WAY: TransferState[] = ['queued', 'metadata', 'checking', 'moving', 'downloading']

export function apiFor(connection: ClientConnection): RemoteApi {
  return connection.client.type === 'qbittorrent' ? new Qbittorrent(connection) : new Transmission(connection)
}

/** qBittorrent or Transmission as a destination. */
export class Remote implements Destination {
  readonly seesFiles = true
  /** Why the last poll failed. */
  problem: string | null = null
  readonly #with: Needs
  readonly #client: Client
  readonly #connection: ClientConnection
  readonly #api: RemoteApi
  readonly #follower: Follower
  readonly #watcher: TransferWatcher
  /** Polls and commands take turns, so that an old answer never undoes a newer one. */
  readonly #turns = new Serial()
  /** A transfer's commands take turns too, so that nothing starts it during a check. Polls go on meanwhile. */
  readonly #commands = new KeyedSerial()
  #poll: Promise<void> | null = null
  #timer: NodeJS.Timeout | undefined
  #phase: 'open' | 'started' | 'closed' = 'open'

  constructor(needs: Needs, client: Client, lock: Lock, watcher: TransferWatcher) {
    this.#with = needs
    this.#client = client
    this.#watcher = watcher
    this.#connection = new ClientConnection(client, lock, needs.certificates)
    this.#api = apiFor(this.#connection)
    this.#follower = new Follower(needs, this.#api, watcher)
  }

  start(): void {
    this.#phase = 'started'
    void this.poll()
  }

  async close(): Promise<void> {
    this.#phase = 'closed'
    clearTimeout(this.#timer)
    await this.#connection.close()
    await this.#turns.idle()
  }

  get unfinished(): number {
    return this.#own().filter((transfer) => UNDER_WAY.includes(this.activityOf(transfer).state)).length
  }

  /** Asks the client about all its transfers in one request, or in none if it has none. Never throws. */
  poll(): Promise<void> {
    clearTimeout(this.#timer)
    this.#poll ??= this.#turns
      .run(() => this.#ask())
      .then(() => {
        this.#poll = null
        if (this.#phase !== 'started' || this.#own().length === 0) return
        this.#timer = setTimeout(() => this.poll(), this.unfinished > 0 ? BUSY_POLL_MS : CALM_POLL_MS).unref()
      })
    return this.#poll
  }

  async add(transfer: Transfer, source: TorrentSource): Promise<void> {
    // A held magnet stays stopped until Weir polls again. After a one-off command, that is likely only if a rule took
    // the magnet, since rules are run repeatedly.
    const mayHold = this.#phase === 'started' || transfer.rule !== null
    const status = await handOver(this.#with, this.#client, this.#api, { transfer, source, mayHold })
    this.#follower.see(transfer, status)
    if (!status) return
    if (transfer.wasThere) await upholdDuty(this.#with, this.#api, transfer, status)
    else if (transfer.inOrder && !status.inOrder)
      await this.#api.setInOrder(transfer.infoHash, true).catch((error) => {
        transfer.inOrder = false
        this.#with.log.warn(`${transfer.name}: ${messageOf(error)}`)
      })
  }

  async track({ infoHash }: Transfer): Promise<void> {
    if (this.#phase === 'started') void this.poll()
    // Failing to clear the sending mark is harmless: it is ignored while the transfer exists, and removed with it.
    await this.#with.clientStore.setSending(this.#client.name, infoHash, false).catch(() => {})
  }

  pause(transfer: Transfer): Promise<void> {
    return this.#command(transfer, () => this.#setPaused(transfer, true))
  }

  resume(transfer: Transfer): Promise<void> {
    return this.#command(transfer, async () => {
      const changed = transfer.clientFaults.filter(({ fault }) => fault === 'changed')
      if (changed.length > 0)
        throw new WeirError(
          `${describeDiffering(changed)} ${this.#client.name} would download over that, so only Repair resumes it.`,
        )
      await this.#setPaused(transfer, false)
    })
  }

  recheck(transfer: Transfer, repair: boolean): Promise<Recheck> {
    return this.#command(transfer, async ({ isStopped }) => {
      if (transfer.isHeld) throw new WeirError('It has not started yet')
      const { faults, progress } = await findFaults(this.#api, transfer)
      const isRepairing = repair && faults.length > 0
      await this.#turns.run(() => this.#with.transferStore.update(transfer, { clientFaults: faults }))
      if (isRepairing || (faults.length === 0 && !isStopped)) await this.#setPaused(transfer, false)
      return { differing: faults.map(({ path, fault }) => ({ path, fault })), progress, isRepairing }
    })
  }

  move(transfer: Transfer, folder: string): Promise<void> {
    return this.#command(transfer, async (status) => {
      const { transferStore } = this.#with
      const savePath = await moveInClient(
        { transferStore, client: this.#client, api: this.#api },
        transfer,
        status,
        folder,
      )
      await this.#turns.run(() => transferStore.update(transfer, { savePath }))
    })
  }

  chooseFiles(transfer: Transfer, skipFiles: number[]): Promise<void> {
    return this.#command(transfer, async () => {
      const { infoHash } = transfer
      const skipped = new Set(skipFiles)
      const files = await this.#api.files(infoHash)
      // Only changed files are sent: an empty list means every file to Transmission, and a tick resets a priority.
      const flipped = (to: boolean): number[] =>
        files.flatMap(({ wanted }, index) => (wanted !== to && skipped.has(index) !== to ? index : []))
      for (const to of [true, false]) if (flipped(to).length > 0) await this.#api.setWanted(infoHash, flipped(to), to)
      const hasMoreToFetch = flipped(true).some((index) => files[index]?.progress !== 1)
      const status = hasMoreToFetch ? await caughtUp(this.#api, infoHash, ({ progress }) => progress < 1) : undefined
      const finishedAt = status && status.progress < 1 ? { finishedAt: null } : {}
      await this.#turns.run(() => this.#with.transferStore.update(transfer, { skipFiles, ...finishedAt }))
    })
  }

  announce(transfer: Transfer): Promise<void> {
    return this.#command(transfer, async ({ isStopped }) => {
      if (isStopped) throw new WeirError('It is not running, so it has nothing to announce')
      await this.#api.announce(transfer.infoHash)
    })
  }

  setInOrder(transfer: Transfer, inOrder: boolean): Promise<void> {
    return this.#command(transfer, () =>
      this.#turns.run(async () => {
        await this.#api.setInOrder(transfer.infoHash, inOrder)
        await this.#with.transferStore.update(transfer, { inOrder })
      }),
    )
  }

  queuePositionOf(transfer: Transfer): number | null {
    return this.#follower.lastSeen(transfer)?.status?.queuePosition ?? null
  }

  async moveInQueue(transfers: Transfer[], to: QueueMove): Promise<void> {
    await this.#turns.run(() =>
      this.#api.moveInQueue(
        transfers.map(({ infoHash }) => infoHash),
        to,
      ),
    )
    await this.poll()
  }

  supplement(transfer: Transfer, second: SecondSource): Promise<Gain> {
    const { transferStore, clientStore, settings } = this.#with
    const needs = { transferStore, clientStore, settings, client: this.#client, api: this.#api, watcher: this.#watcher }
    return this.#turns.run(async () => supplementInClient(needs, transfer, second, await this.#look(transfer)))
  }

  hasLost(transfer: Transfer): boolean {
    const seen = this.#follower.lastSeen(transfer)
    return seen !== undefined && !seen.status
  }

  async remove(transfer: Transfer, deleteFiles: boolean): Promise<Removal> {
    const { transferStore, clientStore } = this.#with
    const { name } = this.#client
    return this.#turns.run(async () => {
      const status = await this.#look(transfer)
      let removal = deleteFiles ? allStay(`${name} no longer has the torrent`) : NOTHING_DELETED
      if (status && deleteFiles)
        removal = await removeWithFiles({ transferStore, client: this.#client, api: this.#api }, transfer, status)
      else if (status) await this.#api.remove(transfer.infoHash, false)
      await clientStore.setSending(name, transfer.infoHash, false)
      return removal
    })
  }

  activityOf(transfer: Transfer): Activity {
    const seen = this.#follower.lastSeen(transfer)
    const isFinished = transfer.finishedAt !== null
    const trouble = this.problem ?? (this.hasLost(transfer) ? `It is no longer in ${this.#client.name}` : null)
    if (trouble) return { ...AT_REST, state: isFinished ? 'finished' : 'error', message: trouble }
    if (!seen?.status) return { ...AT_REST, state: isFinished ? 'finished' : transfer.paused ? 'paused' : 'queued' }
    const { state, message, downloadSpeed, uploadSpeed, peers } = seen.status
    if (seen.status.isStopped && transfer.clientFaults.length > 0)
      return {
        ...AT_REST,
        state: 'error',
        message: `${describeDiffering(transfer.clientFaults)} It stays stopped until you repair it.`,
      }
    if (state === 'paused' && transfer.isHeld && !transfer.paused) return { ...AT_REST, state: 'checking' }
    return { state, message: message && maskSecrets(message), downloadSpeed, uploadSpeed, peers }
  }

  async detailsOf(transfer: Transfer): Promise<TransferDetails> {
    const seen = this.#follower.lastSeen(transfer)
    if (this.problem || !seen?.status) return NO_DETAILS
    const [files, { peers, trackers }] = await Promise.all([
      this.#api.files(transfer.infoHash),
      this.#api.swarm(transfer.infoHash),
    ])
    for (const { index, fault } of transfer.clientFaults) Object.assign(files[index] ?? {}, { fault })
    const masked = trackers.map(({ url, status }) => ({ url: maskUrl(url), status: maskSecrets(status) }))
    return { files, peers, trackers: masked, speeds: seen.speeds, location: seen.status.savePath }
  }

  #own(): Transfer[] {
    return this.#with.transferStore.all().filter(({ client }) => client === this.#client.name)
  }

  /** Records a fresh status before a command, which may reset the client's counters or remove a finished torrent. */
  async #look(transfer: Transfer): Promise<RemoteStatus | undefined> {
    const status = await this.#api.find(transfer.infoHash)
    this.#follower.see(transfer, status)
    if (status) await this.#follower.record(transfer, status)
    return status
  }

  async #ask(): Promise<void> {
    const transfers = this.#own()
    try {
      const hashes = transfers.map(({ infoHash }) => infoHash)
      const statuses = hashes.length > 0 ? await this.#api.list(hashes) : null
      this.#setProblem(null)
      for (const transfer of transfers) {
        const isListed = this.#with.transferStore.find(transfer.infoHash) === transfer
        if (isListed && this.#phase !== 'closed')
          await this.#follower.follow(transfer, statuses?.get(transfer.infoHash))
      }
    } catch (error) {
      this.#setProblem(messageOf(error))
    }
  }

  #setProblem(problem: string | null): void {
    if (problem === this.problem || this.#phase === 'closed') return
    if (problem && this.#phase === 'started') this.#with.log.warn(problem)
    this.problem = problem
    this.#with.events.changed('transfers', 'clients')
  }

  /** Runs a command in its turn, with a fresh status, and brings the list up to date however it ends. */
  #command<Result>(transfer: Transfer, work: (status: RemoteStatus) => Promise<Result>): Promise<Result> {
    return this.#commands.run(transfer.infoHash, async () => {
      const status = stillThere(transfer, await this.#turns.run(() => this.#look(transfer)))
      return work(status).finally(() => this.poll())
    })
  }

  async #setPaused(transfer: Transfer, paused: boolean): Promise<void> {
    const { infoHash } = transfer
    await this.#turns.run(async () => {
      await (paused ? this.#api.pause(infoHash) : this.#api.resume(infoHash))
      const refetches = !paused && transfer.clientFaults.length > 0
      await this.#with.transferStore.update(transfer, {
        paused,
        ...(refetches && { clientFaults: [], finishedAt: null }),
      })
    })
    await caughtUp(this.#api, infoHash, ({ isStopped }) => isStopped === paused)
  }
}
