import { readdirSync, type Stats, statSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf } from '../../platform/storage/disk-errors'

/** What Weir stores at the top of a config folder, besides caches, the log and the lock. A restore replaces these. */
export const STATE = [
  'settings.json',
  'machine.json',
  'clients.json',
  'certificates.json',
  'folders.json',
  'rss',
  'transfers',
  'jobs',
  'collect',
  'library',
  'notices',
]

/** Folders of the user's own files. A restore adds to them, and deletes nothing. */
export const USER_FOLDERS = ['filters', 'config', 'output']

const MAX_DEPTH = 12

/** A symbolic link that leads nowhere, or round in a circle, holds nothing. */
function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false })
  } catch (error) {
    if (codeOf(error) !== 'ELOOP') throw error
  }
}

function filesAt(root: string, path: string, depth: number): string[] {
  const stats = statsOf(join(root, path))
  if (!stats?.isDirectory()) return stats?.isFile() ? [path] : []
  const names = depth < MAX_DEPTH ? readdirSync(join(root, path)) : []
  return names.flatMap((name) => filesAt(root, `${path}/${name}`, depth + 1))
}

/** The stored files, by their paths within the folder. Second copies and unfinished saves are left out. */
export function stateFilesIn(configDir: string): string[] {
  return STATE.flatMap((name) => filesAt(configDir, name, 0)).filter((path) => !/\.(bak|tmp-\w+)$/.test(path))
}

export function userFilesIn(configDir: string): string[] {
  return USER_FOLDERS.flatMap((name) => filesAt(configDir, name, 0))
}
