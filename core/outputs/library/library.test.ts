import { existsSync } from 'node:fs'
import { mkdir, mkdtemp, readdir, readFile, rename, rm, stat, symlink, utimes, writeFile } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { startRealClient } from '../../../e2e/support/real-clients'
import { follow, posted, sendToWatchFolder, statesOf } from '../../../e2e/support/shows'
import { bytes, startSwarm } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'
import { DAY } from '../../../shared/util/units'
import { stampAt } from '../../downloads/engine/files/stamps'

const video = (seed, size = 90_000) => bytes(size, seed)

async function filesIn(dir) {
  const entries = await readdir(dir, { recursive: true, withFileTypes: true }).catch(() => [])
  return entries.flatMap((one) => (one.isFile() ? relative(dir, join(one.parentPath, one.name)) : [])).sort()
}

async function put(dir, path, content = 'the user’s own') {
  await mkdir(dirname(join(dir, path)), { recursive: true })
  await writeFile(join(dir, path), content)
}

async function start({ library, rule = {} } = {}) {
  const [core, swarm] = await Promise.all([startCore(), startSwarm()])
  onTestFinished(swarm.close)
  const dir = library ?? join(core.profile.dir, 'library')
  await core.call('settings.set', { changes: { libraryDir: dir } })
  await core.addFeed([])
  await core.addRule({ mustContain: 'GULL', smartFilter: true, takeFixes: true, ...rule })
  core.weir.start()
  async function download(name, content, onAdded) {
    const torrent = await swarm.seed(name, content)
    core.site.serve(`/${torrent.infoHash}.torrent`, torrent.torrent)
    const title = name.replace(/\.mkv$/, '')
    await core.refresh([{ title, guid: name, torrent: core.site.url(`/${torrent.infoHash}.torrent`) }])
    await onAdded?.(torrent)
    await until(() => core.weir.services.transferStore.find(torrent.infoHash)?.finishedAt, `${name} to finish`)
    await core.weir.services.library.catchUp()
    return torrent
  }
  const left = async () =>
    (await core.call('library.list', {})).flatMap(({ path, reason, needsYou }) => (path ? [] : { reason, needsYou }))
  return { core, swarm, dir, download, left }
}

test('an episode is linked once with its subtitles, goes on seeding, and stays away when it is deleted', async () => {
  const { core, dir, download } = await start()
  const name = 'Reef.Watch.S02E04.1080p.WEB-GULL'
  await download(name, {
    'x9f.mkv': video(1),
    'Sample/x9f-sample.mkv': video(2, 9000),
    'Subs/2_English.srt': video(3, 100),
    'x9f.nfo': video(4, 10),
  })
  const stem = 'Reef Watch/Season 02/Reef Watch - S02E04'
  expect(await filesIn(dir)).toEqual([`${stem}.en.srt`, `${stem}.mkv`])
  const source = join(core.profile.downloadDir, name, 'x9f.mkv')
  expect((await stat(join(dir, `${stem}.mkv`))).ino).toBe((await stat(source)).ino)

  await core.restart(() => rm(join(dir, `${stem}.mkv`)))
  core.weir.start()
  await core.call('library.retry', {})
  await core.refresh(['Reef.Watch.S02E04.720p.WEB-GULL'])
  await until(async () => (await core.call('transfers.list', {}))[0].state === 'seeding', 'it to seed')
  expect([await filesIn(dir), await core.added()]).toEqual([[`${stem}.en.srt`], [name]])
})

