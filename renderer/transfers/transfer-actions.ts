import type { TransferView } from '../../shared/transfer'
import { plural } from '../../shared/units'
import type { Action } from '../app/actions'
import { call } from '../app/bridge'
import { ask } from '../app/dialogs'
import { useNavigation } from '../app/navigation'
import { showToast } from '../app/toasts'
import { chosenTransfers } from './transfers-store'

/** Acts on those of the chosen transfers that it suits. */
function onChosen(suits: (transfer: TransferView) => boolean, run: (transfers: TransferView[]) => unknown): Action {
  const suited = (): TransferView[] => chosenTransfers().filter(suits)
  return {
    run: () => run(suited()),
    isEnabled: () => useNavigation.getState().view === 'transfers' && suited().length > 0,
  }
}

function each(name: 'transfers.pause' | 'transfers.resume'): (transfers: TransferView[]) => Promise<unknown> {
  return (transfers) => Promise.all(transfers.map(({ infoHash }) => call(name, { infoHash })))
}

async function remove(transfers: TransferView[]): Promise<void> {
  const answer = await ask({
    title: `Remove ${transfers.length === 1 ? transfers[0]?.name : plural(transfers.length, 'transfer')}?`,
    text: 'The history remembers it either way, so no rule will add it again. Files that were there before it was added are never deleted.',
    answers: [{ label: 'Remove, keep files' }, { label: 'Remove and delete files', isDangerous: true }],
  })
  if (answer === null) return
  const removals = transfers.map(({ infoHash }) => call('transfers.remove', { infoHash, deleteFiles: answer === 1 }))
  for (const { note } of await Promise.all(removals)) if (note) showToast(note)
}

const isStopped = ({ state }: TransferView): boolean => ['paused', 'error', 'finished'].includes(state)

export const transferActions = {
  pause: onChosen((transfer) => !isStopped(transfer) && transfer.state !== 'sent', each('transfers.pause')),
  resume: onChosen(isStopped, each('transfers.resume')),
  showInFolder: {
    ...onChosen(
      () => true,
      ([first]) => first && call('desktop.showInFolder', first),
    ),
    keysWithin: '[role=grid]',
  },
  removeTransfer: onChosen(() => true, remove),
} satisfies Record<string, Action>
