import { readdir, readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { startRealClient } from '../../../e2e/support/real-clients'
import { follow, posted, sendToWatchFolder, statesOf } from '../../../e2e/support/shows'
import { bytes, makeTorrent, startSwarm } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'
import { HOUR, MINUTE } from '../../../shared/util/units'

const PIECE = 2 ** 16
const linkTo = ({ site }, { name, torrent }) => {
  site.serve(`/${name}.torrent`, torrent)
  return { title: name.replace(/\.mkv$/, ''), guid: name, torrent: site.url(`/${name}.torrent`) }
}
const filesOf = (show, numbers) =>
  Object.fromEntries(
    numbers.flatMap((n) => [
      [`${show}.S01E0${n}.mkv`, bytes(2 * PIECE, `${show}${n}`)],
      [`Subs/${show}.S01E0${n}.en.srt`, bytes(PIECE, `${show}s${n}`)],
    ]),
  )

describe.each(['built-in', 'qbittorrent', 'transmission'])('with %s', (kind) => {
  let client
  beforeAll(async () => {
    client = kind === 'built-in' ? null : await startRealClient(kind)
  })
  afterAll(() => client?.close())

  async function start() {
    const [core, swarm] = await Promise.all([startCore(), startSwarm()])
    onTestFinished(swarm.close)
    if (client) await core.call('clients.add', { client: client.draft })
    if (client) await core.call('settings.set', { changes: { defaultClient: 'box' } })
    core.weir.start()
    const find = async ({ infoHash }) =>
      (await core.call('transfers.list', {})).find((one) => one.infoHash === infoHash)
    async function arrives(torrent) {
      // Transmission ignores the loopback addresses that a tracker gives.
      if (kind === 'transmission') {
        await until(() => swarm.announces.some(({ infoHash }) => infoHash === torrent.infoHash), 'its announce')
        await swarm.dial(torrent.infoHash, client.peerPort)
      }
      await until(
        () => core.weir.services.history.withHash(torrent.infoHash).some(({ finishedAt }) => finishedAt),
        `${torrent.name} to finish`,
      )
    }
    return { core, swarm, find, arrives, dir: client?.downloadDir ?? core.profile.downloadDir }
  }

  test.each(kind === 'transmission' ? ['link'] : ['link', 'magnet'])(
    'a pack’s %s brings only the missing files',
    async (form) => {
      const { core, swarm, arrives, dir } = await start()
      const show = `Reef${form}`
      const files = filesOf(show, [1, 2, 3, 4, 5])
      const pack = await swarm.seed(`${show}.S01.1080p-GULL`, files)
      await core.addFeed([posted(`${show}.S01E04.720p-OTTER`)])
      const { id } = await follow(core, show, { from: { season: 1, number: 2 }, resolutions: [1080] })
      await core.call('shows.mark', { id, place: { season: 1, number: 3 }, as: 'had' })
      await core.refresh([form === 'link' ? linkTo(core, pack) : { title: pack.name, torrent: pack.magnet }])
      await arrives(pack)

      const { files: listed } = await core.call('transfers.details', { infoHash: pack.infoHash })
      const wanted = Object.keys(filesOf(show, [2, 4, 5]))
      expect(listed.filter((file) => file.wanted).map(({ path }) => basename(path))).toEqual(
        wanted.map((path) => basename(path)),
      )
      for (const path of wanted)
        await until(async () => (await readFile(join(dir, pack.name, path))).equals(files[path]), path)
      expect((await readdir(join(dir, pack.name))).filter((name) => /E0[13]\.mkv$/.test(name))).toEqual([])
      expect(await statesOf(core)).toEqual([2, 3, 4, 5].map((n) => `1x0${n} have`))
    },
  )

  test('a download that gets nowhere for six hours is paused for the next best, and removed once that is whole', async () => {
    const { core, swarm, find, arrives, dir } = await start()
    const dead = makeTorrent('Moss.S01E01.1080p-DEAD.mkv', bytes(PIECE, 'dead'))
    const content = bytes(4 * PIECE, 'live')
    const live = await swarm.seed('Moss.S01E01.720p-LIVE.mkv', content)
    const { id } = await core.addRule({ smartFilter: true })
    await core.addFeed([linkTo(core, live), linkTo(core, dead)])
    await core.call('rules.edit', { id, changes: { start: 'paused' } })
    await until(async () => (await find(dead))?.stalledSince, 'the stall')
    const tryFor = async (hours) => {
      for (let step = 0; step < 3 * hours; step++) await core.passTime(20 * MINUTE)
    }

    await core.passTime(0)
    await tryFor(5)
    core.site.serve('/feed.xml', (_, response) => response.destroy())
    await core.refresh()
    await tryFor(3)
    expect(await find(live)).toBeUndefined()
    await core.refresh([])
    await tryFor(1.4)
    await until(async () => (await find(dead)).state === 'paused', 'the pause')
    // By the moved clock, the tracker would have forgotten its seeder.
    vi.useRealTimers()
    await core.call('transfers.resume', { infoHash: live.infoHash })
    await arrives(live)
    core.weir.services.scheduler.tick()
    await until(async () => !(await find(dead)), 'the removal')
    expect((await readFile(join(dir, live.name))).equals(content)).toBe(true)
    expect((await readdir(dir)).filter((name) => name.includes('DEAD'))).toEqual([])
    expect(await statesOf(core)).toEqual(['1x01 have'])
  }, 120_000)
})

test('time asleep is not time spent trying, and a stalled download with no other release goes on', async () => {
  const core = await startCore()
  const dead = makeTorrent('Moss.S01E01.1080p-DEAD.mkv', bytes(PIECE, 'dead'))
  await core.addRule({ smartFilter: true })
  await core.addFeed([linkTo(core, dead)])
  core.weir.start()
  await until(async () => (await core.call('transfers.list', {}))[0].stalledSince, 'the stall')
  await core.passTime(0)
  await core.passTime(20 * HOUR)
  expect((await core.call('history.page', {})).rows).toMatchObject([{ setAside: null }])
  for (let step = 0; step < 12; step++) await core.passTime(30 * MINUTE)
  expect((await core.call('history.page', {})).rows).toMatchObject([{ setAside: 'stalled' }])
  expect(await core.call('transfers.list', {})).toMatchObject([{ state: 'downloading' }])
  await core.refresh(['Moss.S01E01.720p-LATE'])
  expect((await core.call('transfers.list', {})).map(({ state }) => state === 'paused')).toEqual([true, false])
})

describe('a pack', () => {
  const packOf = (core, name, numbers) => linkTo(core, makeTorrent(name, filesOf('Ferry', numbers)))
  const single = (number) => `Ferry.S01E0${number}.1080p`

  test('holds what its files hold', async () => {
    const core = await startCore()
    await core.addRule({ smartFilter: true })
    await core.addFeed([packOf(core, 'Ferry.S01.1080p', [1, 2, 4])])
    await core.restart()
    await core.refresh([5, 4, 3, 2].map(single))
    expect(await core.added()).toEqual(['Ferry.S01.1080p', single(3), single(5)])
  })

  test('fills the gap of a smart rule once, and is refused if it lacks the file', async () => {
    const core = await startCore()
    await core.addRule({ smartFilter: true })
    await core.addFeed([single(4), single(2)])
    for (const [name, numbers] of [
      ['Ferry.S01.720p-A', [1, 2]],
      ['Ferry.S01.720p-B', [1, 2, 3, 4]],
      ['Ferry.S01.720p-C', [1, 2, 3, 4]],
    ])
      await core.refresh([packOf(core, name, numbers)])
    const { rows } = await core.call('history.page', { filter: '720p' })
    expect(rows).toMatchObject([{ title: 'Ferry.S01.720p-B', status: 'added' }, { reasonCode: 'pack-lacks' }])
    const { files } = await core.call('transfers.details', { infoHash: rows[0].infoHash })
    expect(files.filter(({ wanted }) => wanted).map(({ path }) => basename(path))).toEqual([
      'Ferry.S01E03.mkv',
      'Ferry.S01E03.en.srt',
    ])
  })

  test('is left when a single release fills the gap, or a watch folder would get all of it', async () => {
    const core = await startCore()
    await sendToWatchFolder(core)
    await core.addFeed([single(5), single(3), single(1)])
    await follow(core, single(1))
    await core.refresh([single(2), packOf(core, 'Ferry.S01.1080p', [1, 2, 3, 4, 5])])
    expect(await core.added()).toEqual([1, 3, 5, 2].map(single))
    const [{ id }] = await core.call('articles.list', { query: { filter: '"S01"' } })
    expect(await core.call('articles.why', { id })).toMatchObject([{ reasonCode: 'pack-needs-ticks' }])
  })
})
