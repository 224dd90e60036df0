import { type CommandId, commands } from '../../shared/api/commands'
import { belongsToTyping, nameKeyPress } from '../../shared/api/keys'
import { availableCommands, runCommand, takesKeysAt } from './actions'
import { bridge } from './bridge'
import { focusInView, focusView, useNavigation } from './navigation'

/** The only commands that run again while their key is held. */
const REPEATING: CommandId[] = ['queueUp', 'queueDown']

export function isTyping(target: EventTarget | null): boolean {
  return target instanceof Element && target.matches('textarea, select, input:not([type=checkbox], [type=radio])')
}

/** The focused list may be gone, as when its last row is removed. An arrow then goes to the nearest list that is left. */
function passToList(event: KeyboardEvent): void {
  focusInView('[role=grid]', '[role=listbox]')
  const list = document.activeElement
  if (list?.matches('[role=grid], [role=listbox]')) {
    event.preventDefault()
    list.dispatchEvent(new KeyboardEvent('keydown', event))
  } else if (list === document.body) focusView()
}

/** A held Enter or Esc would go on to answer the dialog that its first press opened. */
function dropRepeat(event: KeyboardEvent): void {
  if (!event.repeat || !['Enter', 'Escape'].includes(event.key) || event.target instanceof HTMLTextAreaElement) return
  event.preventDefault()
  event.stopPropagation()
}

function onKeyDown(event: KeyboardEvent): void {
  const keys = nameKeyPress(event, bridge.isMac)
  if (!keys || event.defaultPrevented || event.isComposing) return
  const target = event.target as Element
  if (keys.startsWith('Arrow') && target.matches('body, .empty button')) passToList(event)
  if (isTyping(target) && belongsToTyping(keys)) return
  if (keys === 'Mod+C' && getSelection()?.toString()) return

  const { view } = useNavigation.getState()
  const id = availableCommands().find(
    (id) => commands[id].keys?.includes(keys) && (commands[id].view ?? view) === view && takesKeysAt(id, target),
  )
  if (!id) return
  event.preventDefault()
  if (!event.repeat || REPEATING.includes(id)) runCommand(id)
}

export function listenToKeys(): void {
  window.addEventListener('keydown', dropRepeat, { capture: true })
  window.addEventListener('keydown', onKeyDown)
}
