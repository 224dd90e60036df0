import { rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { flushFolder, statsAt } from '../../platform/disk'
import { makeDraft } from './library-disk'
import { isUntouched, type Placed, type PlacedFiles } from './placed-files'

interface Renewing {
  records: PlacedFiles
  spare: number
  closing: AbortSignal
}

/**
 * Puts a file that was repaired after it was placed where its old link or copy is. One that the user has edited or
 * deleted is left as it is.
 */
export async function renew(placed: Placed, source: string, { records, spare, closing }: Renewing): Promise<void> {
  const [old, repaired] = await Promise.all([statsAt(placed.path), statsAt(source)])
  if (!old || !repaired || (isUntouched(placed, repaired) && repaired.mtimeMs <= placed.at)) return
  const isLinked = old.dev === repaired.dev && old.ino === repaired.ino
  if (!isLinked && records.ownerOf(placed.path, old) === placed) {
    const draft = await makeDraft(source, placed.path, spare, closing)
    await rename(draft, placed.path).finally(() => rm(draft, { force: true }))
    await flushFolder(dirname(placed.path))
  }
  // Another client repairs a linked file where it is, and a crash may have come just after the rename.
  const now = await statsAt(placed.path)
  if (now && isUntouched({ size: repaired.size, modifiedAt: repaired.mtimeMs }, now))
    await records.record({ ...placed, size: now.size, modifiedAt: now.mtimeMs })
}
