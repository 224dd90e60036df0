import { execFileSync, fork } from 'node:child_process'
import { webcrypto } from 'node:crypto'
import { once } from 'node:events'
import { mkdir, readdir, readFile, rm, stat, symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import bencode from 'bencode'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { startEngine } from '../../../e2e/support/engine'
import { fakeMagnet } from '../../../e2e/support/feed-xml'
import { bytes, makeTorrent } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'
import { projectDir } from '../../../scripts/setup/commands'
import { MIB } from '../../../shared/util/units'

const SLOW = 400_000

const complete = ({ progress }) => progress === 1
const begun = ({ progress }) => progress > 0.1
const stopped = ({ state }) => state === 'error'
const enginePids = () =>
  execFileSync('sh', ['-c', `pgrep -P ${process.pid} -f 'dist/engin[e].js' || true`], { encoding: 'utf8' })
    .split('\n')
    .filter(Boolean)

describe('carrying on', () => {
  const content = bytes(4 * MIB, 'film')
  async function halfway() {
    const engine = await startEngine()
    const film = await engine.swarm.seed('film.mkv', content)
    await engine.swarm.limitUpload(SLOW)
    await engine.add(film)
    await engine.reaches(film, begun)
    const finish = async () => {
      await engine.swarm.limitUpload(0)
      await engine.reaches(film, complete)
      expect((await readFile(engine.saved('film.mkv'))).equals(content)).toBe(true)
    }
    return { ...engine, film, finish }
  }

  test('pause stops the bytes, and resume finishes', async () => {
    const { call, swarm, film, add, reaches, find, finish } = await halfway()
    const downloadAnother = async (name) => {
      const other = await swarm.seed(name, bytes(SLOW, name))
      await add(other)
      await reaches(other, complete)
    }
    await call('transfers.pause', film)
    // The first download outlasts the bytes under way. An unpaused film would share the seeder with the second.
    await downloadAnother('first.bin')
    const [sent, { progress }] = [await swarm.uploaded(film.infoHash), await find(film)]
    await downloadAnother('second.bin')
    expect(await swarm.uploaded(film.infoHash)).toBe(sent)
    expect(await find(film)).toMatchObject({ state: 'paused', progress, peers: 0 })
    await call('transfers.resume', film)
    await finish()
  })

  test('a restart keeps its pieces, and tells the tracker true amounts', async () => {
    const { core, swarm, restart, finish } = await halfway()
    await restart()
    const { progress } = core.weir.services.transferStore.all()[0]
    await finish()
    await restart()
    await until(() => swarm.announces.filter(({ event }) => event === 'started').length === 3, 'the third start')

    const [, second, third] = swarm.announces.filter(({ event }) => event === 'started')
    expect(second).toMatchObject({ downloaded: 0, left: Math.round(content.length * (1 - progress)) })
    expect(third).toMatchObject({ downloaded: 0, uploaded: 0, left: 0 })
    expect(swarm.announces.filter(({ event }) => event === 'completed')).toHaveLength(1)
    expect(swarm.announces.find(({ event }) => event === 'stopped').downloaded).toBeGreaterThan(0)
  })

  test('a restart trusts its saved pieces instead of hashing them', async () => {
    const { film, restart, finish, reaches } = await halfway()
    const digest = vi.spyOn(webcrypto.subtle, 'digest')
    onTestFinished(() => digest.mockRestore())
    await restart()
    await finish()
    await restart()
    await reaches(film, ({ state }) => state === 'seeding')
    expect(digest).not.toHaveBeenCalled()
  })

  test('a file deleted halfway is noticed and fetched again', async () => {
    const { call, restart, finish, saved } = await halfway()
    await restart(() => rm(saved('film.mkv')))
    await finish()
    expect(await call('log.list', {})).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(/Files are missing/) }),
    )
  })

  test('a finished file that was moved away is not fetched again until the user says so', async () => {
    const { call, film, restart, finish, reaches, saved, listing } = await halfway()
    await finish()
    await restart(() => rm(saved('film.mkv')))
    expect(await reaches(film, stopped)).toMatchObject({
      progress: 0,
      message: expect.stringMatching(/missing.*Resume/),
    })
    expect(await listing()).toEqual([])
    await call('transfers.resume', film)
    await finish()
  })

  test('a file put in its place is left alone', async () => {
    const { swarm, film, restart, reaches, saved } = await halfway()
    await restart(() => rm(saved('film.mkv')).then(() => writeFile(saved('film.mkv'), 'mine')))
    await swarm.limitUpload(0)
    await reaches(film, complete)
    expect(await readFile(saved('film.mkv'), 'utf8')).toBe('mine')
    expect((await readFile(saved('film (2).mkv'))).equals(content)).toBe(true)
  })

  test('an engine that dies is restarted', async () => {
    const { call, finish } = await halfway()
    const [pid] = enginePids()
    process.kill(Number(pid), 'SIGKILL')
    await finish()
    expect(await call('log.list', {})).toContainEqual(
      expect.objectContaining({ message: expect.stringMatching(/engine stopped/) }),
    )
  })

  test('the details list its files, peers, trackers and speeds', async () => {
    const { call, film, swarm } = await halfway()
    expect(await call('transfers.details', film)).toMatchObject({
      files: [{ path: 'film.mkv', size: content.length, wanted: true }],
      peers: [{ client: expect.stringMatching(/libtorrent/) }],
      trackers: [{ url: swarm.trackerUrl, status: 'Working' }],
      speeds: expect.arrayContaining([[expect.any(Number), expect.any(Number)]]),
    })
  })
})

