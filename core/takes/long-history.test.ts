import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startCore } from '../../e2e/support/core'

const FIRST = 'Reef.S01E01.1080p'

/** Adds enough takes to have the history compacted. */
async function lengthen(core, name) {
  const { history } = core.weir.services
  const [{ id, revision, ...model }] = history.where(({ row }) => row === 0)
  const unrelated = { articleId: null, ruleId: null, ruleName: null, episode: null, infoHash: null, finishedAt: 1 }
  const article = (number) => ({ ...model.article, title: `${name} ${number}`, torrent: null })
  await Promise.all(
    Array.from({ length: 1100 }, (_, at) => history.add({ ...model, ...unrelated, article: article(at) })),
  )
  await core.restart()
  expect(await readFile(join(core.profile.configDir, 'rss', 'history.jsonl'), 'utf8')).not.toContain(FIRST)
}

test('a compacted take stops a second download and is shown, also after an undo and a restore', async () => {
  const core = await startCore()
  const rule = await core.addRule({ mustContain: 'reef' })
  await core.addFeed([FIRST])
  const [{ id }] = await core.call('articles.list', {})
  const state = async () => ({
    why: await core.call('articles.why', { id }),
    rules: await core.call('rules.list', {}),
    page: await core.call('history.page', { filter: 'reef e01' }),
  })
  const before = await state()
  expect(before).toMatchObject({ rules: [{ lastMatch: { title: FIRST } }], page: { total: 1 } })
  await lengthen(core, 'Fern')
  expect(await state()).toEqual(before)

  await core.call('rules.remove', { ids: [rule.id] })
  await core.call('undo.run', {})
  expect(await state()).toEqual(before)

  const path = join(core.profile.dir, 'weir.bak')
  await core.call('backups.save', { path })
  await lengthen(core, 'Moss')
  expect(await core.call('backups.restore', { path })).toMatchObject({ history: 1101 })
  expect(await state()).toEqual(before)
  expect(await core.call('history.page', { limit: 1 })).toMatchObject({ total: 2201, rows: [{ title: 'Moss 1099' }] })

  await core.addFeed([FIRST], '/other.xml')
  await core.call('rules.run', { id: rule.id })
  expect((await core.call('history.page', { filter: 'reef added' })).total).toBe(1)
  expect([await core.call('transfers.list', {}), core.alerts]).toMatchObject([{ length: 1 }, []])

  const fresh = await startCore()
  await fresh.call('backups.restore', { path })
  expect([(await fresh.added()).length, fresh.alerts]).toEqual([1101, []])
}, 60_000)
