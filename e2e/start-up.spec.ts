import { spawn } from 'node:child_process'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { _electron, type ElectronApplication } from '@playwright/test'
import { lockOrConnect } from '../core/app/owner/lock'
import { isRoot } from '../scripts/setup/commands'
import { CORE, commandFor, pidOf } from './support/app'
import { fakeMagnet } from './support/feed-xml'
import { test as base, expect } from './support/fixtures'
import { startOtherVersion, startServe } from './support/serve'
import { stopProcess } from './support/stop-process'
import { startAgain } from './support/window'

interface Starting {
  app: ElectronApplication
  /** Ends the command, so that the app can go on. */
  release(): void
}

const test = base.extend<{ starting: Starting }>({
  /** The app, half-way through its start: core waits for a command that has the config folder. */
  starting: async ({ profile }, use) => {
    const command = await lockOrConnect(profile.configDir, { kind: 'command', pid: process.pid })
    const app = await _electron.launch({ ...commandFor(profile), chromiumSandbox: !isRoot })
    const main = app.process()
    await (await app.firstWindow()).waitForLoadState()
    await use({ app, release: command.close })
    await stopProcess(main, 'SIGKILL')
    command.close()
  },
})

function isShown(app: ElectronApplication): Promise<boolean> {
  return app.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows().some((window) => window.isVisible()))
}

test('quitting does not wait for a start that is held up', async ({ starting: { app } }) => {
  const main = app.process()
  await app.evaluate(({ app }) => void setImmediate(() => app.quit()))
  await expect.poll(() => main.exitCode).toBe(0)
})

test('core is killed while it starts, and a second instance brings a magnet', async ({ profile, starting }) => {
  const { app, release } = starting
  process.kill(await pidOf(app, CORE), 'SIGKILL')
  expect(await startAgain(profile, `${fakeMagnet(1)}&dn=Amber`)).toBe(0)
  expect(await isShown(app)).toBe(false)
  release()
  await expect((await app.firstWindow()).getByRole('dialog')).toContainText('Amber')
  expect(await isShown(app)).toBe(true)
})

/** Lets a start go on that will fail. Gives the error box's words, and leaves the box open. */
async function failureOf({ app, release }: Starting): Promise<string> {
  await app.evaluate(({ dialog }) => {
    dialog.showErrorBox = (title, message) => {
      process.getBuiltinModule('node:fs').writeSync(2, `${title}: ${message}\n`)
      // The real box blocks the main process too.
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)
    }
  })
  let said = ''
  app.process().stderr?.on('data', (data) => (said += data))
  release()
  await expect.poll(() => said).toContain('Weir cannot start')
  return said
}

test('a folder that a newer Weir saved is refused in words, and left alone', async ({ profile, starting }) => {
  const [file, saved] = [join(profile.configDir, 'machine.json'), '{"version":999}']
  await writeFile(file, saved)
  expect(await failureOf(starting)).toMatch(/Weir cannot start: .*newer Weir/)
  expect(await readFile(file, 'utf8')).toBe(saved)
})

test('the app does not attach to another version, and leaves the folder free for it', async ({ profile, starting }) => {
  const other = await startOtherVersion(profile)
  expect(await failureOf(starting).finally(other.close)).toMatch(/Weir cannot start: .*another version of Weir/)
  expect(other.asked).toEqual([])
  await startServe(profile)
})

test('a config folder that cannot be written is named in plain words', async ({ profile }) => {
  const configDir = join(profile.configDir, 'machine.json', 'weir')
  const { executablePath, args, env } = commandFor(profile, [`--config-dir=${configDir}`])
  const main = spawn(executablePath, args, { env })
  let said = ''
  main.stderr.on('data', (data) => (said += data))
  try {
    await expect.poll(() => said).toContain(`weir: Cannot use ${configDir}: `)
  } finally {
    await stopProcess(main, 'SIGKILL')
  }
})

test('asked to show itself while it quits, the app still quits', async ({ launch }) => {
  const { app } = await launch()
  const main = app.process()
  await app.evaluate(({ app, BrowserWindow }) => {
    BrowserWindow.getAllWindows()[0]?.once('close', () => app.emit('activate'))
  })
  await app.evaluate(({ app }) => void setImmediate(() => app.quit()))
  await expect.poll(() => main.exitCode).toBe(0)
})

test('core is killed while the window waits for the settings', async ({ launch }) => {
  test.skip(process.platform === 'win32', 'Windows cannot freeze a process')
  const { app, page } = await launch()
  const core = await pidOf(app, CORE)
  process.kill(core, 'SIGSTOP')
  await page.reload().finally(() => process.kill(core, 'SIGKILL'))
  await expect(page.getByRole('alert').filter({ hasText: 'has started again' })).toBeVisible()
  await expect(page.locator('main')).toBeVisible()
})

test('the app cannot take over from “weir serve”, says why, and still quits cleanly', async ({ profile, launch }) => {
  const served = await startServe(profile)
  const { app, page, close } = await launch()
  const main = app.process()
  await writeFile(join(profile.configDir, 'machine.json'), '{"version":999}')
  served.process.kill('SIGKILL')
  await expect(page.getByRole('alert')).toContainText(/have stopped.*newer/)
  await page.reload()
  await expect(page.getByRole('alert')).toContainText(/cannot show.*newer/)
  await close()
  expect(main.exitCode).toBe(0)
})
