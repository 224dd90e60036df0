import type { QueueMove, TransferDetails, TransferState } from '../../../shared/model/transfer'
import { WeirError } from '../../../shared/util/errors'
import type { TorrentSource } from '../transfers/torrent-source'
import type { SeedLimits } from '../transfers/transfer-format'
import type { Transfer } from '../transfers/transfer-store'

/** In `SeedLimits`: the client's global limit applies, or none does. These are qBittorrent's numbers. */
export const CLIENT_LIMIT = -2
export const NO_LIMIT = -1
export const NO_LIMITS: SeedLimits = { ratio: NO_LIMIT, minutes: NO_LIMIT, idleMinutes: NO_LIMIT }

/** What a client says of one torrent. */
export interface RemoteStatus {
  name: string
  state: TransferState
  /** The torrent will not run until it is started. One that waits in the client's queue is not stopped. */
  isStopped: boolean
  message: string | null
  progress: number
  /** Of the ticked files. Null until a magnet's metadata is in. */
  size: number | null
  savePath: string
  downloadSpeed: number
  uploadSpeed: number
  peers: number
  uploaded: number
  /** The bytes that the client has, and those that it got from peers. */
  held: number
  fetched: number
  /** False once `fetched` may have fallen short, as qBittorrent's does when a torrent is started again. */
  isFetchedExact: boolean
  seedingMs: number
  limits: SeedLimits
  /** The client's seed queue keeps it from seeding. */
  isQueuedSeed: boolean
  /** The torrent runs regardless of the client's queue and limits. */
  isForced: boolean
  queuePosition: number | null
  inOrder: boolean
}

export type RemoteFile = TransferDetails['files'][number]

export interface PieceMap {
  /** For each piece, whether the client has it. */
  held: boolean[]
  /** Each file's first and last piece. An empty file ends before it starts. */
  spans: [first: number, last: number][]
}

export interface Order {
  savePath: string | null
  category: string
  paused: boolean
  limits: SeedLimits
  inOrder: boolean
  /** A magnet is to stop once its files are known, until they have been checked. */
  hold: boolean
}

/** One kind of client's protocol. */
export interface RemoteApi {
  readonly canHold: boolean
  /** Whether `add` sets the seeding limits, so that the client's own never apply in between. */
  readonly addsWithLimits: boolean
  /** Whether the client counts padding files when it numbers a torrent's files. */
  readonly countsPadding: boolean
  version(): Promise<string>
  /** The statuses by info-hash, without the torrents that the client does not have. */
  list(hashes: string[]): Promise<Map<string, RemoteStatus>>
  find(hash: string): Promise<RemoteStatus | undefined>
  /** False if the client added nothing, as for a duplicate. */
  add(source: TorrentSource, order: Order): Promise<boolean>
  /** Sets what `add` could not. */
  adjust(hash: string, order: Order): Promise<void>
  setWanted(hash: string, fileIndexes: number[], isWanted: boolean): Promise<void>
  pause(hash: string): Promise<void>
  resume(hash: string): Promise<void>
  remove(hash: string, deleteFiles: boolean): Promise<void>
  setLimits(hash: string, limits: SeedLimits): Promise<void>
  setForced(hash: string, isForced: boolean): Promise<void>
  setInOrder(hash: string, inOrder: boolean): Promise<void>
  moveInQueue(hashes: string[], to: QueueMove): Promise<void>
  announce(hash: string): Promise<void>
  addTrackers(hash: string, urls: string[]): Promise<void>
  /** Needs the torrent's metadata to be in. Null if this version of the client does not say. */
  isPrivate(hash: string): Promise<boolean | null>
  /** `recheck` and `move` resolve when the work is asked for, not when it is done. */
  recheck(hash: string): Promise<void>
  move(hash: string, folder: string): Promise<void>
  /** The longest that a status may take to show a command. */
  lagMs(): Promise<number>
  files(hash: string): Promise<RemoteFile[]>
  pieces(hash: string): Promise<PieceMap>
  /** The bytes that the client has of unticked files, if `held` leaves them out. */
  heldUnticked(hash: string): Promise<number>
  swarm(hash: string): Promise<Pick<TransferDetails, 'peers' | 'trackers'>>
}

export function stillThere({ client }: Transfer, status: RemoteStatus | undefined): RemoteStatus {
  if (!status) throw new WeirError(`It is no longer in ${client}. Remove it, then use Download again in History.`)
  return status
}

/** Escapes line breaks and spaces in a magnet, because clients read a second line as a second link. */
export function onOneLine(magnet: string): string {
  return magnet.replace(/[\s\p{Cc}]/gu, encodeURIComponent)
}
