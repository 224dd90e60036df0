import { type BigIntStats, constants, createReadStream, createWriteStream, type Stats } from 'node:fs'
import { access, type FileHandle, lstat, open, rm, rmdir, stat, utimes } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { MIB } from '../../shared/util/units'
import { codeOf } from './storage/disk-errors'

const COPY_CHUNK = MIB

export function isAbsence(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR'
}

function nullIfAbsent(error: unknown): null {
  if (isAbsence(error)) return null
  throw error
}

/** What is at a path, without following a link. Null if nothing is. */
export function statsAt(path: string): Promise<Stats | null> {
  return lstat(path).catch(nullIfAbsent)
}

/** With times to the nanosecond and whole inode numbers. */
export function exactStatsAt(path: string): Promise<BigIntStats | null> {
  return lstat(path, { bigint: true }).catch(nullIfAbsent)
}

/** The device that a folder is on, or would be on once it is made. */
export function diskOf(folder: string): Promise<number | null> {
  return stat(folder).then(
    ({ dev }) => dev,
    () => (dirname(folder) === folder ? null : diskOf(dirname(folder))),
  )
}

/** The mode counts too, since the system lets root write to a file that the user has made read-only. */
export function isReadOnly(path: string, { mode }: BigIntStats): Promise<boolean> {
  return access(path, constants.W_OK).then(
    () => (mode & 0o222n) === 0n,
    () => true,
  )
}

export async function withFile<Result>(
  path: string,
  flags: string | number,
  use: (file: FileHandle) => Promise<Result>,
): Promise<Result> {
  const file = await open(path, flags, 0o600)
  return use(file).finally(() => file.close())
}

/** Resolves once the file's data would survive a power cut. Windows flushes only through a handle that may write. */
export function flushFile(path: string): Promise<void> {
  return withFile(path, process.platform === 'win32' ? 'r+' : 'r', (file) => file.sync())
}

/** Makes a folder's new names survive a power cut, on the file systems that can. */
export function flushFolder(path: string): Promise<void> {
  return flushFile(path).catch(() => {})
}

/** Copies a file with its times, and flushes the copy. */
export async function copyWhole(
  source: string,
  target: string,
  signal: AbortSignal,
  onBytes?: (count: number) => void,
): Promise<void> {
  const { atime, mtime, mode } = await stat(source)
  await rm(target, { force: true })
  const reading = createReadStream(source, { highWaterMark: COPY_CHUNK })
  const writing = createWriteStream(target, { flags: 'wx', mode })
  await Promise.all([pipeline(reading, writing, { signal }), reading.on('data', ({ length }) => onBytes?.(length))])
  await utimes(target, atime, mtime)
  await flushFile(target)
}

/** The folders that lead to these paths, deepest first. */
export function foldersOf(paths: string[]): string[] {
  const folders = new Set<string>()
  for (const path of paths) for (let above = dirname(path); above !== '.'; above = dirname(above)) folders.add(above)
  return [...folders].sort((a, b) => b.length - a.length)
}

/** Removes those of the paths' own folders that are empty. */
export async function pruneFolders(folder: string, paths: string[]): Promise<void> {
  for (const path of foldersOf(paths)) await rmdir(join(folder, path)).catch(() => {})
}
