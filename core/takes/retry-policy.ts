import type { Take } from '../../shared/model/take'
import { DAY, HOUR, MINUTE } from '../../shared/util/units'
import { ClientDown, NeedsUser, Refusal } from '../downloads/transfers/refusals'

const GIVE_UP_AFTER_MS = DAY
const MAX_BACKOFF_MS = HOUR

interface Setback {
  status: 'failed' | 'refused'
  failingSince: number
  /** Null when the take is not tried again. */
  dueAt: number | null
}

/** What an attempt's error makes of a take: refused, given up, or due again after a wait that doubles each time. */
export function afterFailure(take: Pick<Take, 'attempts' | 'failingSince'>, error: unknown, now: number): Setback {
  const failingSince = Math.min(take.failingSince ?? now, now)
  if (error instanceof Refusal) return { status: 'refused', failingSince, dueAt: null }
  const isHopeless =
    error instanceof NeedsUser || (!(error instanceof ClientDown) && now - failingSince >= GIVE_UP_AFTER_MS)
  const dueAt = isHopeless ? null : now + Math.min(MINUTE * 2 ** take.attempts, MAX_BACKOFF_MS)
  return { status: 'failed', failingSince, dueAt }
}

/** True for a failed take that is still being retried, or was given up for want of its client or the password. */
export function retriesWithClient({ status, dueAt, reason }: Pick<Take, 'status' | 'dueAt' | 'reason'>): boolean {
  const lackedClient = reason?.code === 'client-locked-out' || reason?.code === 'no-such-client'
  return status === 'failed' && (dueAt !== null || lackedClient)
}
