import { type BigIntStats, constants } from 'node:fs'
import { access, type FileHandle, lstat, open, rmdir } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { codeOf } from '../../../platform/storage/disk-errors'

const ZEROS = Buffer.alloc(2 ** 16)

export function isAbsence(error: unknown): boolean {
  return codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR'
}

export function statOrNull(path: string): Promise<BigIntStats | null> {
  return lstat(path, { bigint: true }).catch((error) => (isAbsence(error) ? null : Promise.reject(error)))
}

/**
 * While a file's stamp stays the same it need not be hashed again. The time of change catches an editor that puts the
 * time of modification back. The inode is left out, because some file systems renumber files that have not changed.
 */
export function stampOf({ size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${size}:${mtimeNs}:${ctimeNs}`
}

/** A new hard link changes only a file's time of change, which is the last part of its stamp. */
export function isSameButForLinks(stamp: string, before: string | null): boolean {
  return before?.startsWith(stamp.slice(0, stamp.lastIndexOf(':') + 1)) ?? false
}

export function hasSize(stamp: string | null, size: number | bigint): boolean {
  return stamp?.startsWith(`${size}:`) ?? false
}

export async function stampAt(path: string): Promise<string | null> {
  const stats = await statOrNull(path)
  return stats && stampOf(stats)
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

export function isBlank(bytes: Uint8Array): boolean {
  for (let start = 0; start < bytes.length; start += ZEROS.length) {
    const part = bytes.subarray(start, start + ZEROS.length)
    if (!ZEROS.subarray(0, part.length).equals(part)) return false
  }
  return true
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
