import { X } from 'lucide-react'
import { type KeyboardEvent, type ReactNode, useState } from 'react'
import { flushSync } from 'react-dom'
import { IconButton } from '../ui/button'
import { useCompact } from '../ui/compact'
import { Modal, useCloseDialog } from '../ui/dialog'
import { Keys } from '../ui/keys'
import { scrollIntoView } from '../ui/list-box'
import { indexAfterKey } from '../ui/list-keys'
import { call } from './bridge'
import { useLive } from './live'
import { type Entry, findEntries } from './palette-entries'
import { attempt } from './toasts'

export function Palette(): ReactNode {
  const close = useCloseDialog()
  const hasCloseButton = useCompact()
  const [typed, setTyped] = useState('')
  const [index, setIndex] = useState(0)
  const shows = useLive([], null, () => call('shows.list', { latest: 1 })).value
  const found = findEntries(typed, shows ?? [])

  function choose(entry: Entry | undefined): void {
    if (!entry) return
    flushSync(close)
    attempt(entry.open())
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
        aria-activedescendant={found[index] && `palette-${index}`}
        placeholder="Type a command, or the name of a feed, show, rule or transfer"
        value={typed}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setTyped(target.value)
          setIndex(0)
        }}
      />
      {hasCloseButton && <IconButton icon={X} label="Close" quiet onClick={close} />}
      <div id="palette-commands" className="list" role="listbox" aria-label="Commands">
        {found.map((entry, position) => (
          <button
            key={entry.key}
            type="button"
            id={`palette-${position}`}
            role="option"
            tabIndex={-1}
            aria-selected={position === index}
            ref={position === index ? scrollIntoView : undefined}
            onClick={() => choose(entry)}
          >
            <span className="clipped">{entry.label}</span> <span className="muted palette-kind">{entry.kind}</span>
            {entry.command && <Keys of={entry.command} />}
          </button>
        ))}
      </div>
      {found.length === 0 && <p className="muted">Nothing has those words. Try fewer.</p>}
    </Modal>
  )
}
