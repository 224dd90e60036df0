import { createHash, webcrypto } from 'node:crypto'
import pLimit from 'p-limit'
import { WeirError } from '../../../../shared/util/errors'
import { MIB } from '../../../../shared/util/units'
import { isAbsence, withFile } from '../../../platform/disk'
import { diskCause } from '../../../platform/storage/disk-errors'
import { HASH_LENGTH, type Metainfo } from '../../transfers/metainfo'
import type { DiskState, PlacedFile } from './disk-state'
import { type Layout, pieceSize, type Segment, segmenter } from './layout'

/** One piece is hashed while the next ones are read. */
const PIECES_AT_ONCE = 4
const QUICK_BYTES = 64 * MIB
/** Limits long checks, since many at once would only make a disk seek. Short checks bypass the limit. */
const longChecks = pLimit(2)

/** A long operation on a transfer's files, such as a check or a move. */
export interface Task {
  signal: AbortSignal
  onProgress(share: number): void
  /** May throw, to call off a check that would take too long. */
  beforeHashing?(bytes: number): void
}

export interface ReadPiece {
  piece: number
  /** Zeros stand for the bytes that are not on the disk. */
  data: Buffer
  segments: Segment[]
  /** `absent` if some of its bytes are not on the disk. */
  verdict: 'right' | 'wrong' | 'absent'
}

/** False if the file is not there or ends too soon. */
async function readSegment({ path, position, bytes }: Segment): Promise<boolean> {
  if (path === null) return false
  try {
    const { bytesRead } = await withFile(path, 'r', (file) => file.read(bytes, 0, bytes.length, position))
    return bytesRead === bytes.length
  } catch (error) {
    if (isAbsence(error)) return false
    throw new WeirError(`Cannot read ${path}: ${diskCause(error)}`)
  }
}

/** Reads each piece as the layout places it, and checks it against the torrent's hash. */
export async function hashPieces(
  { pieceHashes }: Metainfo,
  layout: Layout,
  pieces: number[],
  task: Task,
  onPiece: (read: ReadPiece) => unknown,
): Promise<void> {
  const segmentsOf = segmenter(layout)
  let next = 0

  async function hashSome(): Promise<void> {
    try {
      for (let piece = pieces[next++]; piece !== undefined; piece = pieces[next++]) {
        task.signal.throwIfAborted()
        const data = Buffer.alloc(pieceSize(layout, piece))
        const segments = segmentsOf(piece, 0, data)
        let isThere = true
        for (const segment of segments) isThere = (await readSegment(segment)) && isThere
        const hash = isThere ? Buffer.from(await webcrypto.subtle.digest('SHA-1', data)) : null
        const isRight = hash?.equals(pieceHashes.subarray(piece * HASH_LENGTH, (piece + 1) * HASH_LENGTH))
        await onPiece({ piece, data, segments, verdict: isRight ? 'right' : isThere ? 'wrong' : 'absent' })
        task.onProgress(Math.min(next / pieces.length, 1))
      }
    } finally {
      next = pieces.length
    }
  }

  async function hashAll(): Promise<void> {
    const lanes = Math.max(1, Math.min(PIECES_AT_ONCE, Math.floor(QUICK_BYTES / layout.pieceLength)))
    const outcomes = await Promise.allSettled(Array.from({ length: lanes }, hashSome))
    for (const outcome of outcomes) if (outcome.status === 'rejected') throw outcome.reason
  }

  if (pieces.length * layout.pieceLength <= QUICK_BYTES) return hashAll()
  // An abort also ends the wait for a turn, or removing a transfer would wait for other transfers' checks.
  let hasBegun = false
  await new Promise<void>((resolve, reject) => {
    task.signal.addEventListener('abort', () => hasBegun || reject(task.signal.reason), { once: true })
    longChecks(() => {
      hasBegun = true
      return hashAll()
    }).then(resolve, reject)
  })
}

/** A hash of the file's bytes in the pieces that it shares with other files. Undefined if it shares none. */
export async function hashEdges(state: DiskState, { index, meta, file }: PlacedFile): Promise<string | undefined> {
  const { pieceLength } = state.meta
  const shared = state.piecesOf(meta).filter((piece) => state.isShared(piece))
  if (shared.length === 0) return undefined
  const hash = createHash('sha1')
  for (const piece of shared) {
    const position = Math.max(piece * pieceLength - meta.offset, 0)
    const bytes = Buffer.alloc(Math.min((piece + 1) * pieceLength - meta.offset, meta.size) - position)
    await readSegment({ index, path: state.pathOf(file), inParts: false, position, bytes })
    hash.update(bytes)
  }
  return hash.digest('base64url')
}
