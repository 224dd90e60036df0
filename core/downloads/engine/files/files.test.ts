import { execFileSync } from 'node:child_process'
import {
  chmod,
  link,
  mkdir,
  mkdtemp,
  open,
  readdir,
  readFile,
  rename,
  rm,
  stat,
  symlink,
  utimes,
  writeFile,
} from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startEngine } from '../../../../e2e/support/engine'
import { bytes, makeTorrent } from '../../../../e2e/support/swarm'
import { until } from '../../../../e2e/support/until'
import { MIB } from '../../../../shared/util/units'
import { TransferFiles } from './transfer-files'

const SLOW = 600_000
const PIECE = 64 * 1024
const FILM = bytes(3 * MIB + 17, 'film')
const PACK = {
  'e1.mkv': bytes(MIB + 101, 'e1'),
  'e1.srt': bytes(900, 's1'),
  'e2.mkv': bytes(MIB + 2002, 'e2'),
  'e2.srt': bytes(700, 's2'),
}
const PACK_LISTING = ['B', ...Object.keys(PACK).map((name) => `B/${name}`)]

const is = (wanted) => Object.assign(({ state }) => state === wanted, { toString: () => wanted })
const begun = ({ progress }) => progress > 0.2
const holds = async (path, content) => expect((await readFile(path)).equals(content), `${path} to be right`).toBe(true)

async function overwrite(path, position, data) {
  const file = await open(path, 'r+')
  await file.write(data, 0, data.length, position).finally(() => file.close())
  return readFile(path)
}

async function downloading(name = 'film.mkv', content = FILM) {
  const scene = await startEngine()
  const torrent = await scene.swarm.seed(name, content)
  await scene.swarm.limitUpload(SLOW)
  await scene.add(torrent)
  await scene.reaches(torrent, begun)
  const finish = () => scene.swarm.limitUpload(0).then(() => scene.reaches(torrent, is('seeding')))
  return { ...scene, torrent, finish, sent: () => scene.swarm.uploaded(torrent.infoHash) }
}

async function finished(name = 'film.mkv', content = FILM, choices = {}) {
  const scene = await startEngine()
  const torrent = await scene.swarm.seed(name, content)
  await scene.add(torrent, choices)
  await scene.reaches(torrent, is('seeding'))
  return { ...scene, torrent, sent: () => scene.swarm.uploaded(torrent.infoHash) }
}

