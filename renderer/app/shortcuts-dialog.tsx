import type { ReactNode } from 'react'
import { commandIds, commands, MENUS } from '../../shared/api/commands'
import { showKeys } from '../../shared/api/keys'
import { Dialog } from '../ui/dialog'
import { bridge } from './bridge'

type Shortcut = { label: string; keys?: string[] }

const LIST_KEYS: Shortcut[] = [
  { label: 'Walk a list', keys: ['↑', '↓'] },
  { label: 'Feeds or articles', keys: ['←', '→'] },
  { label: 'Walk the episodes', keys: ['←', '→'] },
  { label: 'Select several', keys: ['Shift+↓', 'Mod+A'] },
  { label: 'Right-click menu', keys: ['Shift+F10'] },
  { label: 'Move a rule', keys: ['Alt+↑', 'Alt+↓'] },
]

export function ShortcutsDialog(): ReactNode {
  const inMenu = (menu: string): Shortcut[] =>
    commandIds.map((id) => commands[id]).filter((command) => command.menu === menu && command.keys)
  const groups: [string, Shortcut[]][] = [
    ...MENUS.map((menu): [string, Shortcut[]] => [menu, inMenu(menu)]),
    ['Lists', LIST_KEYS],
  ]
  return (
    <Dialog title="Keyboard shortcuts" size="wide" closeLabel="Close" isReadOnly>
      <div className="shortcuts">
        {groups.map(([name, shortcuts]) => (
          <section key={name}>
            <h3>{name}</h3>
            <dl>
              {shortcuts.map(({ label, keys }) => (
                <div key={label}>
                  <dt>{label}</dt>
                  <dd>
                    {keys?.map((key) => (
                      <kbd key={key}>{showKeys(key, bridge.isMac)}</kbd>
                    ))}
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  )
}
