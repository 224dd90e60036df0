import { randomBytes } from 'node:crypto'
import { onTestFinished } from 'vitest'
import type { Amounts, Discovery, PeerSearch, Sought } from '../../core/downloads/engine/process/discovery/discovery'
import { openDiscovery } from '../../core/downloads/engine/process/discovery/open-discovery'
import type { Reach } from '../../core/downloads/engine/process/network/network'
import { type OpenNetwork, openNetwork } from '../../core/downloads/engine/process/network/open-network'
import type { NetworkOptions } from '../../core/downloads/engine/protocol'

export const PEER_ID = Buffer.from('-WE0100-\x00\xff %&+=?#~.a', 'latin1')

export const QUIET: NetworkOptions = {
  binding: null,
  proxy: '',
  dht: false,
  dhtBootstrap: [],
  dhtNodesPath: '',
  lsd: false,
  requireEncryption: false,
  portForwarding: false,
  torrentPort: 0,
  utp: true,
}

export function anywhere(signal = new AbortController().signal): Reach {
  return { publicOnly: false, signal }
}

/** A torrent that is being searched for, and what the search has told it. */
export interface Seeker {
  infoHash: string
  search: PeerSearch
  amounts: Amounts
  isStarved: boolean
  /** As `host port source`, with `switch` where the tracker changed. */
  heard: string[]
  statuses(): string[]
}

type Traits = Partial<Pick<Sought, 'infoHash' | 'isPrivate' | 'publicOnly'> & { left: number; isStarved: boolean }>

export interface DiscoveryScene {
  network: OpenNetwork
  discovery: Discovery
  seek(tiers: string[][], traits?: Traits): Seeker
}

/** Closes itself when the test ends. */
export async function startNetwork(
  options: Partial<NetworkOptions> = {},
  log?: (message: string) => void,
): Promise<OpenNetwork> {
  const network = await openNetwork({ ...QUIET, ...options }, log)
  onTestFinished(() => network.close())
  return network
}

/** Closes itself when the test ends. */
export async function startDiscovery(options: Partial<NetworkOptions> = {}): Promise<DiscoveryScene> {
  const network = await startNetwork(options)
  const discovery = openDiscovery(network, { ...QUIET, ...options }, PEER_ID)
  onTestFinished(() => discovery.close())
  return {
    network,
    discovery,
    seek(tiers, { infoHash = randomBytes(20).toString('hex'), left = 1000, isStarved = false, ...traits } = {}) {
      const seeker: Seeker = {
        infoHash,
        amounts: { uploaded: 0, downloaded: 0, left },
        isStarved,
        heard: [],
        statuses: () => seeker.search.trackers().map(({ status }) => status),
        search: discovery.search({
          infoHash,
          tiers,
          isPrivate: false,
          publicOnly: false,
          ...traits,
          amounts: () => ({ ...seeker.amounts }),
          isStarved: () => seeker.isStarved,
          onPeer: (...peer) => seeker.heard.push(peer.join(' ')),
          onTrackerSwitch: () => seeker.heard.push('switch'),
          onChange() {},
        }),
      }
      return seeker
    },
  }
}
