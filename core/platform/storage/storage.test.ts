import { appendFile, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import * as z from 'zod'
import { startCore } from '../../../e2e/support/core'
import { Journal } from './journal'
import { JsonFile } from './json-file'

function recordsOf(journal) {
  const all = []
  journal.load((records) => {
    all.push(...records)
    return []
  })
  return all
}

async function furnished() {
  const core = await startCore()
  await core.addRule({ mustContain: 'moss' })
  const feed = await core.addFeed(['Moss 1', 'Fern 1'])
  const [{ infoHash }] = await core.call('transfers.list', {})
  const files = [
    'settings.json',
    'rss/feeds.json',
    'rss/rules.json',
    'rss/history.jsonl',
    `rss/articles/${feed.id}.json`,
    `rss/texts/${feed.id}.json`,
    `transfers/${infoHash}.json`,
  ]
  const state = () =>
    Promise.all(
      ['settings.get', 'feeds.list', 'rules.list', 'history.page', 'articles.list', 'transfers.list'].map((name) =>
        core.call(name, {}),
      ),
    )
  return { core, state, paths: files.map((file) => join(core.profile.configDir, file)) }
}

describe('a damaged file is set aside, restored and reported', () => {
  test.each([
    ['emptied', () => ''],
    ['cut short', (bytes) => bytes.subarray(0, bytes.length / 2)],
    ['filled with NULs', (bytes) => Buffer.alloc(bytes.length)],
  ])('%s', async (_, damage) => {
    const { core, state, paths } = await furnished()
    const before = await state()
    await core.restart(() => Promise.all(paths.map(async (path) => writeFile(path, damage(await readFile(path))))))
    expect(await state()).toEqual(before)
    expect(core.alerts).toEqual(paths.map(() => expect.stringMatching(/was damaged and is kept as .* restored/)))
    expect(
      (await readdir(core.profile.configDir, { recursive: true })).filter((name) => name.includes('.damaged-')),
    ).toHaveLength(paths.length)
  })
})

test('a file saved by an editor, with a byte order mark and CRLF, is not damage', async () => {
  const { core, state, paths } = await furnished()
  const before = await state()
  await core.restart(() =>
    Promise.all(
      paths.map(async (path) => writeFile(path, `\ufeff${(await readFile(path, 'utf8')).replaceAll('\n', '\r\n')}`)),
    ),
  )
  expect(await state()).toEqual(before)
  await core.call('settings.set', { changes: { refreshMinutes: 7 } })
  expect(core.alerts).toEqual([])
})

test('a file from a newer Weir is refused and left as it is', async () => {
  const { core, paths } = await furnished()
  await core.weir.close()
  for (const path of paths.slice(0, 4)) {
    const original = await readFile(path, 'utf8')
    const newer = original.replace(/"version": ?\d+/, '"version": 99')
    await writeFile(path, newer)
    expect(await core.profile.weir('feed', 'list')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('newer Weir'),
    })
    expect(await readFile(path, 'utf8')).toBe(newer)
    await writeFile(path, original)
  }
})

test('lost articles are fetched again, and the history keeps them from being taken twice', async () => {
  const { core, paths } = await furnished()
  await core.restart(() => Promise.all([rm(paths[4]), rm(`${paths[4]}.bak`)]))
  await core.refresh()
  expect(await core.call('articles.list', {})).toMatchObject([{ downloaded: true, read: true }, { downloaded: false }])
  expect(await core.added()).toEqual(['Moss 1'])
})

test('only the user can read what is stored', async () => {
  const { core, paths } = await furnished()
  for (const path of [core.profile.configDir, ...paths]) expect((await stat(path)).mode & 0o077).toBe(0)
})

test('a journal gives back every whole record, wherever a crash cuts the next one', async () => {
  const { profile, alerts } = await startCore()
  const storage = { configDir: profile.dir, readOnly: false, alert: (message) => alerts.push(message) }
  let count = 0
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.record({ text: fc.string({ unit: 'binary' }) }), { minLength: 1 }),
      fc.integer({ min: 1, max: 14 }),
      async (records, cut) => {
        const path = join(profile.dir, `${count++}.jsonl`)
        const first = new Journal(storage, path)
        await Promise.all(records.map((record) => first.append(record)))
        await appendFile(path, '{"text":"torn"}'.slice(0, cut))
        const second = new Journal(storage, path)
        expect(recordsOf(second)).toEqual(records)
        await second.append({ text: 'next' })
        expect(recordsOf(new Journal(storage, path))).toEqual([...records, { text: 'next' }])
      },
    ),
    { seed: 2, numRuns: 25 },
  )
  expect(alerts).toEqual([])
})

