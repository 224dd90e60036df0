import { execFile, spawn } from 'node:child_process'
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
import { connect } from 'node:net'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { chromium, type Page } from '@playwright/test'
import { projectDir } from '../scripts/setup/commands'
import { appCommand } from '../scripts/setup/prepare'
import { rss } from './support/feed-xml'
import { LIBTORRENT } from './support/libtorrent'
import { stageShow } from './support/show'
import { stopProcess } from './support/stop-process'
import { startSwarm } from './support/swarm'
import { until } from './support/until'
import { test as base, expect, PASSWORD, signIn } from './support/web'
import { callerOf, rowsOf } from './support/window'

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

/** Whether a peer answers a BitTorrent handshake over TCP before it hangs up. */
function answersTcp(address: string, infoHash: string): Promise<boolean> {
  const hello = ['\x13BitTorrent protocol', Buffer.alloc(8), Buffer.from(infoHash, 'hex'), 'x'.repeat(20)]
  const socket = connect(Number(address.split(':').at(-1)), '127.0.0.1')
  socket.write(Buffer.concat(hello.map((part) => Buffer.from(part))))
  return new Promise<boolean>((resolve) => {
    socket.on('data', () => resolve(true)).on('close', () => resolve(false))
    socket.on('error', () => {})
  }).finally(() => socket.destroy())
}

/** Each script replaces one word of a title, so the title shows which of them ran. */
const SCRIPTS = {
  'first.sh': '#!/bin/sh\nsed s/ONE/shell/g\n',
  'second.js': "process.stdout.write(require('fs').readFileSync(0, 'utf8').replaceAll('TWO', 'node'))",
}

async function addPipedFeed(page: Page, site, profile) {
  const dir = join(profile.configDir, 'filters')
  await mkdir(dir, { recursive: true })
  for (const [name, text] of Object.entries(SCRIPTS)) await writeFile(join(dir, name), text, { mode: 0o700 })
  site.serve('/birds.xml', rss('Birds', [{ title: 'Kite ONE TWO' }, { title: 'Sponsored ONE TWO' }]))
  const pipes = [...Object.keys(SCRIPTS), 'regexp_sifter.py?exclude=Sponsored'].flatMap((name) => ['--pipe', name])
  await profile.json('feed', 'add', site.url('/birds.xml'), ...pipes)
  await expectPipedArticle(page)
}

async function expectPipedArticle(page: Page) {
  await page.getByRole('option', { name: /^Birds/ }).click()
  await expect(rowsOf(page, 'Articles')).toHaveText([/Kite shell node/])
}

test('the packaged app does the main job away from the checkout, outlives its engine, pipes and serves a browser', async ({
  site,
  swarm,
  profile,
  browse,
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

    const call = callerOf(page)
    const { infoHash } = await until(
      async () => (await call('transfers.list', {})).find(({ progress, peers }) => progress > 0 && peers > 0),
      'the first bytes',
    )
    // They can only have come over µTP.
    const { peers } = await call('transfers.details', { infoHash })
    expect(peers.length).toBeGreaterThan(0)
    for (const { address } of peers) expect(await answersTcp(address, infoHash)).toBe(false)
    // Core is a Node service too; the engine is the newer of the two.
    process.kill(Number(await run('pgrep', ['-n', '-P', String(app.pid), '-f', 'node.mojom.NodeService'])), 'SIGKILL')
    await swarm.limitUpload(0)
    await until(() => show.isDownloaded(profile), 'the files')
    await expect(page.getByRole('img', { name: 'Downloaded' })).toHaveCount(2)

    // The command only passes its calls on, so from here too the work is the app's.
    expect(await profile.json('status')).toMatchObject({ running: { kind: 'app', pid: app.pid } })
    await addPipedFeed(page, site, profile)

    await call('web.setPassword', { password: PASSWORD })
    await call('settings.set', { changes: { web: true, webPort: 0 } })
    const url = await until(async () => (await profile.json('web', 'status')).url, 'the web interface')
    const visitor = await signIn(await browse(), url)
    await expect(visitor.getByRole('option', { name: /^Harbor TV/ })).toBeVisible()
    await expectPipedArticle(visitor)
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
