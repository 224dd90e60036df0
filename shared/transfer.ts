export type TransferState =
  | 'queued'
  | 'metadata'
  | 'checking'
  | 'downloading'
  | 'seeding'
  | 'paused'
  | 'finished'
  | 'error'
  /** Left in a watch folder, from where nothing comes back. */
  | 'sent'

export interface TransferView {
  infoHash: string
  name: string
  state: TransferState
  /** The cause of an error, or why nothing moves. */
  message: string | null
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
}

export interface TorrentFile {
  path: string
  size: number
}

export const GRAPH_SECONDS = 120

export interface TransferDetails {
  files: (TorrentFile & { wanted: boolean; progress: number })[]
  peers: { address: string; client: string; downloadSpeed: number; uploadSpeed: number }[]
  trackers: { url: string; status: string }[]
  /** One pair a second, oldest first. */
  speeds: [download: number, upload: number][]
  /** What Show in Folder reveals. */
  location: string | null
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
