import type { Recheck, TransferView } from '../../shared/model/transfer'
import { describeRecheck } from '../../shared/model/transfer-words'
import { plural } from '../../shared/util/units'
import { call } from '../app/bridge'
import { openDialog } from '../app/dialogs'
import { withTilde } from '../ui/home'
import { firstFew, nameOrCount, type Outcomes, onMany, showSummary } from './on-many'

function offerRepair({ done }: Outcomes<Pick<Recheck, 'differing'>>): void {
  const damage = done.flatMap(({ transfer, result: { differing } }) =>
    differing.length > 0 ? { transfer, differing } : [],
  )
  if (damage.length > 0) openDialog({ kind: 'repair', damage })
}

export async function recheck(transfers: TransferView[]): Promise<void> {
  const outcomes = await onMany(transfers, ({ infoHash }) => call('transfers.recheck', { infoHash }), { inTurn: true })
  const sound = outcomes.done.filter(({ result }) => result.differing.length === 0)
  const lines =
    sound.length > 1
      ? [`Nothing differs in ${plural(sound.length, 'transfer')}.`]
      : sound.map(({ transfer, result }) => describeRecheck(transfer.name, result))
  showSummary(lines, 'check', outcomes.failed)
  offerRepair(outcomes)
}

/** Offers to repair the faults that are known already. Where none is, a recheck looks for some. */
export async function askToRepair(transfers: TransferView[]): Promise<void> {
  const outcomes = await onMany(transfers, async ({ infoHash }) => {
    const { files } = await call('transfers.details', { infoHash })
    return { differing: files.flatMap(({ path, wanted, fault }) => (wanted && fault ? { path, fault } : [])) }
  })
  const areAllKnown = outcomes.failed.length === 0 && outcomes.done.every(({ result }) => result.differing.length > 0)
  if (areAllKnown) offerRepair(outcomes)
  else await recheck(transfers)
}

export async function repair(transfers: TransferView[]): Promise<void> {
  const { done, failed } = await onMany(
    transfers,
    ({ infoHash }) => call('transfers.recheck', { infoHash, repair: true }),
    { inTurn: true },
  )
  showSummary(firstFew(done.map(({ transfer, result }) => describeRecheck(transfer.name, result))), 'repair', failed)
}

export async function moveTo(transfers: TransferView[], folder: string): Promise<void> {
  const { done, failed } = await onMany(transfers, ({ infoHash }) => call('transfers.move', { infoHash, folder }), {
    inTurn: true,
  })
  const moved = done.map(({ transfer }) => transfer)
  showSummary(moved.length > 0 ? [`Moved ${nameOrCount(moved)} to ${withTilde(folder)}.`] : [], 'move', failed)
}

/** Another client's folders need not be this computer's, so its path is typed. */
export async function askToMove(transfers: TransferView[]): Promise<void> {
  if (transfers.some(({ client }) => client !== null)) return openDialog({ kind: 'move', transfers })
  const folder = await call('desktop.pickFolder', { title: `Move ${nameOrCount(transfers)} to` })
  if (folder) await moveTo(transfers, folder)
}