describe('a finished file is never written again', () => {
  test('tags at its front stop the seeding, also across a restart and a Resume, until they are taken out', async () => {
    const { call, torrent, reaches, restart, saved, listing } = await finished()
    const tagged = Buffer.concat([Buffer.from('ID3 my tags'), FILM])
    await restart(() => writeFile(saved('film.mkv'), tagged))
    expect((await reaches(torrent, is('error'))).message).toMatch(/film.mkv was changed/)
    await call('transfers.resume', torrent)
    await restart()
    await reaches(torrent, is('error'))
    expect(await listing()).toEqual(['film.mkv'])
    await holds(saved('film.mkv'), tagged)

    await writeFile(saved('film.mkv'), FILM)
    expect(await reaches(torrent, is('seeding'))).toMatchObject({ progress: 1, message: null })
  })

  test('an edit that keeps the size and the time is noticed while it seeds, and a mere touch is not one', async () => {
    const { call, torrent, reaches, saved } = await finished()
    await utimes(saved('film.mkv'), 1000, 1000)
    await chmod(saved('film.mkv'), 0o444)
    expect(await call('transfers.recheck', torrent)).toEqual({ differing: [], progress: 1, isRepairing: false })
    await reaches(torrent, is('seeding'))
    await chmod(saved('film.mkv'), 0o644)
    const edited = await overwrite(saved('film.mkv'), 2 * MIB, Buffer.from('mine'))
    await utimes(saved('film.mkv'), 1000, 1000)
    await reaches(torrent, is('error'))
    await holds(saved('film.mkv'), edited)
  })

  test('a re-saved subtitle is the only file in question, even in a copied folder without its neighbour', async () => {
    const { call, torrent, reaches, restart, saved, listing, sent } = await finished('B', PACK)
    const before = await sent()
    const mine = bytes(900, 'mine')
    await writeFile(saved('B/e1.srt'), mine)
    expect((await reaches(torrent, is('error'))).message).toMatch(/^B.e1.srt was changed/)
    await call('transfers.resume', torrent)
    expect((await reaches(torrent, is('seeding'))).message).toMatch(/^B.e1.srt was changed/)
    expect(await listing()).toEqual(PACK_LISTING)
    expect(await sent()).toBe(before)

    await restart(async () => {
      await rename(saved('B'), saved('old'))
      execFileSync('cp', ['-r', saved('old'), saved('B')])
      await rm(saved('B/e2.mkv'))
    })
    await reaches(torrent, is('error'))
    const { files } = await call('transfers.details', torrent)
    expect(files.map(({ fault }) => fault)).toEqual([undefined, 'changed', 'missing', undefined])
    await holds(saved('B/e1.srt'), mine)
  })

  test('a recheck says what differs, and only a repair replaces it, fetching no more than it must', async () => {
    const { call, torrent, reaches, saved, listing, sent } = await finished('B', PACK)
    const edited = await overwrite(saved('B/e2.mkv'), 500_000, Buffer.from('rot'))
    await rm(saved('B/e1.srt'))
    const differing = [
      { path: 'B/e1.srt', fault: 'missing' },
      { path: 'B/e2.mkv', fault: 'changed' },
    ]
    expect(await call('transfers.recheck', torrent)).toMatchObject({ differing, isRepairing: false })
    await holds(saved('B/e2.mkv'), edited)

    const before = await sent()
    expect(await call('transfers.recheck', { ...torrent, repair: true })).toMatchObject({
      differing,
      isRepairing: true,
    })
    await reaches(torrent, ({ state, progress }) => state === 'seeding' && progress === 1)
    for (const [name, content] of Object.entries(PACK)) await holds(saved('B', name), content)
    expect(await listing()).toEqual(PACK_LISTING)
    expect((await sent()) - before).toBeLessThanOrEqual(3 * PIECE)
  })

  test('a repair that is given up does not make the user’s file Weir’s to delete', async () => {
    const { call, add, reaches, saved } = await startEngine()
    const torrent = makeTorrent('B', PACK)
    await mkdir(saved('B'))
    for (const [name, content] of Object.entries(PACK)) await writeFile(saved('B', name), content)
    await add(torrent)
    await reaches(torrent, is('seeding'))
    await overwrite(saved('B/e1.mkv'), 5, Buffer.from('mine'))
    await call('transfers.recheck', { ...torrent, repair: true })
    await call('transfers.chooseFiles', { ...torrent, skip: [0] })
    await writeFile(saved('B/e1.mkv'), PACK['e1.mkv'])
    expect((await call('transfers.remove', { ...torrent, deleteFiles: true })).deleted).toEqual([])
  })

  test('a repair that finds no peer costs the changed file nothing', async () => {
    const { call, add, reaches, saved, listing } = await startEngine()
    const torrent = makeTorrent('film.mkv', FILM)
    await writeFile(saved('film.mkv'), FILM)
    await add(torrent)
    await reaches(torrent, is('seeding'))
    const edited = await overwrite(saved('film.mkv'), 5, Buffer.from('mine'))
    await call('transfers.recheck', { ...torrent, repair: true })
    await reaches(torrent, ({ state, progress }) => state === 'downloading' && progress > 0.9)
    await call('transfers.remove', { ...torrent, deleteFiles: false })
    expect(await listing()).toEqual(['film.mkv'])
    await holds(saved('film.mkv'), edited)
  })
})

