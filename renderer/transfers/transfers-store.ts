import { create } from 'zustand'
import type { TransferView } from '../../shared/model/transfer'
import { filterTransfers, type TransferFilter } from '../../shared/rules/transfer-filter'
import { remember } from '../../shared/util/collections'
import { call } from '../app/bridge'
import { liveStore } from '../app/live'
import { setPane, showView } from '../app/navigation'
import { type Chosen, NOTHING_CHOSEN } from '../ui/selection'

/** Newest first. */
export const useTransfers = liveStore<TransferView[]>(
  ['transfers'],
  async () => (await call('transfers.list', {})).reverse(),
  [],
)
export const useTransferSelection = create<Chosen>(() => NOTHING_CHOSEN)

const indexes = new WeakMap<TransferView[], Map<string | null, TransferView>>()

export function useTransfer(infoHash: string | null): TransferView | undefined {
  return useTransfers((all) =>
    remember(indexes, all, () => new Map(all.map((one) => [one.infoHash, one]))).get(infoHash),
  )
}

export const useTransferFilter = create<TransferFilter>(() => ({}))

export function clearTransferFilter(): void {
  useTransferFilter.setState({}, true)
}

/** The chosen transfers, without those that the filter hides, so that no command acts on a row that cannot be seen. */
export function chosenTransfers(): TransferView[] {
  const { ids } = useTransferSelection.getState()
  const chosen = ids.size > 0 ? useTransfers.getState().filter(({ infoHash }) => ids.has(infoHash)) : []
  return filterTransfers(chosen, useTransferFilter.getState(), Date.now())
}

export function showTransfer(infoHash: string): void {
  useTransferSelection.setState({ ids: new Set([infoHash]), cursorId: infoHash, reach: 0 })
  if (chosenTransfers().length === 0) clearTransferFilter()
  setPane('transfers', 1)
  showView('transfers')
}
