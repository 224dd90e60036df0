import { trackersOfMagnet, withTrackers } from '../../../shared/util/magnet'
import { addressesOfMagnet, combine, type Gain, type SecondSource } from '../transfers/second-source'
import { buildTorrent } from '../transfers/torrent-file'
import type { Transfer, TransferStore } from '../transfers/transfer-store'

/** What a second source changes in a transfer of the built-in engine. */
export interface Supplement {
  gain: Gain
  changes: Partial<Transfer>
  /** The .torrent to store. Null while the transfer is still only a magnet. */
  torrent: Buffer | null
}

/** Works out the change and makes none, so that a source with nothing new does not interrupt the transfer. */
export async function planSupplement(
  { transferStore }: { transferStore: TransferStore },
  transfer: Transfer,
  second: SecondSource,
): Promise<Supplement> {
  const { infoHash, size, magnet, laterTrackers } = transfer
  const stored = size === null ? undefined : (await transferStore.loadTorrent(infoHash))?.meta
  const meta = stored ?? second.source.meta
  // If the magnet turns out to be private, the trackers that later magnets added are dropped.
  const own = stored ?? addressesOfMagnet(magnet, meta?.isPrivate ? [] : laterTrackers)
  const known = { ...transfer, isPrivate: meta?.isPrivate ?? transfer.isPrivate }
  const { tiers, webSeeds, publicOnly, gain } = combine(known, own, second)
  if (meta) return { gain, changes: { publicOnly }, torrent: buildTorrent(meta.info, tiers, webSeeds, meta.encoding) }
  const first = new Set(trackersOfMagnet(magnet ?? ''))
  const trackers = tiers.flat().filter((tracker) => !first.has(tracker))
  const changes = first.size === 0 && magnet ? { magnet: withTrackers(magnet, trackers) } : { laterTrackers: trackers }
  return { gain, changes: { ...changes, publicOnly }, torrent: null }
}
