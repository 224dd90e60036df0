import { lstat, realpath } from 'node:fs/promises'
import { basename, dirname, isAbsolute, join, relative, sep } from 'node:path'

/** Where a full path leads once its links are followed. It need not exist yet. Null if a link on the way is broken. */
export async function realPathOf(path: string): Promise<string | null> {
  const real = await realpath(path).catch(() => null)
  if (real !== null) return real
  if (dirname(path) === path || (await lstat(path).catch(() => null))) return null
  const parent = await realPathOf(dirname(path))
  return parent && join(parent, basename(path))
}

/** Whether `path` is the folder or lies below it, by their names alone. */
export function liesIn(path: string, folder: string): boolean {
  const way = relative(folder, path)
  return way.split(sep)[0] !== '..' && !isAbsolute(way)
}

/** Whether a file at `path` would land in the folder. Case is ignored, as some file systems ignore it. */
export async function leadsInto(path: string, folder: string): Promise<boolean> {
  const [from, to] = await Promise.all([realPathOf(path), realPathOf(folder)])
  return liesIn((from ?? path).toLowerCase(), (to ?? folder).toLowerCase())
}
