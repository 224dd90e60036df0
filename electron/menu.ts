import { Menu, type MenuItemConstructorOptions } from 'electron'
import { type CommandId, commandIds, commands, MENUS } from '../shared/commands'
import { belongsToTyping } from '../shared/keys'

const isMac = process.platform === 'darwin'

function itemsFor(id: CommandId, run: (id: CommandId) => void): MenuItemConstructorOptions[] {
  const { label, keys: [keys] = [], startsGroup } = commands[id]
  // The page handles every key. macOS cannot show a shortcut without also taking it, so there plain keys are left out.
  const isShown = keys !== undefined && !(isMac && belongsToTyping(keys))
  const accelerator = isShown ? keys.replace('Mod', 'CmdOrCtrl') : undefined
  const item = { id, label, accelerator, registerAccelerator: false, click: () => run(id) }
  return startsGroup ? [{ type: 'separator' }, item] : [item]
}

export function installMenu(run: (id: CommandId) => void): void {
  const menus = MENUS.map((label): MenuItemConstructorOptions => {
    const submenu = commandIds.filter((id) => commands[id].menu === label).flatMap((id) => itemsFor(id, run))
    if (label === 'View')
      submenu.push({ type: 'separator' }, { role: 'zoomIn' }, { role: 'zoomOut' }, { role: 'resetZoom' })
    return { label, submenu }
  })
  menus.splice(1, 0, { role: 'editMenu' })
  Menu.setApplicationMenu(Menu.buildFromTemplate(isMac ? [{ role: 'appMenu' }, ...menus] : menus))
}

export function enableCommands(enabled: string[]): void {
  for (const id of commandIds) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id)
    if (item) item.enabled = enabled.includes(id)
  }
}
