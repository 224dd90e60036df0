import { execFile, spawn } from 'node:child_process'
import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { chromium } from '@playwright/test'
import { projectDir } from '../scripts/setup/commands'
import { appCommand } from '../scripts/setup/prepare'
import { test as base, expect } from './support/fixtures'
import { LIBTORRENT } from './support/libtorrent'
import { stageShow } from './support/show'
import { stopProcess } from './support/stop-process'
import { startSwarm } from './support/swarm'
import { until } from './support/until'

const run = async (command, args, options = {}) =>
  (await promisify(execFile)(command, args, { cwd: projectDir, ...options })).stdout

// The seeder speaks only µTP, so that a download shows that its binary was shipped and loads.
const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's dependencies from this pattern.
  swarm: async ({}, use) => {
    const swarm = await startSwarm({ settings: LIBTORRENT.utpOnly })
    await use(swarm)
    await swarm.close()
  },
})

test.describe.configure({ timeout: 600_000 })

test('the packaged app does the main job away from the checkout, and outlives its engine', async ({
  site,
  swarm,
  profile,
}) => {
  await run('npm', ['run', 'package', '--', `-c.directories.output=${profile.dir}`])
  const show = await stageShow(site, swarm)
  await swarm.limitUpload(300_000)
  const { args, env } = appCommand()
  // Its fuses shut out Node's inspector, so it is driven as a browser.
  const app = spawn(
    join(profile.dir, 'linux-unpacked', 'weir-desktop'),
    [...args.filter((arg) => arg.startsWith('--')), '--remote-debugging-port=0'],
    {
      cwd: profile.dir,
      env: { ...env, HOME: profile.dir, WEIR_CONFIG_DIR: profile.configDir, ELECTRON_RUN_AS_NODE: '1' },
      stdio: 'ignore',
    },
  )
  try {
    const port = await until(
      async () => (await readFile(join(profile.configDir, 'chromium', 'DevToolsActivePort'), 'utf8')).split('\n')[0],
      'the app',
    )
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`)
    const page = await until(() => browser.contexts()[0].pages()[0], 'its window')
    await page.getByRole('button', { name: 'Add your first feed…' }).click()
    await page.getByLabel('URL').fill(show.feedUrl)
    await page.keyboard.press('Enter')
    await page.getByRole('button', { name: 'Write a rule…' }).click()
    await page.getByLabel('Must contain').fill('amber 1080p')
    await expect(page.getByRole('list', { name: 'Matches' }).getByRole('listitem')).toHaveCount(1)
    await page.getByRole('button', { name: 'Save', exact: true }).click()
    await page.getByRole('button', { name: 'Turn it on' }).click()
    show.release()
    await page.keyboard.press('F5')

    await until(
      async () => (await profile.json('transfer', 'list')).some(({ progress }) => progress > 0),
      'the first bytes',
    )
    // Core is a Node service too; the engine is the newer of the two.
    process.kill(Number(await run('pgrep', ['-n', '-P', String(app.pid), '-f', 'node.mojom.NodeService'])), 'SIGKILL')
    await swarm.limitUpload(0)
    await until(() => show.isDownloaded(profile), 'the files')
    await expect(page.getByRole('img', { name: 'Downloaded' })).toHaveCount(2)
    await browser.close()
  } finally {
    await stopProcess(app)
  }
})

const SOURCES = {
  'a tarball': async (dir) =>
    join(dir, JSON.parse(await run('npm', ['pack', '--json', '--pack-destination', dir]))[0].filename),
  'a git URL': async () => `git+file://${projectDir}`,
}

for (const [name, sourceIn] of Object.entries(SOURCES)) {
  test(`weir installs from ${name} and downloads by a rule`, async ({ site, swarm, profile }) => {
    const prefix = join(profile.dir, 'prefix')
    await run('npm', ['install', '--global', '--prefix', prefix, await sourceIn(profile.dir)], { cwd: profile.dir })
    expect(await readdir(join(prefix, 'lib', 'node_modules', 'weir'))).not.toContain('node_modules')
    const weir = (...args) =>
      run(join(prefix, 'bin', 'weir'), ['--config-dir', profile.configDir, ...args], {
        cwd: profile.dir,
      })

    const show = await stageShow(site, swarm)
    await weir('feed', 'add', show.feedUrl)
    await weir('rule', 'add', 'Amber Harbor', '--must-contain', 'amber 1080p')
    await weir('config', 'set', 'autoDownload', 'true')
    show.release()
    await weir('serve', '--until-done')
    expect(await show.isDownloaded(profile)).toBe(true)
  })
}
