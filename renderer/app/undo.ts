import type { Undoable } from '../../shared/model/undo'
import type { Action } from './action'
import { call } from './bridge'
import { liveStore } from './live'
import { dismiss, showToast, useToasts } from './toasts'

/** Newest first. Null until the first answer. */
export const useUndoable = liveStore<Undoable[] | null>(['undo'], () => call('undo.list', {}), null)

async function undo(id?: string): Promise<void> {
  const { label } = await call('undo.run', { id })
  showToast(`Undone: ${label}`)
}

// Whatever made the change, also the `weir` command, the window offers to undo it.
useUndoable.subscribe((all, before) => {
  for (const toast of useToasts.getState())
    if (toast.action?.label === 'Undo' && !all?.some(({ label }) => label === toast.message)) dismiss(toast)
  const newest = all?.[0]
  if (newest && before && !before.some(({ id }) => id === newest.id))
    showToast(newest.label, 'info', { label: 'Undo', run: () => undo(newest.id) })
})

export const undoAction: Action = { run: () => undo(), isEnabled: () => Boolean(useUndoable.getState()?.length) }