describe('files', () => {
  const files = {
    'a.bin': bytes(2 * MIB + 77, 'a'),
    'b.bin': bytes(300_001, 'b'),
    'sub/c.bin': bytes(2 * MIB + 5, 'c'),
    'sub/empty': Buffer.alloc(0),
  }

  test('unticked ones are neither fetched nor made, and the rest survive a restart', async () => {
    const { swarm, add, reaches, restart, listing, saved } = await startEngine()
    const set = await swarm.seed('set', files)
    await add(set, { skipFiles: [0, 2, 3] })
    await reaches(set, complete)
    await restart()
    expect(await reaches(set, ({ state }) => state === 'seeding')).toMatchObject({ size: 300_001, progress: 1 })
    expect(await listing()).toEqual(['set', 'set/b.bin'])
    expect((await readFile(saved('set/b.bin'))).equals(files['b.bin'])).toBe(true)
    expect(await swarm.uploaded(set.infoHash)).toBeLessThan(MIB)
  })

  test('identical data is seeded, anything else gets a new name, and removing deletes only its own', async () => {
    const { swarm, call, add, reaches, listing, saved } = await startEngine()
    const [same, other, set] = [
      await swarm.seed('same.bin', files['b.bin']),
      await swarm.seed('other.bin', files['b.bin']),
      await swarm.seed('set', files),
    ]
    const unlike = bytes(files['b.bin'].length, 'unlike')
    await mkdir(saved('set'))
    await Promise.all([
      writeFile(saved('same.bin'), files['b.bin']),
      writeFile(saved('other.bin'), unlike),
      writeFile(saved('set/notes.txt'), 'mine'),
    ])
    const before = await listing()
    for (const torrent of [same, other, set]) await add(torrent).then(() => reaches(torrent, complete))

    expect(await swarm.uploaded(same.infoHash)).toBe(0)
    expect((await readFile(saved('other (2).bin'))).equals(files['b.bin'])).toBe(true)
    expect((await stat(saved('set/sub/empty'))).size).toBe(0)
    for (const { infoHash } of [same, other, set]) await call('transfers.remove', { infoHash, deleteFiles: true })
    expect(await listing()).toEqual(before)
    expect((await readFile(saved('other.bin'))).equals(unlike)).toBe(true)
  })

  test('two torrents of one name do not share a file', async () => {
    const { swarm, add, reaches, saved } = await startEngine()
    const contents = [bytes(MIB, 1), bytes(MIB, 2)]
    const twins = [await swarm.seed('twin.bin', contents[0]), await swarm.seed('twin.bin', contents[1])]
    for (const twin of twins) await add(twin)
    for (const twin of twins) await reaches(twin, complete)
    const found = await Promise.all(['twin.bin', 'twin (2).bin'].map((name) => readFile(saved(name))))
    expect(found.map((data) => contents.findIndex((content) => content.equals(data))).sort()).toEqual([0, 1])
  })

  test('no path leaves the save folder, by dots or by a link', async () => {
    const { core, add, reaches, listing, saved } = await startEngine()
    const outside = join(core.profile.dir, 'outside')
    await mkdir(outside)
    await symlink(outside, saved('_'))
    const paths = [['..', '..', 'up'], [outside, 'absolute'], ['a'], ['A']]
    const info = {
      name: '..',
      'piece length': 16384,
      pieces: Buffer.alloc(20),
      files: paths.map((path) => ({ length: 1, path })),
    }
    const take = await add({ torrent: Buffer.from(bencode.encode({ info })) })
    await reaches(take, ({ state }) => state === 'downloading')
    expect(await readdir(outside)).toEqual([])
    expect(await listing()).toEqual(expect.arrayContaining(['_ (2)/_/_/up', '_ (2)/a', '_ (2)/A (2)']))
    expect((await readdir(core.profile.dir)).sort()).toEqual(['Downloads', 'config', 'outside'])
  })

  test('a folder that cannot be made stops that transfer alone, and it can be retried', async () => {
    const { swarm, call, add, reaches, saved } = await startEngine()
    const [blocked, free] = [
      await swarm.seed('blocked.bin', bytes(MIB, 1)),
      await swarm.seed('free.bin', bytes(MIB, 2)),
    ]
    await writeFile(saved('way'), '')
    await add(blocked, { savePath: saved('way/in') })
    await add(free)
    expect((await reaches(blocked, stopped)).message).toMatch(/Cannot write to .*way.in: a file is in the way/)
    await reaches(free, complete)
    await rm(saved('way'))
    await call('transfers.resume', blocked)
    await reaches(blocked, complete)
  })
})

