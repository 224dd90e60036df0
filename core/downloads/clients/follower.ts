import { isDeepStrictEqual } from 'node:util'
import { GRAPH_SECONDS, type TransferDetails } from '../../../shared/model/transfer'
import { messageOf } from '../../../shared/util/errors'
import { MINUTE, SECOND } from '../../../shared/util/units'
import type { EventLog } from '../../platform/event-log'
import type { Events } from '../../platform/events'
import type { Certificates } from '../../platform/fetch/certificates'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { Transfer, TransferStore } from '../transfers/transfer-store'
import type { TransferWatcher } from '../transfers/transfer-watcher'
import type { ClientStore } from './client-store'
import { ownsData, settleOwnership } from './ownership'
import type { RemoteApi, RemoteStatus } from './remote-api'
import { upholdDuty } from './remote-duty'
import { caughtUp } from './waiting'

export interface Needs {
  transferStore: TransferStore
  clientStore: ClientStore
  settings: SettingsStore
  certificates: Certificates
  log: EventLog
  events: Events
}

interface Seen {
  status: RemoteStatus | undefined
  at: number
  speeds: TransferDetails['speeds']
}

/** Rounds the seeding time to minutes, since it changes with every poll and would repaint the list each time. */
function asShown(status: RemoteStatus | undefined): RemoteStatus | undefined {
  return status && { ...status, seedingMs: Math.floor(status.seedingMs / MINUTE) }
}

/** Keeps what a client last said of each transfer, and acts on it: checks a magnet's files, and tells of a finish. */
export class Follower {
  readonly #with: Needs
  readonly #api: RemoteApi
  readonly #watcher: TransferWatcher
  readonly #seen = new WeakMap<Transfer, Seen>()
  /** An older client never says whether a torrent is private, so Weir asks only once for each transfer. */
  readonly #askedIfPrivate = new WeakSet<Transfer>()

  constructor(needs: Needs, api: RemoteApi, watcher: TransferWatcher) {
    this.#with = needs
    this.#api = api
    this.#watcher = watcher
  }

  /** Undefined until the client has been asked. */
  lastSeen(transfer: Transfer): Seen | undefined {
    return this.#seen.get(transfer)
  }

  see(transfer: Transfer, status: RemoteStatus | undefined): void {
    const before = this.#seen.get(transfer)
    const now = performance.now()
    const seconds = Math.min(Math.floor(now / SECOND) - Math.floor((before?.at ?? now) / SECOND), GRAPH_SECONDS)
    const speeds = [...(before?.speeds ?? [])]
    if (status && (speeds.length > 0 || status.peers > 0))
      speeds.push(...Array(seconds).fill([status.downloadSpeed, status.uploadSpeed]))
    this.#seen.set(transfer, { status, at: now, speeds: speeds.slice(-GRAPH_SECONDS) })
    if (!before || !isDeepStrictEqual(asShown(before.status), asShown(status))) this.#with.events.changed('transfers')
  }

