import { maskSecrets } from '../../shared/secrets'
import { GRAPH_SECONDS, type TransferDetails } from '../../shared/transfer'
import { SECOND } from '../../shared/units'
import type { Activity } from '../transfers/destination'
import type { Transfer } from '../transfers/transfer-store'
import type { Progress } from './protocol'

const STALLED_AFTER_MS = 20 * SECOND

/** A transfer's time in the engine, from one start to the next stop. */
export class Run {
  readonly transfer: Transfer
  /** It is looking for a magnet's metadata. */
  readonly isLookUp: boolean
  readonly speeds: TransferDetails['speeds'] = []
  #last: Progress | null = null
  #reportedAt = performance.now()
  #movedAt = performance.now()

  constructor(transfer: Transfer) {
    this.transfer = transfer
    this.isLookUp = transfer.size === null
  }

  get isStalled(): boolean {
    return this.#reportedAt - this.#movedAt > STALLED_AFTER_MS
  }

  /** What the report changes in the stored transfer. */
  record(report: Progress): Partial<Transfer> {
    const { transfer } = this
    const now = performance.now()
    const elapsed = Math.round(now - this.#reportedAt)
    this.#last = report
    this.#reportedAt = now
    if (report.downloaded > 0 || (!report.held && !this.isLookUp)) this.#movedAt = now
    this.speeds.push([report.downloadSpeed, report.uploadSpeed])
    if (this.speeds.length > GRAPH_SECONDS) this.speeds.shift()
    if (this.isLookUp) return { lookingMs: transfer.lookingMs + elapsed }
    const seedingMs = transfer.seedingMs + (transfer.finishedAt === null ? 0 : elapsed)
    return { ...report.held, uploaded: transfer.uploaded + report.uploaded, seedingMs }
  }

  get activity(): Activity {
    const { downloadSpeed = 0, uploadSpeed = 0, peers = 0, held, refusal } = this.#last ?? {}
    const isFinished = this.transfer.finishedAt !== null
    const state = this.isLookUp ? 'metadata' : !held ? 'checking' : isFinished ? 'seeding' : 'downloading'
    const stall = peers === 0 ? 'No peers found yet' : 'The peers found have nothing to send yet'
    const message = refusal ? `The tracker says: ${maskSecrets(refusal)}` : this.isStalled && !isFinished ? stall : null
    return { state, message, downloadSpeed: isFinished ? 0 : downloadSpeed, uploadSpeed, peers }
  }
}
