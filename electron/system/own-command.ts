import { app } from 'electron'

/** The program and arguments that start this copy of Weir. An AppImage runs from a mount that is gone once it quits. */
export function ownCommand(configDir: string): [program: string, ...args: string[]] {
  const program = (app.isPackaged && process.env.APPIMAGE) || process.execPath
  return [program, ...(app.isPackaged ? [] : [app.getAppPath()]), `--config-dir=${configDir}`]
}
