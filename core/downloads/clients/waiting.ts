import { setTimeout as sleep } from 'node:timers/promises'
import type { TransferState } from '../../../shared/model/transfer'
import { SECOND } from '../../../shared/util/units'
import type { RemoteApi, RemoteStatus } from './remote-api'

export const CATCH_UP_MS = 4 * SECOND
const STEP_MS = 200

/** Asks until an answer is the awaited one or the time is up, and gives the last answer. */
export async function askUntil<Answer>(
  ask: () => Promise<Answer>,
  isAwaited: (answer: Answer) => boolean,
  patienceMs: number,
): Promise<Answer> {
  const deadline = performance.now() + patienceMs
  for (;;) {
    const answer = await ask()
    if (isAwaited(answer) || performance.now() > deadline) return answer
    await sleep(STEP_MS)
  }
}

/** A client answers before it has acted. Gives the torrent's status once it shows the change, or after a while. */
export function caughtUp(
  api: RemoteApi,
  hash: string,
  shows: (status: RemoteStatus) => boolean,
  patienceMs = CATCH_UP_MS,
): Promise<RemoteStatus | undefined> {
  return askUntil(
    () => api.find(hash),
    (status) => status !== undefined && shows(status),
    patienceMs,
  )
}

/** Waits for as long as a check or a move takes. Undefined if the torrent goes meanwhile. */
export function noLonger(api: RemoteApi, hash: string, state: TransferState): Promise<RemoteStatus | undefined> {
  return askUntil(
    () => api.find(hash),
    (status) => status?.state !== state,
    Number.POSITIVE_INFINITY,
  )
}
