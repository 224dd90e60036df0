import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import { app } from 'electron'
import { assetPath } from '../paths'
import { APP_ID, DESKTOP_NAME, handlerEntry } from './launching'
import { ownCommand } from './own-command'

/** A Linux desktop opens links only through an entry. The deb installs one; an AppImage or a clone has none. */
async function ensureDesktopEntry(command: string[]): Promise<void> {
  const { XDG_DATA_DIRS, XDG_DATA_HOME } = process.env
  const entryIn = (dataDir: string): string => join(dataDir, 'applications', DESKTOP_NAME)
  const own = XDG_DATA_HOME || join(homedir(), '.local', 'share')
  const isInstalled = (XDG_DATA_DIRS || '/usr/local/share:/usr/share').split(':').map(entryIn).some(existsSync)
  if (isInstalled && !existsSync(entryIn(own))) return
  // The desktop cannot read an icon inside the app's archive.
  const icon = join(own, 'icons', `${APP_ID}.png`)
  await writeFile(icon, await readFile(assetPath('icon.png')))
  await writeFile(entryIn(own), handlerEntry(command, icon))
}

/** False if the system refuses. */
export async function handleMagnets(configDir: string): Promise<boolean> {
  const [program, ...args] = ownCommand(configDir)
  if (process.platform === 'linux') await ensureDesktopEntry([program, ...args])
  return app.setAsDefaultProtocolClient('magnet', program, args)
}
