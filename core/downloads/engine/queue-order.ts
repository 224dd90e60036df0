import type { QueueMove } from '../../../shared/model/transfer'
import type { Transfer } from '../transfers/transfer-store'

/** Ranks start out as times in milliseconds. A step this small leaves whatever is added next at the bottom. */
const STEP = 1 / 256

function rankOf({ queueRank, addedAt }: Transfer): number {
  return queueRank ?? addedAt
}

/** The unfinished transfers, in queue order. */
export function inQueueOrder(transfers: Transfer[]): Transfer[] {
  return transfers.filter(({ finishedAt }) => finishedAt === null).sort((a, b) => rankOf(a) - rankOf(b))
}

/** The ranks that a move changes. Other transfers keep theirs, since each change rewrites a transfer's file. */
export function ranksAfterMove(queue: Transfer[], moved: Set<Transfer>, to: QueueMove): [Transfer, number][] {
  const places: { transfer: Transfer; rank: number }[] = []
  for (const transfer of queue)
    places.push({ transfer, rank: Math.max(rankOf(transfer), (places.at(-1)?.rank ?? -Infinity) + STEP) })
  // The places are walked from the end of the queue that the transfers move towards.
  const isUpward = to === 'top' || to === 'up'
  if (!isUpward) places.reverse()

  if (to === 'top' || to === 'bottom') {
    const edge = places[0]?.rank ?? 0
    const chosen = places.filter(({ transfer }) => moved.has(transfer))
    for (const [index, place] of chosen.entries())
      place.rank = edge + (chosen.length - index) * (isUpward ? -STEP : STEP)
  } else {
    for (const [index, place] of places.entries()) {
      const ahead = places[index - 1]
      if (ahead && moved.has(place.transfer) && !moved.has(ahead.transfer))
        [ahead.transfer, place.transfer] = [place.transfer, ahead.transfer]
    }
  }
  return places.filter(({ transfer, rank }) => rank !== rankOf(transfer)).map(({ transfer, rank }) => [transfer, rank])
}
