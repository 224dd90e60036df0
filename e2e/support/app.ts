import { homedir } from 'node:os'
import { join } from 'node:path'
import { _electron, type ConsoleMessage, type ElectronApplication, type Page } from '@playwright/test'
import { isRoot } from '../../scripts/setup/commands'
import { appCommand } from '../../scripts/setup/prepare'
import type { Profile } from './profile'
import { stopProcess } from './stop-process'
import { until } from './until'

const WINDOW = { width: 1280, height: 800 }
const QUIT_DEADLINE_MS = 30_000

export const CORE = 'Weir core'
export const ENGINE = 'Weir torrent engine'

export interface LaunchedApp {
  app: ElectronApplication
  page: Page
  /** Uncaught exceptions and console errors in the window. */
  errors: Set<string>
  /** Quits as a user would. Harmless once the app has gone. */
  close(): Promise<void>
}

async function watchErrors(page: Page): Promise<Set<string>> {
  const errors = new Set<string>()
  const noteError = (error: Error): void => void errors.add(error.stack || error.message)
  const noteMessage = (message: ConsoleMessage): void => {
    if (message.type() === 'error') errors.add(message.text())
  }
  page.on('pageerror', noteError).on('console', noteMessage)
  // The page has been running since before it was handed over.
  for (const error of await page.pageErrors()) noteError(error)
  for (const message of await page.consoleMessages()) noteMessage(message)
  return errors
}

export async function resize({ app, page }: Pick<LaunchedApp, 'app' | 'page'>, size = WINDOW): Promise<void> {
  const window = await app.browserWindow(page)
  // The app gives the window its saved bounds as it shows it, which would undo an earlier resize.
  await until(() => window.evaluate((target) => target.isVisible()), 'the window to be shown')
  // Repeated, because a menu bar that arrives late takes its height from the page.
  await until(async () => {
    await window.evaluate((target, { width, height }) => target.setContentSize(width, height), size)
    return page.evaluate(({ width, height }) => innerWidth === width && innerHeight === height, size)
  }, `a ${size.width}×${size.height} window`)
}

/** The id of the app's process of this name, once there is one that is not `other`. */
export function pidOf(app: ElectronApplication, name: string, other?: number): Promise<number> {
  return until(async () => {
    const processes = await app.evaluate(({ app }) => app.getAppMetrics())
    return processes.find((found) => found.name === name && found.pid !== other)?.pid
  }, name)
}

/** How to start the app at home in `profile`, so that nothing it writes, a login item included, lands outside it. */
export function commandFor(profile: Profile, args: string[] = []): ReturnType<typeof appCommand> {
  const command = appCommand()
  const stillShared = { XAUTHORITY: join(homedir(), '.Xauthority'), XDG_CACHE_HOME: join(homedir(), '.cache') }
  const own = { WEIR_CONFIG_DIR: profile.configDir, HOME: profile.dir, XDG_CONFIG_HOME: join(profile.dir, '.config') }
  return {
    executablePath: command.executablePath,
    args: ['--disable-gpu', ...command.args, ...args],
    env: { ...stillShared, ...command.env, ...own },
  }
}

export async function launchApp(profile: Profile, args: string[] = []): Promise<LaunchedApp> {
  const app = await _electron.launch({
    ...commandFor(profile, args),
    // Playwright would otherwise turn the sandbox off for every user.
    chromiumSandbox: !isRoot,
  })
  const child = app.process()

  async function close(): Promise<void> {
    const overdue = setTimeout(() => child.kill('SIGKILL'), QUIT_DEADLINE_MS)
    const wasKilled = child.killed
    await app.close().finally(() => clearTimeout(overdue))
    if (child.killed && !wasKilled) throw new Error('The app did not quit when asked, and was killed.')
  }

  try {
    const page = await app.firstWindow()
    const errors = await watchErrors(page)
    await page.locator('main').waitFor({ state: 'attached' })
    await resize({ app, page })
    return { app, page, errors, close }
  } catch (error) {
    await stopProcess(child, 'SIGKILL')
    throw error
  }
}