describe('an unfinished file', () => {
  test.each([
    ['of the same size', bytes(FILM.length, 'other')],
    ['that is small', Buffer.from('mine')],
  ])('another file %s that is moved over it is never written to', async (_, other) => {
    const { finish, saved, core } = await downloading()
    await writeFile(join(core.profile.dir, 'other'), other)
    await rename(join(core.profile.dir, 'other'), saved('film.mkv'))
    await finish()
    await holds(saved('film.mkv'), other)
    await holds(saved('film (2).mkv'), FILM)
  })

  test.each([
    ['in what it has', 10],
    ['past its end', FILM.length - 100],
  ])('an edit %s leaves the file to the user, and its right pieces are copied', async (_, position) => {
    const { call, torrent, finish, saved, sent } = await downloading()
    await call('transfers.pause', torrent)
    const edited = await overwrite(saved('film.mkv'), position, bytes(50, 'mine'))
    await call('transfers.resume', torrent)
    await finish()
    await holds(saved('film.mkv'), edited)
    await holds(saved('film (2).mkv'), FILM)
    expect(await sent()).toBeLessThan(FILM.length * 1.15)
  })

  test('an empty file in the place of one that has gone is not checked over and over', async () => {
    const { core, call, add, reaches, saved } = await startEngine()
    const torrent = makeTorrent('film.mkv', FILM)
    await add(torrent)
    await reaches(torrent, is('downloading'))
    await call('transfers.pause', torrent)
    await rm(saved('film.mkv'))
    await call('transfers.recheck', torrent)
    await writeFile(saved('film.mkv'), '')
    const { services } = core.weir
    const transfer = services.transferStore.get(torrent.infoHash)
    expect(await new TransferFiles(services).areAsStored(transfer, { finishedOnly: false })).toBe(true)
  })

  test('data that a power cut lost is not vouched for', async () => {
    const { finish, restart, saved, listing } = await downloading()
    await restart(async () => writeFile(saved('film.mkv'), Buffer.alloc((await stat(saved('film.mkv'))).size)))
    await finish()
    await holds(saved('film.mkv'), FILM)
    expect(await listing()).toEqual(['film.mkv'])
  })

  test('a folder that is copied back is checked and carried on', async () => {
    const { core, finish, restart, saved, listing, sent } = await downloading('B', PACK)
    await restart(async () => {
      await rename(saved('B'), join(core.profile.dir, 'B'))
      execFileSync('cp', ['-a', join(core.profile.dir, 'B'), saved('B')])
    })
    await finish()
    expect(await listing()).toEqual(PACK_LISTING)
    expect(await sent()).toBeLessThan(2.3 * MIB)
  })

  test('one that was kept is carried on by Download again', async () => {
    const { call, torrent, finish, saved, listing, sent } = await downloading()
    await call('transfers.remove', { ...torrent, deleteFiles: false })
    await call('history.again', (await call('history.page', {})).rows[0])
    await finish()
    expect(await listing()).toEqual(['film.mkv'])
    await holds(saved('film.mkv'), FILM)
    expect(await sent()).toBeLessThan(FILM.length * 1.15)
  })

  test('one that another program cut off in the middle of a piece is carried on', async () => {
    const { swarm, add, reaches, saved, listing } = await startEngine()
    const torrent = await swarm.seed('film.mkv', FILM)
    await writeFile(saved('film.mkv'), FILM.subarray(0, 1_700_003))
    await add(torrent)
    await reaches(torrent, is('seeding'))
    expect(await listing()).toEqual(['film.mkv'])
    await holds(saved('film.mkv'), FILM)
    expect(await swarm.uploaded(torrent.infoHash)).toBeLessThanOrEqual(FILM.length - 1_700_003 + PIECE)
  })
})