describe('the queue and limits', () => {
  test('downloads take turns, and neither a dead magnet nor a dead torrent blocks them', async () => {
    const { swarm, add, reaches, find } = await startEngine({ settings: { maxActiveDownloads: 1, maxActiveSeeds: 1 } })
    const [first, second] = [await swarm.seed('1.bin', bytes(MIB, 1)), await swarm.seed('2.bin', bytes(MIB, 2))]
    const magnet = await add({ magnet: fakeMagnet(1) })
    await add(first)
    await reaches(first, complete)
    const dead = await add(makeTorrent('dead.bin', bytes(100, 3)))
    await add(second)
    await reaches(dead, ({ state }) => state === 'downloading')
    expect(await find(second)).toMatchObject({ state: 'queued' })
    await reaches(second, complete)
    await reaches(first, ({ state }) => state === 'finished')
    await reaches(magnet, ({ stalledSince }) => stalledSince !== null)
    expect([await find(magnet), await find(dead)]).toMatchObject([
      { state: 'metadata', message: 'No peers found yet' },
      { message: 'No peers found yet' },
    ])
  })

  test('the speed limit holds bytes back until it is lifted', async () => {
    const { swarm, call, add, reaches, find } = await startEngine({ settings: { downloadLimit: 50 } })
    const film = await swarm.seed('film.mkv', bytes(16 * MIB, 1))
    await add(film)
    await reaches(film, ({ peers }) => peers > 0)
    // A client without a limit starts later and gets the whole film, so only the limit can hold this one back.
    const unlimited = await startEngine({ swarm })
    await unlimited.add(film)
    await unlimited.reaches(film, complete)
    expect((await find(film)).progress).toBeLessThan(0.5)
    await call('settings.set', { changes: { downloadLimit: 0 } })
    await reaches(film, complete)
  })

  test('it seeds to another client until its ratio is reached, and a paused seed sends nothing', async () => {
    const seed = await startEngine()
    const leech = await startEngine({ swarm: seed.swarm })
    const content = bytes(MIB, 1)
    const film = makeTorrent('film.mkv', content, { tracker: seed.swarm.trackerUrl })
    await writeFile(seed.saved('film.mkv'), content)
    await seed.add(film, { seedRatio: 1 })
    await seed.reaches(film, ({ state }) => state === 'seeding')
    await seed.call('transfers.pause', film)
    await leech.add(film)
    await leech.reaches(film, ({ state }) => state === 'downloading')
    // A torrent that is asked for later gets from the seed to the leech, as an unpaused film would have.
    const later = makeTorrent('later.mkv', content, { tracker: seed.swarm.trackerUrl })
    await writeFile(seed.saved('later.mkv'), content)
    await seed.add(later)
    await seed.reaches(later, ({ state }) => state === 'seeding')
    await leech.add(later)
    await leech.reaches(later, complete)
    expect((await leech.find(film)).progress).toBe(0)

    await seed.call('transfers.resume', film)
    await leech.reaches(film, complete)
    expect((await seed.reaches(film, ({ state }) => state === 'finished')).ratio).toBeGreaterThanOrEqual(1)
  })

  test('seeding stops after its time, and Resume overrides the limit', async () => {
    const { swarm, call, add, reaches } = await startEngine({ settings: { seedMinutes: 0.02 } })
    const film = await swarm.seed('film.mkv', bytes(MIB, 1))
    await add(film)
    await reaches(film, ({ state }) => state === 'finished')
    await call('transfers.resume', film)
    await reaches(film, ({ state }) => state === 'seeding')
  })

  test('transfers that are not active start no engine', async () => {
    const { core, call, restart } = await startEngine()
    await core.addRule({ start: 'paused' })
    await core.addFeed(Array.from({ length: 1000 }, (_, n) => `Item ${n}`))
    await restart()
    // The queue is followed in the turn after the start, which is over before a feed can be fetched.
    await core.refresh()
    expect(await call('transfers.list', {})).toHaveLength(1000)
    expect(enginePids()).toEqual([])
  })
})

