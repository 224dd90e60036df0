import type { TransferView } from '../../shared/model/transfer'
import { groupBy } from '../../shared/util/collections'
import { messageOf } from '../../shared/util/errors'
import { plural } from '../../shared/util/units'
import { showToast } from '../app/toasts'

const NAMED_TRANSFERS = 3

export interface Outcomes<Result> {
  done: { transfer: TransferView; result: Result }[]
  failed: { transfer: TransferView; reason: string }[]
}

export function nameOrCount(transfers: TransferView[]): string {
  return transfers.length === 1 && transfers[0] ? transfers[0].name : plural(transfers.length, 'transfer')
}

/** Does the work to every transfer, whichever of them fail. Checks and moves go `inTurn`, to spare the disk. */
export async function onMany<Result>(
  transfers: TransferView[],
  work: (transfer: TransferView) => Promise<Result>,
  { inTurn = false } = {},
): Promise<Outcomes<Result>> {
  const outcomes: Outcomes<Result> = { done: [], failed: [] }
  const tryOne = (transfer: TransferView): Promise<unknown> =>
    work(transfer).then(
      (result) => outcomes.done.push({ transfer, result }),
      (error) => outcomes.failed.push({ transfer, reason: messageOf(error) }),
    )
  if (inTurn) for (const transfer of transfers) await tryOne(transfer)
  else await Promise.all(transfers.map(tryOne))
  return outcomes
}

/** One toast: the lines that tell what was done, then a line for each reason of failure. */
export function showSummary(lines: string[], verb: string, failed: Outcomes<unknown>['failed']): void {
  const failures = Array.from(
    groupBy(failed, ({ reason }) => reason),
    ([reason, group]) => {
      const names =
        group.length > NAMED_TRANSFERS
          ? plural(group.length, 'transfer')
          : group.map(({ transfer }) => transfer.name).join(', ')
      return `Could not ${verb} ${names}: ${reason}`
    },
  )
  const text = [...lines, ...failures].join('\n')
  if (text) showToast(text, failed.length > 0 ? 'error' : 'info')
}

/** The first few lines. The Event Log has them all. */
export function firstFew(lines: string[]): string[] {
  const more = lines.length - NAMED_TRANSFERS
  return more > 0 ? [...lines.slice(0, NAMED_TRANSFERS), `The Event Log has ${more} more.`] : lines
}
