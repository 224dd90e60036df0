import { messageOf } from '../../shared/errors'
import type { Placement, Take } from '../../shared/take'
import type { TorrentFile, TransferDetails, TransferView } from '../../shared/transfer'
import type { Services } from '../services'
import type { TorrentSource } from '../takes/torrent-sources'
import type { Destination } from './destination'
import { newTransfer, type Transfer } from './transfer-store'

/** Told what becomes of transfers, wherever they run. */
export interface TransferWatcher {
  /** A magnet's files are known. False means that it must be dropped before any payload. */
  approve(transfer: Transfer, files: TorrentFile[]): Promise<boolean>
  /** Its files were refused, so it is only waiting to be dropped. */
  isRefused(transfer: Transfer): boolean
  abandoned(transfer: Transfer, reason: string): Promise<void>
  removed(transfer: Transfer): Promise<void>
  /** Called again if it finishes again, as after a repair. */
  finished(transfer: Transfer): Promise<void>
}

type Needs = Pick<Services, 'transferStore' | 'engine' | 'clients' | 'log'>

/** The transfers list: one face for every destination. */
export class Transfers {
  readonly #with: Needs
  #watcher: TransferWatcher | null = null

  constructor(needs: Needs) {
    this.#with = needs
  }

  watch(watcher: TransferWatcher): void {
    this.#watcher = watcher
    this.#with.engine.watch(watcher)
    this.#with.clients.watch(watcher)
  }

  list(): TransferView[] {
    return this.#with.transferStore.all().map((transfer) => {
      const { infoHash, name, progress, size, savePath, category, client, rule, addedAt, uploaded } = transfer
      const ratio = size ? uploaded / size : 0
      const stored = { infoHash, name, progress, size, savePath: savePath ?? '', category, client, rule, ratio }
      return {
        ...stored,
        addedAt: new Date(addedAt).toISOString(),
        ...this.#destinationOf(transfer).activityOf(transfer),
      }
    })
  }

  /** Whether Weir hears what becomes of a transfer, or of any that is sent to this client. */
  isFollowed(subject: Transfer | Placement): boolean {
    const destination = this.#destinationOf(subject)
    return destination.seesFiles && !('infoHash' in subject && destination.hasLost?.(subject))
  }

  async add(source: TorrentSource, take: Take, publicOnly: boolean): Promise<Transfer> {
    const { infoHash, name, magnet = null, meta, bytes } = source
    const skipped = new Set(take.placement.skipFiles)
    const size = meta?.files.reduce((sum, file, index) => sum + (skipped.has(index) ? 0 : file.size), 0) ?? null
    const origin = { takeId: take.id, rule: take.ruleName, addedAt: Date.now() }
    const transfer = newTransfer({ ...take.placement, ...origin, infoHash, name, magnet, publicOnly, size })
    const destination = this.#destinationOf(transfer)
    if (bytes) await this.#with.transferStore.writeTorrent(infoHash, bytes)
    await destination.add(transfer, source)
    await this.#with.transferStore.add(transfer)
    await destination.track(transfer)
    return transfer
  }

  details(infoHash: string): Promise<TransferDetails> {
    const transfer = this.#with.transferStore.get(infoHash)
    return this.#destinationOf(transfer).detailsOf(transfer)
  }

  pause(infoHash: string): Promise<void> {
    const transfer = this.#with.transferStore.get(infoHash)
    return this.#destinationOf(transfer).pause(transfer)
  }

  resume(infoHash: string): Promise<void> {
    const transfer = this.#with.transferStore.get(infoHash)
    return this.#destinationOf(transfer).resume(transfer)
  }

  /** The note says why files that were to be deleted stay. */
  async remove(infoHash: string, deleteFiles: boolean): Promise<{ note: string | null }> {
    const { transferStore, log } = this.#with
    const transfer = transferStore.get(infoHash)
    const destination = this.#destinationOf(transfer)
    const obstacle = deleteFiles ? await destination.whyFilesStay?.(transfer) : null
    const deletes = deleteFiles && !obstacle
    await destination.remove(transfer, deletes)
    // The history first, since only the transfer knows that it finished. A full disk must not prevent a removal.
    await this.#watcher?.removed(transfer).catch((error) => log.alert(messageOf(error)))
    await transferStore.remove(transfer)
    log.info(`Removed ${transfer.name}${deletes ? ' and the files that it made' : ''}`)
    const note = obstacle ? `The files of ${transfer.name} stay: ${obstacle}` : null
    if (note) log.warn(note)
    return { note }
  }

  #destinationOf({ client }: Placement): Destination {
    return client === null ? this.#with.engine : this.#with.clients.destination(client)
  }
}
