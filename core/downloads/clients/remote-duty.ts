import { isDeepStrictEqual } from 'node:util'
import type { SettingsStore } from '../../platform/settings/settings-store'
import { hasSeededEnough, owedBy, skipsSeedQueue } from '../transfers/seeding'
import type { Transfer, TransferStore } from '../transfers/transfer-store'
import { NO_LIMITS, type RemoteApi, type RemoteStatus } from './remote-api'

/**
 * Keeps a client's limits and seed queue from stopping a torrent before its duty is met, and then restores them.
 * A client stops at either of its limits and a duty needs both minimums, so the limits are lifted and not just raised.
 */
export async function upholdDuty(
  { transferStore, settings }: { transferStore: TransferStore; settings: SettingsStore },
  api: RemoteApi,
  transfer: Transfer,
  { limits, isQueuedSeed, isForced }: RemoteStatus,
): Promise<void> {
  const { infoHash, limitsAfterDuty } = transfer
  const owes = owedBy(transfer) !== null
  if (owes && !isDeepStrictEqual(limits, NO_LIMITS)) {
    if (!limitsAfterDuty) await transferStore.update(transfer, { limitsAfterDuty: limits })
    await api.setLimits(infoHash, NO_LIMITS)
  } else if (!owes && limitsAfterDuty) {
    await api.setLimits(infoHash, limitsAfterDuty)
    await transferStore.update(transfer, { limitsAfterDuty: null })
  }

  const mustSeed = skipsSeedQueue(transfer) && !hasSeededEnough(transfer, settings.current)
  if (mustSeed && isQueuedSeed) {
    await transferStore.update(transfer, { skipsClientQueue: true })
    await api.setForced(infoHash, true)
  } else if (!mustSeed && transfer.skipsClientQueue) {
    if (isForced) await api.setForced(infoHash, false)
    await transferStore.update(transfer, { skipsClientQueue: false })
  }
}
