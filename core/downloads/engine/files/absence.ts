import { join } from 'node:path'
import { exactStatsAt } from '../../../platform/disk'
import type { StoredFile, Transfer } from '../../transfers/transfer-format'
import { isWithin, type KnownFolders } from './known-folders'
import { hasSize } from './stamps'

export interface Surroundings {
  folders: KnownFolders
  transfers: Transfer[]
  downloadDir: string
}

function filesOnDisk({ files }: Transfer): StoredFile[] {
  return (files ?? []).filter((file) => file?.stamp || file?.state === 'missing') as StoredFile[]
}

async function isAnyThere(folder: string, files: StoredFile[], mustHaveItsSize: boolean): Promise<boolean> {
  for (const { path, stamp } of files) {
    const stats = await exactStatsAt(join(folder, path)).catch(() => null)
    if (stats && (!mustHaveItsSize || hasSize(stamp, stats.size))) return true
  }
  return false
}

/**
 * For a transfer that has no files yet: the folder, at or above its own, that is empty or gone although other transfers
 * had files there. That folder is probably away, so no download should start in it.
 */
async function findFolderLostToOthers(
  folder: string,
  { folders, transfers, downloadDir }: Surroundings,
): Promise<string | null> {
  const isDownloadDirGone = isWithin(folder, downloadDir) && !(await exactStatsAt(downloadDir).catch(() => null))
  const suspect = (await folders.findEmptyStandIn(folder)) ?? (isDownloadDirGone ? downloadDir : null)
  const hadFiles = (other: Transfer): boolean =>
    isWithin(other.savePath ?? '', suspect ?? '') && filesOnDisk(other).length > 0
  return suspect !== null && transfers.some(hadFiles) ? suspect : null
}

/** The folder whose absence keeps the transfer waiting, if there is one. */
export async function findAbsentFolder(transfer: Transfer, surroundings: Surroundings): Promise<string | null> {
  const { folders } = surroundings
  const folder = transfer.savePath ?? ''
  const files = filesOnDisk(transfer)
  const drive = await folders.findAbsentDrive(folder)
  if (await isAnyThere(folder, files, drive !== null)) return null
  if (drive !== null) return drive
  if (files.length === 0) return findFolderLostToOthers(folder, surroundings)
  return (await folders.isSame(folder)) ? null : folder
}
