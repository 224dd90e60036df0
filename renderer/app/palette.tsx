import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { flushSync } from 'react-dom'
import { type CommandId, commandIds, commands } from '../../shared/api/commands'
import { Modal, useCloseDialog } from '../ui/dialog'
import { Keys } from '../ui/keys'
import { scrollIntoView } from '../ui/list-box'
import { indexAfterKey } from '../ui/list-keys'
import { isEnabled, runCommand } from './actions'

export function Palette(): ReactNode {
  const close = useCloseDialog()
  const [typed, setTyped] = useState('')
  const [index, setIndex] = useState(0)
  const words = typed.toLowerCase().split(/\s+/)
  const found = commandIds.filter((id) => {
    const text = `${commands[id].label} ${commands[id].menu}`.toLowerCase()
    return id !== 'palette' && isEnabled(id) && words.every((word) => text.includes(word))
  })

  function choose(id: CommandId | undefined): void {
    if (!id) return
    flushSync(close)
    runCommand(id)
  }

  function onKeyDown(event: KeyboardEvent): void {
    const next = event.key.startsWith('Arrow') ? indexAfterKey(event.key, index, found.length) : null
    if (next !== null || event.key === 'Enter') event.preventDefault()
    if (next !== null) setIndex(next)
    if (event.key === 'Enter') choose(found[index])
  }

  return (
    <Modal label="Commands" className="palette" closedby="any">
      <input
        role="combobox"
        aria-label="Command"
        aria-expanded
        aria-controls="palette-commands"
        aria-activedescendant={found[index] && `palette-${found[index]}`}
        placeholder="Type a command"
        value={typed}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setTyped(target.value)
          setIndex(0)
        }}
      />
      <div id="palette-commands" className="list" role="listbox" aria-label="Commands">
        {found.map((id, position) => (
          <button
            key={id}
            type="button"
            id={`palette-${id}`}
            role="option"
            tabIndex={-1}
            aria-selected={position === index}
            ref={position === index ? scrollIntoView : undefined}
            onClick={() => choose(id)}
          >
            <span className="grow">
              {commands[id].label} <span className="muted">{commands[id].menu}</span>
            </span>
            <Keys of={id} />
          </button>
        ))}
      </div>
      {found.length === 0 && <p className="muted">No command has those words. Try fewer.</p>}
    </Modal>
  )
}
