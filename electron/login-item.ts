import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import { app } from 'electron'

export const HIDDEN_FLAG = '--hidden'

/** What starts this copy of Weir, after the program's own path. */
export function launchArguments(): string[] {
  return app.isPackaged ? [] : [app.getAppPath()]
}

/** As the Desktop Entry specification wants an argument quoted. */
function quote(argument: string): string {
  return `"${argument
    .replace(/["`$\\]/g, '\\$&')
    .replaceAll('\\', '\\\\')
    .replaceAll('%', '%%')}"`
}

export async function setStartAtLogin(openAtLogin: boolean, configDir: string): Promise<void> {
  const args = [...launchArguments(), HIDDEN_FLAG, `--config-dir=${configDir}`]
  if (process.platform !== 'linux') return app.setLoginItemSettings({ openAtLogin, args })

  const entry = join(app.getPath('appData'), 'autostart', 'weir.desktop')
  if (!openAtLogin) return rm(entry, { force: true })
  const command = [process.env.APPIMAGE ?? process.execPath, ...args].map(quote).join(' ')
  await writeFile(entry, `[Desktop Entry]\nType=Application\nName=Weir\nExec=${command}\n`)
}
