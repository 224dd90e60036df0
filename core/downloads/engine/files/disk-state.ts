import { join } from 'node:path'
import type { MetaFile, Metainfo } from '../../transfers/metainfo'
import type { StoredFile, Transfer } from '../../transfers/transfer-format'
import { PieceSet, pieceRange, piecesOf } from '../pieces'
import { type Layout, pieceCount } from './layout'
import type { Checkpoint } from './piece-files'

/** A file that has a place on disk, with what the torrent says of it. */
export interface PlacedFile {
  index: number
  meta: MetaFile
  file: StoredFile
}

export function wasFinished({ state }: StoredFile): boolean {
  return state === 'whole' || state === 'changed' || state === 'missing'
}

/** Whether every ticked file was finished, even if it has changed or gone since. */
export function isComplete(files: Transfer['files'], skipped: Set<number>): boolean {
  return files?.every((file, index) => skipped.has(index) || (file && wasFinished(file) && !file.replaces)) ?? false
}

/** Whether the engine reads pieces from the file, and writes them to it if it is partial. */
function isInUse({ state, stamp }: StoredFile): boolean {
  return stamp !== null && (state === 'partial' || state === 'borrowed' || state === 'whole')
}

/** A working copy of what one transfer has on disk. Nothing changes in the transfer until `toStored` is saved. */
export class DiskState {
  readonly meta: Metainfo
  readonly folder: string
  readonly files: (StoredFile | null)[]
  readonly doubtful: PieceSet
  readonly skipped: Set<number>
  readonly #partsPath: string
  readonly #partSlots: Set<number>
  /** Pieces that hold bytes of more than one file. */
  readonly #sharedPieces: Set<number>
  #held: PieceSet

  constructor(transfer: Transfer, meta: Metainfo, partsPath: string) {
    this.meta = meta
    this.folder = transfer.savePath ?? ''
    this.files = meta.files.map((_, index) => structuredClone(transfer.files?.[index] ?? null))
    this.doubtful = new PieceSet(pieceCount(meta), transfer.doubtful)
    this.skipped = new Set(transfer.skipFiles)
    this.#held = new PieceSet(pieceCount(meta), transfer.files && transfer.bitfield)
    this.#partsPath = partsPath
    const endsOf = (file: MetaFile): number[] => endPieces(file, meta.pieceLength)
    this.#partSlots = new Set(transfer.partSlots ?? this.placed().flatMap(({ meta }) => endsOf(meta)))
    const ends = meta.files.flatMap(endsOf)
    this.#sharedPieces = new Set(ends.filter((piece, at) => piece === ends[at - 1]))
  }

  get held(): PieceSet {
    return this.#held
  }

  get isComplete(): boolean {
    return isComplete(this.files, this.skipped)
  }

  placed(): PlacedFile[] {
    return this.files.flatMap((file, index) => (file ? { index, file, meta: this.meta.files[index] as MetaFile } : []))
  }

  pathOf({ path }: Pick<StoredFile, 'path'>): string {
    return join(this.folder, path)
  }

  piecesOf(meta: MetaFile): number[] {
    return piecesOf(meta, this.meta.pieceLength)
  }

  isShared(piece: number): boolean {
    return this.#sharedPieces.has(piece)
  }

  /** The pieces that the ticked, unfinished files still need. */
  neededPieces(): number[] {
    const unfinished = this.placed().filter(({ index, file }) => !this.skipped.has(index) && !wasFinished(file))
    return [...new Set(unfinished.flatMap(({ meta }) => this.piecesOf(meta)))].filter((piece) => !this.#held.has(piece))
  }

  /** Held pieces that lie partly in the parts file. */
  piecesInParts(): number[] {
    return this.#piecesBetween().filter((piece) => this.#held.has(piece))
  }

  /** Whether an unfinished file may hold bytes that are not the torrent's. */
  isInDoubt({ meta, file }: PlacedFile): boolean {
    return !wasFinished(file) && this.piecesOf(meta).some((piece) => this.doubtful.has(piece) && !this.#held.has(piece))
  }

  /** Forgets the file's pieces. A shared piece stays doubtful, since the doubt may be about the neighbouring file. */
  dropPieces(meta: MetaFile): void {
    for (const piece of this.piecesOf(meta)) {
      this.#held.set(piece, false)
      if (!this.isShared(piece)) this.doubtful.set(piece, false)
    }
  }

  /** The layout for downloading and seeding. */
  layout(): Layout {
    for (const piece of this.#piecesBetween()) this.#partSlots.add(piece)
    return this.layoutWith((file) => (file && isInUse(file) ? file.path : null))
  }

  /** A layout that reads the files from the paths that `choose` gives. */
  layoutWith(choose: (file: StoredFile | null, index: number) => string | null): Layout {
    const { files, length, pieceLength } = this.meta
    const spans = files.map(({ offset, size }, index) => {
      const file = this.files[index] ?? null
      const path = choose(file, index)
      const readOnly = file?.state !== 'partial'
      return { offset, size, path: path && this.pathOf({ path }), stamp: file?.stamp ?? null, readOnly }
    })
    return { length, pieceLength, spans, partsPath: this.#partsPath, partSlots: [...this.#partSlots] }
  }

  record({ bitfield, stamps }: Checkpoint): void {
    this.#held = new PieceSet(pieceCount(this.meta), bitfield)
    for (const [index, stamp] of stamps) Object.assign(this.files[index] ?? {}, { stamp })
  }

  /** The bytes of a file that are there and right. An unfinished file never counts in full. */
  bytesHeld(index: number): number {
    const [file, meta] = [this.files[index], this.meta.files[index] as MetaFile]
    if (!file || !isInUse(file)) return 0
    if (file.state === 'whole' && !file.replaces) return meta.size
    return Math.min(this.#held.bytesOf(meta, this.meta.pieceLength), Math.max(meta.size - 1, 0))
  }

  toStored(): Pick<Transfer, 'files' | 'bitfield' | 'doubtful' | 'partSlots' | 'progress' | 'size' | 'skipFiles'> {
    let [held, size] = [0, 0]
    for (const [index, file] of this.meta.files.entries()) {
      if (this.skipped.has(index)) continue
      held += this.bytesHeld(index)
      size += file.size
    }
    for (const [at, byte] of this.#held.bytes.entries())
      this.doubtful.bytes[at] = (this.doubtful.bytes[at] ?? 0) & ~byte
    return {
      files: this.files.some((file) => file) ? this.files.map((file) => file && { ...file }) : null,
      bitfield: this.#held.toString(),
      doubtful: this.doubtful.bytes.some((byte) => byte) ? this.doubtful.toString() : null,
      partSlots: [...this.#partSlots],
      progress: size === 0 ? Number(this.isComplete) : held / size,
      size,
      skipFiles: [...this.skipped],
    }
  }

  /** Pieces that a file in use shares with one that is not. */
  #piecesBetween(): number[] {
    const [used, unused] = [new Set<number>(), new Set<number>()]
    for (const [index, meta] of this.meta.files.entries()) {
      const file = this.files[index]
      for (const piece of endPieces(meta, this.meta.pieceLength)) (file && isInUse(file) ? used : unused).add(piece)
    }
    return [...used].filter((piece) => unused.has(piece))
  }
}

/** A file's first and last piece, which are the only ones that it can share. */
function endPieces(meta: MetaFile, pieceLength: number): number[] {
  return meta.size === 0 ? [] : [...new Set(pieceRange(meta, pieceLength))]
}
