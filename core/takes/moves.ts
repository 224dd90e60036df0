import type { TakeStatus } from '../../shared/model/take'

/**
 * The statuses that a take may go to from each status. History refuses any other move, so of two reports that race,
 * such as a hand-over's confirmation and the refusal of its files, the late one cannot undo the early one.
 */
export const LEGAL_MOVES: Record<TakeStatus, readonly TakeStatus[]> = {
  waiting: ['waiting', 'intended', 'notified', 'skipped'],
  // A take goes back to waiting when its torrent turns out larger than what is left of its feed's budget.
  intended: ['added', 'duplicate', 'handled', 'failed', 'refused', 'waiting'],
  failed: ['intended', 'notified', 'skipped'],
  // A magnet is taken back when its files turn out to be a fake or over the budget, or never arrive.
  added: ['refused', 'failed', 'waiting'],
  duplicate: ['refused', 'failed'],
  refused: [],
  skipped: [],
  notified: [],
  handled: [],
}
