import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { startRealClient } from '../../e2e/support/real-clients'
import { bytes, makeTorrent, startSwarm } from '../../e2e/support/swarm'
import { until } from '../../e2e/support/until'

let swarm
beforeAll(async () => {
  swarm = await startSwarm()
})
afterAll(() => swarm.close())

async function connect(client) {
  const core = await startCore()
  await core.call('clients.add', { client: client.draft })
  await core.call('settings.set', { changes: { defaultClient: 'box' } })
  const list = () => core.call('transfers.list', {})
  return Object.assign(core, {
    list,
    reach: (...states) => until(async () => (await list()).find(({ state }) => states.includes(state)), states.join()),
    async send(torrent, choices = {}) {
      core.site.serve('/one.torrent', torrent)
      const { id } = await core.call('offers.open', { from: { source: core.site.url('/one.torrent') } })
      return core.call('offers.accept', { id, placement: await core.call('offers.place', { choices }) })
    },
  })
}

describe.each(['qbittorrent', 'transmission'] as const)('%s', (kind) => {
  let client
  beforeAll(async () => {
    client = await startRealClient(kind)
  })
  afterAll(() => client.close())

  async function introduce(infoHash) {
    if (kind !== 'transmission') return
    await until(() => swarm.announces.some((announce) => announce.infoHash === infoHash), 'its announce')
    await swarm.dial(infoHash, client.peerPort)
  }

  test('downloads the ticked files into the folder, and the engine never starts', async () => {
    const core = await connect(client)
    const startEngine = vi.spyOn(core.weir.services.host, 'startEngine')
    core.weir.start()
    const content = { 'a.mkv': bytes(2 ** 17, 1), 'b.mkv': bytes(2 ** 17, 2) }
    const { torrent, infoHash } = await swarm.seed(`Pack ${kind}`, content)
    const choices = { savePath: 'Shows/Pack', category: 'tv', skipFiles: [0], seedRatio: 3, seedMinutes: 90 }
    expect(await core.send(torrent, choices)).toMatchObject({ status: 'added' })

    await introduce(infoHash)
    const folder = join(client.downloadDir, 'Shows/Pack')
    expect(await core.reach('seeding')).toMatchObject({ progress: 1, size: 2 ** 17, client: 'box', savePath: folder })
    const [unticked, ticked] = Object.keys(content).map((name) => join(folder, `Pack ${kind}`, name))
    await until(async () => (await readFile(ticked)).equals(content['b.mkv']), 'the file')
    expect(existsSync(unticked)).toBe(false)
    expect(await client.look(infoHash)).toMatchObject(
      kind === 'qbittorrent'
        ? { category: 'tv', ratio_limit: 3, seeding_time_limit: 90 }
        : { labels: ['tv'], seedRatioLimit: 3, seedRatioMode: 1 },
    )
    expect(await core.call('transfers.details', { infoHash })).toMatchObject({
      files: [{ wanted: false }, { wanted: true, progress: 1 }],
      trackers: [{ url: swarm.trackerUrl }],
    })
    await until(async () => (await core.call('history.page', {})).rows[0].finishedAt, 'the finish to be recorded')

    await core.call('transfers.remove', { infoHash, deleteFiles: true })
    await until(() => !existsSync(ticked), 'the file to go')
    expect(startEngine).not.toHaveBeenCalled()
  })

  test('adds paused, resumes, pauses, and says when the torrent was removed over there', async () => {
    const core = await connect(client)
    const { torrent, infoHash } = makeTorrent('Unseeded', bytes(1000))
    await core.send(torrent, { paused: true })
    await core.reach('paused')
    await core.call('transfers.resume', { infoHash })
    await core.reach('downloading')
    await core.call('transfers.pause', { infoHash })
    await core.reach('paused')
    await client.forget(infoHash)
    expect(await core.reach('error')).toMatchObject({ message: 'It is no longer in box' })
    await core.call('transfers.remove', { infoHash, deleteFiles: false })
    expect(await core.list()).toEqual([])
  })

  test('a duplicate counts as added, and data that was there before is never deleted', async () => {
    const data = bytes(70_000, 3)
    const { torrent, infoHash } = makeTorrent('Old.mkv', data)
    const path = join(client.downloadDir, 'Old.mkv')
    await writeFile(path, data)
    const [first, second] = [await connect(client), await connect(client)]
    for (const remover of [first, second]) {
      await first.send(torrent)
      await first.reach('seeding')
      if (remover === second) expect(await second.send(torrent)).toMatchObject({ status: 'added' })
      const { note } = await remover.call('transfers.remove', { infoHash, deleteFiles: true })
      expect(note).toBe('The files of Old.mkv stay: box had some of them before')
      await until(async () => !(await client.look(infoHash)), 'the torrent to go')
    }
    expect(await readFile(path)).toEqual(data)
  })

  test('a fake magnet is dropped and the real episode is taken', async () => {
    const core = await connect(client)
    core.weir.start()
    const fake = await swarm.seed(`Reef.S01E09.${kind}.mkv.lnk`, bytes(2 ** 17, 4))
    const real = await swarm.seed(`Reef.S01E09.${kind}.mkv`, bytes(2 ** 17, 5))
    await core.addRule({ mustContain: 'reef', smartFilter: true })
    await core.addFeed([
      { title: 'Reef.S01E09.1080p-REAL', guid: 'real', torrent: real.magnet },
      { title: 'Reef.S01E09.1080p-FAKE', guid: 'fake', torrent: fake.magnet },
    ])
    await introduce(fake.infoHash)
    await introduce(real.infoHash)
    await until(
      async () => (await core.list()).some((one) => one.infoHash === real.infoHash && one.progress === 1),
      'the real one',
    )
    expect(await core.added()).toEqual(['Reef.S01E09.1080p-REAL'])
    expect(await client.look(fake.infoHash)).toBeUndefined()
    await until(() => !existsSync(join(client.downloadDir, fake.name)), 'the fake to go')
    if (kind === 'qbittorrent') expect(await swarm.uploaded(fake.infoHash)).toBe(0)
  }, 120_000)

  test('a take waits for a client that is down, and for the right password', async () => {
    const core = await connect(client)
    await core.addRule({ mustContain: 'salt' })
    await client.stop()
    await core.addFeed([`Salt ${kind}`]).finally(client.start)
    const take = async () => (await core.call('history.page', {})).rows[0]
    expect(await take()).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('cannot be reached'),
      dueAt: expect.any(String),
    })
    expect(await core.list()).toEqual([])

    await core.call('clients.edit', { name: 'box', changes: { password: 'wrong' } })
    for (let round = 0; round < 6; round++) await core.refresh()
    expect((await take()).reason).toContain('refused the user name or password')
    await core.call('clients.edit', { name: 'box', changes: { password: client.draft.password } })
    await core.call('rules.settled', {})
    expect(await take()).toMatchObject({ status: 'added' })
    expect((await core.call('clients.test', { name: 'box' })).message).toMatch(/^Connected to \w+ \d/)
  })
})