describe('a pack that is reissued', () => {
  const third = { 'e3.mkv': bytes(MIB + 5, 'e3'), 'e3.srt': bytes(800, 's3') }

  test('fetches only the new episode, and the last transfer of a shared file deletes it', async () => {
    const { swarm, call, add, torrent, reaches, saved, listing } = await finished('B', PACK)
    const reissue = await swarm.seed('B', { ...PACK, ...third })
    await add(reissue)
    await reaches(reissue, is('seeding'))
    expect(await listing()).toEqual([...PACK_LISTING, 'B/e3.mkv', 'B/e3.srt'])
    expect(await swarm.uploaded(reissue.infoHash)).toBeLessThan(MIB + 2 * PIECE)

    const first = await call('transfers.remove', { ...torrent, deleteFiles: true })
    expect(first).toMatchObject({ deleted: [], stayed: Array(4).fill({ why: 'the transfer B uses it too' }) })
    await holds(saved('B/e1.mkv'), PACK['e1.mkv'])
    expect((await call('transfers.remove', { ...reissue, deleteFiles: true })).deleted).toHaveLength(6)
    expect(await listing()).toEqual([])
  })

  test('while the first still has empty files to fill gives those other names', async () => {
    const { swarm, add, reaches, saved } = await startEngine()
    await mkdir(saved('B'))
    await writeFile(saved('B/e1.mkv'), PACK['e1.mkv'])
    const [first, reissue] = [makeTorrent('B', PACK), await swarm.seed('B', { ...PACK, ...third })]
    await add(first)
    await reaches(first, is('downloading'))
    await add(reissue)
    await reaches(reissue, is('seeding'))
    await holds(saved('B/e2 (2).mkv'), PACK['e2.mkv'])
    await holds(saved('B/e2.mkv'), Buffer.alloc(0))
  })

  test('over read-only files uses them, and writes to none', async () => {
    const { swarm, add, reaches, saved, listing } = await startEngine()
    const holed = Buffer.concat([PACK['e1.mkv'].subarray(0, MIB), Buffer.alloc(101)])
    await mkdir(saved('B'))
    for (const [name, content] of Object.entries({ ...PACK, 'e1.mkv': holed }))
      await writeFile(saved('B', name), content, { mode: 0o444 })
    const reissue = await swarm.seed('B', { ...PACK, ...third })
    await add(reissue)
    await reaches(reissue, is('seeding'))
    expect(await listing()).toEqual([...PACK_LISTING, 'B/e1 (2).mkv', 'B/e3.mkv', 'B/e3.srt'].sort())
    await holds(saved('B/e1.mkv'), holed)
    expect(await swarm.uploaded(reissue.infoHash)).toBeLessThan(MIB + 4 * PIECE)
  })

  test('with a corrected subtitle gives that one file another name', async () => {
    const { swarm, add, reaches, saved, listing } = await finished('B', PACK)
    const corrected = bytes(900, 'corrected')
    const reissue = await swarm.seed('B', { ...PACK, 'e1.srt': corrected })
    await add(reissue)
    await reaches(reissue, is('seeding'))
    expect(await listing()).toEqual([...PACK_LISTING, 'B/e1 (2).srt'].sort())
    await holds(saved('B/e1.srt'), PACK['e1.srt'])
    await holds(saved('B/e1 (2).srt'), corrected)
    expect(await swarm.uploaded(reissue.infoHash)).toBeLessThanOrEqual(3 * PIECE)
  })
})

