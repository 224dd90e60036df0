import { tickedSize } from '../../../shared/model/transfer'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import { addressesOfMagnet } from '../transfers/second-source'
import { buildTorrent } from '../transfers/torrent-file'
import type { Transfer, TransferStore } from '../transfers/transfer-store'
import type { TransferWatcher } from '../transfers/transfer-watcher'

interface Needs {
  transferStore: TransferStore
  workers: WorkerPool
}

/**
 * The .torrent to keep of one that a look-up found.
 * That also asked the trackers of later magnets, which a private torrent must not keep.
 */
export async function torrentToKeep(
  { workers }: Needs,
  { magnet }: Transfer,
  torrent: Uint8Array,
): Promise<Uint8Array> {
  const { isPrivate, info } = await workers.run('readMetainfo', { torrent })
  return isPrivate ? buildTorrent(info, addressesOfMagnet(magnet).tiers, []) : torrent
}

/** False if its files are refused, and the magnet is dropped. */
export async function takeMetadata(
  needs: Needs,
  watcher: TransferWatcher | null,
  transfer: Transfer,
  torrent: Uint8Array,
): Promise<boolean> {
  const { transferStore, workers } = needs
  const { files, name, isPrivate } = await workers.run('readMetainfo', { torrent })
  if ((await watcher?.approve(transfer, files)) === false) {
    await transferStore.remove(transfer)
    return false
  }
  await transferStore.writeTorrent(transfer.infoHash, torrent)
  const size = tickedSize(files, transfer)
  await transferStore.update(transfer, { name, size, isPrivate, stalledSince: null, laterTrackers: [] })
  return true
}
