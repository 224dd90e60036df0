import { isOnThisComputer } from '../../../shared/model/client'
import { WeirError } from '../../../shared/util/errors'
import { expandHome } from '../../platform/paths'
import type { SettingsStore } from '../../platform/settings/settings-store'
import { owedBy } from '../transfers/seeding'
import type { TorrentSource } from '../transfers/torrent-source'
import type { Transfer } from '../transfers/transfer-store'
import type { Client, ClientStore } from './client-store'
import { CLIENT_LIMIT, NO_LIMITS, type Order, type RemoteApi, type RemoteStatus } from './remote-api'
import { caughtUp } from './waiting'

/** Expands `~` for a client on this computer. For another it is dropped, leaving a path under the client's folder. */
function folderFor(client: Client, path: string): string {
  return isOnThisComputer(client) ? expandHome(path) : path.replace(/^~([\\/]|$)/, '')
}

interface HandOverOptions {
  transfer: Transfer
  source: TorrentSource
  /** The client may stop a magnet once its files are known, since Weir will be running to check them and resume it. */
  mayHold: boolean
}

/**
 * Gives a torrent to a client, and notes the outcome in the transfer. A torrent that the client already has is left as
 * it is. A new one is marked as being sent until the transfer is stored, or after a crash it would look as if the
 * client had had it before.
 */
export async function handOver(
  { clientStore, settings }: { clientStore: ClientStore; settings: SettingsStore },
  client: Client,
  api: RemoteApi,
  { transfer, source, mayHold }: HandOverOptions,
): Promise<RemoteStatus | undefined> {
  const { infoHash, paused, category, savePath, skipFiles } = transfer
  const wasCutShort = clientStore.get(client.name).sending.includes(infoHash)

  let status = await api.find(infoHash)
  transfer.wasThere = status !== undefined && !wasCutShort
  if (transfer.wasThere) return status

  const skipped = skipFiles.flatMap((position) => {
    const file = source.meta?.files[position]
    return file ? (api.countsPadding ? file.index : position) : []
  })
  const limits = {
    ratio: transfer.seedRatio ?? settings.current.seedRatio ?? CLIENT_LIMIT,
    minutes: transfer.seedMinutes ?? settings.current.seedMinutes ?? CLIENT_LIMIT,
    idleMinutes: CLIENT_LIMIT,
  }
  const owes = owedBy(transfer) !== null
  const order: Order = {
    savePath: savePath && folderFor(client, savePath),
    category,
    // Unticked files, and in some clients the limits, can be set only once the torrent is there.
    paused: paused || skipped.length > 0 || (owes && !api.addsWithLimits),
    limits: owes ? NO_LIMITS : limits,
    inOrder: transfer.inOrder,
    hold: api.canHold && mayHold && !source.meta && !paused,
  }
  if (!status) {
    await clientStore.setSending(client.name, infoHash, true)
    const isAdded = await api.add(source, order)
    status = await caughtUp(api, infoHash, () => true)
    if (!status && (!isAdded || skipped.length > 0)) throw new WeirError(`${client.name} did not add it`)
    transfer.wasThere = !isAdded && !wasCutShort
  }
  if (!transfer.wasThere) {
    transfer.isHeld = order.hold
    transfer.limitsAfterDuty = owes ? limits : null
    await api.adjust(infoHash, order)
    if (skipped.length > 0) await api.setWanted(infoHash, skipped, false)
    if (order.paused && !paused) await api.resume(infoHash)
  }
  return status
}
