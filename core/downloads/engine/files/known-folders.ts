import type { BigIntStats } from 'node:fs'
import { opendir, stat } from 'node:fs/promises'
import { dirname, join, sep } from 'node:path'
import * as z from 'zod'
import type { Storage } from '../../../platform/storage/json-file'
import { ListFile } from '../../../platform/storage/list-file'

const folderSchema = z.object({
  path: z.string(),
  /** Tells the folder from another that stands in its place, such as the mount point under a drive. */
  identity: z.string(),
  /** A drive was mounted here. */
  isDrive: z.boolean(),
})
type Folder = z.infer<typeof folderSchema>

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep)
}

/** The folder and each one above it. */
function upwards(path: string): string[] {
  return dirname(path) === path ? [path] : [path, ...upwards(dirname(path))]
}

/** A drive that was pulled out fails in many ways, and each means that its folder is not there. */
function folderStats(path: string): Promise<BigIntStats | null> {
  return stat(path, { bigint: true }).catch(() => null)
}

async function describe(path: string): Promise<Folder | null> {
  const [stats, above] = await Promise.all([folderStats(path), folderStats(dirname(path))])
  if (!stats) return null
  return {
    path,
    identity: `${stats.ino}:${stats.birthtimeNs}`,
    isDrive: dirname(path) === path || stats.dev !== above?.dev,
  }
}

async function isEmpty(path: string): Promise<boolean> {
  const folder = await opendir(path).catch(() => null)
  return folder !== null && (await folder.read().finally(() => folder.close())) === null
}

/** Remembers download folders and their parents, so that an absent drive is not mistaken for an empty folder. */
export class KnownFolders {
  readonly #file: ListFile<Folder>

  constructor(storage: Storage) {
    this.#file = new ListFile(storage, join(storage.configDir, 'folders.json'), folderSchema)
  }

  /** Notes the folder as it is now. */
  async remember(path: string): Promise<void> {
    const now = (await Promise.all(upwards(path).map(describe))).filter((folder) => folder !== null)
    const isKnown = ({ path, identity, isDrive }: Folder): boolean =>
      this.#find(path)?.identity === identity && this.#find(path)?.isDrive === isDrive
    if (now.every(isKnown)) return
    await this.#file.change((all) => [...all.filter((old) => !now.some(({ path }) => path === old.path)), ...now])
  }

  /** A drive that was mounted at or above the folder, and is not now. */
  async findAbsentDrive(path: string): Promise<string | null> {
    for (const above of upwards(path)) if (this.#find(above)?.isDrive && !(await describe(above))?.isDrive) return above
    return null
  }

  /** Whether this is the folder that was last used. A folder that was never noted passes unless it is empty. */
  async isSame(path: string): Promise<boolean> {
    const [known, now] = [this.#find(path), await describe(path)]
    return now !== null && (known ? known.identity === now.identity : !(await isEmpty(path)))
  }

  /** The nearest folder at or above `path` that exists, if it is empty and is not the one that was there. */
  async findEmptyStandIn(path: string): Promise<string | null> {
    for (const above of upwards(path)) {
      if (await folderStats(above)) return (await isEmpty(above)) && !(await this.isSame(above)) ? above : null
    }
    return null
  }

  #find(path: string): Folder | undefined {
    return this.#file.entries.find((folder) => folder.path === path)
  }
}
