import { trackersOfMagnet } from '../../../shared/util/magnet'
import { isPrivateName } from '../../platform/fetch/addresses'
import type { Metainfo } from './metainfo'
import type { TorrentSource } from './torrent-source'
import type { Transfer } from './transfer-format'

/** A .torrent or magnet for a torrent that is already a transfer. */
export interface SecondSource {
  source: TorrentSource
  /** It came from a public feed. */
  publicOnly: boolean
}

/** What a transfer took from a second source. */
export interface Gain {
  metadata: boolean
  trackers: number
  webSeeds: number
  /** Why it did not take all that was offered, as a sentence. */
  whyNot: string | null
}

export const NO_GAIN: Gain = { metadata: false, trackers: 0, webSeeds: 0, whyNot: null }

export type Addresses = Pick<Metainfo, 'tiers' | 'webSeeds'>

export function addressesOfMagnet(magnet: string | null, later: string[] = []): Addresses {
  const trackers = [...trackersOfMagnet(magnet ?? ''), ...later].filter((tracker) => URL.canParse(tracker))
  return { tiers: trackers.map((tracker) => [tracker]), webSeeds: [] }
}

function listed({ tiers, webSeeds }: Addresses): string[] {
  return [...tiers.flat(), ...webSeeds]
}

/** Whether an address is local, judged by its name alone: a lookup could bypass the chosen interface or proxy. */
function isLocal(address: string): boolean {
  const { hostname } = new URL(address)
  return isPrivateName(hostname) || /^[^.:]*$|\.(local|lan|internal|home\.arpa)$/i.test(hostname)
}

/** The addresses that a transfer should have after a second source, given those that it has. It changes nothing. */
export function combine(
  transfer: Transfer,
  own: Addresses,
  { source, publicOnly }: SecondSource,
): Addresses & { publicOnly: boolean; gain: Gain } {
  const offered = source.meta ?? addressesOfMagnet(source.magnet)
  const known = new Set(listed(own))
  const isNew = (address: string): boolean => !known.has(address) && Boolean(known.add(address))
  const tiers = offered.tiers.map((tier) => tier.filter(isNew)).filter((tier) => tier.length > 0)
  const webSeeds = offered.webSeeds.filter(isNew)
  const metadata = transfer.size === null && source.meta !== undefined
  const gain = { metadata, trackers: tiers.flat().length, webSeeds: webSeeds.length, whyNot: null }
  const unchanged = (whyNot: string | null): ReturnType<typeof combine> => ({
    tiers: own.tiers,
    webSeeds: own.webSeeds,
    publicOnly: transfer.publicOnly,
    gain: { ...NO_GAIN, metadata, whyNot },
  })

  const isPrivate = source.meta?.isPrivate ?? transfer.isPrivate
  // Only its .torrent is sure to name a private torrent's own trackers, so those replace a magnet's.
  if (listed(own).length === 0 || (isPrivate && metadata && offered.tiers.length > 0))
    return { tiers: offered.tiers, webSeeds: offered.webSeeds, publicOnly, gain }
  if (gain.trackers + gain.webSeeds === 0) return unchanged(null)
  if (isPrivate) return unchanged('A private torrent keeps its own trackers')
  // `publicOnly` holds for the whole transfer, so turning it on would cut off the transfer's own local trackers.
  if (publicOnly && !transfer.publicOnly && listed(own).some(isLocal))
    return unchanged('Trackers from a public feed are not added beside one on your own network')
  return {
    tiers: [...own.tiers, ...tiers],
    webSeeds: [...own.webSeeds, ...webSeeds],
    publicOnly: publicOnly || transfer.publicOnly,
    gain,
  }
}
