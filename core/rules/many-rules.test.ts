import { expect, test } from 'vitest'
import { startCore } from '../../e2e/support/core'

async function withRules(...names) {
  const core = await startCore()
  const ids = []
  for (const name of names) ids.push((await core.addRule({ name, mustContain: name })).id)
  return { core, ids, list: () => core.call('rules.list', {}) }
}

test('changes to many rules are made to all of them or to none', async () => {
  const { core, ids, list } = await withRules('moss', 'fern')
  await core.call('rules.edit', { id: ids[1], changes: { mustContain: '*fern' } })
  const before = await list()
  await expect(core.call('rules.editMany', { ids, changes: { useRegex: true } })).rejects.toThrow(/“fern”/)
  await expect(core.call('rules.editMany', { ids, changes: { name: 'One' } })).rejects.toThrow(/one name/)
  await expect(core.call('rules.remove', { ids: [ids[0], 'absent'] })).rejects.toThrow(/no longer/)
  expect(await list()).toEqual(before)
  await core.call('rules.editMany', { ids, changes: { minSeeders: 3 } })
  expect(await list()).toEqual(before.map((rule) => ({ ...rule, minSeeders: 3 })))
})

test('moved rules come together in their own order', async () => {
  const { core, ids, list } = await withRules('a', 'b', 'c', 'd')
  await core.call('rules.move', { ids: [ids[3], ids[0]], to: 1 })
  expect((await list()).map(({ name }) => name)).toEqual(['b', 'a', 'd', 'c'])
})

test('the count leaves out what an earlier rule would take, and is what a run then adds', async () => {
  const { core, ids } = await withRules('moss', 'fern', 'reed')
  await core.call('settings.set', { changes: { autoDownload: false } })
  await core.addFeed(['Moss fern', 'Fern', 'Reed cam', 'Reed'])
  const asked = { ids: ids.slice(1), changes: { mustNotContain: 'cam' } }
  expect(await core.call('rules.countCaught', asked)).toEqual({ matches: 3, wouldAdd: 2 })
  await core.call('rules.editMany', asked)
  expect(await core.call('rules.run', {})).toMatchObject({ added: 3 })
})

test('a mended rule loses its error while it is still off, and not before it is mended', async () => {
  const { core, ids } = await withRules('moss', 'fern')
  const problemAfter = async (id, changes) => (await core.call('rules.edit', { id, changes })).problem
  await core.weir.services.rules.switchOff(ids[0], 'Too slow')
  expect(await problemAfter(ids[0], { name: 'Moss' })).toBe('Too slow')
  expect(await problemAfter(ids[0], { mustContain: 'mosses' })).toBeNull()

  const [a, b] = [await core.addFeed([], '/a.xml'), await core.addFeed([], '/b.xml')]
  await core.call('rules.edit', { id: ids[1], changes: { feeds: [a.id] } })
  await core.call('feeds.remove', { id: a.id })
  expect(await problemAfter(ids[1], { mustContain: 'ferns' })).toMatch(/no feeds/)
  expect(await problemAfter(ids[1], { feeds: [b.id] })).toBeNull()
})
