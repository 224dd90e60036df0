import { mkdirSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { app, BrowserWindow, dialog } from 'electron'
import { resolveConfigDir } from '../core/platform/paths'
import { diskCause } from '../core/platform/storage/disk-errors'
import { messageOf, WeirError } from '../shared/util/errors'
import { isMagnet } from '../shared/util/magnet'
import { Desktop } from './desktop'
import { registerPageScheme } from './page'
import { APP_ID, startsHidden } from './system/launching'
import { quitAtSessionEnd } from './system/session-end'

/** The magnets and .torrent files that the operating system handed over. */
function sourcesIn(args: string[]): string[] {
  const sources = args.filter((arg) => isMagnet(arg) || /\.torrent$/i.test(arg))
  return sources.map((source) => (/^(magnet|file|https?):/i.test(source) ? source : resolve(source)))
}

/** Chromium's own files go inside the config folder, which makes the single instance one per folder. */
function keepChromiumIn(configDir: string): void {
  const folder = join(configDir, 'chromium')
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 })
  } catch (error) {
    throw new WeirError(`Cannot use ${configDir}: ${diskCause(error)}`)
  }
  app.setPath('userData', folder)
}

let isQuitting = false

async function fail(error: unknown): Promise<void> {
  // Quitting cuts a start short, which is no failure.
  if (isQuitting) return
  console.error(`weir: ${messageOf(error)}`)
  // On Linux, a box that is asked for any sooner is only printed.
  await app.whenReady()
  dialog.showErrorBox('Weir cannot start', messageOf(error))
  app.exit(1)
}

async function main(): Promise<void> {
  const { values } = parseArgs({ args: process.argv, options: { 'config-dir': { type: 'string' } }, strict: false })
  const configDir = resolveConfigDir(values['config-dir'] as string | undefined)
  keepChromiumIn(configDir)
  const sources = sourcesIn(process.argv.slice(1))
  if (!app.requestSingleInstanceLock({ sources })) return app.exit(0)

  // A clone has no shortcut with Weir's id, so it goes by its program's path.
  if (process.platform === 'win32') app.setAppUserModelId(app.isPackaged ? APP_ID : process.execPath)

  const desktop = new Desktop(configDir)
  desktop.open(sources)
  app.on('second-instance', (_event, _argv, _cwd, handed) => desktop.open((handed as { sources: string[] }).sources))
  app.on('open-url', (_event, url) => desktop.open(sourcesIn([url])))
  app.on('open-file', (_event, path) => desktop.open([path]))
  app.on('activate', () => desktop.show())
  const quitUnlessKept = (): void => {
    if (!desktop.keepsRunning && process.platform !== 'darwin' && BrowserWindow.getAllWindows().length === 0) app.quit()
  }
  // On Windows `window-all-closed` never comes, because of the window that waits for the session's end.
  app.on('browser-window-created', (_event, window) => window.once('closed', () => setImmediate(quitUnlessKept)))
  // Without a listener, Electron quits by itself.
  app.on('window-all-closed', () => {})
  app.on('will-quit', (event) => {
    event.preventDefault()
    // A second request to quit must not cut the last saves short.
    if (isQuitting) return
    isQuitting = true
    desktop.close().then(
      () => app.exit(0),
      (error) => {
        console.error(`weir: ${messageOf(error)}`)
        app.exit(1)
      },
    )
  })
  registerPageScheme()

  await app.whenReady()
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => app.quit())
  quitAtSessionEnd(process.platform)
  const hidden = startsHidden(process.platform, process.argv, () => app.getLoginItemSettings().wasOpenedAtLogin)
  await desktop.start({ hidden }).catch(async (error) => {
    // Core must not take the config folder over while the error is on screen.
    await desktop.close().catch(() => {})
    throw error
  })
}

main().catch(fail)
