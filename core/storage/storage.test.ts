import { appendFile, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { Journal } from './journal'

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
    const newer = original.replace(/"version": ?1/, '"version": 2')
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
        expect(second.load()).toEqual(records)
        await second.append({ text: 'next' })
        expect(new Journal(storage, path).load()).toEqual([...records, { text: 'next' }])
      },
    ),
    { seed: 2, numRuns: 25 },
  )
  expect(alerts).toEqual([])
})
