import { join } from 'node:path'
import type { TransferDetails } from '../../../shared/model/transfer'
import type { Transfer } from '../transfers/transfer-store'
import type { DiskState } from './files/disk-state'
import { faultOf } from './files/faults'
import { rootOf, shownPath } from './files/names'

/** What can be told of a transfer without asking the engine's process. */
export function storedDetails({ savePath, files }: Transfer, disk: DiskState | null): TransferDetails {
  const listed = disk?.meta.files.map(({ path, size }, index) => {
    const file = disk.files[index]
    const progress = size > 0 ? disk.bytesHeld(index) / size : Number(file?.state === 'whole')
    return {
      path: file ? shownPath(file) : path,
      size,
      wanted: !disk.skipped.has(index),
      progress,
      fault: faultOf(file),
    }
  })
  return {
    files: listed ?? [],
    peers: [],
    trackers: [],
    speeds: [],
    location: savePath && join(savePath, rootOf(files)),
  }
}
