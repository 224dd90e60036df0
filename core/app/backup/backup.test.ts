import { mkdir, readdir, readFile, rename, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import fc from 'fast-check'
import { create } from 'tar'
import { expect, onTestFinished, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { makeProfile } from '../../../e2e/support/profile'
import { startServe } from '../../../e2e/support/serve'
import { stopProcess } from '../../../e2e/support/stop-process'
import { DAY } from '../../../shared/util/units'
import { unpackBackup } from './archive'
import { mergeJournals } from './carry-over'
import { decideRestore, unpackedIn } from './swap'

const episode = (number) => `Reef.S01E0${number}.1080p`
const names = async ({ call }, list) => (await call(list, {})).map(({ name }) => name)

async function backedUp() {
  const core = await startCore()
  await core.addRule({ name: 'Reef', mustContain: 'reef' })
  await core.addFeed([episode(1), 'A notice'], '/feed.xml', { access: { cookie: 'id=secret' } })
  const [notice] = await core.call('articles.list', { query: { filter: 'notice' } })
  await core.call('articles.mark', { ids: [notice.id], read: true })
  const path = join(core.profile.dir, 'weir.bak')
  await core.call('backups.save', { path })
  return { core, path }
}

test('another computer gets everything, and takes only what is new', async () => {
  const { core, path } = await backedUp()
  expect((await stat(path)).mode & 0o777).toBe(0o600)
  const other = await makeProfile()
  onTestFinished(other.close)
  expect(await other.json('restore', path, '--dry-run')).toMatchObject({ feeds: 1, articles: 2, rules: 1, history: 1 })
  expect(await other.json('feed', 'list')).toEqual([])

  await other.json('restore', path)
  expect(await other.json('article', 'list')).toEqual(await core.call('articles.list', {}))
  core.publish([episode(2), episode(1)])
  await other.json('refresh')
  expect(core.site.requests.at(-1).headers.cookie).toBe('id=secret')
  expect((await other.json('history')).map(({ title }) => title).sort()).toEqual([episode(1), episode(2)])
  expect((await stat(join(other.configDir, 'rss', 'feeds.json'))).mode & 0o077).toBe(0)
})

test('going back keeps what has happened since and the VPN, and can itself be undone', async () => {
  const { core, path } = await backedUp()
  await core.refresh([episode(3), episode(2), episode(1)])
  const [first, second] = await core.call('transfers.list', {})
  for (const { infoHash } of [first, second]) await core.call('transfers.remove', { infoHash, deleteFiles: false })
  await core.addRule({ name: 'Later', mustContain: 'moss' })
  await core.call('settings.set', { changes: { networkInterface: 'tun9', refreshMinutes: 60 } })
  const transfers = await names(core, 'transfers.list')

  const report = await core.call('backups.restore', { path })
  expect(report).toMatchObject({ lostRules: ['Later'], changedSettings: ['refreshMinutes'] })
  await core.refresh()
  expect(await core.added()).toEqual([1, 2, 3].map(episode))
  expect([await names(core, 'rules.list'), await names(core, 'transfers.list')]).toEqual([['Reef'], transfers])
  expect(await core.call('settings.get', {})).toMatchObject({ networkInterface: 'tun9', refreshMinutes: 30 })

  await core.call('backups.restore', { path: report.savedTo })
  expect([await names(core, 'rules.list'), core.alerts]).toEqual([['Reef', 'Later'], []])
})

test('a damaged, foreign or newer backup is refused and changes nothing', async () => {
  const { core, path } = await backedUp()
  const [whole, bad] = [await readFile(path), join(core.profile.dir, 'bad')]
  await core.addRule({ name: 'Later', mustContain: 'moss' })
  const refusal = () => core.call('backups.restore', { path: bad }).catch(({ message }) => message)
  const flipped = (at) => Buffer.from(whole).fill(whole[at] ^ 0xff, at, at + 1)
  for (const bytes of ['', 'hello', whole.subarray(0, -9), flipped(whole.length >> 1), flipped(whole.length - 6)]) {
    await writeFile(bad, bytes)
    expect(await refusal()).toContain('is damaged')
  }

  const cwd = join(core.profile.dir, 'made')
  await mkdir(join(cwd, 'rss'), { recursive: true })
  for (const [version, rules, message] of [
    [2, '{"entries":[]}', 'newer Weir'],
    [1, '{"version":99,"entries":[]}', 'newer Weir'],
    [1, '{"entries":', 'does not read'],
  ]) {
    await writeFile(join(cwd, 'weir-backup.json'), JSON.stringify({ version, createdAt: 0, files: 1 }))
    await writeFile(join(cwd, 'rss', 'rules.json'), rules)
    await create({ cwd, gzip: true, file: bad }, ['weir-backup.json', 'rss/rules.json'])
    expect(await refusal()).toContain(message)
  }
  await core.restart()
  expect([await names(core, 'rules.list'), await core.call('backups.list', {})]).toEqual([['Reef', 'Later'], []])
})

test('a restore that a crash cut short is finished at the next start', async () => {
  const { core, path } = await backedUp()
  const { configDir } = core.profile
  await core.addRule({ name: 'Later', mustContain: 'moss' })
  await core.restart(async () => {
    await unpackBackup(path, unpackedIn(configDir))
    await decideRestore(configDir)
    await rename(join(configDir, 'rss', 'feeds.json'), join(core.profile.dir, 'cleared'))
  })
  expect([await names(core, 'rules.list'), await names(core, 'feeds.list')]).toEqual([['Reef'], ['Feed feed']])
  expect([await readdir(configDir), core.alerts]).toEqual([expect.not.arrayContaining(['restored']), []])
})

test('a running server restores, and goes on', async () => {
  const { core, path } = await backedUp()
  const other = await makeProfile()
  const served = await startServe(other)
  onTestFinished(() => stopProcess(served.process, 'SIGKILL').then(other.close))
  await other.json('restore', path)
  expect(await names(served, 'rules.list')).toEqual(['Reef'])
  core.publish([episode(2)])
  await served.call('feeds.refresh', {})
  await expect.poll(() => names(served, 'transfers.list'), { timeout: 20_000 }).toHaveLength(2)
})

test('a snapshot is taken each day, and a week of them is kept', async () => {
  const { core } = await backedUp()
  const counts = []
  for (let day = 1; day <= 9; day++) {
    await core.passTime(DAY)
    await core.weir.services.snapshots.takeDaily()
    counts.push((await core.call('backups.list', {})).length)
  }
  expect(counts).toEqual([1, 2, 3, 4, 5, 6, 7, 7, 7])
})

test('of two states of one journal, the later is kept whichever is the backup', () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom('a', 'b', 'c')), fc.nat(), (lines, cut) => {
      const later = ['header', ...lines]
      const earlier = later.slice(0, 1 + (cut % later.length))
      expect([mergeJournals(earlier, later), mergeJournals(later, earlier)]).toEqual([later, later])
    }),
    { seed: 3 },
  )
})
