import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import { app } from 'electron'
import { autostartEntry, HIDDEN_FLAG, quoteForWindows } from './launching'
import { ownCommand } from './own-command'

export async function setStartAtLogin(openAtLogin: boolean, configDir: string): Promise<void> {
  const command = [...ownCommand(configDir), HIDDEN_FLAG]
  if (process.platform !== 'linux')
    return app.setLoginItemSettings({ openAtLogin, args: command.slice(1).map(quoteForWindows) })

  const entry = join(app.getPath('appData'), 'autostart', 'weir.desktop')
  await (openAtLogin ? writeFile(entry, autostartEntry(command)) : rm(entry, { force: true }))
}
