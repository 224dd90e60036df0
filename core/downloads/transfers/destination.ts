import type { QueueMove, Recheck, Removal, TransferDetails, TransferView } from '../../../shared/model/transfer'
import type { Gain, SecondSource } from './second-source'
import type { TorrentSource } from './torrent-source'
import type { Transfer } from './transfer-store'

export type Activity = Pick<TransferView, 'state' | 'message' | 'downloadSpeed' | 'uploadSpeed' | 'peers' | 'shortage'>

export const AT_REST = { message: null, downloadSpeed: 0, uploadSpeed: 0, peers: 0 }

export const NO_DETAILS: TransferDetails = { files: [], peers: [], trackers: [], speeds: [], location: null }

export const NOTHING_DELETED: Removal = { deleted: [], stayed: [], leftTo: null }

export function allStay(why: string): Removal {
  return { ...NOTHING_DELETED, stayed: [{ path: null, why }] }
}

/** Where torrents are downloaded: the built-in engine, or another client. */
export interface Destination {
  /** Whether the destination reports which files a magnet turns out to hold, and when a transfer finishes. */
  readonly seesFiles: boolean
  /** Whether the torrent was removed there by someone else, so that Weir cannot know if it finished first. */
  hasLost?(transfer: Transfer): boolean
  /** Hands the torrent over, before the transfer is stored. Doing so twice is harmless. */
  add(transfer: Transfer, source: TorrentSource): Promise<void>
  /** Called once the transfer is stored, and again when its duty changes. */
  track(transfer: Transfer): Promise<void> | void
  pause(transfer: Transfer): Promise<void>
  /** With `anyway`, the built-in engine stops waiting for space or an absent folder, and uses the path as it is now. */
  resume(transfer: Transfer, options?: { anyway?: boolean }): Promise<void>
  remove(transfer: Transfer, deleteFiles: boolean): Promise<Removal>
  recheck(transfer: Transfer, repair: boolean): Promise<Recheck>
  move(transfer: Transfer, folder: string): Promise<void>
  /** `skipFiles` is the whole new list of unticked files, and leaves at least one ticked. */
  chooseFiles(transfer: Transfer, skipFiles: number[]): Promise<void>
  /** Counted from 1. Null for a transfer that is in no queue. */
  queuePositionOf?(transfer: Transfer): number | null
  moveInQueue?(transfers: Transfer[], to: QueueMove): Promise<void>
  /** Gives the transfer what another .torrent or magnet for it adds. A magnet whose files are refused is dropped. */
  supplement?(transfer: Transfer, second: SecondSource): Promise<Gain>
  announce?(transfer: Transfer): Promise<void>
  setInOrder?(transfer: Transfer, inOrder: boolean): Promise<void>
  /** Holds the transfer still while `work` makes hard links to its files, which would otherwise look changed. */
  link?<Result>(transfer: Transfer, work: () => Promise<Result>): Promise<Result>
  activityOf(transfer: Transfer): Activity
  detailsOf(transfer: Transfer): Promise<TransferDetails>
}
