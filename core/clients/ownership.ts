import type { Transfer, TransferStore } from '../transfers/transfer-store'
import type { RemoteApi, RemoteStatus } from './remote-api'

/**
 * Stores whether the client found any of a transfer's data on the disk, the first time that its counters tell.
 * Later they no longer do: qBittorrent loses some fetched bytes at each pause, and wasted bytes hide found ones.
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

/** Whether all its data came through this transfer, so that deleting it loses nothing which was there before. */
export function ownsData({ wasThere, foundData }: Transfer): boolean {
  return !wasThere && foundData === false
}

/** Completes "It stays because …" for a transfer that does not own its data. */
export function whyNotOwned({ client, wasThere, foundData }: Transfer, { held }: RemoteStatus): string {
  if (wasThere || foundData) return `${client} had some of them before`
  if (held === 0) return `${client} had downloaded none of them`
  return `Weir cannot tell whether ${client} had some of them before`
}