test('a repair renews a damaged file in the library, but not one that the user edited or deleted', async () => {
  const { core, dir, download } = await start()
  const name = 'Reef.S01.1080p-GULL'
  const numbers = [1, 2, 3]
  const { infoHash } = await download(name, Object.fromEntries(numbers.map((n) => [`Reef.S01E0${n}.mkv`, video(n)])))
  const [damaged, edited, deleted] = numbers.map((n) => join(dir, `Reef/Season 01/Reef - S01E0${n}.mkv`))
  await core.call('transfers.pause', { infoHash })
  const { atime, mtime } = await stat(damaged)
  for (const path of [damaged, deleted]) await writeFile(path, 'rot', { flag: 'r+' })
  await utimes(damaged, atime, mtime)
  await writeFile(edited, 'tags', { flag: 'a' })
  await rm(deleted)

  expect((await core.call('transfers.recheck', { infoHash, repair: true })).differing).toHaveLength(3)
  await until(async () => video(1).equals(await readFile(damaged)), 'the library’s file to be renewed')
  await core.call('library.settled', {})
  expect((await stat(damaged)).ino).toBe((await stat(join(core.profile.downloadDir, name, 'Reef.S01E01.mkv'))).ino)
  expect((await readFile(edited)).subarray(-4).toString()).toBe('tags')
  expect(await filesIn(dir)).toEqual([damaged, edited].map((path) => relative(dir, path)))
})

test('a show that is named like the config folder is not sorted into it', async () => {
  const { core, download, left } = await start()
  const { dir, configDir } = core.profile
  await symlink(configDir, join(dir, 'Reef'))
  await core.call('settings.set', { changes: { libraryDir: dir } })
  await download('Reef.S01E01.1080p-GULL.mkv', video(1))
  expect(await left()).toMatchObject([{ reason: expect.stringContaining('config folder') }])
  expect(existsSync(join(configDir, 'Season 01'))).toBe(false)
})

test('linking leaves nothing to be hashed again, and the tracker hears of the finish', async () => {
  const { core, swarm, download } = await start()
  const { infoHash } = await download('Reef.S01.1080p-GULL', { 'e01.mkv': video(1), 'e02.mkv': video(2) })
  const { files, savePath } = core.weir.services.transferStore.get(infoHash)
  for (const { path, stamp } of files) expect(await stampAt(join(savePath, path))).toBe(stamp)
  await until(() => swarm.announces.some(({ event }) => event === 'completed'), 'the announce')
  await until(async () => (await core.call('transfers.list', {}))[0].state === 'seeding', 'it to seed')
})

test('a pack goes into the folders that are there, around the user’s own files', async () => {
  const { dir, download, left } = await start({ rule: { smartFilter: false } })
  const home = 'The Reef (2029) [tvdbid-77]'
  await put(dir, `${home}/Season 1/02 - Low Tide.avi`)
  await download('Reef.S01.1080p-GULL', { 'e01.mkv': video(1), 'e02.mkv': video(2), 'wrap party.mkv': video(3) })
  expect(await filesIn(dir)).toEqual([
    `${home}/Season 1/02 - Low Tide.avi`,
    `${home}/Season 1/The Reef (2029) - S01E01.mkv`,
  ])
  expect((await left()).map(({ reason }) => reason)).toEqual([
    'Its name does not say which episode or film it is',
    `Your own ${join(dir, home, 'Season 1/02 - Low Tide.avi')} is there already`,
  ])
})

test('a fix replaces what Weir put there, which is kept for a week, but not what the user has changed', async () => {
  const { core, dir, download, left } = await start()
  const path = 'Reef/Season 01/Reef - S01E01.mkv'
  await download('Reef.S01E01.1080p-GULL', { 'a.mkv': video(1), 'a.de.srt': video(5, 50) })
  await download('Reef.S01E01.REPACK.1080p-GULL.mkv', video(2))
  expect(await readFile(join(dir, path))).toEqual(video(2))
  const kept = (await filesIn(dir)).filter((one) => one.startsWith('.weir-replaced') && !one.endsWith('.ignore'))
  expect(kept).toHaveLength(2)
  expect(await readFile(join(dir, kept[1]))).toEqual(video(1))

  await rm(join(dir, path))
  await put(dir, path)
  await download('Reef.S01E01.PROPER.1080p-GULL.mkv', video(3))
  expect(await readFile(join(dir, path), 'utf8')).toBe('the user’s own')
  expect(await left()).toEqual([{ reason: expect.stringMatching(/^Your own/), needsYou: false }])

  for (const [days, isKept] of [
    [6, true],
    [2, false],
  ]) {
    await core.passTime(days * DAY)
    await core.weir.services.library.catchUp()
    expect(existsSync(join(dir, kept[1]))).toBe(isKept)
  }
})

