import type { TakeStatus } from '../../shared/model/take'

/**
 * The statuses that a take may go to from each status. History refuses any other move, so of two reports that race,
 * such as a hand-over's confirmation and the refusal of its files, the late one cannot undo the early one.
 */
export const LEGAL_MOVES: Record<TakeStatus, readonly TakeStatus[]> = {
  waiting: ['waiting', 'intended', 'notified', 'skipped'],
  intended: ['added', 'duplicate', 'handled', 'failed', 'refused'],
  failed: ['intended', 'notified', 'skipped'],
  // A magnet is taken back when its files turn out to be a fake, or never arrive.
  added: ['refused', 'failed'],
  duplicate: ['refused', 'failed'],
  refused: [],
  skipped: [],
  notified: [],
  handled: [],
}
