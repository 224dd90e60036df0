import { MIB, SECOND } from '../../../../../shared/util/units'
import { HASH_LENGTH } from '../../../transfers/metainfo'
import { returnBuffer } from '../../buffer-pool'
import type { Layout } from '../../files/layout'
import { type Asker, BlockChooser, type Choice } from './block-chooser'
import type { PieceDownload } from './piece-download'
import type { RateLimit } from './rate-limit'
import { BLOCK_BYTES, type Source } from './source'
import { SpeedMeter } from './speed-meter'

/** Past this much waiting for the disk, nothing more is asked for. */
const MAX_UNWRITTEN_BYTES = 64 * MIB
/** A source is kept busy for a few round trips ahead. More would only tie pieces to it that others could send. */
const ROUND_TRIPS_AHEAD = 3
const SHORTEST_QUEUE_SECONDS = 0.25
const LONGEST_QUEUE_SECONDS = 2

interface Supplier extends Asker {
  outstanding: number
  meter: SpeedMeter
  /** The shortest time that the source has taken to answer. */
  roundTripMs: number
  /** The source refused a request, and is left alone until the next tick. */
  isResting: boolean
  isDue: boolean
  ask(): void
}

export interface DownloadOptions {
  layout: Layout
  pieceHashes: Uint8Array
  /** None of a round's pieces is asked for until the round before it is on the disk. */
  rounds: number[][]
  limit: RateLimit
  write(piece: number, data: Uint8Array): Promise<void>
  onBytes(count: number): void
  onPiece(piece: number): void
  onRoundEnd(): void
  onFailure(error: unknown): void
}

/** Gets a torrent's wanted pieces from its sources, checks them, and has the senders of damaged data banned. */
export class Downloader {
  readonly #options: DownloadOptions
  readonly #chooser: BlockChooser
  readonly #suppliers = new Map<Source, Supplier>()
  readonly #rounds: number[][]
  #unwrittenBytes = 0

  constructor(options: DownloadOptions) {
    this.#options = options
    this.#chooser = new BlockChooser(options.layout)
    this.#rounds = [...options.rounds]
    this.#chooser.picker.want(this.#rounds.shift() ?? [])
  }

  get isDone(): boolean {
    return this.#chooser.picker.wantedCount === 0
  }

  set inOrder(inOrder: boolean) {
    this.#chooser.picker.inOrder = inOrder
  }

  /** Adds a source, with the pieces that it has. */
  addSource(source: Source, pieces: 'all' | Iterable<number>): void {
    const { picker } = this.#chooser
    const holdings = picker.addPeer(pieces === 'all')
    const known = this.#suppliers.get(source)
    if (known) picker.removePeer(known.holdings)
    if (pieces !== 'all') for (const piece of pieces) picker.setHas(holdings, piece, true)
    const supplier: Supplier = known ?? {
      source,
      holdings,
      current: null,
      runBytes: 0,
      outstanding: 0,
      meter: new SpeedMeter(SECOND / 2),
      roundTripMs: Number.POSITIVE_INFINITY,
      isResting: false,
      isDue: false,
      ask: () => this.#ask(supplier),
    }
    supplier.holdings = holdings
    this.#suppliers.set(source, supplier)
    this.wake(source)
  }

