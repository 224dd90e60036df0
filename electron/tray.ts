import { app, Menu, Tray } from 'electron'
import type { Api } from '../shared/api/api'
import { commands } from '../shared/api/commands'
import { assetPath } from './paths'

export function createTray({ call }: Api, showWindow: () => void): Tray {
  const tray = new Tray(assetPath(process.platform === 'darwin' ? 'trayTemplate.png' : 'tray.png'))
  // What goes wrong in either is in the Event Log.
  const quietly = (work: Promise<unknown>): void => void work.catch(() => {})
  tray.setToolTip('Weir')
  tray.setContextMenu(
    Menu.buildFromTemplate([
      { label: 'Show Weir', click: showWindow },
      { label: commands.refreshAll.label, click: () => quietly(call('feeds.refresh', {})) },
      { label: commands.runRules.label, click: () => quietly(call('rules.run', {})) },
      { type: 'separator' },
      { label: commands.quit.label, click: () => app.quit() },
    ]),
  )
  return tray.on('click', showWindow)
}
