import { commands } from '../../shared/api/commands'
import { belongsToTyping, nameKeyPress } from '../../shared/api/keys'
import { availableCommands, runCommand, takesKeysAt } from './actions'
import { bridge } from './bridge'
import { focusView, useNavigation } from './navigation'

export function isTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches('textarea, select, input:not([type=checkbox], [type=radio])')
}

function onKeyDown(event: KeyboardEvent): void {
  const keys = nameKeyPress(event, bridge.isMac)
  if (!keys || event.defaultPrevented || event.isComposing) return
  const target = event.target as Element
  // An arrow key refocuses the view if the focused element is gone, as when a list's last row is removed.
  if (target === document.body && keys.startsWith('Arrow')) focusView()
  if (isTyping(target) && belongsToTyping(keys)) return
  if (keys === 'Mod+C' && getSelection()?.toString()) return

  const { view } = useNavigation.getState()
  const id = availableCommands().find(
    (id) => commands[id].keys?.includes(keys) && (commands[id].view ?? view) === view && takesKeysAt(id, target),
  )
  if (!id) return
  event.preventDefault()
  runCommand(id)
}

export function listenToKeys(): void {
  window.addEventListener('keydown', onKeyDown)
}