describe('a folder that is away', () => {
  test.each([
    ['an empty mount point', true],
    ['gone', false],
  ])('as %s, keeps every transfer waiting with its progress until it is back', async (_, leavesFolder) => {
    const { core, swarm, call, add, torrent, reaches, restart, finish, saved, sent } = await downloading()
    const [done, later] = [makeTorrent('done.bin', PACK['e1.mkv']), await swarm.seed('later.bin', PACK['e1.srt'])]
    await writeFile(saved('done.bin'), PACK['e1.mkv'])
    await add(done)
    await reaches(done, is('seeding'))
    const away = join(core.profile.dir, 'away')
    await restart(() => rename(saved(), away).then(() => leavesFolder && mkdir(saved())))
    await add(later, { savePath: saved('new/show') })

    expect(await reaches(done, is('waiting'))).toMatchObject({ progress: 1 })
    expect((await reaches(torrent, is('waiting'))).progress).toBeGreaterThan(0.2)
    expect((await reaches(later, is('waiting'))).message).toMatch(/Is its drive connected/)
    await call('transfers.resume', torrent)
    await expect(call('transfers.recheck', { ...torrent, repair: true })).rejects.toThrow(/is not there/)
    expect(await readdir(saved()).catch(() => null)).toEqual(leavesFolder ? [] : null)

    await rename(away, saved())
    await finish()
    for (const other of [done, later]) await reaches(other, is('seeding'))
    await holds(saved('film.mkv'), FILM)
    expect(await sent()).toBeLessThan(FILM.length * 1.15)
  })

  test('and that made 0.1 forget a finished transfer is waited for, and the transfer is whole again', async () => {
    const { core, torrent, reaches, restart, saved, listing, sent } = await finished()
    const [away, before] = [join(core.profile.dir, 'away'), await sent()]
    await restart(async () => {
      const path = join(core.profile.configDir, 'transfers', `${torrent.infoHash}.json`)
      const { files, ...stored } = JSON.parse(await readFile(path, 'utf8'))
      const claims = files.map(({ path }) => ({ path, stamp: null, adopted: false }))
      const error = 'Files are missing (film.mkv). Resume downloads them again.'
      const forgotten = { version: 1, claims, error, finishedAt: null, progress: 0, bitfield: 'AAAAAAAAAA==' }
      await writeFile(path, JSON.stringify({ ...stored, ...forgotten }))
      for (const name of ['folders.json', 'folders.json.bak']) await rm(join(core.profile.configDir, name))
      await rename(saved(), away)
      await mkdir(saved())
    })
    await reaches(torrent, is('waiting'))
    expect(await listing()).toEqual([])
    await rename(away, saved())
    expect(await reaches(torrent, is('seeding'))).toMatchObject({ progress: 1 })
    expect(await sent()).toBe(before)
  })

  test('is not mistaken for one whose files the user deleted', async () => {
    const { swarm, add, torrent, reaches, saved } = await finished()
    await rm(saved('film.mkv'))
    expect((await reaches(torrent, is('error'))).message).toMatch(/film.mkv is missing/)
    const next = await swarm.seed('next.mkv', PACK['e1.srt'])
    await add(next)
    await reaches(next, is('seeding'))
  })

  test('does not hold back a new episode when the user deleted a show’s folder', async () => {
    const { swarm, add, saved, reaches } = await startEngine()
    const [first, second] = [await swarm.seed('1.mkv', PACK['e1.srt']), await swarm.seed('2.mkv', PACK['e2.srt'])]
    await add(first, { savePath: saved('TV/Show') })
    await reaches(first, is('seeding'))
    await rm(saved('TV/Show'), { recursive: true })
    await add(second, { savePath: saved('TV/Show') })
    await reaches(second, is('seeding'))
    expect(await readdir(saved('TV/Show'))).toEqual(['2.mkv'])
  })
})

describe('removing says what was deleted and what stayed', () => {
  test('with the drive away', async () => {
    const { core, call, torrent, saved } = await finished()
    await rename(saved(), join(core.profile.dir, 'away'))
    expect(await call('transfers.remove', { ...torrent, deleteFiles: true })).toMatchObject({
      deleted: [],
      stayed: [{ path: null, why: expect.stringMatching(/is not there/) }],
    })
  })

  test('with a hard link that another transfer seeds from, which is a file of its own', async () => {
    const { swarm, call, add, torrent, reaches, saved } = await finished()
    await mkdir(saved('mine'))
    await link(saved('film.mkv'), saved('mine/film.mkv'))
    const twin = await swarm.seed('film.mkv', FILM, { pieceLength: 2 * PIECE })
    await add(twin, { savePath: saved('mine') })
    await reaches(twin, is('seeding'))
    expect((await call('transfers.remove', { ...torrent, deleteFiles: true })).deleted).toEqual(['film.mkv'])
    expect((await call('transfers.remove', { ...twin, deleteFiles: true })).deleted).toEqual([])
    await holds(saved('mine/film.mkv'), FILM)
  })

  test('with two of its files made into hard links of one another', async () => {
    const { call, torrent, saved, listing } = await finished('B', { a: PACK['e1.mkv'], b: PACK['e1.mkv'] })
    await call('transfers.pause', torrent)
    await rm(saved('B/b'))
    await link(saved('B/a'), saved('B/b'))
    expect((await call('transfers.remove', { ...torrent, deleteFiles: true })).deleted).toEqual(['B/a', 'B/b'])
    expect(await listing()).toEqual([])
  })

  test('after adding it again, and after an edit', async () => {
    const { call, add, torrent, reaches, saved, listing } = await finished('B', PACK)
    await writeFile(saved('B/e1.srt'), 'mine')
    await rm(saved('B/e2.srt'))
    expect(await call('transfers.remove', { ...torrent, deleteFiles: true })).toMatchObject({
      deleted: ['B/e1.mkv', 'B/e2.mkv'],
      stayed: [{ path: 'B/e1.srt', why: expect.stringMatching(/changed/) }],
    })
    await rm(saved('B'), { recursive: true })
    for (const deleteFiles of [false, true]) {
      await add(torrent)
      await reaches(torrent, is('seeding'))
      const { deleted, stayed } = await call('transfers.remove', { ...torrent, deleteFiles })
      expect([deleted, stayed]).toMatchObject([
        [],
        Array(deleteFiles ? 4 : 0).fill({ why: expect.stringMatching(/there before/) }),
      ])
    }
    expect(await listing()).toEqual(PACK_LISTING)
  })
})

