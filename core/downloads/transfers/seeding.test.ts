import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { type EngineScene, startEngine } from '../../../e2e/support/engine'
import { type FeedItem, fakeMagnet } from '../../../e2e/support/feed-xml'
import { bytes, makeTorrent, startSwarm } from '../../../e2e/support/swarm'
import type { Torrent } from '../../../e2e/support/torrent'
import { until } from '../../../e2e/support/until'

const THREE_DAYS = 259_200

/** A torrent whose data is already in the download folder, and the item that offers it. */
async function onDisk(
  scene: EngineScene,
  name: string,
  isPrivate: boolean,
  fields: Partial<FeedItem> = {},
): Promise<Torrent & { item: FeedItem }> {
  const content = bytes(50_000, name)
  const made = makeTorrent(name, content, { private: isPrivate, tracker: scene.swarm.trackerUrl })
  await writeFile(scene.saved(name), content)
  scene.core.site.serve(`/${name}.torrent`, made.torrent)
  return { ...made, item: { title: name, guid: name, torrent: scene.core.site.url(`/${name}.torrent`), ...fields } }
}

async function allSeed({ call }: EngineScene, count: number): Promise<void> {
  const seeding = async (): Promise<number> =>
    (await call('transfers.list', {})).filter(({ state }) => state === 'seeding').length
  await until(async () => (await seeding()) === count, `${count} seeds`)
}

test('the minimums are read into the article and stored, and odd ones are left out', async () => {
  const core = await startCore()
  const attribute = (name: string, value: string): string => `<torznab:attr name="${name}" value="${value}"/>`
  const extras = [
    attribute('minimumratio', '1.0') + attribute('minimumseedtime', '172800'),
    attribute('minimumRatio', '0,8'),
    attribute('minimumseedtime', '90') + attribute('minimumratio', '-1'),
    attribute('minimumratio', '0') + attribute('minimumseedtime', 'Infinity'),
  ]
  await core.addFeed(extras.map((extra, number) => ({ title: `Item ${number}`, torrent: fakeMagnet(number), extra })))
  await core.restart()
  const articles = await core.call('articles.list', { query: { sort: 'title', descending: false } })
  expect(articles.map(({ duty }) => duty)).toEqual([
    { ratio: 1, minutes: 2880 },
    { ratio: 0.8, minutes: null },
    { ratio: null, minutes: 1.5 },
    null,
  ])
})

test('25 private torrents that owe three days all seed, whatever the queue and the limits say', async () => {
  const scene = await startEngine({ settings: { seedRatio: 0, seedMinutes: 0 } })
  const made = await Promise.all(
    Array.from({ length: 25 }, (_, n) => onDisk(scene, `p${n}`, true, { minimumSeedSeconds: THREE_DAYS })),
  )
  await scene.core.addRule({})
  await scene.core.addFeed(made.map(({ item }) => item))
  await allSeed(scene, 25)
  expect(scene.swarm.announces.filter(({ event }) => event === 'stopped')).toEqual([])
  await scene.restart()
  await allSeed(scene, 25)
  expect(await scene.find(made[0])).toMatchObject({ isPrivate: true, duty: { minutes: 4320 }, owed: { bytes: 0 } })
})

test('a limit waits for both minimums, and a public torrent is not bound by what its site states', async () => {
  const scene = await startEngine({ settings: { seedRatio: 0 } })
  const { core, call, reaches, find, swarm } = scene
  const bound = await onDisk(scene, 'bound', true, { minimumRatio: 1, minimumSeedSeconds: 1 })
  const open = await onDisk(scene, 'open', false, { minimumRatio: 1, minimumSeedSeconds: THREE_DAYS })
  await core.addFeed([bound.item, open.item])
  await call('articles.download', { ids: (await call('articles.list', { query: {} })).map(({ id }) => id) })
  expect(await reaches(open, ({ state }) => state === 'finished')).toMatchObject({ duty: null, owed: null })
  expect(await reaches(bound, ({ owed }) => owed?.seconds === 0)).toMatchObject({
    state: 'seeding',
    owed: { bytes: 50_000 },
  })

  await (await startEngine({ swarm })).add(bound)
  await reaches(bound, ({ state }) => state === 'finished')
  expect(await find(bound)).toMatchObject({ owed: null, duty: { ratio: 1 } })
})

