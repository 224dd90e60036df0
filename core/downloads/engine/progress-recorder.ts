import { isDeepStrictEqual } from 'node:util'
import { MINUTE, SECOND } from '../../../shared/util/units'
import type { Events } from '../../platform/events'
import type { SettingsStore } from '../../platform/settings/settings-store'
import { hasSeededEnough, skipsSeedQueue } from '../transfers/seeding'
import type { TransferStore } from '../transfers/transfer-store'
import type { Progress } from './protocol'
import type { RunningTransfer } from './running-transfer'

/** How often an idle seed's seeding time is saved. A crash loses up to this much, so it only seeds for longer. */
const IDLE_SAVE_MS = 30 * MINUTE
const IDLE_SHOW_MS = 30 * SECOND

interface Needs {
  transferStore: TransferStore
  settings: SettingsStore
  events: Events
}

/** Stores the engine's reports. If only a seed's time has changed, saves and repaints are rare. */
export class ProgressRecorder {
  readonly #with: Needs
  #idleShownAt = 0

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** True if the queue has to be looked at again. */
  record(run: RunningTransfer, report: Progress): boolean {
    const { transferStore, settings, events } = this.#with
    const { transfer, activity, hasReported } = run
    const skippedQueue = skipsSeedQueue(transfer)
    const changes = run.record(report)
    const isSeed = transfer.finishedAt !== null && !report.checkpoint
    if (isSeed && report.uploaded === 0) {
      transferStore.noteUnseen(transfer, changes, IDLE_SAVE_MS)
      const now = performance.now()
      if (now - this.#idleShownAt > IDLE_SHOW_MS || !isDeepStrictEqual(activity, run.activity)) {
        this.#idleShownAt = now
        events.changed('transfers')
      }
    } else transferStore.note(transfer, changes, report.checkpoint ? 3 * SECOND : MINUTE)
    return (
      !isSeed ||
      !hasReported ||
      hasSeededEnough(transfer, settings.current) ||
      skippedQueue !== skipsSeedQueue(transfer)
    )
  }
}
