import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { exactStatsAt } from '../../../platform/disk'
import { newId } from '../../../platform/ids'

/** Whether a file that is made in one folder shows in the other. Null if none can be made. */
async function showsIn(folder: string, other: string): Promise<boolean | null> {
  const name = `.weir-${newId(6)}`
  try {
    await writeFile(join(folder, name), '', { flag: 'wx' })
  } catch {
    return null
  }
  return exactStatsAt(join(other, name))
    .then((stats) => stats !== null)
    .finally(() => rm(join(folder, name), { force: true }))
}

/**
 * Whether two paths may lead to one folder, by a link, a second mount or a pool of disks. A test file is written,
 * because shares and pools have inodes of their own. It is tried both ways, because a pool shows a disk's files while
 * the disk may not show the pool's.
 */
export async function mayBeOneFolder(first: string, second: string): Promise<boolean> {
  const seen = [await showsIn(first, second), await showsIn(second, first)]
  return seen.includes(true) || !seen.includes(false)
}
