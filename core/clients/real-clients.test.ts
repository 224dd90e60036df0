import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, writeFile } from 'node:fs/promises'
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
    // It hangs up while it checks files or restarts a magnet.
    const redial = setInterval(() => swarm.dial(infoHash, client.peerPort), 2000)
    onTestFinished(() => clearInterval(redial))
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

  test('fake magnets whose files are known before their hand-over is confirmed all end refused', async () => {
    const core = await connect(client)
    const { history, transferStore, clients } = core.weir.services
    core.weir.start()
    // Transmission takes seconds over each announce.
    const length = kind === 'qbittorrent' ? 20 : 2
    const fakes = await Promise.all(
      Array.from({ length }, (_, n) => swarm.seed(`Tide.S01E${10 + n}.${kind}.mkv.lnk`, bytes(2 ** 17, n))),
    )
    // Every other confirmation is held back until the refusal is in. The rest race as they will.
    const remote = clients.destination('box')
    const track = remote.track.bind(remote)
    remote.track = async (transfer) => {
      await track(transfer)
      if (fakes.findIndex(({ infoHash }) => infoHash === transfer.infoHash) % 2 === 0)
        await until(() => history.get(transfer.takeId).status === 'refused', 'the refusal')
    }
    await core.addRule({ smartFilter: true })
    await Promise.all([
      core.addFeed(fakes.map(({ name, magnet }) => ({ title: name.replace('.mkv.lnk', '.1080p'), torrent: magnet }))),
      ...fakes.map(({ infoHash }) => introduce(infoHash)),
    ])
    await until(() => transferStore.all().length === 0, 'the fakes to be dropped')
    await core.restart()
    expect((await core.call('history.page', {})).rows).toMatchObject(Array(length).fill({ status: 'refused' }))
    await until(() => fakes.every(({ name }) => !existsSync(join(client.downloadDir, name))), 'their files to go')
  }, 120_000)

  test.each(['in the client', 'in the list'])('a refused magnet that a crash left %s is dropped', async (where) => {
    const core = await connect(client)
    const { transferStore, taker } = core.weir.services
    const fake = await swarm.seed(`Moss.S01E01.${kind} ${where}.mkv.lnk`, bytes(2 ** 17, where))
    await core.addRule({})
    await core.addFeed([{ title: 'Moss.S01E01.1080p', torrent: fake.magnet }])
    await introduce(fake.infoHash)
    await taker.approve(transferStore.get(fake.infoHash), [{ path: fake.name, size: 2 ** 17 }])
    await core.restart(() => where === 'in the list' && client.forget(fake.infoHash))
    await until(async () => (await core.list()).length === 0, 'the fake to be dropped')
    expect((await core.call('history.page', {})).rows).toMatchObject([{ status: 'refused' }])
    await until(async () => !(await client.look(fake.infoHash)), 'the torrent to go')
  })

  test('its own download is deleted after a pause and a resume', async () => {
    const core = await connect(client)
    const { torrent, infoHash, name } = await swarm.seed(`Paused ${kind}.mkv`, bytes(2 ** 23, 6))
    await swarm.limitUpload(500_000)
    onTestFinished(() => swarm.limitUpload(0))
    await core.send(torrent)
    await introduce(infoHash)
    await until(async () => (await core.list())[0].progress > 0.1, 'some of it')
    await core.call('transfers.pause', { infoHash })
    await core.call('transfers.resume', { infoHash })
    await core.restart()
    await core.reach('downloading')
    const files = async () => (await readdir(client.downloadDir)).filter((file) => file.startsWith(name))
    expect(await files()).toHaveLength(1)
    expect(await core.call('transfers.remove', { infoHash, deleteFiles: true })).toEqual({ note: null })
    await until(async () => (await files()).length === 0, 'the file to go')
    expect((await core.call('history.page', {})).rows).toMatchObject([{ delivery: 'removed' }])
  })

  test.each([
    ['half of the data', {}],
    ['an unticked file', { skipFiles: [0] }],
    ['the data of a torrent that never started', { paused: true }],
  ])('%s that was there before stays', async (what, choices) => {
    const core = await connect(client)
    const content = { 'a.mkv': bytes(2 ** 18, 7), 'b.mkv': bytes(2 ** 18, 8) }
    const { torrent, infoHash, name } = await swarm.seed(`${what} ${kind}`, content)
    const path = join(client.downloadDir, name, 'a.mkv')
    await mkdir(join(client.downloadDir, name))
    await writeFile(path, content['a.mkv'])
    await core.send(torrent, choices)
    if (!choices.paused) await introduce(infoHash)
    await core.reach(choices.paused ? 'paused' : 'seeding')
    expect((await core.call('transfers.remove', { infoHash, deleteFiles: true })).note).toContain('stay')
    await until(async () => !(await client.look(infoHash)), 'the torrent to go')
    expect((await readFile(path)).equals(content['a.mkv'])).toBe(true)
  })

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
