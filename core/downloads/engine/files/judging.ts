import type { BigIntStats } from 'node:fs'
import { exactStatsAt, flushFile, isReadOnly } from '../../../platform/disk'
import { FINISHED_BY, type StoredFile } from '../../transfers/transfer-format'
import { type DiskState, type PlacedFile, wasFinished } from './disk-state'
import { isBlank } from './extents'
import { hashEdges, hashPieces, type Task } from './hashing'
import type { FileUsers } from './other-transfers'
import { hasSize, stampAt, stampOf } from './stamps'

/** A file system's clock and the process's differ by a little. */
const CLOCK_SLACK_MS = 20

/** A file whose stamp is not the stored one, and what hashing it showed. */
interface Suspect extends PlacedFile {
  stats: BigIntStats
  isReadOnly: boolean
  /** A piece is right and not just zeros, so the file is this torrent's at least in part. */
  hasRightData: boolean
  /** A piece that is this file's alone holds other data. */
  hasWrongData: boolean
  hasWrongSharedPiece: boolean
  /** Pieces that are not right, but where this file holds more than zeros. */
  doubtful: number[]
}

export interface JudgingOptions {
  task: Task
  /** Every file is hashed, whatever its stamp. */
  hashAll: boolean
  /** A finished file that has gone is `missing`. Otherwise it is fetched again. */
  isTransferFinished: boolean
  usersOf(): FileUsers
}

function isUnchanged({ file: { stamp }, meta }: PlacedFile, stats: BigIntStats): boolean {
  if (!stamp?.startsWith(FINISHED_BY)) return stamp === stampOf(stats)
  return Number(stats.size) === meta.size && stats.ctimeMs <= Number(stamp.slice(FINISHED_BY.length)) + CLOCK_SLACK_MS
}

/** An empty file in the place of one that Weir has not made counts as no file. */
export function isYetToBeMade(file: StoredFile, stats: BigIntStats): boolean {
  return file.stamp === null && !wasFinished(file) && stats.isFile() && stats.size === 0n
}

function noteAbsence(state: DiskState, { index, file, meta }: PlacedFile, isTransferFinished: boolean): void {
  if (file.stamp !== null) state.dropPieces(meta)
  file.stamp = null
  if (state.skipped.has(index)) state.files[index] = null
  else if (file.state !== 'missing') file.state = wasFinished(file) && isTransferFinished ? 'missing' : 'partial'
}

function piecesToHash(state: DiskState, { file, meta, stats }: Suspect): number[] {
  const size = Number(stats.size)
  if (!stats.isFile() || (wasFinished(file) && size !== meta.size)) return []
  return state.piecesOf({ ...meta, size: Math.min(size, meta.size) })
}

function hasOwnPieces(state: DiskState, { meta }: PlacedFile): boolean {
  return state.piecesOf(meta).every((piece) => state.isShared(piece) || state.held.has(piece))
}

async function judgeFinished(state: DiskState, suspect: Suspect): Promise<StoredFile['state']> {
  const { file, meta, stats, hasWrongSharedPiece } = suspect
  if (!stats.isFile() || Number(stats.size) !== meta.size || !hasOwnPieces(state, suspect)) return 'changed'
  const edgeHash = await hashEdges(state, suspect)
  if (file.edgeHash === undefined ? hasWrongSharedPiece : edgeHash !== file.edgeHash) return 'changed'
  if (state.piecesOf(meta).every((piece) => state.held.has(piece))) file.edgeHash = edgeHash
  return 'whole'
}

/** Nothing is written to a partial file until its doubtful pieces have arrived and agree with it. */
function judgeUnfinished(state: DiskState, suspect: Suspect, users: FileUsers): StoredFile['state'] {
  const { file, meta, stats, hasRightData, hasWrongData, doubtful } = suspect
  const size = Number(stats.size)
  const isItsOwn = file.state === 'partial' && file.stamp !== null
  const use = isItsOwn ? null : users.usageAt(state.pathOf(file))
  if (!stats.isFile() || size > meta.size || use === 'unfinished') return 'displaced'
  const mayBeWhole = size === meta.size && hasOwnPieces(state, suspect)
  if (use === 'finished') return mayBeWhole ? 'borrowed' : 'displaced'
  const mayBeRight = !hasWrongData && (file.isOwn || (size === meta.size && doubtful.length > 0))
  if (!hasRightData && !mayBeRight && size > 0) return 'displaced'
  return mayBeWhole && suspect.isReadOnly && !isItsOwn ? 'borrowed' : 'partial'
}

