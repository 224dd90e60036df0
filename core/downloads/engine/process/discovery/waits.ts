import { HOUR, MINUTE, SECOND } from '../../../../../shared/util/units'
import { type TrackerAnswer, TrackerFailure, TrackerRefusal } from './announce'

const DEFAULT_INTERVAL_MS = 30 * MINUTE
const MAX_INTERVAL_MS = 3 * HOUR
const MIN_INTERVAL_MS = 10 * SECOND
/** Refusals that say the torrent is unknown. A feed often lists a release a moment before its tracker knows it. */
const NOT_REGISTERED =
  /unregistered|not (?:been |yet )?(?:registered|found|exist|authorized)|n.t exist|unknown (?:torrent|info.?hash)|no such torrent|invalid info.?hash/i
const QUICK_TRY_MS = 5 * SECOND
const QUICK_TRIES = 24

function clamp(milliseconds: number, least: number, most: number): number {
  return Math.min(Math.max(milliseconds, least), most)
}

function doubled(first: number, times: number, most: number): number {
  return Math.min(first * 2 ** times, most)
}

/** How long to wait after an answer: as a rule, and while the torrent has no peer for the `starvedRounds`th time. */
export function waitsAfterAnswer(
  { interval, minInterval }: TrackerAnswer,
  starvedRounds: number,
): { regular: number; starved: number } {
  const asked = Math.max(interval ? interval * SECOND : DEFAULT_INTERVAL_MS, (minInterval ?? 0) * SECOND)
  const regular = clamp(asked, MIN_INTERVAL_MS, MAX_INTERVAL_MS)
  const earliest = minInterval ? minInterval * SECOND : doubled(15 * SECOND, starvedRounds, 10 * MINUTE)
  return { regular, starved: clamp(earliest, QUICK_TRY_MS, regular) }
}

/** How long to wait after an announce has failed, with `earlier` failures in a row before it. */
export function waitAfterFailure(error: unknown, earlier: number, isDownloading: boolean): number {
  const asked = error instanceof TrackerFailure ? Math.min((error.retryAfter ?? 0) * SECOND, HOUR) : 0
  const most = isDownloading ? 5 * MINUTE : 30 * MINUTE
  if (!(error instanceof TrackerRefusal)) return Math.max(asked, doubled(2 * SECOND, earlier, most))
  if (isDownloading && NOT_REGISTERED.test(error.message))
    return Math.max(asked, doubled(QUICK_TRY_MS, Math.max(earlier - QUICK_TRIES, 0), 30 * MINUTE))
  return Math.max(asked, doubled(15 * SECOND, earlier, HOUR))
}
