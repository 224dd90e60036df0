import type { TransferDetails } from '../../../../../shared/model/transfer'

export type PeerSource = 'tracker' | 'dht' | 'lsd' | 'pex' | 'magnet'

/** Payload since the torrent was started, and what it still lacks. */
export interface Amounts {
  uploaded: number
  downloaded: number
  left: number
}

/** What discovery needs to know of a torrent. */
export interface Sought {
  infoHash: string
  /** Its trackers, in tiers (BEP 12). */
  tiers: string[][]
  isPrivate: boolean
  publicOnly: boolean
  amounts(): Amounts
  /** Whether the torrent is unfinished and has no peer connected. */
  isStarved(): boolean
  onPeer(host: string, port: number, source: PeerSource): void
  /** A private torrent has moved to another tracker, so the old one's peers must go (BEP 27). */
  onTrackerSwitch(): void
  /** Called when `PeerSearch.problem` has changed. */
  onChange(): void
}

/** One torrent's announces, from `started` to `stopped`. Nothing in it throws. */
export interface PeerSearch {
  /** The trackers, with their addresses masked. */
  trackers(): TransferDetails['trackers']
  /** A sentence for the user while no tracker works, such as a refusal in the tracker's own words. */
  readonly problem: string | null
  announceNow(): void
  /** The download has just finished. */
  completed(): void
  /** Resolves once the trackers have been told, or have had their time to answer. */
  stop(): Promise<void>
}

/** Trackers, the DHT and local discovery, as far as the settings and the route allow them. */
export interface Discovery {
  search(sought: Sought): PeerSearch
  /** Null while the DHT is off. */
  readonly dhtPort: number | null
  addDhtNode(host: string, port: number): void
  close(): Promise<void>
}