/** Looks at every file. Those that are gone are noted, and those that may have changed are returned. */
async function findSuspects(state: DiskState, options: JudgingOptions): Promise<Suspect[]> {
  const suspects: Suspect[] = []
  for (const placed of state.placed()) {
    options.task.signal.throwIfAborted()
    const stats = await exactStatsAt(state.pathOf(placed.file))
    if (!stats || isYetToBeMade(placed.file, stats)) noteAbsence(state, placed, options.isTransferFinished)
    else if (!options.hashAll && isUnchanged(placed, stats)) placed.file.stamp = stampOf(stats)
    else {
      const nothingSeen = { hasRightData: false, hasWrongData: false, hasWrongSharedPiece: false, doubtful: [] }
      suspects.push({
        ...placed,
        stats,
        isReadOnly: await isReadOnly(state.pathOf(placed.file), stats),
        ...nothingSeen,
      })
    }
  }
  return suspects
}

async function hashSuspects(state: DiskState, suspects: Suspect[], task: Task): Promise<void> {
  const byIndex = new Map(suspects.map((suspect) => [suspect.index, suspect]))
  const pieces = new Set(suspects.flatMap((suspect) => piecesToHash(state, suspect)))
  const layout = state.layoutWith((file, index) => {
    const isReadable = byIndex.get(index)?.stats.isFile() ?? (file?.stamp && !/changed|displaced/.test(file.state))
    return file && isReadable ? file.path : null
  })
  for (const { meta } of suspects) state.dropPieces(meta)
  await hashPieces(state.meta, layout, [...pieces], task, ({ piece, segments, verdict }) => {
    state.held.set(piece, verdict === 'right')
    for (const { index, bytes } of segments) {
      const suspect = byIndex.get(index)
      if (!suspect) continue
      suspect.hasWrongSharedPiece ||= verdict === 'wrong' && state.isShared(piece)
      if (isBlank(bytes)) continue
      suspect.hasRightData ||= verdict === 'right'
      suspect.hasWrongData ||= verdict === 'wrong' && !state.isShared(piece)
      if (verdict !== 'right') suspect.doubtful.push(piece)
    }
  })
  // Hashed data may be only in the system's cache, as after a copy or a kill, so it is flushed before it counts. A
  // failure is ignored: it means that the file is read-only.
  for (const { file, hasRightData } of suspects) if (hasRightData) await flushFile(state.pathOf(file)).catch(() => {})
}

/**
 * Brings the state up to date with the disk, file by file, and writes to no file. Gives the files that were hashed and
 * hold some of the torrent's data.
 */
export async function judgeFiles(state: DiskState, options: JudgingOptions): Promise<PlacedFile[]> {
  const suspects = await findSuspects(state, options)
  if (suspects.length === 0) return []
  const toHash = suspects.reduce((sum, suspect) => sum + piecesToHash(state, suspect).length, 0)
  options.task.beforeHashing?.(toHash * state.meta.pieceLength)
  await hashSuspects(state, suspects, options.task)
  for (const suspect of suspects)
    if (wasFinished(suspect.file)) suspect.file.state = await judgeFinished(state, suspect)

  // Other transfers' files are listed after the last `await`, so that two transfers cannot both take over one file.
  const users = options.usersOf()
  for (const suspect of suspects) {
    const { file, stats, doubtful } = suspect
    if (!wasFinished(file)) file.state = judgeUnfinished(state, suspect, users)
    file.stamp = stampOf(stats)
    if (file.state === 'partial' || file.state === 'borrowed')
      for (const piece of doubtful) state.doubtful.set(piece, true)
  }
  for (const { file, meta } of suspects)
    if (file.state === 'changed' || file.state === 'displaced') state.dropPieces(meta)
  return suspects.filter(({ hasRightData }) => hasRightData)
}

/** Marks as whole the files whose pieces are all on the disk. */
export async function markWholeFiles(state: DiskState): Promise<void> {
  for (const placed of state.placed()) {
    const { file, meta } = placed
    const isUnfinished = file.state === 'partial' || file.state === 'borrowed'
    if (
      !isUnfinished ||
      !hasSize(file.stamp, meta.size) ||
      state.held.bytesOf(meta, state.meta.pieceLength) < meta.size
    )
      continue
    const edgeHash = await hashEdges(state, placed)
    if ((await stampAt(state.pathOf(file))) === file.stamp) Object.assign(file, { state: 'whole', edgeHash })
  }
}
