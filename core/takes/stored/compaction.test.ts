import { cpSync, readdirSync } from 'node:fs'
import { cp, mkdtemp, readdir, readFile, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { ruleDraftSchema } from '../../../shared/model/rule'
import { placementSchema } from '../../../shared/model/take'
import { parseRelease } from '../../../shared/release/release'
import { episodeOf } from '../../../shared/rules/episode'
import { countsFor, rememberedBy } from '../../../shared/rules/episode-memory'
import { Events } from '../../platform/events'
import { digest } from '../../platform/ids'
import { Journal } from '../../platform/storage/journal'
import { History } from '../history'
import { historyMigrations } from '../history-format'
import { pageOfHistory } from '../history-page'
import { LEGAL_MOVES } from '../moves'
import { briefOf, keysOf, wordsOf } from './brief'
import { hashOf } from './key-table'

const SMALL = { segment: 3, journal: 4 }
const NEVER = { segment: 1000, journal: Infinity }
const RULES = ['a', 'b'].map((id) => ({
  id,
  importedEpisodes: [],
  ...ruleDraftSchema.parse({ name: id, mustContain: id }),
}))
const hashFor = (number) => String(number % 4).repeat(40)
const all = (history) => history.where(() => true)

function articleFor(number) {
  const title = `${['Reef', 'Étang', 'The Moss'][number % 3]}.S01E0${1 + (number % 5)}.720p`
  const torrent = { url: `http://127.0.0.1/${number}.torrent`, infoHash: number % 2 ? hashFor(number) : null }
  const rest = { link: null, published: null, categories: [], size: null, seeders: null, date: 0 }
  return { id: `feed-${number}`, guid: String(number), title, torrent, ...rest }
}

function fieldsFor(id, number, status = 'added') {
  const article = articleFor(number)
  return {
    id: String(id),
    status,
    articleId: article.id,
    article,
    feedName: 'Tide',
    ruleId: RULES[number % 3]?.id ?? null,
    ruleName: RULES[number % 3]?.name ?? null,
    episode: episodeOf(parseRelease(article.title), true),
    placement: placementSchema.parse({ savePath: null, category: '', paused: false, client: null }),
  }
}

async function folder() {
  const configDir = await mkdtemp(join(tmpdir(), 'weir-compaction-'))
  onTestFinished(() => rm(configDir, { recursive: true, force: true }))
  const alerts = []
  const storage = { configDir, readOnly: false, alert: (alert) => alerts.push(alert) }
  const open = (sizes = SMALL, readOnly = false) =>
    new History({ storage: { ...storage, readOnly }, events: new Events() }, sizes)
  return { storage, alerts, open, at: (...path) => join(configDir, ...path) }
}

async function filled(count = 8) {
  const place = await folder()
  const history = place.open()
  await Promise.all(Array.from({ length: count }, (_, number) => history.add(fieldsFor(number, number))))
  await history.idle()
  return { ...place, history, before: structuredClone(all(history)) }
}

async function answersOf(history) {
  const articles = Array.from({ length: 12 }, (_, number) => articleFor(number))
  const filters = ['', 'etang', 'tide finished', 'removed', 'duplicate']
  return {
    all: all(history),
    open: history.open().toSorted((a, b) => a.id - b.id),
    articles: articles.map((article) => [history.takesOf(article), history.fateOf(article)]),
    shows: ['reef', 'etang', 'moss'].map((key) => history.takesOfShow(key)),
    rules: RULES.map((rule) => [history.lastMatchOf(rule), rememberedBy(rule, history.rememberedFor(rule))]),
    recent: [history.where(() => true, Date.now() - 3), history.takesBy('a', Date.now() - 3)],
    pages: await Promise.all(filters.map((filter) => pageOfHistory(history, { filter, offset: 0 }))),
  }
}

test('a history that is compacted answers as one that never is', async () => {
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => void vi.useRealTimers())
  const step = fc.record({
    kind: fc.constantFrom('add', 'add', 'add', 'move', 'move', 'update', 'update', 'reopen'),
    number: fc.nat(11),
    status: fc.constantFrom(...Object.keys(LEGAL_MOVES)),
    changes: fc.constantFrom(
      { finishedAt: 5 },
      { ending: 'removed' },
      { episode: null },
      { infoHash: hashFor(1) },
      { dueAt: 9, attempts: 1 },
      { article: articleFor(7) },
    ),
  })
  const property = fc.asyncProperty(fc.array(step, { minLength: 15, maxLength: 40 }), async (steps) => {
    const places = [await folder(), await folder()]
    const open = () => [places[0].open(SMALL), places[1].open(NEVER)]
    let [twins, count] = [open(), 0]
    for (const { kind, number, status, changes } of steps) {
      vi.setSystemTime(Date.now() + (number % 3))
      if (kind === 'reopen') twins = await twins[0].idle().then(open)
      for (const history of twins) {
        const take = history.find(String(number % count))
        if (kind === 'add') await history.add(fieldsFor(count, number, status))
        if (kind === 'move' && take) await history.move(take, status)
        if (kind === 'update' && take) await history.update(take, changes)
      }
      if (kind === 'add') count++
    }
    const expected = await answersOf(twins[1])
    expect(await answersOf(twins[0])).toEqual(expected)
    await twins[0].idle()
    expect(await answersOf(open()[0])).toEqual(expected)
    const own = (rule) => expected.all.filter(({ ruleId }) => ruleId === rule.id)
    expect(expected.rules).toEqual(
      RULES.map((rule) => [own(rule).findLast((take) => countsFor(rule, take)), rememberedBy(rule, own(rule))]),
    )
    expect(places[0].alerts).toEqual([])
  })
  await fc.assert(property, { seed: 20, numRuns: 20 })
}, 60_000)

