import type { TransferDetails, TransferView } from '../../shared/transfer'
import type { TorrentSource } from '../takes/torrent-sources'
import type { Transfer } from './transfer-store'

export type Activity = Pick<TransferView, 'state' | 'message' | 'downloadSpeed' | 'uploadSpeed' | 'peers'>

export const AT_REST = { message: null, downloadSpeed: 0, uploadSpeed: 0, peers: 0 }

export const NO_DETAILS: TransferDetails = { files: [], peers: [], trackers: [], speeds: [], location: null }

/** Where torrents are downloaded: the built-in engine, or another client. */
export interface Destination {
  /** Whether it tells which files a magnet turns out to hold, and when a transfer finishes. */
  readonly seesFiles: boolean
  /** The torrent has gone from it without Weir, so whether it finished first is not known. */
  hasLost?(transfer: Transfer): boolean
  /** Hands the torrent over, before the transfer is stored. Doing so twice is harmless. */
  add(transfer: Transfer, source: TorrentSource): Promise<void>
  /** Called once the transfer is stored. */
  track(transfer: Transfer): Promise<void> | void
  pause(transfer: Transfer): Promise<void>
  resume(transfer: Transfer): Promise<void>
  /** Asked before files are deleted: why they cannot be, or must not be. */
  whyFilesStay?(transfer: Transfer): Promise<string | null>
  remove(transfer: Transfer, deleteFiles: boolean): Promise<void>
  activityOf(transfer: Transfer): Activity
  detailsOf(transfer: Transfer): Promise<TransferDetails>
}
