import type { Reply } from '../../shared/reply'
import type { TransferDetails } from '../../shared/transfer'

export interface NetworkOptions {
  dht: boolean
  lsd: boolean
  portForwarding: boolean
  torrentPort: number
}

/** A stretch of the torrent's bytes and where they are kept. Padding has no span. */
export interface Span {
  offset: number
  size: number
  /** Null for an unticked file. */
  path: string | null
  readOnly: boolean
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
  partsPath: string
  publicOnly: boolean
  length: number
  pieceLength: number
  spans: Span[]
  bitfield: string | null
}

export interface Progress {
  infoHash: string
  /** Null while it is checking its files or looking for metadata. */
  held: { bitfield: string; progress: number } | null
  /** Payload since the last report. */
  uploaded: number
  downloaded: number
  downloadSpeed: number
  uploadSpeed: number
  peers: number
  /** A tracker's refusal, in its own words. */
  refusal: string | null
}

/** What the engine's process can be asked. */
export interface EngineCalls {
  configure(options: NetworkOptions): void
  limit(bytesPerSecond: { download: number; upload: number }): void
  lookUp(lookUp: LookUp): void
  run(job: Job): void
  /** Its last progress is reported first. */
  stop(infoHash: string): void
  swarm(infoHash: string): Pick<TransferDetails, 'peers' | 'trackers'>
  quit(nothing: null): void
}

export interface EngineRequest {
  id: number
  name: keyof EngineCalls
  input: unknown
}

export type EngineEvent =
  | { type: 'reply'; id: number; reply: Reply }
  | { type: 'progress'; reports: Progress[] }
  /** A .torrent file, in base 64. */
  | { type: 'metadata'; infoHash: string; torrent: string }
  | { type: 'failed'; infoHash: string; reason: string }
  | { type: 'crashed'; reason: string }
