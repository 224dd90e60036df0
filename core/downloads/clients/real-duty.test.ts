import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { type EngineScene, startEngine } from '../../../e2e/support/engine'
import { type RealClient, startRealClient } from '../../../e2e/support/real-clients'
import { bytes, makeTorrent } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'

/** Each client's own settings at their harshest: stop at once at the ratio, and no room in the seed queue. */
const HARSH = {
  qbittorrent: {
    max_ratio_enabled: true,
    max_ratio: 0,
    max_ratio_act: 0,
    queueing_enabled: true,
    max_active_uploads: 0,
    max_active_downloads: 20,
    max_active_torrents: 20,
  },
  transmission: { seedRatioLimited: true, seedRatioLimit: 0, 'seed-queue-enabled': true, 'seed-queue-size': 0 },
}
const LIFTED = {
  qbittorrent: { ratio_limit: -1, seeding_time_limit: -1 },
  transmission: { seedRatioMode: 2, seedIdleMode: 2 },
}
const RESTORED = {
  qbittorrent: { ratio_limit: -2, seeding_time_limit: -2 },
  transmission: { seedRatioMode: 0, seedIdleMode: 0 },
}

describe.each(['qbittorrent', 'transmission'] as const)('%s', (kind) => {
  let client: RealClient
  beforeAll(async () => {
    client = await startRealClient(kind)
    await client.configure(HARSH[kind])
  })
  afterAll(() => client.close())

  async function connect(): Promise<EngineScene> {
    const scene = await startEngine()
    await scene.call('clients.add', { client: client.draft })
    await scene.call('settings.set', { changes: { defaultClient: 'box' } })
    return scene
  }

  test('neither its ratio nor its queue stops a private torrent, until the duty is met', {
    timeout: 120_000,
  }, async () => {
    const { core, call, swarm, reaches } = await connect()
    const content = bytes(100_000, 'duty')
    const film = makeTorrent('duty.bin', content, { private: true, tracker: swarm.trackerUrl })
    await writeFile(join(client.downloadDir, film.name), content)
    core.site.serve('/duty.torrent', film.torrent)
    await core.addRule({})
    const { id } = await core.addFeed([
      { title: 'duty', torrent: core.site.url('/duty.torrent'), minimumSeedSeconds: 3600 },
    ])
    await reaches(film, ({ state, owed }) => state === 'seeding' && owed !== null && owed.seconds < 3598)
    expect(await client.look(film.infoHash)).toMatchObject(LIFTED[kind])

    await call('feeds.edit', { id, changes: { duty: { ratio: null, minutes: 0.02 } } })
    await expect.poll(() => client.look(film.infoHash), { timeout: 30_000 }).toMatchObject(RESTORED[kind])
    // qBittorrent seeds it past its own queue and limits, until it reaches one of Weir's.
    if (kind === 'qbittorrent') await call('settings.set', { changes: { seedRatio: 0 } })
    expect((await reaches(film, ({ state }) => state === 'finished')).owed).toBe(null)
  })

  test.each([false, true])('a magnet takes its .torrent, and later trackers unless private (%s)', async (isPrivate) => {
    const { core, call, add, reaches } = await connect()
    const urls = ['/magnet', '/file', '/later'].map((path) => core.site.url(`${path}/announce`))
    const [magnet, file, later] = urls.map((tracker) =>
      makeTorrent('second.bin', bytes(1000, 'second'), { private: isPrivate, tracker }),
    )
    await add({ magnet: magnet.magnet })
    expect((await add(file)).reason).toMatch(/took the metadata and 1 new tracker/)
    expect(await reaches(file, ({ state }) => state === 'downloading')).toMatchObject({ size: 1000, isPrivate })
    expect((await add(later)).reason).toMatch(isPrivate ? /keeps its own trackers/ : /took 1 new tracker/)
    const trackers = async (): Promise<string[]> =>
      (await call('transfers.details', file)).trackers.map(({ url }) => url).sort()
    await expect.poll(trackers).toEqual(isPrivate ? [urls[1]] : urls.toSorted())
  })

  test('it announces, reorders its queue, shows a stall, and downloads in order if it can', {
    timeout: 120_000,
  }, async () => {
    const { call, swarm, add, reaches, find } = await connect()
    const [first, second] = [1, 2].map((n) => makeTorrent(`queue ${n}`, bytes(1000, n), { tracker: swarm.trackerUrl }))
    await add(first)
    await add(second, { inOrder: true })
    await reaches(second, ({ stalledSince, inOrder }) => stalledSince !== null && inOrder === (kind === 'qbittorrent'))
    await call('transfers.queue', { infoHashes: [second.infoHash], to: 'top' })
    await reaches(second, ({ queuePosition }) => queuePosition === 1)

    const inOrder = call('transfers.setInOrder', { ...first, inOrder: true })
    if (kind === 'transmission') await expect(inOrder).rejects.toThrow('Transmission 4.1')
    else {
      await inOrder
      await call('transfers.setInOrder', { ...first, inOrder: true })
      expect([await client.look(first.infoHash), await find(first)]).toMatchObject([
        { seq_dl: true },
        { inOrder: true },
      ])
    }

    const announces = (): number => swarm.announces.filter(({ infoHash }) => infoHash === first.infoHash).length
    await until(announces, 'its first announce')
    const before = announces()
    const announce = (): Promise<void> => call('transfers.announce', first)
    if (kind === 'transmission') await expect(announce()).rejects.toThrow('did not announce')
    else await announce().then(() => until(() => announces() > before, 'another announce'))
    await call('transfers.pause', first)
    await expect(call('transfers.announce', first)).rejects.toThrow('not running')
  })
})
