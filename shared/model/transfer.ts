import { SECOND } from '../util/units'
import type { Duty, Owed } from './seeding-duty'

export type TransferState =
  | 'queued'
  | 'metadata'
  | 'checking'
  | 'moving'
  /** It lacks its folder, its route or disk space, and goes on by itself when that returns. */
  | 'waiting'
  | 'downloading'
  | 'seeding'
  | 'paused'
  | 'finished'
  | 'error'
  /** Left in a watch folder, from where nothing comes back. */
  | 'sent'

/** Why a download waits for space, in bytes. */
export interface Shortage {
  /** What it has yet to write. */
  needed: number
  free: number
  /** What the downloads before it have yet to write to the same disk. */
  others: number
  /** The setting `minFreeSpace`. */
  minimum: number
}

export interface TransferView {
  infoHash: string
  name: string
  state: TransferState
  /** The cause of an error, or why nothing moves. */
  message: string | null
  /** Only while it waits for space. */
  shortage?: Shortage
  /** From 0 to 1, of the ticked files. */
  progress: number
  size: number | null
  savePath: string
  category: string
  /** Null is the built-in engine. */
  client: string | null
  rule: string | null
  addedAt: string
  downloadSpeed: number
  uploadSpeed: number
  peers: number
  ratio: number
  /** Its pieces are fetched first to last instead of rarest first. */
  inOrder: boolean
  /** Null until its metadata has been read. */
  isPrivate: boolean | null
  duty: Duty | null
  /** Null once its duty is met, and where Weir cannot follow it. */
  owed: Owed | null
  /** From 1, among the unfinished downloads of its client. Null if it is in no queue. */
  queuePosition: number | null
  /** Since when it has been trying to download and has received nothing. */
  stalledSince: string | null
}

export interface TorrentFile {
  path: string
  size: number
}

export function tickedSize(files: TorrentFile[], { skipFiles }: { skipFiles: number[] }): number {
  const skipped = new Set(skipFiles)
  return files.reduce((sum, file, index) => sum + (skipped.has(index) ? 0 : file.size), 0)
}

export const GRAPH_SECONDS = 120

/** What has become of a file since it was finished. */
export type FileFault = 'changed' | 'missing'

export interface TransferDetails {
  files: (TorrentFile & { wanted: boolean; progress: number; fault?: FileFault })[]
  peers: { address: string; client: string; downloadSpeed: number; uploadSpeed: number }[]
  trackers: { url: string; status: string }[]
  /** One pair a second, oldest first. */
  speeds: [download: number, upload: number][]
  /** What Show in Folder reveals. */
  location: string | null
}

/** What hashing a transfer's files found. */
export interface Recheck {
  /** The files that are not what they were, by their paths under the save folder. */
  differing: { path: string; fault: FileFault }[]
  /** From 0 to 1: the share of the ticked files that is there and right. */
  progress: number
  /** What differs is being fetched again. */
  isRepairing: boolean
}

/** What became of one removed transfer's files, by their paths under the save folder. */
export interface Removal {
  /** Seen to be there before, and gone after. */
  deleted: string[]
  /** `why` completes "It stays because …". A null path stands for all of its files. */
  stayed: { path: string | null; why: string }[]
  /** The other client that was asked to delete the files, where Weir cannot see whether it did. */
  leftTo: string | null
}

/** A torrent that the Add dialog is looking at. */
export interface Offer {
  id: string
  name: string
  infoHash: string
  fromRss: boolean
  /** Null until a magnet's metadata is in. */
  files: TorrentFile[] | null
  warning: string | null
  /** Peers are being asked for a magnet's files. */
  isLooking: boolean
}

export function secondsLeft({ size, progress, downloadSpeed, state }: TransferView): number | null {
  return state === 'downloading' && size && downloadSpeed > 0 ? (size * (1 - progress)) / downloadSpeed : null
}

export const QUEUE_MOVES = ['top', 'up', 'down', 'bottom'] as const
export type QueueMove = (typeof QUEUE_MOVES)[number]

export const STUCK_AFTER_MS = 20 * SECOND

/** For how many milliseconds it has been stuck. Null if it is not. */
export function stuckFor({ stalledSince }: TransferView, now: number): number | null {
  const duration = stalledSince === null ? 0 : now - Date.parse(stalledSince)
  return duration >= STUCK_AFTER_MS ? duration : null
}
