import { Menu, type MenuItemConstructorOptions } from 'electron'
import { type CommandId, commandIds, commands, MENUS } from '../shared/api/commands'
import { belongsToTyping } from '../shared/api/keys'

const isMac = process.platform === 'darwin'

function itemsFor(id: CommandId, run: (id: CommandId) => void): MenuItemConstructorOptions[] {
  const { label, keys: [keys] = [], startsGroup, isToggle } = commands[id]
  // The page handles every key. macOS cannot show a shortcut without also taking it, so there plain keys are left out.
  const isShown = keys !== undefined && !(isMac && belongsToTyping(keys))
  const accelerator = isShown ? keys.replace('Mod', 'CmdOrCtrl') : undefined
  const item: MenuItemConstructorOptions = {
    id,
    label,
    type: isToggle ? 'checkbox' : 'normal',
    accelerator,
    registerAccelerator: false,
    click(clicked) {
      // Electron flips the tick by itself, but only the page knows whether the command worked.
      if (isToggle) clicked.checked = !clicked.checked
      run(id)
    },
  }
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

export function enableCommands(enabled: string[], ticked: string[]): void {
  for (const id of commandIds) {
    const item = Menu.getApplicationMenu()?.getMenuItemById(id)
    if (item) item.enabled = enabled.includes(id)
    if (item && commands[id].isToggle) item.checked = ticked.includes(id)
  }
}