describe('what does not read is reported, and the rest is kept', () => {
  const inBoth = (path, rewrite) =>
    Promise.all([path, `${path}.bak`].map(async (copy) => writeFile(copy, rewrite(await readFile(copy, 'utf8')))))

  test.each([
    ['a change that fits no take', (id) => JSON.stringify({ id, status: 'no such status' })],
    ['a take without its article', () => JSON.stringify({ id: 'other', status: 'added' })],
    ['a line that is not JSON', () => '{"id":'],
    ['a line that is not a record', () => 'null'],
  ])('%s in the history', async (_, lineFor) => {
    const { core, paths } = await furnished()
    const [{ id }] = (await core.call('history.page', {})).rows
    await core.restart(() => inBoth(paths[3], (text) => `${text}${lineFor(id)}\n`))
    expect(await core.added()).toEqual(['Moss 1'])
    expect(core.alerts).toEqual([expect.stringMatching(/history.jsonl .* 1 line could not be read/)])
    expect(await readFile(/kept as (.*?)\. 1 line/.exec(core.alerts[0])[1], 'utf8')).toContain(lineFor(id))
    await core.restart()
    expect(core.alerts).toHaveLength(1)
  })

  test('one rule among several, and one setting', async () => {
    const { core, paths } = await furnished()
    await core.addRule({ name: 'Second', mustContain: 'fern' })
    await core.restart(async () => {
      await inBoth(paths[0], (text) => text.replace('"system"', '"sepia"'))
      await inBoth(paths[2], (text) => text.replace('"moss"', '7'))
    })
    expect(await core.call('rules.list', {})).toMatchObject([{ name: 'Second' }])
    expect(await core.call('settings.get', {})).toMatchObject({ autoDownload: true, theme: 'system' })
    expect(core.alerts).toEqual([
      expect.stringMatching(/settings.json does not read \(theme: /),
      expect.stringMatching(/rules.json does not read \(entries.0.mustContain: /),
    ])
  })
})

describe('an older format is migrated, and is not damage', () => {
  async function scratch() {
    const { profile, alerts } = await startCore()
    const storage = { configDir: profile.dir, readOnly: false, alert: (message) => alerts.push(message) }
    return { storage, alerts, path: join(profile.dir, 'file') }
  }

  test('a file passes through every later step, and stays as it was until it is saved', async () => {
    const { storage, alerts, path } = await scratch()
    const migrations = [
      ({ metres }) => ({ centimetres: metres * 100 }),
      ({ centimetres }) => ({ mm: centimetres * 10 }),
    ]
    const file = new JsonFile(storage, path, { schema: z.object({ mm: z.number() }), migrations })
    for (const old of ['{"version":1,"metres":2}', '{"version":2,"centimetres":200}', '{"metres":2}']) {
      await writeFile(path, old)
      expect(file.load()).toEqual({ mm: 2000 })
      expect(await readFile(path, 'utf8')).toBe(old)
    }
    await file.save(file.load())
    expect(JSON.parse(await readFile(path, 'utf8'))).toEqual({ version: 3, mm: 2000 })
    expect(alerts).toEqual([])
  })

  test('a journal is migrated once, also when a crash left one copy in the old format', async () => {
    const { storage, alerts, path } = await scratch()
    const migrations = [(records) => records.map(({ count }) => ({ count: count + 1 }))]
    await new Journal(storage, path).append({ count: 1 })
    const old = await readFile(path)
    expect(recordsOf(new Journal({ ...storage, readOnly: true }, path, migrations))).toEqual([{ count: 2 }])
    expect(await readFile(path)).toEqual(old)

    expect(recordsOf(new Journal(storage, path, migrations))).toEqual([{ count: 2 }])
    await writeFile(`${path}.bak`, old)
    const journal = new Journal(storage, path, migrations)
    expect(recordsOf(journal)).toEqual([{ count: 2 }])
    await journal.append({ count: 7 })
    expect(recordsOf(new Journal(storage, path, migrations))).toEqual([{ count: 2 }, { count: 7 }])
    expect(() => recordsOf(new Journal(storage, path))).toThrow(/newer Weir/)
    expect(alerts).toEqual([])
  })
})
