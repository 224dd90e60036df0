import { InputError, messageOf, WeirError } from '../../shared/errors'
import type { Placement, Take } from '../../shared/take'
import type { Recheck, Removal, TorrentFile, TransferDetails, TransferView } from '../../shared/transfer'
import { describeRecheck, describeRemoval } from '../../shared/transfer-words'
import { plural } from '../../shared/units'
import { KeyedSerial, Serial } from '../serial'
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

const FILES_UNKNOWN = 'Its files are not known yet'

/** The whole list of unticked files after a change. Messages count files from 1, as the command does. */
function skipListAfter(files: TransferDetails['files'], want: number[], skip: number[]): number[] {
  const [wanted, skipped] = [new Set(want), new Set(skip)]
  const unknown = [...want, ...skip].find((index) => index >= files.length)
  if (unknown !== undefined)
    throw new InputError(`There is no file ${unknown + 1}: it has ${plural(files.length, 'file')}`)
  const both = want.find((index) => skipped.has(index))
  if (both !== undefined) throw new InputError(`File ${both + 1} cannot be both wanted and skipped`)
  const list = files.flatMap((file, index) => (skipped.has(index) || (!file.wanted && !wanted.has(index)) ? index : []))
  if (list.length === files.length) throw new InputError('At least one file must stay ticked')
  return list
}

/** The transfers list: one face for every destination. */
export class Transfers {
  readonly #with: Needs
  /** One at a time, so that the last of the transfers that share a file knows that it is the last. */
  readonly #removals = new Serial()
  /** Each change of ticks starts from the list that the one before it left. */
  readonly #choices = new KeyedSerial()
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
        inOrder: transfer.inOrder,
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

  resume(infoHash: string, anyway: boolean): Promise<void> {
    const transfer = this.#with.transferStore.get(infoHash)
    return this.#destinationOf(transfer).resume(transfer, { anyway })
  }

  remove(infoHash: string, deleteFiles: boolean): Promise<Removal> {
    const { transferStore, log } = this.#with
    return this.#removals.run(async () => {
      const transfer = transferStore.get(infoHash)
      const removal = await this.#destinationOf(transfer).remove(transfer, deleteFiles)
      // The history first, since only the transfer knows that it finished. A full disk must not prevent a removal.
      await this.#watcher?.removed(transfer).catch((error) => log.alert(messageOf(error)))
      await transferStore.remove(transfer)
      log[removal.stayed.length > 0 ? 'warn' : 'info'](describeRemoval(transfer.name, removal, deleteFiles))
      return removal
    })
  }

  async recheck(infoHash: string, repair: boolean): Promise<Recheck> {
    const transfer = this.#withKnownFiles(infoHash)
    const found = await this.#destinationOf(transfer).recheck(transfer, repair)
    this.#with.log[found.differing.length > 0 ? 'warn' : 'info'](describeRecheck(transfer.name, found))
    return found
  }

  async move(infoHash: string, folder: string): Promise<void> {
    const transfer = this.#with.transferStore.get(infoHash)
    const from = transfer.savePath
    await this.#destinationOf(transfer).move(transfer, folder)
    // The built-in engine logs its own moves, since it may finish one at a later start.
    if (transfer.client !== null && transfer.savePath !== from)
      this.#with.log.info(`Moved ${transfer.name} to ${transfer.savePath}`)
  }

  chooseFiles(infoHash: string, want: number[], skip: number[]): Promise<void> {
    return this.#choices.run(infoHash, async () => {
      const transfer = this.#withKnownFiles(infoHash)
      const destination = this.#destinationOf(transfer)
      // One that cannot see files refuses whatever is asked, in its own words.
      if (!destination.seesFiles) return destination.chooseFiles(transfer, skip)
      const { files } = await destination.detailsOf(transfer)
      if (files.length === 0) throw new WeirError(destination.activityOf(transfer).message ?? FILES_UNKNOWN)
      await destination.chooseFiles(transfer, skipListAfter(files, want, skip))
    })
  }

  async announce(infoHash: string): Promise<void> {
    const transfer = this.#with.transferStore.get(infoHash)
    const destination = this.#destinationOf(transfer)
    if (!destination.announce) throw new WeirError(`Weir cannot have ${transfer.client} announce`)
    await destination.announce(transfer)
  }

  async setInOrder(infoHash: string, inOrder: boolean): Promise<void> {
    const transfer = this.#with.transferStore.get(infoHash)
    const destination = this.#destinationOf(transfer)
    if (!destination.setInOrder) throw new WeirError(`Weir cannot set the order of pieces in ${transfer.client}`)
    await destination.setInOrder(transfer, inOrder)
  }

  #withKnownFiles(infoHash: string): Transfer {
    const transfer = this.#with.transferStore.get(infoHash)
    if (transfer.size === null && this.#destinationOf(transfer).seesFiles) throw new WeirError(FILES_UNKNOWN)
    return transfer
  }

  #destinationOf({ client }: Placement): Destination {
    return client === null ? this.#with.engine : this.#with.clients.destination(client)
  }
}
