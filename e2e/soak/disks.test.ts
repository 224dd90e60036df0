import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { MIB } from '../../shared/util/units'
import { fakeMagnet, rss } from '../support/feed-xml'
import { smallDisk } from '../support/small-disk'
import { bytes, startSwarm } from '../support/swarm'

test('a full or read-only download folder stops the transfer with the reason, and it finishes once that is mended', async () => {
  const [{ profile, site, dir, sh, weirOn, read }, swarm] = await Promise.all([smallDisk(), startSwarm()])
  onTestFinished(swarm.close)
  const weir = weirOn(profile.configDir)
  const content = bytes(5 * MIB, 1)
  const { torrent, infoHash } = await swarm.seed('film.mkv', content)
  site.serve('/film.torrent', torrent)
  await weir('transfer', 'add', site.url('/film.torrent'), '--save-to', dir)

  for (const [options, cause] of [
    ['ro', /read-only/],
    ['rw', /disk is full/],
  ]) {
    await sh(`mount -o remount,${options} "$DISK"`)
    expect(await weir('serve', '--until-done')).toMatchObject({
      code: 1,
      value: [{ state: 'error', message: expect.stringMatching(cause) }],
    })
    await weir('transfer', 'resume', infoHash)
  }
  await sh('mount -o remount,size=16m "$DISK"')
  expect(await weir('serve', '--until-done')).toMatchObject({ code: 0, value: [{ progress: 1 }] })
  expect((await read('film.mkv')).equals(content)).toBe(true)
})

test('a full or read-only config folder gives a clear error, and loses and doubles nothing', async () => {
  const { site, dir, sh, weirOn } = await smallDisk()
  await sh('cp -r "$CONFIG" "$DISK/config"')
  const weir = weirOn(join(dir, 'config'))
  const items = []
  const publish = () => {
    items.unshift({ title: `Item ${items.length}`, guid: String(items.length), torrent: fakeMagnet(items.length) })
    site.serve('/feed.xml', rss('Feed', items))
  }
  publish()
  await weir('rule', 'add', 'All')
  await weir('config', 'set', 'autoDownload', 'true')
  await weir('feed', 'add', site.url('/feed.xml'))

  await sh('mount -o remount,ro "$DISK"')
  expect(await weir('rule', 'remove', 'All')).toMatchObject({ code: 1, stderr: expect.stringMatching(/read-only/) })
  await sh('mount -o remount,rw "$DISK"')

  // With a little more room each time, the disk fills at a later step of the refresh.
  const complaints = []
  for (let spare = 0; spare <= 7; spare++) {
    publish()
    await sh(`(cat /dev/zero >"$DISK/filler") 2>/dev/null; truncate -s -${spare * 4096} "$DISK/filler"`)
    const { code, stderr } = await weir('refresh')
    if (code !== 0) complaints.push(stderr)
    await sh('rm "$DISK/filler"')
    expect(await weir('refresh')).toMatchObject({ code: 0, stderr: '' })
  }
  expect(complaints.length).toBeGreaterThan(0)
  for (const complaint of complaints) expect(complaint).toMatch(/the disk is full/)
  expect((await weir('history')).value.map(({ title, status }) => `${title} ${status}`)).toEqual(
    items.map(({ title }) => `${title} added`),
  )
  expect((await weir('transfer', 'list')).value).toHaveLength(items.length)
}, 180_000)

