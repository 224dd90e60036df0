import { existsSync } from 'node:fs'
import { app, type BrowserWindow, clipboard, dialog, shell } from 'electron'
import type { Api } from '../shared/api/api'
import type { Handlers } from '../shared/api/contract'
import type { desktopCalls } from '../shared/api/desktop'
import { WeirError } from '../shared/util/errors'
import { isWebLink } from '../shared/util/magnet'
import { enableCommands } from './menu'
import { handleMagnets } from './system/magnet-handler'

/** What waits for the window, which may not be open yet. */
export interface Mail {
  sources: string[]
  alerts: string[]
}

export function desktopHandlers(
  { call }: Api,
  window: () => BrowserWindow,
  mail: Mail,
  configDir: string,
): Handlers<typeof desktopCalls> {
  return {
    async 'desktop.pickFolder'({ title }) {
      return (
        (await dialog.showOpenDialog(window(), { title, properties: ['openDirectory', 'createDirectory'] }))
          .filePaths[0] ?? null
      )
    },
    async 'desktop.pickFiles'({ title, extensions }) {
      const filters = [
        { name: title, extensions },
        { name: 'All files', extensions: ['*'] },
      ]
      return (await dialog.showOpenDialog(window(), { title, filters, properties: ['openFile', 'multiSelections'] }))
        .filePaths
    },
    async 'desktop.pickSaveFile'({ title, name }) {
      return (await dialog.showSaveDialog(window(), { title, defaultPath: name })).filePath || null
    },
    async 'desktop.openLink'({ url }) {
      if (!isWebLink(url)) throw new WeirError('Only http and https links are opened')
      await shell.openExternal(url)
    },
    async 'desktop.showInFolder'({ infoHash }) {
      const { location } = await call('transfers.details', { infoHash })
      if (!location || !existsSync(location))
        throw new WeirError('Its files are not on this computer yet, or have been moved')
      shell.showItemInFolder(location)
    },
    'desktop.copy': ({ text }) => clipboard.writeText(text),
    'desktop.enableCommands': ({ ids, ticked }) => enableCommands(ids, ticked),
    'desktop.collect': () => ({ sources: mail.sources.splice(0), alerts: mail.alerts.splice(0) }),
    'desktop.handleMagnets': () => handleMagnets(configDir),
    'desktop.quit': () => app.quit(),
  }
}
