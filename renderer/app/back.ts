import { flushSync } from 'react-dom'
import type { View } from '../../shared/api/commands'
import { stopChoosing, useChoosing } from '../ui/choosing'
import { useCompact } from '../ui/compact'
import { useDialogs } from './dialogs'
import { closeContextMenu, useMenu } from './menu-store'
import { focusView, paneOf, showPane, useNavigation } from './navigation'

/** What an entry of the browser's history holds. The address never changes, as the page may be under any path. */
interface Entry {
  depth: number
  view: View
  earlier: View[]
}

/** How many times Back has something to do before it leaves the page. */
function countSteps(): number {
  const { view, earlier } = useNavigation.getState()
  const panes = [...earlier, view].reduce((sum, one) => sum + paneOf(one), 0)
  const overlays = useDialogs.getState().length + Number(useMenu.getState().open !== null)
  return earlier.length + panes + Number(useChoosing.getState() !== 'off') + overlays
}

export function goBack(): void {
  const { view, earlier } = useNavigation.getState()
  const dialog = [...document.querySelectorAll('dialog[open]')].at(-1)
  const previous = earlier.at(-1)
  if (useMenu.getState().open) closeContextMenu()
  // This is the event that Esc sends, so a dialog with unsaved edits asks first.
  else if (dialog) flushSync(() => dialog.dispatchEvent(new Event('cancel', { cancelable: true })))
  else if (useChoosing.getState() !== 'off') stopChoosing()
  else if (paneOf(view) > 0) showPane(view, paneOf(view) - 1)
  else if (previous) {
    flushSync(() => useNavigation.setState({ view: previous, earlier: earlier.slice(0, -1) }))
    focusView()
  }
}

/**
 * Keeps one history entry for each step that Back can take. One entry that is pushed again after each Back would not
 * do, since browsers skip entries that were added without a tap.
 */
export function followHistory(): void {
  const reloaded: Partial<Entry> = history.state ?? {}
  let depth = reloaded.depth ?? 0
  let isRewinding = false
  if (reloaded.view && reloaded.earlier) useNavigation.setState({ view: reloaded.view, earlier: reloaded.earlier })

  function matchHistory(): void {
    if (isRewinding) return
    const { view, earlier } = useNavigation.getState()
    const steps = countSteps()
    isRewinding = steps < depth
    if (isRewinding) history.go(steps - depth)
    else if (steps === depth) history.replaceState({ depth, view, earlier } satisfies Entry, '')
    while (depth < steps) history.pushState({ depth: ++depth, view, earlier } satisfies Entry, '')
  }

  addEventListener('popstate', ({ state }) => {
    const steps = isRewinding ? 0 : depth - (state?.depth ?? 0)
    depth = state?.depth ?? 0
    isRewinding = false
    for (let step = 0; step < steps; step++) goBack()
    // Forward has nothing to bring back, so this undoes it.
    matchHistory()
  })
  for (const store of [useNavigation, useDialogs, useMenu, useChoosing, useCompact])
    store.subscribe(() => queueMicrotask(matchHistory))
  matchHistory()
}
