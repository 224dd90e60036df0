import type { Settings } from '../../shared/settings'
import { MINUTE } from '../../shared/units'
import type { Transfer } from '../transfers/transfer-store'

/** Magnets look for their metadata outside the download slots, so one without peers blocks nothing. */
const MAX_LOOKING = 30
const LOOKING_TURN_MS = 5 * MINUTE
/** Stalled downloads give up their slots but keep listening, up to this many. */
const MAX_STALLED = 50

export function hasSeededEnough(transfer: Transfer, settings: Settings): boolean {
  const ratio = transfer.seedRatio ?? settings.seedRatio
  const minutes = transfer.seedMinutes ?? settings.seedMinutes
  const byRatio = ratio !== null && transfer.uploaded >= ratio * (transfer.size ?? 0)
  return !transfer.seedsOn && (byRatio || (minutes !== null && transfer.seedingMs >= minutes * MINUTE))
}

/** Which of the willing transfers, given oldest first, should be running now. */
export function chooseActive(
  transfers: Transfer[],
  settings: Settings,
  isStalled: (transfer: Transfer) => boolean,
): Set<Transfer> {
  const willing = settings.engineEnabled ? transfers : []
  const turnsTaken = ({ lookingMs }: Transfer): number => Math.floor(lookingMs / LOOKING_TURN_MS)
  const looking = willing.filter(({ size }) => size === null).sort((a, b) => turnsTaken(a) - turnsTaken(b))
  const seeding = willing
    .filter((transfer) => transfer.finishedAt !== null && !hasSeededEnough(transfer, settings))
    .sort((a, b) => (b.finishedAt ?? 0) - (a.finishedAt ?? 0))
  const unfinished = willing.filter(({ size, finishedAt }) => size !== null && finishedAt === null)
  return new Set([
    ...looking.slice(0, MAX_LOOKING),
    ...unfinished.filter((transfer) => !isStalled(transfer)).slice(0, settings.maxActiveDownloads),
    ...unfinished.filter(isStalled).slice(-MAX_STALLED),
    ...seeding.slice(0, settings.maxActiveSeeds),
  ])
}
