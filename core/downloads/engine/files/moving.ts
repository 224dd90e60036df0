import { constants, createReadStream } from 'node:fs'
import { access, mkdir, rename, rm, stat } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import type { Removal } from '../../../../shared/model/transfer'
import { WeirError } from '../../../../shared/util/errors'
import { MIB } from '../../../../shared/util/units'
import {
  copyWhole,
  exactStatsAt,
  flushFile,
  flushFolder,
  foldersOf,
  pruneFolders,
  withFile,
} from '../../../platform/disk'
import { codeOf, diskCause } from '../../../platform/storage/disk-errors'
import type { StoredFile } from '../../transfers/transfer-format'
import { mayBeOneFolder } from './aliases'
import type { Task } from './hashing'
import { findBlockedFolder } from './names'
import { stampAt, stampOf } from './stamps'

const COPY_SUFFIX = '.weir-move'
const CHUNK = MIB

/** A file to move. Its stamp is kept up to date, so that a move causes no hashing. */
export type Movable = Pick<StoredFile, 'path' | 'stamp'> & { isOwn?: boolean }

export interface Move {
  from: string
  to: string
  files: Movable[]
  /** Another transfer uses this file, so it is copied and stays. */
  isShared(path: string, stamp: string): boolean
  task: Task
}

async function holdSameBytes(first: string, second: string, signal: AbortSignal): Promise<boolean> {
  const [a, b] = await Promise.all([exactStatsAt(first), exactStatsAt(second)])
  if (!a?.isFile() || !b?.isFile() || a.size !== b.size) return false
  return withFile(second, 'r', async (other) => {
    for await (const chunk of createReadStream(first, { highWaterMark: CHUNK, signal }) as AsyncIterable<Buffer>) {
      const { buffer } = await other.read(Buffer.alloc(chunk.length), 0, chunk.length)
      if (!buffer.equals(chunk)) return false
    }
    return true
  })
}

/** Whether both paths may name one file. If they do, the file would pass for its own copy and be deleted. */
function isInPlace(source: string, target: string): Promise<boolean> {
  return mayBeOneFolder(dirname(source), dirname(target))
}

/**
 * The first half of a move, after which it can still be called off: checks that nothing is in the way, and copies what
 * cannot simply be renamed to temporary names in the new folder. Gives the files of which it found a copy there.
 */
export async function prepareMove({ from, to, files, isShared, task }: Move): Promise<Movable[]> {
  const blocked = await findBlockedFolder(
    to,
    files.map(({ path }) => path),
  )
  if (blocked) throw new WeirError(`${join(to, blocked)} is in the way`)
  await mkdir(to, { recursive: true })
  const { dev } = await stat(to, { bigint: true })
  const toCopy: { path: string; size: number }[] = []
  const alreadyThere: Movable[] = []
  const foldersToFill = new Set<string>()
  for (const file of files) {
    const [source, target] = [join(from, file.path), join(to, file.path)]
    const stats = await exactStatsAt(source)
    if (!stats?.isFile()) continue
    if (await exactStatsAt(target)) {
      if (await isInPlace(source, target)) continue
      if (!(await holdSameBytes(source, target, task.signal))) throw new WeirError(`another ${target} is in the way`)
      alreadyThere.push(file)
    } else {
      foldersToFill.add(dirname(target))
      if (stats.dev !== dev || isShared(source, stampOf(stats)))
        toCopy.push({ path: file.path, size: Number(stats.size) })
    }
  }
  for (const folder of foldersToFill) {
    await mkdir(folder, { recursive: true })
    await access(folder, constants.W_OK)
  }
  const total = toCopy.reduce((sum, { size }) => sum + size, 0)
  let copied = 0
  for (const { path } of toCopy) {
    await copyWhole(join(from, path), join(to, path) + COPY_SUFFIX, task.signal, (count) => {
      copied += count
      task.onProgress(copied / total)
    })
  }
  return alreadyThere
}

export async function callOffMove({ to, files }: Move): Promise<void> {
  for (const { path } of files) await rm(join(to, path) + COPY_SUFFIX, { force: true }).catch(() => {})
  await pruneFolders(
    to,
    files.map(({ path }) => path),
  )
}

/** Renames a file. False if the paths are on different disks, or the file may not be taken out of its folder. */
function tryRename(source: string, target: string): Promise<boolean> {
  return rename(source, target).then(
    () => true,
    (error) => (/^(EXDEV|EACCES|EPERM|EROFS)$/.test(codeOf(error) ?? '') ? false : Promise.reject(error)),
  )
}

/** Moves one file. Gives the reason if the old file has to stay. */
async function moveFile({ from, to, isShared, task: { signal } }: Move, file: Movable): Promise<string | null> {
  const [source, target] = [join(from, file.path), join(to, file.path)]
  const spare = target + COPY_SUFFIX
  const [stats, isTaken] = [await exactStatsAt(source), (await exactStatsAt(target)) !== null]
  if (!stats?.isFile()) {
    if (await exactStatsAt(spare)) await (isTaken ? rm(spare) : rename(spare, target))
    return stats && 'it is a link or a folder'
  }
  const stamp = stampOf(stats)
  if (isTaken) {
    if (await isInPlace(source, target)) return null
    await rm(spare, { force: true })
    if (!(await holdSameBytes(source, target, signal))) return 'another file has come in its way'
    await flushFile(target)
  } else {
    await mkdir(dirname(target), { recursive: true })
    if (await holdSameBytes(source, spare, signal)) await rename(spare, target)
    else if (isShared(source, stamp) || !(await tryRename(source, target))) {
      await copyWhole(source, spare, signal)
      await rename(spare, target)
    } else await rm(spare, { force: true })
  }
  const left = await stampAt(source)
  if (left !== null && left !== stamp) return 'it changed during the move'
  if (file.stamp === stamp) file.stamp = await stampAt(target)
  if (left === null || isShared(source, stamp)) return null
  await flushFolder(dirname(target))
  return rm(source).then(
    () => null,
    (error) => `it could not be deleted: ${diskCause(error)}`,
  )
}

/**
 * The second half of a move, which can be run again after a crash at any point. An old file is deleted only once the
 * new one has been compared with it and is on the disk. Gives the old files that had to stay.
 */
export async function completeMove(move: Move): Promise<Removal['stayed']> {
  const stayed: Removal['stayed'] = []
  for (const file of move.files) {
    const why = await moveFile(move, file)
    if (why) stayed.push({ path: join(move.from, file.path), why })
  }
  // Folders are flushed once, at the end: after a power cut a renamed file is under one name or the other anyway.
  const paths = move.files.map(({ path }) => path)
  for (const folder of [...foldersOf(paths), '.']) await flushFolder(join(move.to, folder))
  await pruneFolders(move.from, paths)
  return stayed
}