test('a fix in a lower resolution leaves the better file in place', async () => {
  const { dir, download } = await start()
  await download('Reef.S01E01.1080p-GULL.mkv', video(1))
  await download('Reef.S01E01.REPACK.720p-GULL.mkv', video(2))
  expect(await readFile(join(dir, 'Reef/Season 01/Reef - S01E01.mkv'))).toEqual(video(1))
})

test('Try another replaces one episode of a pack that another rule took', async () => {
  const { core, dir, download } = await start()
  await download('Reef.S01.1080p-GULL', { 'Reef.S01E01.mkv': video(1), 'Reef.S01E02.mkv': video(2) })
  const { id } = await follow(core, 'Reef', { from: 'all' })
  await core.call('shows.replace', { id, place: { season: 1, number: 2 } })
  await download('Reef.S01E02.1080p-OTTER.mkv', video(3))
  const read = (number) => readFile(join(dir, `Reef/Season 01/Reef - S01E0${number}.mkv`))
  expect([await read(1), await read(2)]).toEqual([video(1), video(3)])
})

test('no fix is fetched for an episode that was watched and deleted, unless the whole library is away', async () => {
  const { core, dir, download } = await start()
  for (const number of [1, 2]) await download(`Reef.S01E0${number}.1080p-GULL.mkv`, video(number))
  await core.restart(() => rm(join(dir, 'Reef/Season 01/Reef - S01E01.mkv')))
  await core.refresh(['Reef.S01E01.REPACK.1080p-GULL'])
  await rename(dir, `${dir}-away`)
  await core.refresh(['Reef.S01E02.REPACK.1080p-GULL'])
  expect((await core.added()).filter((name) => name.includes('REPACK'))).toEqual(['Reef.S01E02.REPACK.1080p-GULL'])
})

test.each([
  ['Who Is "Reef"? S01E02 1080p', 'Who Is Reef/Season 01/Who Is Reef - S01E02.mkv'],
  ['Reef: Blue/Green S01E02 1080p', 'Reef - Blue-Green/Season 01/Reef - Blue-Green - S01E02.mkv'],
])('%s gets a name that every system takes', async (title, path) => {
  const core = await startCore()
  const library = join(core.profile.dir, 'tv')
  expect(await core.call('library.example', { rule: { name: 'any', library }, title })).toBe(join(library, path))
})

test('across disks a film is copied whole, and an archive is listed with the reason', async () => {
  const library = await mkdtemp('/dev/shm/weir-library-')
  onTestFinished(() => rm(library, { recursive: true }))
  const { core, download, left } = await start({ library })
  expect((await stat(library)).dev).not.toBe((await stat(core.profile.dir)).dev)
  await download('Salt.Road.2031.1080p.BluRay-GULL.mkv', video(1))
  await download('Reef.S01E01.1080p-GULL', { 'r.rar': video(2), 'r.r00': video(3), 'sample.mkv': video(4, 900) })
  expect(await filesIn(library)).toEqual(['Salt Road (2031)/Salt Road (2031).mkv'])
  expect(await readFile(join(library, 'Salt Road (2031)/Salt Road (2031).mkv'))).toEqual(video(1))
  expect(await left()).toEqual([{ reason: expect.stringContaining('archive'), needsYou: true }])
})

