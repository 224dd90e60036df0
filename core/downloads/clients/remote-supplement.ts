import { tickedSize } from '../../../shared/model/transfer'
import type { SettingsStore } from '../../platform/settings/settings-store'
import { addressesOfMagnet, combine, type Gain, NO_GAIN, type SecondSource } from '../transfers/second-source'
import { buildTorrent } from '../transfers/torrent-file'
import type { Transfer, TransferStore } from '../transfers/transfer-store'
import type { TransferWatcher } from '../transfers/transfer-watcher'
import type { Client, ClientStore } from './client-store'
import { handOver } from './hand-over'
import type { RemoteApi, RemoteStatus } from './remote-api'
import { askUntil, CATCH_UP_MS } from './waiting'

interface Needs {
  transferStore: TransferStore
  clientStore: ClientStore
  settings: SettingsStore
  client: Client
  api: RemoteApi
  watcher: TransferWatcher
}

/** Adds the torrent afresh, as no client reliably gives a magnet metadata. Without files it has no data to lose. */
async function replaceMagnet(
  needs: Needs,
  transfer: Transfer,
  second: SecondSource,
  status?: RemoteStatus,
): Promise<Gain> {
  const { transferStore, client, api, watcher } = needs
  const { infoHash } = transfer
  const { meta } = second.source
  if (!meta) return NO_GAIN
  const isApproved = await watcher.approve(transfer, meta.files)
  const { tiers, webSeeds, gain } = combine(transfer, addressesOfMagnet(transfer.magnet), second)
  const bytes = buildTorrent(meta.info, tiers, webSeeds, meta.encoding)
  if (status) await api.remove(infoHash, false)
  if (!isApproved) {
    await transferStore.remove(transfer)
    return NO_GAIN
  }
  await askUntil(
    () => api.find(infoHash),
    (left) => !left,
    CATCH_UP_MS,
  )
  await transferStore.writeTorrent(infoHash, bytes)
  await transferStore.update(transfer, { isPrivate: meta.isPrivate, stalledSince: null })
  const source = { infoHash, name: meta.name, v2Only: meta.v2Only, meta, bytes }
  await handOver(needs, client, api, { transfer, source, mayHold: false })
  const size = tickedSize(meta.files, transfer)
  await transferStore.update(transfer, { name: meta.name, size })
  return gain
}

/** Gives a torrent in another client what a second .torrent or magnet adds, as far as the client allows. */
export async function supplementInClient(
  needs: Needs,
  transfer: Transfer,
  second: SecondSource,
  status: RemoteStatus | undefined,
): Promise<Gain> {
  const { client, api } = needs
  const { infoHash, wasThere } = transfer
  const { meta } = second.source
  const lacksMetadata = transfer.size === null && (status?.size ?? null) === null
  if (meta && lacksMetadata && !wasThere) return replaceMagnet(needs, transfer, second, status)
  if (!status) return { ...NO_GAIN, whyNot: `It is no longer in ${client.name}` }

  const own = { tiers: (await api.swarm(infoHash)).trackers.map(({ url }) => [url]), webSeeds: [] }
  const isPrivate = meta?.isPrivate ?? transfer.isPrivate
  const known = { ...transfer, isPrivate, size: status.size ?? 0 }
  const { tiers, gain } = combine(known, own, second)
  const trackers = tiers.slice(own.tiers.length).flat()
  if (trackers.length > 0 && isPrivate === null && own.tiers.length > 0)
    return { ...NO_GAIN, whyNot: `It may be private, so its trackers in ${client.name} are left as they are` }
  if (trackers.length > 0) await api.addTrackers(infoHash, trackers)
  const noMetadata = `${client.name} had the magnet before Weir did, so give it the .torrent file there`
  return { ...NO_GAIN, trackers: trackers.length, whyNot: meta && lacksMetadata ? noMetadata : gain.whyNot }
}
