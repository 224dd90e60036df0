import { type ChildProcess, execFile, spawn } from 'node:child_process'
import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { type BrowserContextOptions, chromium, type Page } from '@playwright/test'
import { type Connection, connectTo } from '../../core/app/owner/connection'
import { ownerAddress } from '../../core/app/owner/lock'
import { isRoot, projectDir } from '../../scripts/setup/commands'
import { test as base, expect } from './fixtures'
import { stopProcess } from './stop-process'

export const PASSWORD = 'low tide at nine'
export const DESKTOP = { viewport: { width: 1280, height: 800 } }
export const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true }

export interface Web {
  url: string
  /** Calls as the machine's owner, to set a scene or look behind one. */
  call: Connection['call']
  stop(signal?: NodeJS.Signals): Promise<void>
  /** Starts it again, on the same port. */
  start(...flags: string[]): Promise<void>
}

interface Fixtures {
  /** `weir serve --web` on the test's profile. */
  web: Web
  /** Opens a page in Debian's Chromium with no cookies. An uncaught error, or a breach of the policy, fails the test. */
  browse(options?: BrowserContextOptions): Promise<Page>
}

export async function signIn(page: Page, url: string, password = PASSWORD): Promise<Page> {
  await page.goto(url)
  await page.getByLabel('Password').fill(password)
  await page.getByRole('button', { name: 'Sign in' }).click()
  await page.getByRole('navigation', { name: 'Views' }).waitFor()
  return page
}

export function launchChromium(): ReturnType<typeof chromium.launch> {
  // The name stands for a NAS: unlike loopback, it is not a secure context.
  const args = ['--host-resolver-rules=MAP nas.test 127.0.0.1, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server']
  return chromium.launch({ executablePath: '/usr/bin/chromium', chromiumSandbox: !isRoot, args })
}

/** Resolves with the address that a starting `weir serve --web` prints. */
export function webUrlOf(child: ChildProcess): Promise<string> {
  let printed = ''
  child.stderr?.on('data', (data) => (printed += data))
  return new Promise((resolve, reject) => {
    child.stdout?.on('data', (data) => {
      printed += data
      const url = /web interface is at (\S+).*Weir is running/s.exec(printed)?.[1]
      if (url) resolve(url)
    })
    child.once('exit', () => reject(new Error(`weir serve did not start: ${printed}`)))
  })
}

export const test = base.extend<Fixtures, { installed: string }>({
  /** The `weir` command, installed from the tarball. */
  installed: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
    async ({}, use) => {
      const dir = await mkdtemp(join(tmpdir(), 'weir-installed-'))
      const npm = (cwd: string, ...args: string[]) => promisify(execFile)('npm', args, { cwd })
      const { stdout } = await npm(projectDir, 'pack', '--json', '--ignore-scripts', '--pack-destination', dir)
      await npm(dir, 'install', '--global', '--prefix', dir, join(dir, JSON.parse(stdout)[0].filename))
      await use(join(dir, 'bin', 'weir'))
      await rm(dir, { recursive: true })
    },
    { scope: 'worker' },
  ],
  web: async ({ installed, profile }, use) => {
    let child: ChildProcess
    let owner: Connection | null = null
    const web: Web = {
      url: '',
      call: (name, input) => (owner as Connection).call(name, input),
      stop: (signal) => stopProcess(child, signal),
      async start(...flags) {
        const env = { ...process.env, WEIR_CONFIG_DIR: profile.configDir, WEIR_WEB_PASSWORD: PASSWORD }
        const port = web.url ? new URL(web.url).port : '0'
        child = spawn(installed, ['serve', '--web', port, ...flags], { env, cwd: profile.dir })
        web.url = await webUrlOf(child)
        owner = await connectTo(ownerAddress(profile.configDir))
      },
    }
    await web.start()
    await use(web)
    await web.stop()
  },
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  browse: async ({}, use) => {
    const browser = await launchChromium()
    const errors: string[] = []
    await use(async (options = DESKTOP) => {
      const page = await (await browser.newContext(options)).newPage()
      page.on('pageerror', (error) => errors.push(error.stack ?? error.message))
      page.on('console', (message) => /Content.Security.Policy/.test(message.text()) && errors.push(message.text()))
      return page
    })
    await browser.close()
    expect(errors, 'errors in the page').toEqual([])
  },
})

export { expect }