describe('trackers', () => {
  test('a refusal is shown in the tracker’s own words', async () => {
    const { swarm, add, reaches } = await startEngine()
    const film = await swarm.seed('film.mkv', bytes(MIB, 1), { private: true })
    swarm.refuse(film.infoHash, 'Your client is not on the list')
    await add(film)
    expect((await reaches(film, ({ message }) => message)).message).toBe(
      'The tracker says: Your client is not on the list',
    )
  })

  test('a v2-only torrent points to another client', async () => {
    const { add, call } = await startEngine()
    const info = { name: 'v2', 'meta version': 2, 'piece length': 16384, 'file tree': { v2: { '': { length: 5 } } } }
    for (const source of [
      { torrent: Buffer.from(bencode.encode({ info })) },
      { magnet: `magnet:?xt=urn:btmh:1220${'ab'.repeat(32)}` },
    ]) {
      expect(await add(source)).toMatchObject({ status: 'refused', reason: expect.stringMatching(/v2.*qBittorrent/) })
    }
    expect(await call('transfers.list', {})).toEqual([])
  })

  test('a magnet’s other addresses are never fetched', async () => {
    const { core, add, reaches } = await startEngine()
    const take = await add({
      magnet: `${fakeMagnet(1)}&xs=${core.site.url('/xs')}&ws=${core.site.url('/ws')}&tr=${core.site.url('/announce')}`,
    })
    await reaches(take, () => core.site.requests.length > 0)
    // A later magnet's announce reaches the site after any request that the first one began with.
    await add({ magnet: `${fakeMagnet(2)}&tr=${core.site.url('/announce-later')}` })
    await until(() => core.site.requests.some(({ path }) => path.startsWith('/announce-later')), 'the later announce')
    expect(core.site.requests.filter(({ path }) => !path.startsWith('/announce'))).toEqual([])
  })
})

test('an engine whose parent goes while it is starting does not stay behind', async () => {
  const engine = fork(join(projectDir, 'dist', 'engine.js'), { execArgv: [] })
  onTestFinished(() => engine.kill('SIGKILL'))
  engine.disconnect()
  expect(await once(engine, 'exit')).toEqual([0, null])
})