test('a feed’s own minimum replaces the stated one, also for what it has already added', async () => {
  const scene = await startEngine({ settings: { seedRatio: 0 } })
  const { core, call, reaches } = scene
  const film = await onDisk(scene, 'film', true, { minimumRatio: 2, minimumSeedSeconds: THREE_DAYS })
  await core.addRule({})
  const { id } = await core.addFeed([film.item], '/feed.xml', { duty: { ratio: null, minutes: 60 } })
  expect(await reaches(film, ({ state }) => state === 'seeding')).toMatchObject({ duty: { ratio: 2, minutes: 60 } })
  await call('feeds.edit', { id, changes: { duty: { ratio: 0, minutes: 0 } } })
  await reaches(film, ({ state }) => state === 'finished')
  await call('feeds.edit', { id, changes: { duty: { ratio: 0, minutes: null } } })
  await reaches(film, ({ state }) => state === 'seeding')
  await call('transfers.remove', { ...film, deleteFiles: false })
  expect((await call('log.list', {})).at(-1)).toMatchObject({
    level: 'warning',
    message: expect.stringContaining('film still owes 3 days of seeding'),
  })
})

test('the seed queue passes over a private torrent that was stored before privacy was', async () => {
  const scene = await startEngine({ settings: { maxActiveSeeds: 0 } })
  const [closed, open] = [await onDisk(scene, 'closed', true), await onDisk(scene, 'open', false)]
  for (const torrent of [closed, open]) await scene.add(torrent)
  await scene.reaches(open, ({ state }) => state === 'finished')
  await scene.reaches(closed, ({ state }) => state === 'seeding')
  await scene.restart(async () => {
    for (const { infoHash } of [closed, open]) {
      const path = join(scene.core.profile.configDir, 'transfers', `${infoHash}.json`)
      await writeFile(path, JSON.stringify({ ...JSON.parse(await readFile(path, 'utf8')), isPrivate: undefined }))
    }
  })
  await scene.reaches(closed, ({ state, isPrivate }) => state === 'seeding' && isPrivate === true)
  await scene.reaches(open, ({ state, isPrivate }) => state === 'finished' && isPrivate === false)
})

test('a magnet that turns out private keeps its duty and skips the seed queue', async () => {
  // WebTorrent is the one seeder that gives out a private torrent's metadata.
  const swarm = await startSwarm({ seeder: 'webtorrent' })
  onTestFinished(swarm.close)
  const scene = await startEngine({ swarm, settings: { maxActiveSeeds: 0, seedRatio: 0 } })
  const film = await swarm.seed('film', bytes(50_000, 'film'), { private: true })
  await scene.core.addRule({})
  await scene.core.addFeed([{ title: 'film', torrent: film.magnet, minimumSeedSeconds: THREE_DAYS }])
  expect(await scene.reaches(film, ({ state }) => state === 'seeding')).toMatchObject({
    isPrivate: true,
    duty: { minutes: 4320 },
  })
})

test('an idle seed’s reports count its time, and ask for no early save', async () => {
  const scene = await startEngine()
  const film = await onDisk(scene, 'film', true)
  await scene.add(film)
  const { transferStore } = scene.core.weir.services
  const seeded = (milliseconds: number): Promise<unknown> =>
    until(() => transferStore.get(film.infoHash).seedingMs > milliseconds, 'time to count')
  await seeded(1000)
  const note = vi.spyOn(transferStore, 'note')
  await seeded(4000)
  expect(note).not.toHaveBeenCalled()
  await scene.core.restart()
  expect(scene.core.weir.services.transferStore.get(film.infoHash).seedingMs).toBeGreaterThan(4000)
})