describe('ticks', () => {
  test('a file that is ticked later is fetched alone, and one that is unticked no longer counts', async () => {
    const { call, torrent, reaches, saved, listing, sent } = await finished('B', PACK, { skipFiles: [1, 2, 3] })
    const before = await sent()
    await call('transfers.chooseFiles', { ...torrent, want: [1] })
    await until(async () => (await readFile(saved('B/e1.srt'))).equals(PACK['e1.srt']), 'the subtitle')
    expect(await sent()).toBe(before)
    await call('transfers.chooseFiles', { ...torrent, want: [2] })
    await reaches(torrent, is('seeding'))
    await holds(saved('B/e2.mkv'), PACK['e2.mkv'])
    expect((await sent()) - before).toBeLessThanOrEqual(MIB + PIECE)

    await rm(saved('B/e1.mkv'))
    await reaches(torrent, is('error'))
    await call('transfers.chooseFiles', { ...torrent, skip: [0] })
    expect(await reaches(torrent, is('seeding'))).toMatchObject({ progress: 1, size: MIB + 2902 })
    expect(await listing()).toEqual(['B', 'B/e1.srt', 'B/e2.mkv'])
  })

  test('a file that is unticked before any of it came does not stay behind', async () => {
    const { call, add, reaches, listing } = await startEngine()
    const torrent = makeTorrent('B', PACK)
    await add(torrent)
    await reaches(torrent, is('downloading'))
    await call('transfers.chooseFiles', { ...torrent, skip: [0, 1, 2] })
    expect(await listing()).toEqual(['B', 'B/e2.srt'])
  })
})

