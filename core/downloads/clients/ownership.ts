import { SECOND } from '../../../shared/util/units'
import type { Transfer, TransferStore } from '../transfers/transfer-store'
import type { RemoteApi, RemoteStatus } from './remote-api'
import type { VisibleFile } from './visible-files'

/** Some disks keep times no finer than this. */
const TIME_GRAIN_MS = 2 * SECOND

/**
 * Stores whether the client found any of a transfer's data on the disk, by comparing the bytes that it holds with those
 * that it fetched. The first clear answer is kept, because the counters drift: qBittorrent forgets some fetched bytes
 * at each pause, and wasted bytes hide found ones.
 */
export async function settleOwnership(
  transferStore: TransferStore,
  api: RemoteApi,
  transfer: Transfer,
  { state, held, fetched, isFetchedExact }: RemoteStatus,
): Promise<void> {
  const hasBegun = held > 0 || fetched > 0
  if (transfer.wasThere || transfer.foundData !== null || state === 'checking' || !hasBegun) return
  if (held > fetched) {
    if (isFetchedExact) await transferStore.update(transfer, { foundData: true })
    return
  }
  // The unticked files are read a moment after the counters, so an excess here proves nothing yet.
  const unticked = transfer.skipFiles.length > 0 ? await api.heldUnticked(transfer.infoHash) : 0
  if (held + unticked <= fetched) await transferStore.update(transfer, { foundData: false })
}

/**
 * Whether the file is older than the transfer. Null if that is unclear, as on a disk that keeps no creation time, for
 * which Node gives 0 or the time of the last change.
 */
function predates({ stats: { birthtimeMs, ctimeMs } }: VisibleFile, { addedAt }: Transfer): boolean | null {
  if (birthtimeMs > 0 && birthtimeMs < addedAt - TIME_GRAIN_MS) return true
  return birthtimeMs >= addedAt && birthtimeMs !== ctimeMs ? false : null
}

/** Settles `foundData` by the creation times of the files that Weir can see, for when the counters could not. */
export async function settleByBirth(
  transferStore: TransferStore,
  transfer: Transfer,
  visible: VisibleFile[],
): Promise<void> {
  const ages = visible.map((file) => predates(file, transfer))
  // A file older than the transfer overrules the counters, which miss one that the client overwrote or never needed.
  if (ages.includes(true)) await transferStore.update(transfer, { foundData: true })
  else if (transfer.foundData === null && transfer.progress > 0 && ages.length > 0 && !ages.includes(null))
    await transferStore.update(transfer, { foundData: false })
}

/** Whether all its data came through this transfer, so that deleting it loses nothing which was there before. */
export function ownsData({ wasThere, foundData }: Transfer): boolean {
  return !wasThere && foundData === false
}

/** Completes "Its files stay because …". Null for a transfer that owns its data. */
export function whyNotOwned(transfer: Transfer, { held }: RemoteStatus): string | null {
  const { client, wasThere, foundData } = transfer
  if (ownsData(transfer)) return null
  if (wasThere || foundData) return `${client} had some of them before`
  if (held === 0) return `${client} had downloaded none of them`
  return `Weir cannot tell whether ${client} had some of them before`
}
