import { appendFile, chmod, lstat, mkdir, readdir, rename, rm, stat, symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import * as z from 'zod'
import { startCore } from '../../../e2e/support/core'
import { JobQueue } from '../../platform/job-queue'

const episode = (number) => `Reef.S01E0${number}.1080p`
const names = async ({ call }, list) => (await call(list, {})).map(({ name }) => name)

async function start() {
  const core = await startCore()
  await core.addRule({ name: 'Reef', mustContain: 'reef' })
  const feed = await core.addFeed([episode(1), 'A notice'])
  const path = join(core.profile.dir, 'weir.bak')
  return {
    core,
    feed,
    at: (...parts) => join(core.profile.configDir, ...parts),
    save: () => core.call('backups.save', { path }),
    restore: () => core.call('backups.restore', { path }),
  }
}

test('what arrived or was read after the backup is not news again', async () => {
  const { core, save, restore } = await start()
  await save()
  await core.call('settings.set', { changes: { autoDownload: false } })
  await core.refresh([episode(2), episode(1), 'A notice'])
  const ids = (await core.call('articles.list', {})).map(({ id }) => id)
  await core.call('articles.mark', { ids, read: true })
  const articles = await core.call('articles.list', {})
  await restore()
  await core.refresh()
  expect([await core.added(), await core.call('articles.list', {})]).toEqual([[episode(1)], articles])
})

test('articles that were lost return, beside those that came since', async () => {
  const { core, at, save, restore } = await start()
  await save()
  await core.restart(() => rm(at('rss', 'articles'), { recursive: true }))
  await core.refresh(['Later'])
  await restore()
  const titles = (await core.call('articles.list', {})).map(({ title }) => title)
  expect(titles.sort()).toEqual(['A notice', 'Later', episode(1)])
})

test('a take that was open in the backup is not carried out again when the VPN is kept', async () => {
  const { core, at, save, restore } = await start()
  const [{ id, infoHash }] = core.weir.services.history.where(() => true)
  const note = (line) => appendFile(at('rss', 'history.jsonl'), `${JSON.stringify({ id, ...line })}\n`)
  await core.call('transfers.remove', { infoHash, deleteFiles: false })
  await note({ status: 'intended' })
  await save()
  await note({ status: 'added', updatedAt: 1 })
  await core.call('settings.set', { changes: { networkInterface: 'tun9' } })
  await core.restart()
  const history = await core.call('history.page', {})
  expect(history.rows).toMatchObject([{ status: 'added' }])
  await restore()
  expect([await names(core, 'transfers.list'), await core.call('history.page', {})]).toEqual([[], history])
})

test('a job that was done after the backup does not return once its queue has forgotten it', async () => {
  const { core, at, save, restore } = await start()
  const queue = () => new JobQueue(core.weir.services, 'rescans', z.null())
  await queue().add([{ key: 'done later', payload: null }])
  await save()
  for (const name of ['rescans.jsonl', 'rescans.jsonl.bak']) await writeFile(at('jobs', name), '{"version":1}\n')
  await restore()
  expect(queue().waiting).toEqual([])
})

test('restored settings are not overruled by the sync folder', async () => {
  const { core, save, restore } = await start()
  await core.call('settings.set', { changes: { syncFolder: core.profile.dir } })
  await save()
  await core.call('settings.set', { changes: { refreshMinutes: 60 } })
  await restore()
  expect(await core.call('settings.get', {})).toMatchObject({ refreshMinutes: 30 })
})

test('stored files and folders that are symbolic links are backed up, and stay links', async () => {
  const { core, at, save, restore } = await start()
  await core.call('settings.set', { changes: { networkInterface: 'tun9' } })
  const linked = ['rss', 'machine.json']
  await core.restart(async () => {
    for (const name of linked) {
      await rename(at(name), join(core.profile.dir, name))
      await symlink(join(core.profile.dir, name), at(name))
    }
  })
  await save()
  await core.addRule({ name: 'Later', mustContain: 'moss' })
  await restore()
  expect([await names(core, 'rules.list'), core.alerts]).toEqual([['Reef'], []])
  for (const name of linked) expect((await lstat(at(name))).isSymbolicLink()).toBe(true)
})

test('filters return as they were, and one that cannot does not keep Weir from opening', async () => {
  const { core, at, save, restore } = await start()
  await mkdir(at('filters'), { recursive: true })
  for (const name of ['blocked', 'runs']) await writeFile(at('filters', name), name, { mode: 0o755 })
  await symlink('circle', at('filters', 'circle'))
  await symlink(at('..', 'outside'), at('filters', 'link'))
  await writeFile(at('..', 'outside'), 'outside')
  await save()
  await chmod(at('filters', 'runs'), 0o644)
  await rm(at('filters', 'blocked'))
  await mkdir(at('filters', 'blocked'))
  await restore()
  expect(core.alerts).toContainEqual(expect.stringContaining('blocked was not restored'))
  expect((await stat(at('filters', 'runs'))).mode & 0o100).toBe(0o100)
  expect((await lstat(at('filters', 'link'))).isSymbolicLink()).toBe(true)
})

test('a backup of a folder with a damaged file can be restored', async () => {
  const { core, feed, at, save, restore } = await start()
  await core.restart(() => writeFile(at('rss', 'articles', `${feed.id}.json`), '{"arti'))
  await save()
  expect(await restore()).toMatchObject({ articles: 2 })
})

test('a backup is not saved over or among the stored files, and clears up after one that was killed', async () => {
  const { core, at, save } = await start()
  for (const path of [at('rss', 'rules.json'), at('settings.json'), at('filters', 'weir.bak')])
    await expect(core.call('backups.save', { path })).rejects.toThrow('among the files')
  await mkdir(at('cache', 'backup', 'rss'), { recursive: true })
  await writeFile(at('cache', 'backup', 'rss', 'feeds.json'), 'stale')
  await save()
  expect(await readdir(at('cache'))).not.toContain('backup')
})

test('a restore that was killed before it was decided leaves nothing behind', async () => {
  const { core, at } = await start()
  await core.restart(() => mkdir(at('restoring', 'rss'), { recursive: true }))
  expect(await readdir(at())).not.toContain('restoring')
})