describe('moving', () => {
  async function otherDisk(than) {
    const dir = await mkdtemp('/dev/shm/weir-')
    onTestFinished(() => rm(dir, { recursive: true, force: true }))
    expect((await stat(dir)).dev).not.toBe((await stat(than)).dev)
    return dir
  }

  test('a download goes on in the new folder, on the same disk and on another', async () => {
    const { call, torrent, finish, saved, listing, sent } = await downloading('B', PACK)
    await call('transfers.move', { ...torrent, folder: saved('near') })
    expect(await listing()).toEqual(['near', ...PACK_LISTING.map((path) => `near/${path}`)])
    const far = await otherDisk(saved())
    await call('transfers.move', { ...torrent, folder: far })
    expect(await finish()).toMatchObject({ savePath: far })
    expect(await listing()).toEqual(['near'])
    expect((await readdir(far, { recursive: true })).sort()).toEqual(PACK_LISTING)
    for (const [name, content] of Object.entries(PACK)) await holds(join(far, 'B', name), content)
    expect(await sent()).toBeLessThan(2.5 * MIB)
  })

  test('one that was cut short says so to a one-off command, and Resume finishes it', async () => {
    const { core, call, find, torrent, saved, listing } = await finished('B', PACK)
    await core.restart(async () => {
      const path = join(core.profile.configDir, 'transfers', `${torrent.infoHash}.json`)
      const stored = JSON.parse(await readFile(path, 'utf8'))
      await writeFile(path, JSON.stringify({ ...stored, savePath: saved('near'), movedFrom: saved() }))
      await mkdir(saved('near/B'), { recursive: true })
      await rename(saved('B/e1.mkv'), saved('near/B/e1.mkv'))
    })
    expect(await find(torrent)).toMatchObject({ state: 'moving', message: expect.stringMatching(/cut short/) })
    await call('transfers.resume', torrent)
    expect(await find(torrent)).toMatchObject({ state: 'finished', progress: 1 })
    expect(await listing()).toEqual(['near', ...PACK_LISTING.map((path) => `near/${path}`)])
  })

  test('nothing is moved if another file is in the way', async () => {
    const { call, torrent, reaches, saved, listing } = await finished('B', PACK)
    const far = await otherDisk(saved())
    await mkdir(join(far, 'B'))
    await writeFile(join(far, 'B/e1.srt'), PACK['e1.srt'])
    await writeFile(join(far, 'B/e2.srt'), 'mine')
    await expect(call('transfers.move', { ...torrent, folder: far })).rejects.toThrow(
      /Nothing was moved.*e2.srt is in the way/,
    )
    expect(await reaches(torrent, is('seeding'))).toMatchObject({ savePath: saved() })
    expect(await listing()).toEqual(PACK_LISTING)
    expect(await readdir(join(far, 'B'))).toEqual(['e1.srt', 'e2.srt'])
    expect((await call('transfers.remove', { ...torrent, deleteFiles: true })).deleted).toHaveLength(4)
  })

  test('files that the user has moved are found there', async () => {
    const { call, torrent, reaches, saved, sent } = await finished('B', PACK)
    const before = await sent()
    await mkdir(saved('library'))
    await rename(saved('B'), saved('library/B'))
    await reaches(torrent, is('error'))
    await call('transfers.move', { ...torrent, folder: saved('library') })
    expect(await reaches(torrent, is('seeding'))).toMatchObject({ progress: 1 })
    expect(await sent()).toBe(before)
  })

  test('files that the user has moved, leaving a link to their folder, are not deleted as copies', async () => {
    const { call, torrent, reaches, saved } = await finished('B', PACK)
    await mkdir(saved('library'))
    await rename(saved('B'), saved('library/B'))
    await symlink(saved('library/B'), saved('B'))
    await call('transfers.move', { ...torrent, folder: saved('library') })
    expect((await readdir(saved('library'), { recursive: true })).sort()).toEqual(PACK_LISTING)
    await reaches(torrent, is('seeding'))
    expect((await call('transfers.remove', { ...torrent, deleteFiles: true })).deleted).toHaveLength(4)
  })

  test('a file that another transfer uses through a linked folder is copied', async () => {
    const { core, swarm, call, add, torrent, reaches, saved } = await finished()
    const alias = join(core.profile.dir, 'alias')
    await symlink(saved(), alias)
    const twin = await swarm.seed('film.mkv', FILM, { pieceLength: 2 * PIECE })
    await add(twin, { savePath: alias })
    await reaches(twin, is('seeding'))
    await call('transfers.move', { ...torrent, folder: saved('near') })
    for (const path of ['film.mkv', 'near/film.mkv']) await holds(saved(path), FILM)
  })

  test('a file that another transfer uses is copied', async () => {
    const { swarm, call, add, torrent, reaches, saved } = await finished()
    const twin = await swarm.seed('film.mkv', FILM, { pieceLength: 2 * PIECE })
    await add(twin)
    await reaches(twin, is('seeding'))
    await call('transfers.move', { ...torrent, folder: saved('near') })
    for (const path of ['film.mkv', 'near/film.mkv']) await holds(saved(path), FILM)
    expect((await call('transfers.remove', { ...twin, deleteFiles: true })).deleted).toEqual(['film.mkv'])
  })
})
