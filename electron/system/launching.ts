// How each system names and starts Weir. Nothing here needs Electron, so every platform's case is tested anywhere.

/** `appId` in electron-builder.yml. Windows shows a notification only if its sender has the id of a Start menu shortcut. */
export const APP_ID = 'app.weir.Weir'
/** `desktopName` in package.json, which Electron hands to the desktop as the window's owner and the handler of magnets. */
export const DESKTOP_NAME = `${APP_ID}.desktop`
export const HIDDEN_FLAG = '--hidden'

/** macOS passes a login item no arguments, so it has to be asked instead. */
export function startsHidden(platform: NodeJS.Platform, argv: string[], wasOpenedAtLogin: () => boolean): boolean {
  return argv.includes(HIDDEN_FLAG) || (platform === 'darwin' && wasOpenedAtLogin())
}

/** Windows stores a login item as one command line, in which a space would split a path. */
export function quoteForWindows(argument: string): string {
  return /\s/.test(argument) ? `"${argument.replace(/\\$/, '\\\\')}"` : argument
}

/** As the Desktop Entry specification wants an argument quoted. */
function quoteForEntry(argument: string): string {
  return `"${argument
    .replace(/["`$\\]/g, '\\$&')
    .replaceAll('\\', '\\\\')
    .replaceAll('\n', '\\n')
    .replaceAll('%', '%%')}"`
}

/** xdg-open takes the first word of the command for the program, quotes and all, so a plain path gets none. */
function execLine([program = '', ...args]: string[]): string {
  return [/^[\w./-]+$/.test(program) ? program : quoteForEntry(program), ...args.map(quoteForEntry)].join(' ')
}

export function autostartEntry(command: string[]): string {
  return `[Desktop Entry]\nType=Application\nName=Weir\nExec=${execLine(command)}\n`
}

export function handlerEntry(command: string[], iconPath: string): string {
  return [
    '[Desktop Entry]',
    'Type=Application',
    'Name=Weir',
    `Exec=${execLine(command)} %U`,
    `Icon=${iconPath}`,
    `StartupWMClass=${APP_ID}`,
    'MimeType=application/x-bittorrent;x-scheme-handler/magnet;',
    'Categories=Network;FileTransfer;P2P;',
    '',
  ].join('\n')
}