test('nothing is written where a library is away, and the episode is placed when it is back', async () => {
  const { core, dir, download, left } = await start()
  await download('Reef.S01E01.1080p-GULL.mkv', video(1))
  await rename(dir, `${dir}-away`)
  await mkdir(dir)
  const { infoHash } = await download('Reef.S01E02.1080p-GULL.mkv', video(2))
  expect(await readdir(dir)).toEqual([])
  expect(await left()).toEqual([{ reason: expect.stringContaining('drive connected'), needsYou: true }])
  expect(await core.call('problems.list', {})).toMatchObject([{ code: 'not-placed' }])
  await core.call('transfers.remove', { infoHash, deleteFiles: false })
  await core.restart(() => rename(`${dir}-away`, dir))
  await core.refresh()
  await core.call('library.settled', {})
  expect([await filesIn(dir), await left()]).toEqual([
    ['Reef/Season 01/Reef - S01E01.mkv', 'Reef/Season 01/Reef - S01E02.mkv'],
    [],
  ])
})

test('what is in the library is had, also once it is deleted, until the user asks for another', async () => {
  const core = await startCore()
  const library = join(core.profile.dir, 'tv')
  await sendToWatchFolder(core)
  for (const path of ['reef/Staffel 1/Episode 1.mp4', 'Reef.S01E02.720p-OTTER.mkv', 'Reef Diaries/S01E03.mkv'])
    await put(library, path)
  const titles = [3, 2, 1].map((number) => `Reef.S01E0${number}.1080p-GULL`)
  await core.addFeed(titles.map((title) => posted(title)))
  const { id } = await follow(core, 'Reef', { from: 'all' }, { library, takeFixes: true })
  await core.restart(() => rm(library, { recursive: true }))
  await core.refresh([posted('Reef.S01E01.REPACK.1080p-GULL'), ...titles.map((title) => posted(title))])
  expect([await core.added(), await statesOf(core)]).toEqual([[titles[0]], ['1x01 have', '1x02 have', '1x03 have']])

  await core.call('shows.replace', { id, place: { season: 1, number: 2 } })
  await core.call('rules.settled', {})
  expect(await core.added()).toEqual([titles[0], titles[1]])
})

describe('a library that is the download folder', () => {
  test('gets the episode and its fix under their names', async () => {
    const { core, download, left } = await start()
    const dir = core.profile.downloadDir
    await core.call('settings.set', { changes: { libraryDir: dir } })
    await download('Reef.S01E01.1080p-GULL.mkv', video(1))
    await download('Reef.S01E01.REPACK.1080p-GULL.mkv', video(2))
    expect(await left()).toEqual([])
    expect(await readFile(join(dir, 'Reef/Season 01/Reef - S01E01.mkv'))).toEqual(video(2))
  })

  test('does not count an unfinished download as had, even once it is removed', async () => {
    const { core, swarm } = await start()
    await core.call('settings.set', { changes: { libraryDir: core.profile.downloadDir } })
    await swarm.limitUpload(40_000)
    const name = 'Reef.S01E01.1080p-GULL.mkv'
    const { infoHash, torrent } = await swarm.seed(name, video(1, 4_000_000))
    core.site.serve('/slow.torrent', torrent)
    await core.refresh([{ title: 'Reef.S01E01.1080p-GULL', guid: name, torrent: core.site.url('/slow.torrent') }])
    const path = join(core.profile.downloadDir, name)
    await until(async () => (await stat(path).catch(() => null))?.size, 'the first piece')
    await core.call('transfers.remove', { infoHash, deleteFiles: false })
    await core.refresh([posted('Reef.S01E01.720p-GULL', 0)])
    expect(await core.added()).toContain('Reef.S01E01.720p-GULL')
  })
})

test('remakes are told apart by their folders, and an empty file or a looping link hides nothing', async () => {
  const core = await startCore()
  const library = join(core.profile.dir, 'tv')
  await sendToWatchFolder(core)
  const own = ['Salt (1999)/Salt (1999).mkv', 'Salt (2021)/movie.mkv', 'Reef (1999)/Series 2/01.mkv']
  for (const path of [...own, 'Reef (2021)/Series 2/02.mkv']) await put(library, path)
  await put(library, 'Reef (2021)/Series 2/03.mkv', '')
  await symlink('loop', join(library, 'Reef (2021)/loop'))
  await core.addFeed([])
  await core.addRule({ mustContain: 'GULL', smartFilter: true, library })
  const titles = ['Reef.2021.S02E01', 'Reef.2021.S02E02', 'Reef.2021.S02E03', 'Salt.2021'].map(
    (one) => `${one}.1080p-GULL`,
  )
  await core.refresh(titles)
  expect((await core.added()).sort()).toEqual([titles[0], titles[2]])
})