test('nothing is written under the mount point of a drive that is away, even by a transfer that is new', async () => {
  const [{ profile, site, dir, sh, weirOn, read }, swarm] = await Promise.all([smallDisk(), startSwarm()])
  onTestFinished(swarm.close)
  const weir = weirOn(profile.configDir)
  async function add(name) {
    const { torrent, infoHash } = await swarm.seed(name, bytes(100_000, name))
    site.serve(`/${name}`, torrent)
    await weir('transfer', 'add', site.url(`/${name}`), '--save-to', join(dir, name))
    return infoHash
  }
  const first = await add('first')
  await weir('serve', '--until-done')
  await weir('transfer', 'remove', first)

  await sh('mkdir "$DISK.away" && mount --move "$DISK" "$DISK.away" && touch "$DISK/stray"')
  await add('second')
  expect(await weir('serve', '--until-done')).toMatchObject({ code: 1, value: [{ state: 'waiting' }] })
  await sh('test "$(ls "$DISK")" = stray && mount --move "$DISK.away" "$DISK"')
  expect(await weir('serve', '--until-done')).toMatchObject({ code: 0, value: [{ progress: 1 }] })
  expect((await read('second/second')).equals(bytes(100_000, 'second'))).toBe(true)
})

/** A finished pack on the small disk. */
async function packOnDisk() {
  const [disk, swarm] = await Promise.all([smallDisk(), startSwarm()])
  onTestFinished(swarm.close)
  const weir = disk.weirOn(disk.profile.configDir)
  const { torrent, infoHash } = await swarm.seed('Pack', { a: bytes(100_000, 'a'), b: bytes(900, 'b') })
  disk.site.serve('/pack.torrent', torrent)
  await weir('transfer', 'add', disk.site.url('/pack.torrent'), '--save-to', disk.dir)
  await weir('serve', '--until-done')
  return { ...disk, swarm, weir, infoHash }
}

test('a move to a second mount of the same folder deletes nothing', async () => {
  const { dir, sh, weir, infoHash } = await packOnDisk()
  await sh('mkdir "$DISK.again" && mount --bind "$DISK" "$DISK.again"')
  expect(await weir('transfer', 'move', infoHash, `${dir}.again`)).toMatchObject({ code: 0 })
  expect(await weir('transfer', 'recheck', infoHash)).toMatchObject({ code: 0, value: { progress: 1 } })
  await sh('test "$(ls -A "$DISK/Pack" | xargs)" = "a b"')
})

test('a move off a read-only disk is finished, and says that the old files stay', async () => {
  const { profile, sh, weir, infoHash } = await packOnDisk()
  await sh('mount -o remount,ro "$DISK"')
  expect(await weir('transfer', 'move', infoHash, profile.downloadDir)).toMatchObject({
    value: { savePath: profile.downloadDir, state: 'finished' },
    stderr: expect.stringMatching(/disk.Pack.a stays because it could not be deleted: the disk is read-only/),
  })
  expect(await weir('transfer', 'recheck', infoHash)).toMatchObject({ code: 0, value: { progress: 1 } })
})

test('a move to a read-only folder on the same disk is refused before it starts', async () => {
  const { dir, sh, weir, infoHash } = await packOnDisk()
  await sh('mkdir -p "$DISK/shut/Pack" && mount --bind -o ro "$DISK/shut" "$DISK/shut"')
  expect((await weir('transfer', 'move', infoHash, join(dir, 'shut'))).stderr).toMatch(/Nothing was moved.*read-only/)
  expect((await weir('transfer', 'list')).value).toMatchObject([{ savePath: dir, state: 'finished' }])
})

test('a repair that a full disk cuts short still copies what is right instead of fetching it', async () => {
  const { sh, swarm, weir, infoHash } = await packOnDisk()
  await sh('printf mine | dd of="$DISK/Pack/a" bs=1 seek=99000 conv=notrunc status=none')
  await sh('(cat /dev/zero >"$DISK/filler") 2>/dev/null; true')
  expect((await weir('transfer', 'recheck', infoHash, '--repair')).stderr).toMatch(/the disk is full/)
  await sh('rm "$DISK/filler"')
  const before = await swarm.uploaded(infoHash)
  expect(await weir('serve', '--until-done')).toMatchObject({ code: 0, value: [{ progress: 1 }] })
  expect((await swarm.uploaded(infoHash)) - before).toBeLessThan(2 ** 16)
})
