import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { startInbox } from '../../../e2e/support/inbox'
import { bytes, startSwarm } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'
import { MINUTE } from '../../../shared/util/units'
import { Sorter } from '../library/sorter'

const KEY = 'k3y9f8e7d6c5b4a39281706f5e4d3c2b'
const FEED = `/feed.xml?passkey=${KEY}`

async function start() {
  const [core, inbox, swarm] = await Promise.all([startCore(), startInbox(), startSwarm()])
  onTestFinished(() => Promise.all([inbox.close(), swarm.close()]))
  const library = join(core.profile.dir, 'library')
  await core.call('settings.set', { changes: { libraryDir: library } })
  await core.addRule({ name: `Rule ${KEY}`, mustContain: 'reef' })
  await core.addRule({ mustContain: 'kelp', notifyOnly: true })
  await core.addFeed([], FEED)
  const target = { name: 'phone', type: 'webhook', url: inbox.url('/'), events: ['finished', 'matched'] }
  await core.call('notices.add', { target })
  core.weir.start()
  async function download(name, content = bytes(90_000, name)) {
    const { torrent, infoHash } = await swarm.seed(name, content)
    core.site.serve(`/${infoHash}.torrent`, torrent)
    await core.refresh([{ title: name, guid: name, torrent: core.site.url(`/${infoHash}.torrent`) }], FEED)
    await until(async () => (await core.call('history.page', {})).rows[0].finishedAt, 'the finish')
  }
  /** Notices go in order, so once this later one is there, an earlier one would be too. */
  async function passedBy(title) {
    await core.refresh([title], FEED)
    await until(() => inbox.told().includes(`matched ${title}`), 'the later notice')
  }
  const finishes = () => inbox.taken.flatMap(({ body }) => (body.event === 'finished' ? body : []))
  const finish = () => until(() => finishes()[0], 'the notice').then(() => finishes()[0])
  return { core, inbox, library, download, passedBy, finishes, finish }
}

/** Holds the library up, as a slow disk would, until the result is called. */
function slowLibrary() {
  let resolve = () => {}
  const promise = new Promise((done) => {
    resolve = done
  })
  const { sort } = Sorter.prototype
  const spy = vi.spyOn(Sorter.prototype, 'sort').mockImplementation(function (...args) {
    return promise.then(() => sort.apply(this, args))
  })
  onTestFinished(() => {
    resolve()
    spy.mockRestore()
  })
  return resolve
}

test('a finish waits for the library, and names the placed file', async () => {
  const { library, download, passedBy, finishes, finish } = await start()
  const release = slowLibrary()
  await download('Reef.S01E01.1080p-GULL.mkv')
  await passedBy('Kelp')
  expect(finishes()).toEqual([])
  release()
  expect(await finish()).toMatchObject({
    libraryPath: join(library, 'Reef/Season 01/Reef - S01E01.mkv'),
    message: expect.stringMatching(/in the library as Season 01\/Reef - S01E01\.mkv$/),
  })
})

test('a library that hangs holds a finish up for five minutes, and it is told once', async () => {
  const { core, download, passedBy, finishes, finish } = await start()
  const release = slowLibrary()
  await download('Reef.S01E01.1080p-GULL.mkv')
  await passedBy('Kelp')
  await core.passTime(6 * MINUTE)
  await passedBy('Kelp again')
  expect(await finish()).toMatchObject({ libraryPath: null })
  release()
  await core.weir.services.library.idle()
  await core.call('notices.flush', {})
  expect(finishes()).toHaveLength(1)
})

test('a library that fails holds no finish up', async () => {
  const { library, download, finish } = await start()
  await writeFile(library, 'not a folder')
  await download('Reef.S01E01.1080p-GULL.mkv')
  expect(await finish()).toMatchObject({ libraryPath: null })
})

test('a program gets a pack’s folder and the real path before Weir exits, and a server no passkey', async () => {
  const { core, inbox, library, download, finishes } = await start()
  const output = join(core.profile.dir, 'ran.json')
  const script =
    'fs.writeFileSync(process.argv[1], JSON.stringify([process.env.WEIR_PATH, process.env.WEIR_LIBRARY_PATH]))'
  await core.call('notices.add', {
    target: { name: 'script', type: 'program', program: process.execPath, args: ['-e', script, output] },
  })
  const name = `Reef.S01.1080p-${KEY}`
  await download(name, { 'e01.mkv': bytes(90_000, 1), 'e02.mkv': bytes(90_000, 2) })
  await core.refresh([`Kelp ${'x'.repeat(965)} ${KEY} and more`], FEED)
  await core.call('notices.flush', {})
  const paths = JSON.parse(await readFile(output, 'utf8'))
  expect(paths).toEqual([join(core.profile.downloadDir, name), join(library, 'Reef/Season 01')])
  expect(finishes()).toHaveLength(1)
  expect(JSON.stringify(inbox.tries)).not.toContain(KEY.slice(0, 8))
})