  /** A seed that takes a piece back is counted piece by piece from then on. */
  setHas(source: Source, piece: number, has: boolean): void {
    const supplier = this.#suppliers.get(source)
    if (!supplier) return
    if (!has && !supplier.holdings.pieces)
      this.addSource(source, Array(this.#options.pieceHashes.length / HASH_LENGTH).keys())
    this.#chooser.picker.setHas(supplier.holdings, piece, has)
    if (!has && supplier.current?.piece === piece) this.#leaveCurrent(supplier)
    this.wake(source)
  }

  removeSource(source: Source): void {
    const supplier = this.#suppliers.get(source)
    if (!supplier) return
    this.#suppliers.delete(source)
    this.#chooser.picker.removePeer(supplier.holdings)
    for (const download of this.#chooser.started) {
      for (const [index, asked] of download.asked.entries())
        if (asked.includes(source)) download.noteAnswer(index, source)
      this.#chooser.abandon(download, source)
    }
    this.#wakeAll()
  }

  /** Asks the source for more, once the messages in hand have all been read. */
  wake(source: Source): void {
    const supplier = this.#suppliers.get(source)
    if (!supplier || supplier.isDue) return
    supplier.isDue = true
    queueMicrotask(supplier.ask)
  }

  tick(): void {
    for (const supplier of this.#suppliers.values()) supplier.isResting = false
    this.#chooser.shed()
    this.#wakeAll()
  }

  stop(): void {
    this.#suppliers.clear()
  }

  #wakeAll(): void {
    for (const source of this.#suppliers.keys()) this.wake(source)
  }

  #leaveCurrent(supplier: Supplier): void {
    if (supplier.current) this.#chooser.abandon(supplier.current, supplier.source)
    supplier.current = null
  }

  #ask(supplier: Supplier): void {
    const { source, holdings, meter, roundTripMs } = supplier
    supplier.isDue = false
    if (this.#suppliers.get(source) !== supplier) return
    source.setInterested(holdings.wanted > 0)
    if (!source.isReady) this.#leaveCurrent(supplier)
    if (!source.isReady || supplier.isResting || this.#unwrittenBytes > MAX_UNWRITTEN_BYTES) return

    const { speed } = meter
    const ahead = Math.min(
      Math.max((ROUND_TRIPS_AHEAD * roundTripMs) / SECOND, SHORTEST_QUEUE_SECONDS),
      LONGEST_QUEUE_SECONDS,
    )
    const target = Math.min(source.fewestRequests + Math.floor((speed * ahead) / BLOCK_BYTES), source.mostRequests)
    // Requests go out in batches, which saves packets to a peer and ranges to a web seed.
    if (supplier.outstanding > target * 0.75) return
    const isIdle = supplier.outstanding === 0
    while (supplier.outstanding < target && source.isReady && !supplier.isResting) {
      const choice = this.#chooser.choose(supplier, speed, isIdle)
      if (!choice || !this.#options.limit.tryTake(choice.download.block(choice.index).length, supplier.ask)) return
      this.#request(supplier, choice)
    }
  }

  #request(supplier: Supplier, { download, index }: Choice): void {
    const { source } = supplier
    const askedAt = performance.now()
    download.asked[index]?.push(source)
    supplier.outstanding++
    source.request(download.block(index), (data) => {
      supplier.outstanding--
      const isAwaited = download.asked[index]?.includes(source) && this.#suppliers.has(source)
      download.noteAnswer(index, source)
      if (data) {
        supplier.meter.add(data.length)
        supplier.roundTripMs = Math.min(supplier.roundTripMs, performance.now() - askedAt)
        this.#options.onBytes(data.length)
      }
      if (isAwaited && data) this.#receive(download, index, data, source)
      else if (isAwaited) {
        supplier.isResting = source.isReady
        if (source.isReady) download.refusers.add(source)
        this.#chooser.abandon(download, source)
        this.#wakeAll()
      }
      this.wake(source)
    })
  }

  #receive(download: PieceDownload, index: number, data: Uint8Array, source: Source): void {
    if (!download.receive(index, data, source)) return
    for (const other of download.asked[index]?.splice(0) ?? []) other.cancel(download.block(index))
    if (!download.isComplete) return

    const { piece } = download
    const { isRight, culprits } = download.verify(
      this.#options.pieceHashes.subarray(piece * HASH_LENGTH, (piece + 1) * HASH_LENGTH),
    )
    if (isRight) {
      this.#chooser.close(download)
      this.#store(download)
    } else {
      this.#chooser.reopen(download)
      this.#wakeAll()
    }
    for (const culprit of culprits) {
      for (const other of this.#chooser.started) other.discard(culprit)
      for (const other of this.#chooser.started) this.#chooser.reopen(other)
      this.removeSource(culprit)
      culprit.ban()
    }
  }

  #store({ piece, data }: PieceDownload): void {
    const { picker } = this.#chooser
    const { write, onPiece, onRoundEnd, onFailure } = this.#options
    this.#unwrittenBytes += data.length
    write(piece, data).then(() => {
      const wasHeldUp = this.#unwrittenBytes > MAX_UNWRITTEN_BYTES
      this.#unwrittenBytes -= data.length
      returnBuffer(data)
      picker.finish(piece)
      onPiece(piece)
      const isRoundOver = picker.wantedCount === 0
      if (isRoundOver) picker.want(this.#rounds.shift() ?? [])
      if (isRoundOver) onRoundEnd()
      if (isRoundOver || wasHeldUp) this.#wakeAll()
    }, onFailure)
  }
}
