import { stat, statfs } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { exactStatsAt, isAbsence } from '../../../platform/disk'
import type { Transfer } from '../../transfers/transfer-format'
import { rootChoice, safePaths } from './names'
import type { TransferFiles } from './transfer-files'

const BLOCK_BYTES = 512

export interface Disk {
  device: bigint
  free: number
}

/** The file system that the folder is on, or will be on once it is made. Null if it does not tell its free space. */
export async function diskOf(folder: string): Promise<Disk | null> {
  try {
    const [{ dev }, { bavail, bsize, blocks }] = await Promise.all([stat(folder, { bigint: true }), statfs(folder)])
    return blocks > 0 ? { device: dev, free: bavail * bsize } : null
  } catch (error) {
    return isAbsence(error) && dirname(folder) !== folder ? diskOf(dirname(folder)) : null
  }
}

/** The room that a file takes, which leaves out the holes of a sparse one. */
async function roomTaken(path: string): Promise<number> {
  const stats = await exactStatsAt(path).catch(() => null)
  return stats?.isFile() ? Math.min(Number(stats.size), Number(stats.blocks) * BLOCK_BYTES) : 0
}

/** The room that the ticked files take already. Before the first start, whatever has their names counts. */
export async function roomTakenBy(transfer: Transfer, files: Pick<TransferFiles, 'stateOf'>): Promise<number> {
  const folder = transfer.savePath ?? ''
  if (!transfer.files && !(await exactStatsAt(folder).catch(() => null))) return 0
  const state = await files.stateOf(transfer)
  if (!state) return 0
  const { meta, skipped } = state
  const paths = transfer.files
    ? transfer.files.map((file) => (file?.state === 'displaced' ? undefined : file?.path))
    : safePaths(meta.files, rootChoice(meta.files, 1))
  let taken = 0
  for (const [index, { size }] of meta.files.entries()) {
    const path = paths[index]
    if (path && !skipped.has(index)) taken += Math.min(size, await roomTaken(join(folder, path)))
  }
  return taken
}
