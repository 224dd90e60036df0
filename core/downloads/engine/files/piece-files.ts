import { constants } from 'node:fs'
import pLimit from 'p-limit'
import { groupBy } from '../../../../shared/util/collections'
import { WeirError } from '../../../../shared/util/errors'
import { exactStatsAt, flushFile, isAbsence, withFile } from '../../../platform/disk'
import { Serial } from '../../../platform/serial'
import { diskCause } from '../../../platform/storage/disk-errors'
import { PieceSet } from '../pieces'
import { extentsOf, findDue, writeExtents } from './extents'
import { type Layout, pieceCount, type Segment, type Span, segmenter } from './layout'
import { stampOf } from './stamps'

const FLUSHES_AT_ONCE = 3

/** A file is not as it was left, so it has to be judged again before anything more is read or written. */
export class FileDisturbed extends WeirError {
  /** The file that was found to hold other data than the torrent's. */
  readonly differing: number | null

  constructor(path: string | null, differing: number | null = null) {
    super(`${path} has changed`)
    this.differing = differing
  }
}

/** What is safely on the disk. */
export interface Checkpoint {
  bitfield: string
  /** Of the files written since the last checkpoint. */
  stamps: [index: number, stamp: string][]
}

function explain(verb: string, path: string | null, error: unknown): WeirError {
  if (error instanceof WeirError) return error
  return isAbsence(error) ? new FileDisturbed(path) : new WeirError(`Cannot ${verb} ${path}: ${diskCause(error)}`)
}

/**
 * Reads and writes a torrent's pieces. A file is touched only while its stamp is the one that it was left with, and a
 * write only ever fills zeros, so nothing that someone else put there is lost. No file is created or kept open.
 */
export class PieceFiles {
  readonly #spans: Span[]
  readonly #segments: ReturnType<typeof segmenter>
  readonly #held: PieceSet
  readonly #writes = new Serial()
  readonly #checkpoints = new Serial()
  /** Written and not yet flushed, by path, with the span's index unless it is the parts file. */
  #unflushed = new Map<string, number | null>()
  #hasNews = false
  /** A flush failed. A later one may succeed although the data is lost, so no more pieces are reported as safe. */
  #hasLostData = false
  #queued = new Map<number, Uint8Array>()
  #nextWrite: Promise<void> | null = null
  #isWriting = false

  constructor(layout: Layout, bitfield: string | null) {
    this.#spans = layout.spans.map((span) => ({ ...span }))
    this.#segments = segmenter(layout)
    this.#held = new PieceSet(pieceCount(layout), bitfield)
  }

  async read(piece: number, start: number, length: number): Promise<Buffer> {
    const buffer = Buffer.alloc(length)
    for (const { index, path, inParts, position, bytes } of this.#segments(piece, start, buffer)) {
      if (path === null) throw new WeirError('That piece is not stored')
      const span = this.#spans[index] as Span
      await withFile(path, 'r', async (file) => {
        const expected = span.stamp
        const { bytesRead } = await file.read(bytes, 0, bytes.length, position)
        const stamp = inParts ? expected : stampOf(await file.stat({ bigint: true }))
        const isOwnChange = this.#isWriting || span.stamp !== expected
        if (bytesRead < bytes.length || (stamp !== expected && !isOwnChange)) throw new FileDisturbed(path)
      }).catch((error) => Promise.reject(explain('read', path, error)))
    }
    return buffer
  }

  /** Takes a verified piece. Pieces that arrive together share one opening of each file. */
  write(piece: number, data: Uint8Array): Promise<void> {
    this.#queued.set(piece, data)
    this.#nextWrite ??= this.#writes.run(() => this.#writeQueued())
    return this.#nextWrite
  }

  /** Flushes what has been written, and only then reports it as safe. Null if nothing is new. */
  checkpoint(): Promise<Checkpoint | null> {
    return this.#checkpoints.run(async () => {
      const taken = await this.#writes.run(() => this.#takeUnflushed())
      if (!taken) return null
      await pLimit(FLUSHES_AT_ONCE).map(taken.paths, (path) =>
        flushFile(path).catch((error) => {
          this.#hasLostData = true
          throw explain('write', path, error)
        }),
      )
      return taken.checkpoint
    })
  }

  #takeUnflushed(): { paths: string[]; checkpoint: Checkpoint } | null {
    if (!this.#hasNews || this.#hasLostData) return null
    const unflushed = this.#unflushed
    this.#unflushed = new Map()
    this.#hasNews = false
    const stamps = [...unflushed.values()].flatMap((index): Checkpoint['stamps'] =>
      index === null ? [] : [[index, this.#spans[index]?.stamp ?? '']],
    )
    return { paths: [...unflushed.keys()], checkpoint: { bitfield: this.#held.toString(), stamps } }
  }

  async #writeQueued(): Promise<void> {
    const pieces = this.#queued
    this.#queued = new Map()
    this.#nextWrite = null
    const segments = [...pieces].flatMap(([piece, data]) => this.#segments(piece, 0, data))
    this.#isWriting = true
    try {
      for (const [path, ofFile] of groupBy(segments, ({ path }) => path)) {
        if (path === null) throw new WeirError('That piece was not asked for')
        await this.#writeFile(path, ofFile).catch((error) => Promise.reject(explain('write', path, error)))
      }
    } finally {
      this.#isWriting = false
    }
    for (const piece of pieces.keys()) this.#held.set(piece, true)
    this.#hasNews = true
  }

  async #writeFile(path: string, segments: Segment[]): Promise<void> {
    const { index, inParts } = segments[0] as Segment
    const extents = extentsOf(segments)
    if (inParts) {
      this.#unflushed.set(path, null)
      return withFile(path, constants.O_WRONLY | constants.O_CREAT, (file) => writeExtents(file, extents))
    }
    const span = this.#spans[index] as Span
    let written: bigint | null = null
    try {
      await withFile(path, span.readOnly ? 'r' : 'r+', async (file) => {
        const stats = await file.stat({ bigint: true })
        if (stampOf(stats) !== span.stamp) throw new FileDisturbed(path)
        const due = await findDue(file, Number(stats.size), extents, span.readOnly)
        if (!due) throw new FileDisturbed(path, index)
        if (!span.readOnly) this.#unflushed.set(path, index)
        if (due.length > 0) written = stats.ino
        await writeExtents(file, due)
      })
    } finally {
      // The stamp is read after closing, which is when Windows and network shares set a file's time.
      const stats = written === null ? null : await exactStatsAt(path)
      if (stats?.ino === written) span.stamp = stampOf(stats)
    }
  }
}
