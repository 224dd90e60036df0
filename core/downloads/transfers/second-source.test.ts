import { expect, onTestFinished, test } from 'vitest'
import { type EngineScene, startEngine } from '../../../e2e/support/engine'
import { bytes, makeTorrent, startSwarm } from '../../../e2e/support/swarm'
import type { Torrent } from '../../../e2e/support/torrent'
import { readMetainfo } from './metainfo'
import { addressesOfMagnet, combine } from './second-source'
import { newTransfer } from './transfer-store'

const CONTENT = bytes(200_000, 'film')
const EPISODE = 'Amber.Harbor.S01E02.1080p.WEB-GRP'

/** The same torrent under a tracker that knows no peer. */
function elsewhere(
  { core }: EngineScene,
  name: string,
  path: string,
  isPrivate = false,
): Torrent & { tracker: string } {
  const tracker = core.site.url(path)
  core.site.serve(path, 'd8:intervali1800e5:peers0:e')
  return { ...makeTorrent(name, CONTENT, { tracker, private: isPrivate }), tracker }
}

async function trackersOf({ core }: EngineScene, { infoHash }: Torrent): Promise<string[] | undefined> {
  return (await core.weir.services.transferStore.loadTorrent(infoHash))?.meta.tiers.flat()
}

const complete = ({ progress }: { progress: number }): boolean => progress === 1

test.each([false, true])('a magnet without peers takes its .torrent by hand (private: %s)', async (isPrivate) => {
  const scene = await startEngine()
  const film = await scene.swarm.seed('film.mkv', CONTENT, { private: isPrivate })
  const dead = elsewhere(scene, 'film.mkv', '/dead', isPrivate)
  await scene.add({ magnet: dead.magnet }, { category: 'kept' })
  await scene.reaches(film, ({ state }) => state === 'metadata')
  expect(await scene.add(film)).toMatchObject({
    status: 'duplicate',
    reason: 'The same torrent was already added, and took the metadata and 1 new tracker from this one',
  })
  expect(await scene.reaches(film, complete)).toMatchObject({ category: 'kept', isPrivate })
  expect(await trackersOf(scene, film)).toEqual([...(isPrivate ? [] : [dead.tracker]), scene.swarm.trackerUrl])
})

test('a rule fetches the .torrent of a magnet that it has added, once', async () => {
  const scene = await startEngine()
  const { core } = scene
  const film = await scene.swarm.seed(`${EPISODE}.mkv`, CONTENT)
  core.site.serve('/film.torrent', film.torrent)
  await core.addRule({ smartFilter: true })
  await core.addFeed([{ title: EPISODE, torrent: elsewhere(scene, film.name, '/dead').magnet }])
  const extra = `<torznab:attr name="infohash" value="${film.infoHash}"/>`
  await core.addFeed([{ title: EPISODE, torrent: core.site.url('/film.torrent'), extra }], '/other.xml')
  await scene.reaches(film, complete)
  await core.call('rules.run', {})
  expect((await core.call('history.page', {})).rows.map(({ status }) => status)).toEqual(['duplicate', 'added'])
})

test('a .torrent that shows the magnet to be a fake ends it', async () => {
  const { add, call } = await startEngine()
  const fake = makeTorrent(`${EPISODE}.mkv.exe`, CONTENT)
  await add({ magnet: fake.magnet })
  await add(fake)
  expect(await call('transfers.list', {})).toEqual([])
  expect((await call('history.page', {})).rows).toMatchObject([{ status: 'refused' }, { status: 'refused' }])
})

test('a magnet that is too large for its rule is refused, and the .torrent is added as the user’s own', async () => {
  const { core, add, call } = await startEngine()
  const film = makeTorrent('film.mkv', CONTENT)
  await core.addRule({ maxSize: 1000 })
  await core.addFeed([{ title: 'film', torrent: film.magnet }])
  await add(film)
  const { rows } = await call('history.page', {})
  expect(rows.map(({ rule, status }) => `${rule}: ${status}`).sort()).toEqual(['Rule 1: refused', 'null: added'])
  expect(await call('transfers.list', {})).toMatchObject([{ rule: null, size: CONTENT.length }])
})

test.each([
  ['torrent', 'torrent'],
  ['torrent', 'magnet'],
  ['magnet', 'magnet'],
] as const)('a public %s takes the trackers of a second %s', async (first, second) => {
  const scene = await startEngine()
  const film = await scene.swarm.seed('film.mkv', CONTENT)
  const dead = elsewhere(scene, 'film.mkv', '/dead')
  await scene.add({ [first]: dead[first] })
  expect((await scene.add({ [second]: film[second] })).reason).toMatch(/took 1 new tracker/)
  await scene.reaches(film, complete)
  expect(await trackersOf(scene, film)).toEqual([dead.tracker, scene.swarm.trackerUrl])
  expect((await scene.add(film)).reason).toBe('The same torrent was already added')
})

test.each(['torrent', 'magnet'] as const)('a private torrent takes nothing from a second %s', async (kind) => {
  const scene = await startEngine()
  const [own, other] = ['/own', '/other'].map((path) => elsewhere(scene, 'film.mkv', path, true))
  await scene.add(own)
  expect((await scene.add({ [kind]: other[kind] })).reason).toMatch(/A private torrent keeps its own trackers/)
  expect(await trackersOf(scene, own)).toEqual([own.tracker])
})

test('a magnet that turns out private drops the trackers of a later magnet', async () => {
  // WebTorrent is the one seeder that gives out a private torrent's metadata.
  const swarm = await startSwarm({ seeder: 'webtorrent' })
  onTestFinished(swarm.close)
  const scene = await startEngine({ swarm })
  const film = await swarm.seed('film.mkv', CONTENT, { private: true })
  const first = elsewhere(scene, 'film.mkv', '/first', true)
  await scene.add({ magnet: first.magnet })
  await scene.add({ magnet: film.magnet })
  await scene.reaches(film, ({ isPrivate }) => isPrivate === true)
  expect(await trackersOf(scene, film)).toEqual([first.tracker])
})

test('trackers from a public feed never gain the right to private addresses', () => {
  const { torrent, infoHash, name } = makeTorrent('film', CONTENT, { tracker: 'http://feed.example/announce' })
  const source = { infoHash, name, v2Only: false, bytes: torrent, meta: readMetainfo({ torrent }) }
  const fields = { savePath: '/', category: '', paused: false, client: null, takeId: '', rule: null, addedAt: 0 }
  const transfer = newTransfer({ ...fields, infoHash, name, magnet: null, size: null, publicOnly: false })
  const beside = (tracker: string) =>
    combine(transfer, addressesOfMagnet(null, [tracker]), { source, publicOnly: true })
  expect(beside('http://own.example/announce')).toMatchObject({ publicOnly: true, gain: { trackers: 1 } })
  expect(beside('http://nas/announce')).toMatchObject({ publicOnly: false, gain: { metadata: true, trackers: 0 } })
})
