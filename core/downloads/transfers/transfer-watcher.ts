import type { TorrentFile } from '../../../shared/model/transfer'
import type { Transfer } from './transfer-store'

/** Told what becomes of transfers, wherever they run. */
export interface TransferWatcher {
  /** A magnet's files are known. False means that it must be dropped before any payload. */
  approve(transfer: Transfer, files: TorrentFile[]): Promise<boolean>
  /** Its files were refused, so it is only waiting to be dropped. */
  isRefused(transfer: Transfer): boolean
  abandoned(transfer: Transfer, reason: string): Promise<void>
  removed(transfer: Transfer): Promise<void>
  /** Called again if it finishes again, as after a repair. */
  finished(transfer: Transfer): Promise<void>
}
