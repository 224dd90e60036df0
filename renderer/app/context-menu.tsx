import { Check } from 'lucide-react'
import { Fragment, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from 'react'
import { type CommandId, commandIds, commands } from '../../shared/api/commands'
import { stopChoosing } from '../ui/choosing'
import { isCompact } from '../ui/compact'
import { Keys } from '../ui/keys'
import { indexAfterKey } from '../ui/list-keys'
import { isEnabled, isOn, runCommand } from './actions'
import { closeContextMenu, useMenu } from './menu-store'

function choose(id: CommandId): void {
  closeContextMenu()
  runCommand(id)
  stopChoosing()
}

function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
  event.stopPropagation()
  const items = [...event.currentTarget.querySelectorAll<HTMLElement>('button:enabled')]
  const next = indexAfterKey(event.key, items.indexOf(event.target as HTMLElement), items.length)
  const leaves = event.key === 'Escape' || event.key === 'Tab'
  if (next !== null || leaves) event.preventDefault()
  if (leaves) closeContextMenu()
  else items[next ?? -1]?.focus()
}

export function ContextMenu(): ReactNode {
  const { open } = useMenu()
  const menu = useRef<HTMLDivElement>(null)
  useLayoutEffect(() => {
    const element = menu.current
    if (!open || !element) return
    // The compact layout shows the menu as a sheet at the bottom.
    if (isCompact()) return element.focus()
    element.style.left = `${Math.min(open.x, innerWidth - element.offsetWidth - 8)}px`
    element.style.top = `${Math.min(open.y, innerHeight - element.offsetHeight - 8)}px`
    ;(element.querySelector<HTMLElement>('button:enabled') ?? element).focus()
  }, [open])
  if (!open) return null

  return (
    <>
      {isCompact() && (
        // The press leaves the focus in the menu, or the menu would close and the tap reach the row beneath.
        <div
          className="menu-backdrop"
          aria-hidden
          onMouseDown={(event) => event.preventDefault()}
          onClick={closeContextMenu}
        />
      )}
      <div
        ref={menu}
        className="menu"
        role="menu"
        aria-label={open.name}
        tabIndex={-1}
        onKeyDown={onKeyDown}
        onBlur={({ currentTarget, relatedTarget }) =>
          currentTarget.contains(relatedTarget) || useMenu.setState({ open: null })
        }
      >
        {commandIds
          .filter((id) => commands[id].menu === open.name)
          .map((id) => (
            <Fragment key={id}>
              {commands[id].startsGroup && <hr />}
              <button
                type="button"
                {...(commands[id].isToggle
                  ? { role: 'menuitemcheckbox', 'aria-checked': isOn(id) }
                  : { role: 'menuitem' })}
                disabled={!isEnabled(id)}
                onClick={() => choose(id)}
                onPointerEnter={({ currentTarget }) => currentTarget.focus()}
              >
                {commands[id].label} {isOn(id) ? <Check /> : <Keys of={id} />}
              </button>
            </Fragment>
          ))}
      </div>
    </>
  )
}