test('a take stays one object through compacting, and the journal is left short', async () => {
  const { history, at } = await filled()
  const take = history.get('1')
  for (let attempts = 1; attempts <= 4; attempts++) await history.update(take, { attempts })
  await history.idle()
  expect(history.takesOf(articleFor(1))[0]).toBe(take)
  expect(await readFile(at('rss', 'history.jsonl'), 'utf8')).toBe('{"version":6}\n{"segments":3}\n')
})

test('the files hold every take that was confirmed, at each moment of compacting', async () => {
  const { history, at } = await filled()
  const moments = []
  let [confirmed, isDone] = [8, false]
  const work = (async () => {
    for (; confirmed < 24; confirmed++) {
      await history.update(history.get('0'), { attempts: confirmed })
      await history.add(fieldsFor(confirmed, confirmed))
    }
    await history.idle()
    isDone = true
  })()
  while (!isDone && moments.length < 150) {
    const copy = await folder()
    const filter = (path) => !path.includes('.tmp-')
    for (const name of readdirSync(at('rss')).filter(filter))
      cpSync(at('rss', name), copy.at('rss', name), { recursive: true, filter })
    moments.push({ copy, confirmed })
    await setImmediate()
  }
  await work
  for (const { copy, confirmed } of moments) {
    const takes = all(copy.open(SMALL, true))
    expect(takes.length).toBeGreaterThanOrEqual(confirmed)
    expect(takes.map(({ id }) => Number(id))).toEqual([...takes.keys()])
    expect(takes[0].attempts).toBeGreaterThanOrEqual(confirmed > 8 ? confirmed - 1 : 0)
  }
}, 60_000)

const DAMAGE = {
  removed: (path) => rm(path),
  emptied: (path) => writeFile(path, ''),
  'cut short': async (path) => writeFile(path, (await readFile(path)).subarray(0, -9)),
  'changed in one letter': async (path) =>
    writeFile(
      path,
      (await readFile(path, 'latin1')).replace(/Tide|segments/, (word) => `X${word.slice(1)}`),
      'latin1',
    ),
}

test.each(Object.keys(DAMAGE))('any one file may be %s, while Weir is closed or open', async (how) => {
  const files = ['rss/history/00001.jsonl', 'rss/history/00001.jsonl.bak', 'cache/history/00001.index']
  for (const file of [...files, 'rss/history.jsonl', 'rss/history.jsonl.bak'])
    for (const isOpen of files.includes(file) ? [false, true] : [false]) {
      const { open, at, before, alerts } = await filled()
      const running = isOpen && open()
      await DAMAGE[how](at(file))
      const history = running || open()
      expect((await pageOfHistory(history, { filter: 'tide', offset: 0 })).total).toBe(8)
      expect(all(history)).toEqual(before)
      await history.check()
      expect(await readFile(at(files[0]))).toEqual(await readFile(at(files[1])))
      expect(all(open())).toEqual(before)
      if (file === files[0]) expect(alerts).toEqual([expect.stringMatching(/00001.jsonl was .* good copy is restored/)])
      else if (files.includes(file)) expect(alerts).toEqual([])
    }
})

test('with both copies damaged, each line that either has is kept, and the loss is told once', async () => {
  const { open, at, before, alerts } = await filled()
  const path = at('rss', 'history', '00001.jsonl')
  const text = await readFile(path, 'utf8')
  await writeFile(path, text.replace(/^\[[01],/gm, '?'))
  await writeFile(`${path}.bak`, text.replace(/^\[[12],/gm, '?'))
  for (const history of [open(), open()]) expect(all(history)).toEqual(before.toSpliced(4, 1))
  expect(alerts).toEqual([expect.stringMatching(/1 line could not be read/)])
  expect((await readdir(at('rss', 'history'))).filter((name) => name.includes('damaged'))).toHaveLength(2)
})

test('a last segment that is gone with its copy is reported', async () => {
  const { open, at, alerts } = await filled()
  for (const ending of ['', '.bak']) await rm(at('rss', 'history', `00002.jsonl${ending}`))
  expect(open().size).toBe(6)
  expect(alerts).toEqual([expect.stringMatching(/00002.jsonl was missing/)])
})

test('a Weir that knows nothing of segments refuses the history', async () => {
  const { storage, at } = await filled()
  const older = new Journal(storage, at('rss', 'history.jsonl'), historyMigrations.slice(0, 4))
  expect(() => older.load(() => [])).toThrow(/newer Weir/)
})

test('joining keeps the takes of both, each in its later state', async () => {
  const [ours, theirs] = [await filled(), await folder()]
  await cp(ours.at('rss'), theirs.at('rss'), { recursive: true })
  const other = theirs.open()
  await ours.history.update(ours.history.get('1'), { finishedAt: 1 })
  await other.update(other.get('2'), { finishedAt: 2 })
  await other.add(fieldsFor(8, 8))
  await ours.history.join(other)
  expect(all(ours.open()).map(({ finishedAt }) => finishedAt)).toEqual([null, 1, 2, ...Array(6).fill(null)])
})

test('what is cached of a take is unchanged, or else INDEX_VERSION must be raised with this digest', async () => {
  const { before } = await filled()
  const takes = before.map((take) => ({ ...take, createdAt: 1, updatedAt: 2, decidedAt: 3 }))
  const cached = takes.map((take) => [briefOf(take, 0), wordsOf(take), [...keysOf(take)].map(hashOf)])
  expect(digest(JSON.stringify(cached))).toBe('bf6eedb8f917')
})
