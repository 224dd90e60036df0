import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { mkdir, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test, vi } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { startRealClient } from '../../../e2e/support/real-clients'
import { bytes, makeTorrent, startSwarm } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'

// A swarm for each test: a seeder keeps calling about its earlier torrents, and Transmission takes one call at a time.
let swarm
beforeEach(async () => {
  swarm = await startSwarm()
  return swarm.close
})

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
      expect(await remover.call('transfers.remove', { infoHash, deleteFiles: true })).toEqual({
        deleted: [],
        stayed: [{ path: null, why: 'box had some of them before' }],
        leftTo: null,
      })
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
    await core.send(torrent)
    await introduce(infoHash)
    await until(async () => (await core.list())[0].progress > 0.1, 'some of it')
    await core.call('transfers.pause', { infoHash })
    await core.call('transfers.resume', { infoHash })
    await core.restart()
    await core.reach('downloading')
    const files = async () => (await readdir(client.downloadDir)).filter((file) => file.startsWith(name))
    expect(await files()).toHaveLength(1)
    expect(await core.call('transfers.remove', { infoHash, deleteFiles: true })).toEqual({
      deleted: [name],
      stayed: [],
      leftTo: null,
    })
    expect(await files()).toEqual([])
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
    expect(await core.call('transfers.remove', { infoHash, deleteFiles: true })).toMatchObject({
      deleted: [],
      stayed: [{ path: null }],
    })
    await until(async () => !(await client.look(infoHash)), 'the torrent to go')
    expect((await readFile(path)).equals(content['a.mkv'])).toBe(true)
  })

  /** A finished pack of three files, each sharing a piece with the next. */
  async function downloadPack(title, choices = {}) {
    const core = await connect(client)
    const content = Object.fromEntries(['a', 'b', 'c'].map((file) => [file, bytes(200_000, title + file)]))
    const { torrent, infoHash, name } = await swarm.seed(`${title} ${kind}`, content)
    await core.send(torrent, choices)
    await introduce(infoHash)
    await core.reach('seeding')
    const at = (file, folder = client.downloadDir) => join(folder, name, file)
    const holds = async (file, folder) => (await readFile(at(file, folder))).equals(content[file])
    await until(() => holds('c'), 'the files')
    /** The first seeder and the client have parted as two seeds, and wait a minute before they speak again. */
    async function seedAgain() {
      const other = await startSwarm()
      onTestFinished(other.close)
      await other.seed(name, content)
      await other.dial(infoHash, client.peerPort)
    }
    return { core, content, infoHash, name, at, holds, seedAgain }
  }

  test('a recheck names only the changed file, and nothing replaces it but a repair', async () => {
    const { core, content, infoHash, name, at, holds, seedAgain } = await downloadPack('Edited')
    expect(await core.call('transfers.recheck', { infoHash })).toEqual({
      differing: [],
      progress: 1,
      isRepairing: false,
    })
    await core.reach('seeding')

    const edited = Buffer.concat([Buffer.from('TAG'), content.b.subarray(0, -3)])
    await writeFile(at('b'), edited)
    const differing = [{ path: `${name}/b`, fault: 'changed' }]
    expect(await core.call('transfers.recheck', { infoHash })).toMatchObject({ differing, isRepairing: false })
    await core.restart()
    expect(await core.list()).toMatchObject([{ state: 'error', message: expect.stringContaining(`${name}/b differs`) }])
    const { files } = await core.call('transfers.details', { infoHash })
    expect(files.map(({ fault }) => fault)).toEqual([undefined, 'changed', undefined])
    await expect(core.call('transfers.resume', { infoHash })).rejects.toThrow('only Repair')
    expect((await readFile(at('b'))).equals(edited)).toBe(true)

    expect(await core.call('transfers.recheck', { infoHash, repair: true })).toMatchObject({
      differing,
      isRepairing: true,
    })
    await seedAgain()
    await core.reach('seeding')
    await until(() => holds('b'), 'the repaired file')
    expect((await core.call('log.list', {})).filter(({ message }) => message.startsWith('Finished'))).toHaveLength(2)
  }, 150_000)

  test('a recheck tells a missing file from a changed one, and a changed one is not deleted', async () => {
    const { core, infoHash, name, at } = await downloadPack('Damaged')
    await rm(at('a'))
    await writeFile(at('c'), 'mine')
    expect((await core.call('transfers.recheck', { infoHash })).differing).toEqual([
      { path: `${name}/a`, fault: 'missing' },
      { path: `${name}/c`, fault: 'changed' },
    ])
    expect(await core.call('transfers.remove', { infoHash, deleteFiles: true })).toMatchObject({
      deleted: [],
      stayed: [{ why: `${name}/c changed after the download` }],
    })
    expect(await readFile(at('c'), 'utf8')).toBe('mine')
  }, 120_000)

  test('a file is ticked later, the pack is moved but never over a file, and then deleted', async () => {
    const { core, infoHash, name, at, holds, seedAgain } = await downloadPack('Moved', { skipFiles: [1] })
    await expect(core.call('transfers.chooseFiles', { infoHash, skip: [0, 2] })).rejects.toThrow('must stay ticked')
    await core.call('transfers.chooseFiles', { infoHash, want: [1] })
    await seedAgain()
    await until(async () => (await core.list())[0].progress === 1 && holds('b'), 'the ticked file')

    const [taken, free] = ['taken', 'free'].map((folder) => join(core.profile.dir, folder))
    await mkdir(join(taken, name), { recursive: true })
    await writeFile(at('b', taken), 'mine')
    const move = (folder) => core.call('transfers.move', { infoHash, folder })
    await expect(move(taken)).rejects.toThrow(`already has ${name}/b`)
    await expect(move(at('b/below', taken))).rejects.toThrow(/cannot make|did not move/)
    await expect(move('relative')).rejects.toThrow('full path')
    expect([await readFile(at('b', taken), 'utf8'), await holds('b')]).toEqual(['mine', true])

    await move(`${free}/`)
    expect([await holds('b', free), existsSync(at('b'))]).toEqual([true, false])
    expect((await core.list())[0].savePath).toContain(free)
    const { deleted } = await core.call('transfers.remove', { infoHash, deleteFiles: true })
    expect(deleted).toEqual(['a', 'b', 'c'].map((file) => `${name}/${file}`))
    expect(existsSync(at('a', free))).toBe(false)
  }, 150_000)

  test('files that another transfer uses stay, and files out of sight are left to the client', async () => {
    const { core, content, infoHash, name, at, holds } = await downloadPack('Shared')
    await core.send(makeTorrent(name, { ...content, d: bytes(1000) }).torrent, { paused: true })
    expect((await core.call('transfers.remove', { infoHash, deleteFiles: true })).stayed).toEqual([
      { path: null, why: 'another transfer uses some of them too' },
    ])
    expect([await holds('a'), existsSync(at('b'))]).toEqual([true, true])

    const unseen = await downloadPack('Unseen')
    await rm(unseen.at(''), { recursive: true })
    const removal = await unseen.core.call('transfers.remove', { infoHash: unseen.infoHash, deleteFiles: true })
    expect(removal).toEqual({ deleted: [], stayed: [], leftTo: 'box' })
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

test('a download that was paused and resumed in qBittorrent before Weir looked is still deleted', async () => {
  const client = await startRealClient('qbittorrent')
  onTestFinished(client.close)
  const core = await connect(client)
  const { torrent, infoHash, name } = await swarm.seed('Unwatched.mkv', bytes(2 ** 23, 9))
  await swarm.limitUpload(500_000)
  await core.send(torrent)
  await until(async () => (await client.look(infoHash)).downloaded > 0, 'some of it')
  // Another Weir stands in for the client's own window.
  const other = await connect(client)
  await other.send(torrent)
  await other.call('transfers.pause', { infoHash })
  await other.call('transfers.resume', { infoHash })
  expect(await core.call('transfers.remove', { infoHash, deleteFiles: true })).toMatchObject({ deleted: [name] })
  expect(existsSync(join(client.downloadDir, name))).toBe(false)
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