  async follow(transfer: Transfer, status: RemoteStatus | undefined): Promise<void> {
    this.see(transfer, status)
    try {
      // Finishes dropping a refused magnet, if a crash came after it left the client and before it left the list.
      if (!status && this.#watcher.isRefused(transfer)) await this.#with.transferStore.remove(transfer)
      if (!status) return
      this.#noteStall(transfer, status)
      if (transfer.size === null && (status.size === null || !(await this.#checkFiles(transfer, status)))) return
      if (transfer.isHeld) await this.#release(transfer, status)
      await this.#learnIfPrivate(transfer)
      await this.record(transfer, status)
      await upholdDuty(this.#with, this.#api, transfer, status)
    } catch (error) {
      this.#with.log.warn(`${transfer.name}: ${messageOf(error)}`)
    }
  }

  /** Stores what a status tells, and reports a finish. */
  async record(transfer: Transfer, status: RemoteStatus): Promise<void> {
    const { transferStore } = this.#with
    const { state, progress, size, uploaded, savePath, inOrder, seedingMs } = status
    // During a check, the client reports the check's progress and not the download's.
    if (state === 'checking' || transfer.size === null) return
    const news = { progress, uploaded, inOrder, size: size ?? transfer.size, savePath: savePath || transfer.savePath }
    const isNews = Object.entries(news).some(([key, value]) => transfer[key as keyof typeof news] !== value)
    if (isNews) transferStore.note(transfer, news, MINUTE)
    // Progress is noted before this wait, or the list would show the new state beside the old progress.
    await settleOwnership(transferStore, this.#api, transfer, status)
    // The client keeps this count, so it need not cause a save of its own.
    transfer.seedingMs = seedingMs
    // The user started the torrent in the client's own window, so the faulty files are being fetched again.
    if (transfer.clientFaults.length > 0 && state === 'downloading')
      await transferStore.update(transfer, { clientFaults: [], finishedAt: null, paused: false })
    if (progress < 1 || transfer.finishedAt !== null) return
    await transferStore.update(transfer, { finishedAt: Date.now() })
    await this.#watcher.finished(transfer)
  }

  #noteStall(transfer: Transfer, { state, downloadSpeed, progress }: RemoteStatus): void {
    const isTrying = state === 'downloading' || state === 'metadata'
    const isStalled = isTrying && downloadSpeed === 0 && progress <= transfer.progress
    if (isStalled !== (transfer.stalledSince !== null))
      this.#with.transferStore.note(transfer, { stalledSince: isStalled ? Date.now() : null }, MINUTE)
  }

  async #learnIfPrivate(transfer: Transfer): Promise<void> {
    if (transfer.isPrivate !== null || this.#askedIfPrivate.has(transfer)) return
    const isPrivate = await this.#api.isPrivate(transfer.infoHash)
    this.#askedIfPrivate.add(transfer)
    if (isPrivate !== null) this.#with.transferStore.note(transfer, { isPrivate }, MINUTE)
  }

  /** Has a magnet's files approved. False if they are refused and it is dropped, or if the client lists none yet. */
  async #checkFiles(transfer: Transfer, status: RemoteStatus): Promise<boolean> {
    const { transferStore } = this.#with
    const { infoHash, wasThere } = transfer
    const files = await this.#api.files(infoHash)
    if (files.length === 0) return false
    if (!(await this.#watcher.approve(transfer, files))) {
      if (!wasThere) await this.#discard(transfer, status)
      await transferStore.remove(transfer)
      return false
    }
    const skipped = wasThere ? [] : transfer.skipFiles.filter((index) => files[index])
    if (skipped.length > 0) await this.#api.setWanted(infoHash, skipped, false)
    await transferStore.update(transfer, { name: status.name || transfer.name, size: status.size })
    return true
  }

  /** Takes a refused magnet out of the client, with whatever it downloaded. */
  async #discard(transfer: Transfer, status: RemoteStatus): Promise<void> {
    const { infoHash } = transfer
    // A running torrent is stopped first, so that it fetches nothing after its counters are read.
    if (!transfer.isHeld) await this.#api.pause(infoHash)
    const last = transfer.isHeld ? status : await caughtUp(this.#api, infoHash, ({ isStopped }) => isStopped)
    if (last) await settleOwnership(this.#with.transferStore, this.#api, transfer, last)
    await this.#api.remove(infoHash, ownsData(transfer))
  }

  /**
   * Ends the hold on a magnet whose files were approved. The client may list the files a moment before it stops, so
   * this waits for the stop, or for progress: qBittorrent before 4.5 never stops.
   */
  async #release(transfer: Transfer, status: RemoteStatus): Promise<void> {
    const hasStopped = status.isStopped
    if (!hasStopped && status.progress === 0) return
    if (hasStopped && !transfer.paused) {
      await this.#api.resume(transfer.infoHash)
      this.see(transfer, { ...status, state: 'queued', isStopped: false })
    }
    await this.#with.transferStore.update(transfer, { isHeld: false })
  }
}
