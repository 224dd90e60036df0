import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { placementSchema } from '../../../shared/model/take'
import { Events } from '../../platform/events'
import { History } from '../../takes/history'
import { Marks } from './marks'
import { TakeNotices } from './take-notices'

async function newStorage() {
  const configDir = await mkdtemp(join(tmpdir(), 'weir-marks-'))
  onTestFinished(() => rm(configDir, { recursive: true }))
  return { configDir, readOnly: false, alert: expect.fail }
}

test('compacted marks are one line, and hold the same ids', async () => {
  const storage = await newStorage()
  const ids = Array.from({ length: 6000 }, (_, number) => `${number}-added`)
  await new Marks(storage).add(ids)
  const text = await readFile(join(storage.configDir, 'notices', 'marks.jsonl'), 'utf8')
  expect(text).toMatch(/^\{"version":2\}\n\{"ids":\[\],[^\n]*\n$/)
  const marks = new Marks(storage)
  expect(ids.filter((id) => !marks.has(id))).toEqual([])
  expect(['100-add', '100-finished', '6000-added'].filter((id) => marks.has(id))).toEqual([])
})

test('each happening is told once, whether its take is compacted before or after', async () => {
  const storage = await newStorage()
  const history = new History({ storage, events: new Events() }, { segment: 2, journal: 2 })
  const needs = { storage, history, transferStore: { find() {} }, library: { videosOf: () => [] } }
  const told = []
  const tell = () =>
    new TakeNotices(needs).handOver(async (news) => told.push(...news.map(({ notice }) => notice.id)), false)
  const article = { guid: '', title: 'Reef', link: null, published: null, categories: [], torrent: null, date: 0 }
  const fields = {
    ...{ status: 'added', articleId: null, feedName: null, ruleId: null, ruleName: null, episode: null },
    article: { ...article, size: null, seeders: null },
    placement: placementSchema.parse({ savePath: null, category: '', paused: false, client: null }),
  }
  await tell()
  for (const step of [
    () => Promise.all(['aaa', 'bbb', 'ccc'].map((id) => history.add({ ...fields, id }))),
    () => history.update(history.get('aaa'), { finishedAt: 1 }),
    () => history.update(history.get('bbb'), { finishedAt: 1 }),
    () => history.update(history.get('aaa'), { ending: 'removed' }),
  ]) {
    await step()
    await history.idle()
    await tell()
  }
  expect(told).toEqual(['aaa-added', 'bbb-added', 'ccc-added', 'aaa-finished', 'bbb-finished'])
})
