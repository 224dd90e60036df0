import { join } from 'node:path'
import type { TransferDetails } from '../../shared/transfer'
import type { Metainfo } from '../transfers/metainfo'
import type { Transfer } from '../transfers/transfer-store'
import { rootOf } from './claims'
import { shareHeld } from './pieces'

/** What can be told of a transfer without asking the engine's process. */
export function storedDetails(
  { claims, savePath, skipFiles, bitfield }: Transfer,
  meta: Metainfo | null,
): TransferDetails {
  const held = Buffer.from(bitfield ?? '', 'base64')
  const skipped = new Set(skipFiles)
  const files = meta?.files.map((file, index) => ({
    path: claims?.[index]?.path ?? file.path,
    size: file.size,
    wanted: !skipped.has(index),
    progress: skipped.has(index) ? 0 : shareHeld([file], held, meta.pieceLength),
  }))
  return {
    files: files ?? [],
    peers: [],
    trackers: [],
    speeds: [],
    location: savePath && join(savePath, rootOf(claims ?? [])),
  }
}
