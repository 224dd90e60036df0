import { readdir, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { UNDO_LASTS_MS } from './undo-store'

const undo = (core, id?) => core.call('undo.run', { id })
const rulesOf = (core) => core.call('rules.list', {})
const articlesOf = (core) => core.call('articles.list', {})

async function isOnDisk(core, text) {
  const entries = await readdir(core.profile.configDir, { recursive: true, withFileTypes: true })
  const files = entries.filter((entry) => entry.isFile()).map(({ parentPath, name }) => join(parentPath, name))
  const contents = await Promise.all(files.map((file) => readFile(file, 'utf8').catch(() => '')))
  return contents.some((content) => content.includes(text))
}

test('a rule comes back after a restart with its id, place and memory', async () => {
  const core = await startCore()
  await core.addFeed([])
  const { id } = await core.addRule({ name: 'Moss', mustContain: 'moss', smartFilter: true })
  await core.addRule({ name: 'Fern', mustContain: 'fern' })
  await core.refresh(['Moss S01E01 720p'])
  const before = await rulesOf(core)
  await core.call('rules.remove', { ids: [id] })
  await core.restart()
  expect(await undo(core)).toMatchObject({ label: 'Removed the rule Moss' })
  expect(await rulesOf(core)).toEqual(before)
  await core.refresh(['Moss S01E01 1080p'])
  expect(await core.added()).toEqual(['Moss S01E01 720p'])
  await expect(undo(core)).rejects.toThrow('nothing to undo')
})

test('any removals of rules, undone in turn, give the first order back', async () => {
  const core = await startCore()
  for (const name of 'abcdef') await core.addRule({ name })
  const before = await rulesOf(core)
  const removals = fc.array(fc.subarray(before.map(({ id }) => id)), { maxLength: 3 })
  const property = fc.asyncProperty(removals, async (batches) => {
    const left = new Set(before.map(({ id }) => id))
    for (const ids of batches) await core.call('rules.remove', { ids: ids.filter((id) => left.delete(id)) })
    for (const _ of await core.call('undo.list', {})) await undo(core)
    expect(await rulesOf(core)).toEqual(before)
  })
  await fc.assert(property, { seed: 7, numRuns: 8 })
})

test('a rule whose name is taken and whose feed has gone comes back numbered and off', async () => {
  const core = await startCore()
  const feed = await core.addFeed([])
  const { id } = await core.addRule({ name: 'Moss', feeds: [feed.id] })
  await core.call('rules.remove', { ids: [id] })
  await core.addRule({ name: 'Moss' })
  await core.call('feeds.remove', { id: feed.id })
  await undo(core, (await core.call('undo.list', {}))[1].id)
  expect((await rulesOf(core))[0]).toMatchObject({ id, name: 'Moss 2', enabled: false, feeds: [] })
})

test('a feed comes back with its articles, marks, login and readers, and takes nothing again', async () => {
  const core = await startCore()
  const a = await core.addFeed(['Moss old', 'Reed'], '/a.xml', { access: { cookie: 'pass=otter-4711' } })
  const b = await core.addFeed(['Sedge'], '/b.xml')
  const sets = [{ sources: [{ feedId: a.id }, { feedId: b.id }], blocks: [[]] }]
  const both = await core.call('feeds.add', { feed: { name: 'Both', source: { kind: 'filtered', sets } } })
  await core.addRule({ name: 'Only', mustContain: 'moss', feeds: [a.id] })
  await core.addRule({ name: 'Off', enabled: false, feeds: [a.id] })
  await core.addRule({ name: 'All three', mustContain: 'moss', feeds: [a.id, b.id, both.id] })
  await core.refresh(['Moss new', 'Moss old', 'Reed'], '/a.xml')
  const state = async () => [
    await rulesOf(core),
    await core.call('articles.list', { query: { feedId: a.id } }),
    await Promise.all([a, both].map(({ id }) => core.call('feeds.draft', { id }))),
    (await core.call('feeds.list', {})).map(({ id, articles, unread }) => [id, articles, unread]),
  ]
  const before = await state()
  await core.call('feeds.remove', { id: a.id })
  await core.restart()
  await undo(core)
  expect(await state()).toEqual(before)
  await core.restart()
  await core.refresh(['Moss next', 'Moss new', 'Moss old', 'Reed'], '/a.xml')
  expect(await core.added()).toEqual(['Moss new', 'Moss next'])
})

test('a feed that was added again is not doubled', async () => {
  const core = await startCore()
  await core.call('feeds.remove', { id: (await core.addFeed(['Moss'])).id })
  await core.addFeed(['Moss'])
  await expect(undo(core)).rejects.toThrow('already subscribe')
  expect(await articlesOf(core)).toHaveLength(1)
})

test('a removed feed’s login leaves the disk when it can no longer be undone', async () => {
  const core = await startCore()
  const { id } = await core.addFeed(['Moss'], '/a.xml', { access: { cookie: 'pass=otter-4711' } })
  await core.call('feeds.remove', { id })
  expect(await isOnDisk(core, 'otter-4711')).toBe(true)
  await core.passTime(UNDO_LASTS_MS)
  await expect.poll(() => isOnDisk(core, 'otter-4711')).toBe(false)
  await expect(undo(core)).rejects.toThrow('nothing to undo')
})

test('undoing a marking leaves read what was read before it', async () => {
  const core = await startCore()
  await core.addFeed(['Moss', 'Fern', 'Reed'])
  await core.call('articles.mark', { ids: [(await articlesOf(core))[1].id], read: true })
  expect(await core.call('undo.list', {})).toEqual([])
  await core.call('articles.markFeed', { feedId: null })
  await core.restart()
  expect(await undo(core)).toMatchObject({ label: 'Marked 2 articles read' })
  expect((await articlesOf(core)).map(({ read }) => read)).toEqual([false, true, false])
})
