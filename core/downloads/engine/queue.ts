import type { Settings } from '../../../shared/model/settings'
import { MINUTE } from '../../../shared/util/units'
import { hasSeededEnough, skipsSeedQueue } from '../transfers/seeding'
import type { Transfer } from '../transfers/transfer-store'
import { inQueueOrder } from './queue-order'

/** Magnets look for their metadata outside the download slots, so one without peers blocks nothing. */
export const MAX_LOOKING = 30
/** Stalled downloads give up their slots but keep listening, up to this many at a time. */
export const MAX_STALLED = 50
export const TURN_MS = 5 * MINUTE

/** What a transfer is doing in the engine just now. */
export interface Standing {
  isRunning: boolean
  /** How long the transfer has been running, or stopped. */
  forMs: number
  /** The transfer was stalled, and data has come since. */
  hasWoken: boolean
}

type StandingOf = (transfer: Transfer) => Standing

/**
 * Chooses which stalled transfers run. Each runs for `TURN_MS` and then rests for as long, if others are waiting.
 * Otherwise each one that is stopped would at once push out another.
 */
function takeTurns(stalled: Transfer[], places: number, standingOf: StandingOf): Transfer[] {
  if (stalled.length <= places) return stalled
  const claims = stalled.map((transfer) => {
    const { isRunning, forMs } = standingOf(transfer)
    const group = isRunning ? (forMs < TURN_MS ? 0 : 2) : forMs >= TURN_MS ? 1 : 3
    return { transfer, group, order: isRunning ? forMs : -forMs }
  })
  claims.sort((a, b) => a.group - b.group || a.order - b.order)
  return claims.slice(0, places).map(({ transfer }) => transfer)
}

/**
 * Chooses which downloads get the slots. One that wakes from a stall keeps running and stops no other, but counts
 * against the limit when the next is to start.
 */
function fillSlots(moving: Transfer[], slots: number, standingOf: StandingOf): Transfer[] {
  const woken = new Set(moving.filter((transfer) => standingOf(transfer).hasWoken).slice(0, slots))
  const others = moving.filter((transfer) => !woken.has(transfer))
  const running = others.filter((transfer) => standingOf(transfer).isRunning).length
  return [...woken, ...others.slice(0, Math.max(slots - woken.size, Math.min(running, slots)))]
}

/** Which of the willing transfers should be running now, with the downloads first. */
export function chooseActive(transfers: Transfer[], settings: Settings, standingOf: StandingOf): Set<Transfer> {
  const willing = settings.engineEnabled ? transfers : []
  const unfinished = inQueueOrder(willing)
  const pick = (isMagnet: boolean, isStalled: boolean): Transfer[] =>
    unfinished.filter(({ size, stalledSince }) => (size === null) === isMagnet && (stalledSince !== null) === isStalled)
  const seeding = willing.filter((transfer) => transfer.finishedAt !== null && !hasSeededEnough(transfer, settings))
  const queuedSeeds = seeding
    .filter((transfer) => !skipsSeedQueue(transfer))
    .sort((a, b) => (b.finishedAt ?? 0) - (a.finishedAt ?? 0))
  return new Set([
    ...fillSlots(pick(false, false), settings.maxActiveDownloads, standingOf),
    ...pick(true, false).slice(0, MAX_LOOKING),
    ...takeTurns(pick(false, true), MAX_STALLED, standingOf),
    ...takeTurns(pick(true, true), MAX_LOOKING, standingOf),
    ...seeding.filter(skipsSeedQueue),
    ...queuedSeeds.slice(0, settings.maxActiveSeeds),
  ])
}
