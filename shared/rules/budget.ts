import { because, type Reason } from '../model/reason'
import type { Take } from '../model/take'
import { DAY, HOUR } from '../util/units'

export const WEEK = 7 * DAY
/** How long a magnet in another client keeps others of unknown size waiting. It may never find a peer. */
const AWAIT_MAGNET_MS = HOUR

/** The bytes that one feed's releases may add up to in any seven days. */
export interface Budget {
  feed: string
  bytes: number
  /** The takes of its releases, at least those of the last week. */
  takes: readonly Take[]
}

export interface Spending {
  at: number
  bytes: number
  /** Its size is about to be known. */
  isPending: boolean
}

export interface Overspending {
  outcome: 'wait' | 'standby'
  reason: Reason
  dueAt?: number
}

/** What failed, was refused or was there already has cost nothing. */
export function countsAgainstLimits({ status }: Take): boolean {
  return status === 'added' || status === 'intended'
}

export function timeTaken({ decidedAt, updatedAt }: Take): number {
  return decidedAt ?? updatedAt
}

/** A time far in the future comes from a clock that was wrong, and must not hold everything up until then. */
export function isWithin(span: number, at: number, now: number): boolean {
  return Math.abs(now - at) < span
}

export function isOfThisWeek(take: Take, now: number): boolean {
  return countsAgainstLimits(take) && isWithin(WEEK, timeTaken(take), now)
}

/** Oldest first. */
export function spendingOf(takes: readonly Take[], now: number): Spending[] {
  const spending = takes
    .filter((take) => isOfThisWeek(take, now))
    .map((take) => {
      const [at, size] = [timeTaken(take), take.size ?? (take.ticksFrom ? null : take.article.size)]
      // The built-in engine's magnets are put back if they turn out too large, so nothing need wait for them.
      const isAwaited = take.unverified && take.placement.client !== null && isWithin(AWAIT_MAGNET_MS, at, now)
      return { at, bytes: size ?? 0, isPending: !size && (take.status === 'intended' || isAwaited) }
    })
  return spending.sort((a, b) => a.at - b.at)
}

/** Why a release does not fit. Those of unknown size go one at a time, for as long as any of the budget is left. */
export function whyOver(budget: Budget, spent: Spending[], size: number | null): Overspending | null {
  const params = { feed: budget.feed, budget: budget.bytes, size }
  if (size !== null && size > budget.bytes)
    return { outcome: 'standby', reason: because('over-whole-budget', { ...params, size }) }
  let excess = spent.reduce((sum, { bytes }) => sum + bytes, size ?? 1) - budget.bytes
  for (const { at, bytes } of excess > 0 ? spent : []) {
    excess -= bytes
    if (excess <= 0) return { outcome: 'wait', reason: because('weekly-budget', params), dueAt: at + WEEK }
  }
  const pending = size === null && spent.findLast(({ isPending }) => isPending)
  if (!pending) return null
  const dueAt = pending.at + AWAIT_MAGNET_MS
  return { outcome: 'wait', reason: because('awaiting-size', { feed: budget.feed }), dueAt }
}
