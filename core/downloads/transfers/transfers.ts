import type { Placement, Take } from '../../../shared/model/take'
import type {
  QueueMove,
  Recheck,
  Removal,
  TransferDetails,
  TransferState,
  TransferView,
} from '../../../shared/model/transfer'
import { tickedSize } from '../../../shared/model/transfer'
import { describeEarlyRemoval, describeRecheck, describeRemoval } from '../../../shared/model/transfer-words'
import { groupBy } from '../../../shared/util/collections'
import { InputError, messageOf, WeirError } from '../../../shared/util/errors'
import { isoOrNull, plural } from '../../../shared/util/units'
import type { EventLog } from '../../platform/event-log'
import { KeyedSerial, Serial } from '../../platform/serial'
import type { Clients } from '../clients/clients'
import type { BuiltIn } from '../engine/built-in'
import type { Destination } from './destination'
import { type Gain, NO_GAIN, type SecondSource } from './second-source'
import { dutyOf, owedBy } from './seeding'
import type { TorrentSource } from './torrent-source'
import type { TransferStore } from './transfer-store'
import { newTransfer, type Transfer } from './transfer-store'
import type { TransferWatcher } from './transfer-watcher'

interface Needs {
  transferStore: TransferStore
  engine: BuiltIn
  clients: Clients
  log: EventLog
}

/** What a transfer inherits from the feed that it came from. */
export type Origin = Pick<Transfer, 'publicOnly' | 'statedDuty' | 'feedDuty'>

const TRYING: TransferState[] = ['downloading', 'metadata', 'queued']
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

/** The list of transfers, with the same commands for every destination. */
export class Transfers {
  readonly #with: Needs
  /** Removals run one at a time, so that the last of the transfers that share a file knows that it is the last. */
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
    return this.#with.transferStore.all().map((transfer) => this.#view(transfer))
  }

  viewOf(transfer: Transfer): TransferView {
    return this.#view(transfer)
  }

  /** Whether Weir hears what becomes of a transfer, or of any that is sent to this client. */
  isFollowed(subject: Transfer | Placement): boolean {
    const destination = this.#destinationOf(subject)
    return destination.seesFiles && !('infoHash' in subject && destination.hasLost?.(subject))
  }

  async add(source: TorrentSource, take: Take, origin: Origin): Promise<Transfer> {
    const { infoHash, name, magnet = null, meta, bytes } = source
    const size = meta ? tickedSize(meta.files, take.placement) : null
    const taken = { takeId: take.id, rule: take.ruleName, addedAt: Date.now() }
    const transfer = newTransfer({
      ...take.placement,
      ...taken,
      ...origin,
      infoHash,
      name,
      magnet,
      size,
      isPrivate: meta?.isPrivate,
    })
    const destination = this.#destinationOf(transfer)
    if (bytes) await this.#with.transferStore.writeTorrent(infoHash, bytes)
    await destination.add(transfer, source)
    await this.#with.transferStore.add(transfer)
    await destination.track(transfer)
    return transfer
  }

  async supplement(transfer: Transfer, second: SecondSource): Promise<Gain> {
    return (await this.#destinationOf(transfer).supplement?.(transfer, second)) ?? NO_GAIN
  }

  async setDuty(transfer: Transfer, duties: Partial<Pick<Transfer, 'statedDuty' | 'feedDuty'>>): Promise<void> {
    await this.#with.transferStore.update(transfer, duties)
    await this.#destinationOf(transfer).track(transfer)
  }

  async moveInQueue(infoHashes: string[], to: QueueMove): Promise<void> {
    const transfers = infoHashes.map((infoHash) => this.#with.transferStore.get(infoHash))
    const done = transfers.find((transfer) => transfer.finishedAt !== null)
    if (done) throw new WeirError(`${done.name} has finished, so it is not in the queue`)
    for (const [destination, own] of groupBy(transfers, (transfer) => this.#destinationOf(transfer))) {
      if (!destination.moveInQueue) throw new WeirError(`Weir cannot change the queue of ${own[0]?.client}`)
      await destination.moveInQueue(own, to)
    }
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
      const warning = describeEarlyRemoval([this.#view(transfer)])
      const removal = await this.#destinationOf(transfer).remove(transfer, deleteFiles)
      // The history is told first, as only the transfer knows that it finished. A full disk must not prevent a removal.
      await this.#watcher?.removed(transfer).catch((error) => log.alert(messageOf(error)))
      await transferStore.remove(transfer)
      log[removal.stayed.length > 0 ? 'warn' : 'info'](describeRemoval(transfer.name, removal, deleteFiles))
      if (warning) log.warn(warning)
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
      // A destination that cannot see files is called only so that it refuses in its own words.
      if (!destination.seesFiles) return destination.chooseFiles(transfer, skip)
      const { files } = await destination.detailsOf(transfer)
      if (files.length === 0) throw new WeirError(destination.activityOf(transfer).message ?? FILES_UNKNOWN)
      await destination.chooseFiles(transfer, skipListAfter(files, want, skip))
    })
  }

  /** Does work that makes hard links to the transfer's files. */
  link<Result>(transfer: Transfer, work: () => Promise<Result>): Promise<Result> {
    return this.#destinationOf(transfer).link?.(transfer, work) ?? work()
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

  #view(transfer: Transfer): TransferView {
    const { infoHash, name, progress, size, category, client, rule, inOrder, isPrivate, finishedAt } = transfer
    const destination = this.#destinationOf(transfer)
    const { state, message, downloadSpeed, uploadSpeed, peers, shortage } = destination.activityOf(transfer)
    return {
      infoHash,
      name,
      state,
      message,
      ...(shortage && { shortage }),
      progress,
      size,
      savePath: transfer.savePath ?? '',
      category,
      client,
      rule,
      addedAt: new Date(transfer.addedAt).toISOString(),
      downloadSpeed,
      uploadSpeed,
      peers,
      ratio: size ? transfer.uploaded / size : 0,
      inOrder,
      isPrivate,
      duty: dutyOf(transfer),
      owed: this.isFollowed(transfer) ? owedBy(transfer) : null,
      queuePosition: finishedAt === null ? (destination.queuePositionOf?.(transfer) ?? null) : null,
      stalledSince: TRYING.includes(state) ? isoOrNull(transfer.stalledSince) : null,
    }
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
