import { type Duty, firstStated, type Owed } from '../../../shared/model/seeding-duty'
import type { Settings } from '../../../shared/model/settings'
import { MINUTE, SECOND } from '../../../shared/util/units'
import type { Transfer } from './transfer-format'

/** A transfer's duty. An article's minimums are ignored for a public torrent, where nobody counts them. */
export function dutyOf({ feedDuty, statedDuty, isPrivate }: Transfer): Duty | null {
  const duty = firstStated(feedDuty, isPrivate === false ? undefined : statedDuty)
  return duty.ratio || duty.minutes ? duty : null
}

/** Null once its duty is met, or if it has none. */
export function owedBy(transfer: Transfer): Owed | null {
  const duty = dutyOf(transfer)
  if (!duty) return null
  const { size, uploaded, seedingMs } = transfer
  const bytes = !duty.ratio ? 0 : size === null ? null : Math.max(Math.ceil(duty.ratio * size - uploaded), 0)
  const seconds = Math.max(Math.ceil(((duty.minutes ?? 0) * MINUTE - seedingMs) / SECOND), 0)
  return bytes === 0 && seconds === 0 ? null : { bytes, seconds }
}

export function hasSeededEnough(transfer: Transfer, settings: Settings): boolean {
  const ratio = transfer.seedRatio ?? settings.seedRatio
  const minutes = transfer.seedMinutes ?? settings.seedMinutes
  const byRatio = ratio !== null && transfer.uploaded >= ratio * (transfer.size ?? 0)
  const byTime = minutes !== null && transfer.seedingMs >= minutes * MINUTE
  return !transfer.seedsOn && (byRatio || byTime) && !owedBy(transfer)
}

/** Whether the transfer seeds regardless of any seed queue, because its tracker counts the time that it seeds. */
export function skipsSeedQueue(transfer: Transfer): boolean {
  return transfer.isPrivate === true || owedBy(transfer) !== null
}
