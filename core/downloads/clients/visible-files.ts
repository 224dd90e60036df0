import type { Stats } from 'node:fs'
import { lstat } from 'node:fs/promises'
import { isAbsolute, join } from 'node:path'
import type { RemoteFile } from './remote-api'

/** Transmission and qBittorrent may add these to the name of an unfinished file. */
const SUFFIXES = ['', '.part', '.!qB']

export interface VisibleFile extends RemoteFile {
  stats: Stats
}

async function statsOf(path: string): Promise<Stats | null> {
  for (const suffix of SUFFIXES) {
    const stats = await lstat(path + suffix).catch(() => null)
    if (stats) return stats
  }
  return null
}

/** Those of a client's files that Weir can see in a folder. The client may have others, as on another computer. */
export async function findVisible(folder: string, files: RemoteFile[]): Promise<VisibleFile[]> {
  if (!isAbsolute(folder)) return []
  const found = await Promise.all(
    files.map(async (file) => ({ ...file, stats: await statsOf(join(folder, file.path)) })),
  )
  return found.filter((file): file is VisibleFile => file.stats !== null)
}
