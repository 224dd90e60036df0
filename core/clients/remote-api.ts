import type { TransferDetails, TransferState } from '../../shared/transfer'
import type { TorrentSource } from '../takes/torrent-sources'

/** What a client says of one torrent. */
export interface RemoteStatus {
  name: string
  state: TransferState
  message: string | null
  progress: number
  /** Of the ticked files. Null until a magnet's metadata is in. */
  size: number | null
  savePath: string
  downloadSpeed: number
  uploadSpeed: number
  peers: number
  uploaded: number
  /** The bytes that it has, and those that it got from peers. */
  held: number
  fetched: number
  /** False once `fetched` may have fallen short, as qBittorrent's does when a torrent is started again. */
  isFetchedExact: boolean
}

export function isStopped({ state }: RemoteStatus): boolean {
  return state === 'paused' || state === 'finished'
}

export interface Order {
  savePath: string | null
  category: string
  paused: boolean
  seedRatio: number | null
  seedMinutes: number | null
  /** A magnet is to stop once its files are known, until they have been checked. */
  hold: boolean
}

/** One kind of client's protocol. */
export interface RemoteApi {
  readonly canHold: boolean
  /** Whether padding counts when it numbers a torrent's files. */
  readonly countsPadding: boolean
  version(): Promise<string>
  /** By info-hash, without those that it does not have. */
  list(hashes: string[]): Promise<Map<string, RemoteStatus>>
  find(hash: string): Promise<RemoteStatus | undefined>
  /** False if it added nothing, as for a duplicate. */
  add(source: TorrentSource, order: Order): Promise<boolean>
  /** Sets what `add` could not. */
  adjust(hash: string, order: Order): Promise<void>
  skip(hash: string, fileIndexes: number[]): Promise<void>
  pause(hash: string): Promise<void>
  resume(hash: string): Promise<void>
  remove(hash: string, deleteFiles: boolean): Promise<void>
  files(hash: string): Promise<TransferDetails['files']>
  /** The bytes that it has of unticked files, if `held` leaves them out. */
  heldUnticked(hash: string): Promise<number>
  swarm(hash: string): Promise<Pick<TransferDetails, 'peers' | 'trackers'>>
}

/** Clients read a second line as a second link. */
export function onOneLine(magnet: string): string {
  return magnet.replace(/[\s\p{Cc}]/gu, encodeURIComponent)
}
