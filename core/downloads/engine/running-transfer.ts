import { GRAPH_SECONDS, STUCK_AFTER_MS, type TransferDetails } from '../../../shared/model/transfer'
import { plural, SECOND } from '../../../shared/util/units'
import type { Activity } from '../transfers/destination'
import type { Transfer } from '../transfers/transfer-store'
import { taskActivity } from './file-tasks'
import type { DiskState } from './files/disk-state'
import type { Progress } from './protocol'

/** A download with no peers counts as stalled sooner, so that a row of dead ones holds the queue up less. */
const ALONE_AFTER_MS = 5 * SECOND
const AT_REST_AFTER_MS = 1.5 * SECOND

export function describeBans(banned: string[]): string | null {
  if (banned.length === 0) return null
  return `Banned ${banned.length === 1 ? banned[0] : plural(banned.length, 'source')} for sending damaged data`
}

/** A transfer's time in the engine, from one start to the next stop. */
export class RunningTransfer {
  readonly transfer: Transfer
  /** This run only looks for a magnet's metadata. */
  readonly isLookUp: boolean
  readonly speeds: TransferDetails['speeds'] = []
  /** Stops the checking and copying that come before the start. */
  readonly preparing = new AbortController()
  /** What the transfer has on disk, while it is downloading. */
  disk: DiskState | null = null
  /** How far the check before the start has got. */
  checked = 0
  readonly startedAt = performance.now()
  /** The transfer was stalled, and data has come since. */
  hasWoken = false
  #last: Progress | null = null
  #reportedAt = performance.now()
  #movedAt = performance.now()

  constructor(transfer: Transfer) {
    this.transfer = transfer
    this.isLookUp = transfer.size === null
  }

  get hasReported(): boolean {
    return this.#last !== null
  }

  /** Nothing is being written, so its unfinished files should have the stamps that are stored. */
  get isAtRest(): boolean {
    return this.#reportedAt - this.#movedAt > AT_REST_AFTER_MS
  }

  newBans({ banned }: Progress): string[] {
    return banned.slice((this.#last ?? { banned }).banned.length)
  }

  /** What the report changes in the stored transfer. */
  record(report: Progress): Partial<Transfer> {
    const { transfer } = this
    const now = performance.now()
    const isFirst = this.#last === null
    const elapsed = isFirst ? 0 : Math.round(now - this.#reportedAt)
    this.#last = report
    this.#reportedAt = now
    if (isFirst || report.downloaded > 0 || report.checkpoint) this.#movedAt = now
    this.speeds.push([report.downloadSpeed, report.uploadSpeed])
    if (this.speeds.length > GRAPH_SECONDS) this.speeds.shift()
    const stalledSince = this.#stalledSince(report)
    if (transfer.stalledSince !== null && stalledSince === null) this.hasWoken = true
    if (this.isLookUp) return { lookingMs: transfer.lookingMs + elapsed, stalledSince }
    const seedingMs = transfer.seedingMs + (transfer.finishedAt === null ? 0 : elapsed)
    if (report.checkpoint) this.disk?.record(report.checkpoint)
    return {
      ...(report.checkpoint && this.disk?.toStored()),
      uploaded: transfer.uploaded + report.uploaded,
      seedingMs,
      stalledSince,
    }
  }

  get activity(): Activity {
    const { downloadSpeed = 0, uploadSpeed = 0, peers = 0, problem, banned = [] } = this.#last ?? {}
    const isFinished = this.transfer.finishedAt !== null
    if (!this.#last && !this.isLookUp) return taskActivity('checking', this.checked)
    const state = this.isLookUp ? 'metadata' : isFinished ? 'seeding' : 'downloading'
    const stall = peers === 0 ? 'No peers found yet' : 'The peers found have nothing to send yet'
    const trouble = problem ?? (this.transfer.stalledSince !== null && !isFinished ? stall : null)
    const message = [describeBans(banned), trouble].filter(Boolean).join('. ') || null
    return { state, message, downloadSpeed: isFinished ? 0 : downloadSpeed, uploadSpeed, peers }
  }

  /** A stall is kept across stops, or a dead download would take a slot again each time that it was started. */
  #stalledSince({ downloaded, peers }: Progress): number | null {
    const { finishedAt, stalledSince } = this.transfer
    if (finishedAt !== null || downloaded > 0) return null
    const quietMs = Math.round(this.#reportedAt - this.#movedAt)
    const patienceMs = peers === 0 && !this.isLookUp ? ALONE_AFTER_MS : STUCK_AFTER_MS
    return stalledSince ?? (quietMs > patienceMs ? Date.now() - quietMs : null)
  }
}
