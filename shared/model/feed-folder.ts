import * as z from 'zod'

/*
 * A folder of feeds is only a path, such as "TV/Anime", on a feed or a rule. It exists while either names it, and blank
 * is the top of the list. A slash or backslash within one name is written after a backslash.
 */

export const MAX_FOLDER_DEPTH = 100

export function namesOf(path: string): string[] {
  const names = path.match(/(?:\\[\\/]|[^/])+/g) ?? []
  return names.map((name) => name.replace(/\\([\\/])/g, '$1').trim()).filter(Boolean)
}

export function pathOf(names: string[]): string {
  const tidied = names.map((name) => name.replace(/[\s\p{Cc}]+/gu, ' ').trim())
  return tidied.flatMap((name) => name.replace(/[\\/]/g, '\\$&') || []).join('/')
}

/** A path as typed, written in the one way that lets paths be compared as text. */
export const tidyPath = (typed: string): string => pathOf(namesOf(typed))

export const folderSchema = z
  .string()
  .overwrite(tidyPath)
  .refine((path) => namesOf(path).length <= MAX_FOLDER_DEPTH, `cannot be more than ${MAX_FOLDER_DEPTH} folders deep`)
export const namedFolderSchema = folderSchema.refine((path) => path !== '', 'needs a name')

/** Whether `path` is the folder or lies below it. Nothing is within a blank folder, so a blank never widens a rule. */
export function isWithin(path: string, folder: string): boolean {
  return folder !== '' && path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/')
}

export const parentOf = (path: string): string => pathOf(namesOf(path).slice(0, -1))

/** The folders on the way to `path`, outermost first, and then itself. */
export function pathsTo(path: string): string[] {
  const paths: string[] = []
  for (const name of namesOf(path)) paths.push((paths.length > 0 ? `${paths.at(-1)}/` : '') + pathOf([name]))
  return paths
}

/** What becomes of `path` when the folder `from` is renamed. */
export function renamed(path: string, from: string, to: string): string {
  return isWithin(path, from) ? to + path.slice(from.length) : path
}

const collator = new Intl.Collator('en', { numeric: true })

/** Every folder that these paths imply, by name, each followed by those inside it. */
export function foldersOf(paths: Iterable<string>): string[] {
  const all = Array.from(new Set([...new Set(paths)].flatMap(pathsTo)), (path) => ({ path, names: namesOf(path) }))
  all.sort(({ names: a }, { names: b }) => {
    const at = a.findIndex((name, index) => name !== b[index])
    const [x, y] = [a[at], b[at]]
    if (x === undefined || y === undefined) return a.length - b.length
    return collator.compare(x, y) || (x < y ? -1 : 1)
  })
  return all.map(({ path }) => path)
}

/** The folders that there are: those that a feed is in or a rule reads. */
export function foldersNamedBy(
  feeds: readonly { folder: string }[],
  rules: readonly { folders: string[] }[],
): string[] {
  return foldersOf([...feeds.map(({ folder }) => folder), ...rules.flatMap(({ folders }) => folders)])
}

/** The typed path, spelt as the known folders are where it differs from them only in case. */
export function spellAsKnown(typed: string, known: string[]): string {
  const path = tidyPath(typed)
  for (const start of pathsTo(path).reverse()) {
    const same = known.includes(start) ? start : known.find((other) => other.toLowerCase() === start.toLowerCase())
    if (same) return renamed(path, start, same)
  }
  return path
}

/** The counts include the folders inside it. */
export interface FolderView {
  path: string
  feeds: number
  unread: number
  failing: number
  /** The names of the rules that name it. */
  rules: string[]
}
