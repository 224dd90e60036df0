import { messageOf, WeirError } from '../../shared/errors'
import { maskSecrets, maskUrl } from '../../shared/secrets'
import type { TransferDetails, TransferState } from '../../shared/transfer'
import { SECOND } from '../../shared/units'
import { Serial } from '../serial'
import type { TorrentSource } from '../takes/torrent-sources'
import { type Activity, AT_REST, type Destination, NO_DETAILS } from '../transfers/destination'
import type { Transfer } from '../transfers/transfer-store'
import type { TransferWatcher } from '../transfers/transfers'
import type { Client } from './client-store'
import { Follower, type Needs } from './follower'
import { caughtUp, handOver } from './hand-over'
import { Line, type Lock } from './line'
import { ownsData, whyNotOwned } from './ownership'
import { Qbittorrent } from './qbittorrent'
import { isStopped, type RemoteApi, type RemoteStatus } from './remote-api'
import { Transmission } from './transmission'

const BUSY_POLL_MS = SECOND
const CALM_POLL_MS = 5 * SECOND
const UNDER_WAY: TransferState[] = ['queued', 'metadata', 'checking', 'downloading']

export function apiFor(line: Line): RemoteApi {
  return line.client.type === 'qbittorrent' ? new Qbittorrent(line) : new Transmission(line)
}

/** qBittorrent or Transmission as a destination. */
export class Remote implements Destination {
  readonly seesFiles = true
  /** Why the last poll failed. */
  problem: string | null = null
  readonly #with: Needs
  readonly #client: Client
  readonly #line: Line
  readonly #api: RemoteApi
  readonly #follower: Follower
  /** Polls and commands take turns, so that an old answer never undoes a newer one. */
  readonly #turns = new Serial()
  #poll: Promise<void> | null = null
  #timer: NodeJS.Timeout | undefined
  #phase: 'open' | 'started' | 'closed' = 'open'

  constructor(needs: Needs, client: Client, lock: Lock, watcher: TransferWatcher) {
    this.#with = needs
    this.#client = client
    this.#line = new Line(client, lock)
    this.#api = apiFor(this.#line)
    this.#follower = new Follower(needs, this.#api, watcher)
  }

  start(): void {
    this.#phase = 'started'
    void this.poll()
  }

  async close(): Promise<void> {
    this.#phase = 'closed'
    clearTimeout(this.#timer)
    await this.#line.close()
    await this.#turns.idle()
  }

  get unfinished(): number {
    return this.#own().filter((transfer) => UNDER_WAY.includes(this.activityOf(transfer).state)).length
  }

  /** One request for all its transfers, and none if it has none. Never throws. */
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
    // Whoever runs rules from one-off commands runs them again, but a magnet added by hand would stay stopped.
    const mayHold = this.#phase === 'started' || transfer.rule !== null
    this.#follower.see(transfer, await handOver(this.#with, this.#client, this.#api, { transfer, source, mayHold }))
  }

  async track({ infoHash }: Transfer): Promise<void> {
    if (this.#phase === 'started') void this.poll()
    // A mark that stays does no harm while the transfer is there, and goes with it.
    await this.#with.clientStore.setSending(this.#client.name, infoHash, false).catch(() => {})
  }

  pause(transfer: Transfer): Promise<void> {
    return this.#setPaused(transfer, true)
  }

  resume(transfer: Transfer): Promise<void> {
    return this.#setPaused(transfer, false)
  }

  hasLost(transfer: Transfer): boolean {
    const seen = this.#follower.lastSeen(transfer)
    return seen !== undefined && !seen.status
  }

  whyFilesStay(transfer: Transfer): Promise<string | null> {
    return this.#turns.run(async () => {
      const status = await this.#look(transfer)
      if (!status) return `${this.#client.name} no longer has the torrent`
      return ownsData(transfer) ? null : whyNotOwned(transfer, status)
    })
  }

  remove(transfer: Transfer, deleteFiles: boolean): Promise<void> {
    return this.#turns.run(async () => {
      if (await this.#look(transfer)) await this.#api.remove(transfer.infoHash, deleteFiles)
      await this.#with.clientStore.setSending(this.#client.name, transfer.infoHash, false)
    })
  }

  activityOf(transfer: Transfer): Activity {
    const seen = this.#follower.lastSeen(transfer)
    const isFinished = transfer.finishedAt !== null
    const trouble = this.problem ?? (this.hasLost(transfer) ? `It is no longer in ${this.#client.name}` : null)
    if (trouble) return { ...AT_REST, state: isFinished ? 'finished' : 'error', message: trouble }
    if (!seen?.status) return { ...AT_REST, state: isFinished ? 'finished' : transfer.paused ? 'paused' : 'queued' }
    const { state, message, downloadSpeed, uploadSpeed, peers } = seen.status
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
    const masked = trackers.map(({ url, status }) => ({ url: maskUrl(url), status: maskSecrets(status) }))
    return { files, peers, trackers: masked, speeds: seen.speeds, location: seen.status.savePath }
  }

  #own(): Transfer[] {
    return this.#with.transferStore.all().filter(({ client }) => client === this.#client.name)
  }

  /** Asks before a command, which may reset the client's counters or be the last chance to hear of a finish. */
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

  async #setPaused(transfer: Transfer, paused: boolean): Promise<void> {
    const { infoHash } = transfer
    await this.#turns.run(async () => {
      if (!(await this.#look(transfer)))
        throw new WeirError(`It is no longer in ${this.#client.name}. Remove it, then use Download again in History.`)
      await (paused ? this.#api.pause(infoHash) : this.#api.resume(infoHash))
      await this.#with.transferStore.update(transfer, { paused })
    })
    await caughtUp(this.#api, infoHash, (status) => isStopped(status) === paused)
    await this.poll()
  }
}
