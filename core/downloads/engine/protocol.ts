import type { TransferDetails } from '../../../shared/model/transfer'
import type { Layout } from './files/layout'
import type { Checkpoint } from './files/piece-files'

/** One address of the chosen interface. */
export interface BoundAddress {
  address: string
  /** The destinations that the system sends through the interface from this address. */
  reaches: [first: string, last: string][]
}

/** The interface that all traffic must use, with at most one address of each family. */
export interface Binding {
  name: string
  addresses: BoundAddress[]
}

export interface NetworkOptions {
  binding: Binding | null
  /** A SOCKS5 address. Blank is none. */
  proxy: string
  dht: boolean
  /** The nodes to join the DHT through, as `host:port`. */
  dhtBootstrap: string[]
  /** Where the DHT's nodes are kept between runs. */
  dhtNodesPath: string
  lsd: boolean
  portForwarding: boolean
  torrentPort: number
  utp: boolean
  requireEncryption: boolean
}

/** Finds a magnet's metadata, and fetches no payload. */
export interface LookUp {
  infoHash: string
  magnet: string
  publicOnly: boolean
}

export interface Job {
  infoHash: string
  torrentPath: string
  publicOnly: boolean
  layout: Layout
  bitfield: string
  /** The pieces to fetch, in rounds: none is asked for until the round before it is on the disk. */
  rounds: number[][]
  inOrder: boolean
  listsNamedPadding: boolean
}

export interface Progress {
  infoHash: string
  /** Null if nothing new has reached the disk. */
  checkpoint: Checkpoint | null
  /** Payload since the last report. */
  uploaded: number
  downloaded: number
  downloadSpeed: number
  uploadSpeed: number
  peers: number
  /** Why no tracker works, as a sentence. */
  problem: string | null
  /** The sources that have been banned for damaged data, oldest first. */
  banned: string[]
}

/** What the engine's process can be asked. */
export interface EngineCalls {
  configure(options: NetworkOptions): void
  limit(bytesPerSecond: { download: number; upload: number }): void
  lookUp(lookUp: LookUp): void
  run(job: Job): void
  /** Its last progress is reported first. */
  stop(infoHash: string): void
  announce(infoHash: string): void
  order(choice: { infoHash: string; inOrder: boolean }): void
  swarm(infoHash: string): Pick<TransferDetails, 'peers' | 'trackers'>
  /** Closes the network at once, with no last word to peers or trackers: its route can no longer be trusted. */
  cutOff(nothing: null): void
  quit(nothing: null): void
}

export type EngineEvent =
  | { type: 'progress'; reports: Progress[] }
  /** A .torrent file, in base 64. */
  | { type: 'metadata'; infoHash: string; torrent: string }
  /** A file is not as it was left. `differing` is one that holds other data than the torrent's. */
  | { type: 'disturbed'; infoHash: string; differing: number | null }
  | { type: 'failed'; infoHash: string; reason: string }
  /** For the Event Log. */
  | { type: 'warning'; message: string }
  | { type: 'crashed'; reason: string }
