import { expect, onTestFinished, test } from 'vitest'
import { startEngine } from '../../../e2e/support/engine'
import { smallDisk } from '../../../e2e/support/small-disk'
import { bytes, startSwarm, writeContent } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'
import { GIB, MIB } from '../../../shared/util/units'

const MORE_THAN_ANY_DISK = 2 ** 52
const isShort = ({ state, shortage }) => state === 'waiting' && shortage !== undefined
const isSeeding = ({ state }) => state === 'seeding'

test('on a real disk, what does not fit waits, lets smaller ones pass, and starts once there is room', async () => {
  const [{ profile, site, dir, sh, weirOn }, swarm] = await Promise.all([smallDisk(), startSwarm()])
  onTestFinished(swarm.close)
  const weir = weirOn(profile.configDir)
  await sh('mount -o remount,size=10m "$DISK"')
  expect((await weir('config', 'set', 'minFreeSpace', '2 MB')).value).toBe(2 * MIB)
  for (const [index, size] of [5, 4, 1].entries()) {
    site.serve('/next.torrent', (await swarm.seed(`${index}.mkv`, bytes(size * MIB, index))).torrent)
    await weir('transfer', 'add', site.url('/next.torrent'), '--save-to', `${dir}/not/made/${index}`)
  }
  expect((await weir('transfer', 'list')).value).toMatchObject([
    { state: 'queued' },
    { state: 'waiting', shortage: { needed: 4 * MIB, free: 10 * MIB, others: 5 * MIB, minimum: 2 * MIB } },
    { state: 'queued' },
  ])
  expect(await weir('serve', '--until-done')).toMatchObject({
    code: 1,
    value: [
      { progress: 1 },
      { progress: 0, message: expect.stringMatching(/^Waiting for disk space/) },
      { progress: 1 },
    ],
  })

  // A download that nobody seeds keeps the server running while the disk grows.
  const magnet = `magnet:?xt=urn:btih:${'a'.repeat(40)}`
  await weir('transfer', 'add', magnet)
  const served = weir('serve', '--until-done')
  await until(async () => (await weir('transfer', 'list')).value[3].state === 'metadata', 'the server to run')
  await sh('mount -o remount,size=13m "$DISK"')
  await until(async () => (await weir('transfer', 'list')).value[1].progress === 1, 'the download to finish')
  await weir('transfer', 'remove', 'a'.repeat(40))
  expect((await served).code).toBe(0)
}, 60_000)

test('only ticked files count, also those that are ticked later', async () => {
  const [{ profile, site, dir, sh, weirOn }, swarm] = await Promise.all([smallDisk(), startSwarm()])
  onTestFinished(swarm.close)
  const weir = weirOn(profile.configDir)
  await sh('mount -o remount,size=4m "$DISK"')
  await weir('config', 'set', 'minFreeSpace', '1MB')
  const { torrent, infoHash } = await swarm.seed('Pack', { 'a.mkv': bytes(MIB, 1), 'b.mkv': bytes(5 * MIB, 2) })
  site.serve('/pack.torrent', torrent)
  await weir('transfer', 'add', site.url('/pack.torrent'), '--save-to', dir)
  await weir('transfer', 'files', infoHash, '--skip', '2')
  expect(await weir('serve', '--until-done')).toMatchObject({ code: 0, value: [{ progress: 1 }] })
  await weir('transfer', 'files', infoHash, '--want', '2')
  expect(await weir('serve', '--until-done')).toMatchObject({ code: 1, value: [{ shortage: { needed: 5 * MIB } }] })
}, 60_000)

test('a magnet waits once its size is known, until the setting changes or the user insists', async () => {
  const { swarm, add, reaches, call, listing } = await startEngine()
  expect((await call('settings.get', {})).minFreeSpace).toBe(GIB)
  await call('settings.set', { changes: { minFreeSpace: MORE_THAN_ANY_DISK } })
  const [one, two] = [await swarm.seed('one.mkv', bytes(MIB, 1)), await swarm.seed('two.mkv', bytes(MIB, 2))]
  await add({ magnet: one.magnet })
  await add(two)
  await reaches(one, isShort)
  await reaches(two, isShort)
  expect(await listing()).toEqual([])

  await call('transfers.resume', { infoHash: two.infoHash, anyway: true })
  await reaches(two, isSeeding)
  await reaches(one, isShort)
  await call('settings.set', { changes: { minFreeSpace: 0 } })
  await reaches(one, isSeeding)
})

test('data that is there already needs no room, but another file of its name is no such data', async () => {
  const { swarm, add, reaches, saved } = await startEngine({ settings: { minFreeSpace: MORE_THAN_ANY_DISK } })
  const [kept, other] = [await swarm.seed('kept.mkv', bytes(MIB, 1)), await swarm.seed('other.mkv', bytes(MIB, 2))]
  await writeContent(saved('kept.mkv'), bytes(MIB, 1))
  await writeContent(saved('other.mkv'), bytes(MIB, 3))
  await add(kept)
  await add(other)
  await reaches(kept, isSeeding)
  expect(await reaches(other, isShort)).toMatchObject({ progress: 0, shortage: { needed: MIB } })
})

test('a running download stops when the disk falls below the minimum', async () => {
  const { swarm, add, reaches, call } = await startEngine()
  await swarm.limitUpload(100_000)
  const film = await swarm.seed('film.mkv', bytes(8 * MIB, 1))
  await add(film)
  await reaches(film, ({ state }) => state === 'downloading')
  await call('settings.set', { changes: { minFreeSpace: MORE_THAN_ANY_DISK } })
  await reaches(film, isShort)
  await swarm.limitUpload(0)
  await call('settings.set', { changes: { minFreeSpace: MIB } })
  await reaches(film, isSeeding)
})