const MAKE_TORRENT = `
import sys, libtorrent as lt
files = lt.file_storage()
lt.add_files(files, sys.argv[1] + '/' + sys.argv[2])
torrent = lt.create_torrent(files, 0, lt.create_torrent.v2_only if sys.argv[2] == 'v2' else 0)
lt.set_piece_hashes(torrent, sys.argv[1])
sys.stdout.buffer.write(lt.bencode(torrent.generate()))`

test('qBittorrent takes v2-only and hybrid torrents, which it knows by their v2 hash', async () => {
  const client = await startRealClient('qbittorrent')
  onTestFinished(client.close)
  const core = await connect(client)
  for (const name of ['v2', 'hybrid']) {
    await mkdir(join(core.profile.dir, name))
    for (const file of ['a', 'b']) await writeFile(join(core.profile.dir, name, file), bytes(50_000, name + file))
    const torrent = execFileSync('/usr/bin/python3', ['-c', MAKE_TORRENT, core.profile.dir, name])
    const { infoHash } = await core.send(torrent, { skipFiles: [1] })
    await core.restart()
    await core.reach('downloading')
    const { files } = await core.call('transfers.details', { infoHash })
    expect(files.map(({ wanted }) => wanted)).toEqual([true, false])
    await core.call('transfers.remove', { infoHash, deleteFiles: false })
  }
})
