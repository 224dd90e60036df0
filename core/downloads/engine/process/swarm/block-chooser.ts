import { MIB, SECOND } from '../../../../../shared/util/units'
import { type Layout, pieceCount, pieceSize, segmenter } from '../../files/layout'
import { PieceDownload } from './piece-download'
import { type Holdings, PiecePicker } from './piece-picker'
import { BLOCK_BYTES, type Block, type Source } from './source'

/** Past this much in started pieces, sources help with those before they start others. */
const STARTED_BYTES = 96 * MIB
/** A source that would need longer than this for a piece helps with a started one instead. */
const SLOWEST_PIECE_SECONDS = 10
const SMALL_PIECE = MIB / 2
/** A run of neighbouring pieces is kept short, so that clients which share a seeder seldom ask it for the same one. */
const RUN_SECONDS = 0.1
/** In the end game a block is asked of two sources, and of one more for each such wait without progress. */
const PATIENCE_MS = 2 * SECOND
const SCRATCH = new Uint8Array(BLOCK_BYTES)

/** A source, with what the chooser keeps about it. */
export interface Asker {
  source: Source
  holdings: Holdings
  current: PieceDownload | null
  /** The bytes of neighbouring pieces that it has started one after another. */
  runBytes: number
}

export interface Choice {
  download: PieceDownload
  index: number
}

/** Keeps the started pieces, and decides which block a source is asked for next. */
export class BlockChooser {
  readonly picker: PiecePicker
  readonly started = new Set<PieceDownload>()
  /** The started pieces that may have a free block. Most have none, and need not be looked at. */
  readonly #open = new Set<PieceDownload>()
  readonly #layout: Layout
  readonly #isPadding: (block: Block) => boolean

  constructor(layout: Layout) {
    this.#layout = layout
    this.picker = new PiecePicker(pieceCount(layout))
    const segmentsOf = segmenter(layout)
    const hasPadding = layout.spans.reduce((sum, { size }) => sum + size, 0) < layout.length
    this.#isPadding = ({ piece, offset, length }) =>
      hasPadding && segmentsOf(piece, offset, SCRATCH.subarray(0, length)).length === 0
  }

  /** With `isIdle`, a source that has nothing else to do is given blocks that others are slow to send. */
  choose(asker: Asker, speed: number, isIdle: boolean): Choice | null {
    const { pieceLength } = this.#layout
    const isSlow = pieceLength > Math.max(speed * SLOWEST_PIECE_SECONDS, SMALL_PIECE)
    const helpsFirst = isSlow || this.started.size * pieceLength > STARTED_BYTES
    const own = asker.current?.owner === asker.source && asker.current.freeBlock() !== null ? asker.current : null
    const download =
      own ?? this.#join(asker, helpsFirst, false) ?? this.#start(asker, speed) ?? this.#join(asker, true, true)
    if (!download) return isIdle ? this.#duplicate(asker) : null
    download.owner ??= asker.source
    asker.current = download
    return { download, index: download.freeBlock() as number }
  }

  /** Called when some of a started piece's blocks are free again. */
  reopen(download: PieceDownload): void {
    if (this.started.has(download)) this.#open.add(download)
  }

  /** The source will not go on with this piece, which is left to whoever has it. */
  abandon(download: PieceDownload, source: Source): void {
    if (download.owner === source) download.disown()
    this.reopen(download)
  }

  close(download: PieceDownload): void {
    this.started.delete(download)
    this.#open.delete(download)
  }

  /** Frees the memory of pieces that nobody is sending, if they have come to take too much. */
  shed(): void {
    const unowned = [...this.#open].filter(({ owner, holdsData }) => owner === null && holdsData)
    if (unowned.length > 1 && unowned.length * this.#layout.pieceLength > STARTED_BYTES)
      for (const download of unowned) download.discard(null)
  }

  /** Finds a started piece for the source to help with. One that it refused comes last, or it would get no other. */
  #join({ source, holdings }: Asker, evenIfOwned: boolean, evenIfRefused: boolean): PieceDownload | null {
    for (const download of this.#open) {
      const isAvailable = download.owner === null || download.owner === source || (evenIfOwned && !download.isExclusive)
      if (download.freeBlock() === null) this.#open.delete(download)
      else if (isAvailable && holdings.has(download.piece) && (evenIfRefused || !download.refusers.has(source)))
        return download
    }
    return null
  }

  #start(asker: Asker, speed: number): PieceDownload | null {
    const longestRun = Math.max(speed * RUN_SECONDS, asker.source.fewestRequests * BLOCK_BYTES)
    const after = asker.runBytes < longestRun ? (asker.current?.piece ?? null) : null
    const piece = this.picker.pick(asker.holdings, after)
    if (piece === null) return null
    const download = new PieceDownload(piece, pieceSize(this.#layout, piece), this.#isPadding)
    asker.runBytes = download.size + (piece - 1 === after ? asker.runBytes : 0)
    this.started.add(download)
    this.#open.add(download)
    return download
  }

  #duplicate({ source, holdings }: Asker): Choice | null {
    if (holdings.wanted === 0) return null
    const now = performance.now()
    for (const download of [...this.started].reverse()) {
      if (download.isExclusive || !holdings.has(download.piece)) continue
      const index = download.overdueBlock(source, 2 + Math.floor((now - download.progressAt) / PATIENCE_MS))
      if (index !== null) return { download, index }
    }
    return null
  }
}
