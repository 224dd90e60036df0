import { basename, dirname, join, sep } from 'node:path'
import { exactStatsAt, foldersOf } from '../../../platform/disk'
import { safeName } from '../../../platform/paths'
import type { MetaFile } from '../../transfers/metainfo'
import type { StoredFile } from '../../transfers/transfer-format'

function numbered(name: string, number: number, isFile: boolean): string {
  if (number === 1) return name
  const extension = (isFile && /(?<=.)(\.tar)?\.\w{1,8}$/.exec(name)?.[0]) || ''
  return `${name.slice(0, name.length - extension.length)} (${number})${extension}`
}

/** Where the user sees the file: one that is being repaired is written under another name meanwhile. */
export function shownPath({ path, replaces }: StoredFile): string {
  return replaces?.path ?? path
}

/** The name that the torrent has in the save folder. */
export function rootOf(files: (StoredFile | null)[] | null): string {
  const file = files?.find((file) => file)
  return (file && shownPath(file).split(sep)[0]) ?? ''
}

/** The torrent's own name for the first choice, then "name (2)" and so on. */
export function rootChoice([first]: MetaFile[], choice: number): string {
  return numbered(safeName(first?.parts[0] ?? ''), choice, first?.parts.length === 1)
}

/** Paths that stay inside the save folder and differ from one another, on any file system. */
export function safePaths(files: MetaFile[], root: string): string[] {
  const used = new Map<string, number>()
  return files.map(({ parts }) => {
    const names = [root, ...parts.slice(1).map((part) => safeName(part))]
    const [folder, name] = [names.slice(0, -1), names.at(-1) ?? '']
    const key = join(...names).toLowerCase()
    for (let number = used.get(key) ?? 1; ; number++) {
      const path = join(...folder, numbered(name, number, true))
      if (used.has(path.toLowerCase())) continue
      used.set(key, number + 1).set(path.toLowerCase(), used.get(path.toLowerCase()) ?? 2)
      return path
    }
  })
}

/** The numbered form of `plain` that comes after `current`. The number only rises, so no name is tried twice. */
export function nextName(plain: string, current: string, lowerCaseTaken: Set<string>): string {
  const used = current === plain ? 1 : Number(/ \((\d+)\)[^ ]*$/.exec(current)?.[1] ?? 1)
  for (let number = used + 1; ; number++) {
    const path = join(dirname(plain), numbered(basename(plain), number, true))
    if (!lowerCaseTaken.has(path.toLowerCase())) return path
  }
}

/** A file or a link where one of the torrent's own folders would go. A link could lead out of the save folder. */
export async function findBlockedFolder(folder: string, paths: string[]): Promise<string | null> {
  for (const path of foldersOf(paths))
    if ((await exactStatsAt(join(folder, path)))?.isDirectory() === false) return path
  return null
}
