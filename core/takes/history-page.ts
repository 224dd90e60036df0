import { setImmediate } from 'node:timers/promises'
import type { Delivery, TakeView } from '../../shared/model/take'
import { DELIVERY_LABELS } from '../../shared/model/take-words'
import { parseFilter } from '../../shared/rules/words'
import { foldForFilter } from '../../shared/util/fold'
import type { History } from './history'
import type { Brief } from './stored/brief'

const VIEWS_AT_ONCE = 1000

function deliveryOf(history: History, { status, delivery, row }: Brief): Delivery | null {
  if (status !== 'duplicate') return status === 'added' ? delivery : null
  const take = history.copyAt(row)
  return take ? history.deliveryOf(take) : null
}

/** The takes that History lists, newest first. A long history is gone through between other work. */
export async function pageOfHistory(
  history: History,
  { filter, offset, limit }: { filter: string; offset: number; limit?: number },
): Promise<{ total: number; rows: TakeView[] }> {
  const wanted = parseFilter(filter)
  const [found, orders]: [number[], number[]] = [[], []]
  for (const [number, batch] of history.batches().entries()) {
    if (wanted && number > 0) await setImmediate()
    const wordsAt = wanted && batch.words()
    const matches = (brief: Brief): boolean => {
      if (!wordsAt) return true
      const delivery = deliveryOf(history, brief)
      const label = delivery ? DELIVERY_LABELS[delivery] : ''
      return wanted.test(foldForFilter(`${wordsAt(brief.row)} ${brief.status} ${label}`))
    }
    for (const brief of batch.briefs()) {
      if (!brief.isShown || !matches(brief)) continue
      found.push(brief.row)
      orders.push(brief.order)
    }
  }
  const sorted = found.map((_, at) => at).sort((a, b) => (orders[a] as number) - (orders[b] as number))
  const rows: TakeView[] = []
  for (const at of sorted.reverse().slice(offset, limit && offset + limit)) {
    const take = history.copyAt(found[at] as number)
    if (take && rows.push(history.view(take)) % VIEWS_AT_ONCE === 0) await setImmediate()
  }
  return { total: found.length, rows }
}