test('a fix replaces a file in a show’s folder that is a link to another disk', async () => {
  const elsewhere = await mkdtemp('/dev/shm/weir-library-')
  onTestFinished(() => rm(elsewhere, { recursive: true }))
  const { dir, download } = await start()
  await mkdir(dir)
  await symlink(elsewhere, join(dir, 'Reef'))
  await download('Reef.S01E01.1080p-GULL.mkv', video(1))
  await download('Reef.S01E01.REPACK.1080p-GULL.mkv', video(2))
  expect(await readFile(join(elsewhere, 'Season 01/Reef - S01E01.mkv'))).toEqual(video(2))
})

describe('a media server is told to rescan', () => {
  test('Jellyfin, also if it was down at first', async () => {
    const { core, download } = await start()
    const seen = []
    core.site.serve('/jf/Library/Refresh', ({ method, headers }, response) => {
      seen.push(`${method} ${headers.authorization}`)
      response.writeHead(seen.length === 1 ? 502 : 204).end()
    })
    const changes = { mediaServer: 'jellyfin', mediaServerUrl: core.site.url('/jf/'), mediaServerToken: 'k3y' }
    expect((await core.call('settings.set', { changes })).mediaServerToken).toBe('***')
    await download('Reef.S01E01.1080p-GULL.mkv', video(1))
    for (const _ of [1, 2]) await core.call('library.retry', {})
    expect(seen).toEqual(Array(2).fill('POST MediaBrowser Token="k3y"'))
  })

  test('Plex, for its shows and films', async () => {
    const core = await startCore()
    const Directory = ['show', 'artist', 'movie'].map((type, at) => ({ key: `${at}`, type }))
    const seen = []
    core.site.serve('/library/sections', JSON.stringify({ MediaContainer: { Directory } }))
    for (const { key } of Directory)
      core.site.serve(`/library/sections/${key}/refresh`, ({ headers }, response) => {
        seen.push(`${key} ${headers['x-plex-token']}`)
        response.end()
      })
    const changes = { mediaServer: 'plex', mediaServerUrl: core.site.url('/'), mediaServerToken: 'k3y' }
    await core.call('settings.set', { changes })
    await core.call('library.rescan', {})
    expect(seen).toEqual(['0 k3y', '2 k3y'])
  })
})

test.each(['qbittorrent', 'transmission'])(
  '%s’s download is found through a path mapping',
  async (kind) => {
    const client = await startRealClient(kind)
    onTestFinished(client.close)
    const { core, swarm, dir, download, left } = await start()
    const mount = join(core.profile.dir, 'mount')
    await core.call('clients.add', {
      client: { ...client.draft, pathMappings: [{ from: client.downloadDir, to: mount }] },
    })
    await core.call('settings.set', { changes: { defaultClient: 'box' } })
    await download('Reef.S01E01.1080p-GULL', { 'a.mkv': video(1), 'a.fr.srt': video(2, 50) }, async ({ infoHash }) => {
      await until(() => swarm.announces.some((one) => one.infoHash === infoHash), 'its announce')
      await swarm.dial(infoHash, client.peerPort)
    })
    await until(async () => (await left())[0]?.reason?.includes('path mapping'), 'the reason')
    await symlink(client.downloadDir, mount)
    await core.call('library.retry', {})
    expect(await filesIn(dir)).toEqual(['Reef/Season 01/Reef - S01E01.fr.srt', 'Reef/Season 01/Reef - S01E01.mkv'])
    expect(await readFile(join(dir, 'Reef/Season 01/Reef - S01E01.mkv'))).toEqual(video(1))
  },
  120_000,
)
