import { cp, mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import fc from 'fast-check'
import { LRUCache } from 'lru-cache'
import { expect, onTestFinished, test } from 'vitest'
import { pathsOf } from './feed-files'
import { merge } from './merge'
import { StoredFeed } from './stored-feed'

async function openFolder() {
  const configDir = await mkdtemp(join(tmpdir(), 'weir-'))
  onTestFinished(() => rm(configDir, { recursive: true }))
  const [alerts, damaged] = [[], []]
  const storage = { configDir, readOnly: false, alert: (message) => alerts.push(message) }
  const open = (id = 'feed') =>
    new StoredFeed(id, {
      storage,
      recentTexts: new LRUCache({ max: 1 }),
      onLoad() {},
      onDamage: (id) => damaged.push(id),
    })
  return { storage, open, alerts, damaged, paths: pathsOf(storage, 'feed') }
}

const itemOf = (number, { seeders = 1, freeleech = undefined, html = `About ${number}` } = {}) => ({
  guid: `g${number}`,
  title: `Title ${number}`,
  link: null,
  published: Math.floor(number / 2) * 1000,
  categories: [],
  torrent: null,
  size: null,
  seeders,
  freeleech,
  markup: `m${number}${seeders}`,
  body: { html },
})
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index)

async function store(feed, items, rejected = []) {
  feed.apply(merge(feed.id, feed.current, items, 1e12, rejected))
  await feed.flush()
}

function stateOf(feed) {
  const { dates, unread } = feed.current
  const outline = { dates: [...dates], unread }
  return structuredClone({
    outline,
    ...feed.current.content,
    bodies: feed.current.articles.map(({ id }) => feed.bodyOf(id)),
  })
}

test('whatever is merged, marked or unloaded, a feed that is opened again is the same', async () => {
  const { open, alerts, damaged } = await openFolder()
  const number = fc.nat(30)
  const details = fc.record({
    seeders: fc.nat(2),
    freeleech: fc.constantFrom(undefined, true),
    html: fc.constantFrom('', 'a', '雨\n', 'b'.repeat(70_000)),
  })
  const step = fc.oneof(
    fc.record({
      items: fc.array(fc.tuple(number, details), { maxLength: 5 }),
      rejected: fc.array(number, { maxLength: 2 }),
    }),
    fc.record({ mark: fc.array(number), read: fc.boolean() }),
    fc.constant({ unload: true }),
  )
  let count = 0
  await fc.assert(
    fc.asyncProperty(fc.boolean(), fc.array(step, { minLength: 5, maxLength: 14 }), async (isFull, steps) => {
      const feed = open(`feed${count++}`)
      if (isFull)
        await store(
          feed,
          range(20, 520).map((n) => itemOf(n)),
        )
      for (const { items, rejected, mark, read, unload } of steps) {
        if (items)
          await store(
            feed,
            items.map(([n, more]) => itemOf(n * 20, more)),
            rejected.map((n) => itemOf(n * 20)),
          )
        if (mark) feed.mark(new Set(mark.map((at) => feed.current.articles[at]?.id)), read)
        await feed.flush()
        const expected = stateOf(feed)
        if (unload) expect(feed.unload()).toBe(true)
        expect(stateOf(open(feed.id))).toEqual(expected)
      }
    }),
    { seed: 20, numRuns: 25 },
  )
  expect([alerts, damaged]).toEqual([[], []])
})

test('a new article or a mark adds to the journal alone, until that is folded in', async () => {
  const { open, paths } = await openFolder()
  const feed = open()
  await store(
    feed,
    range(0, 600).map((n) => itemOf(n)),
  )
  const versions = async () => Promise.all([paths.columns, paths.texts].map(async (path) => (await stat(path)).mtimeMs))
  const before = await versions()
  await store(
    feed,
    range(1, 601).map((n) => itemOf(n)),
  )
  expect(await versions()).toEqual(before)
  expect((await stat(paths.journal)).size).toBeLessThan(2000)

  for (const n of range(601, 680)) await store(feed, [itemOf(n)])
  expect(await versions()).not.toEqual(before)
  expect((await readFile(paths.journal, 'utf8')).split('\n').length).toBeLessThan(30)
  expect(stateOf(open())).toEqual(stateOf(feed))
})

test('a journal that a crash left behind after it was folded in changes nothing', async () => {
  const { open, paths, damaged } = await openFolder()
  const feed = open()
  await store(feed, [itemOf(1)])
  await store(feed, [itemOf(2)])
  const journal = await readFile(paths.journal)
  await store(feed, [itemOf(2, { html: 'long '.repeat(50_000) }), itemOf(4)])
  for (const path of [paths.journal, `${paths.journal}.bak`]) await writeFile(path, journal)

  const reopened = open()
  expect(stateOf(reopened)).toEqual(stateOf(feed))
  await store(reopened, [itemOf(6)])
  expect(stateOf(open())).toEqual(stateOf(reopened))
  expect(damaged).toEqual([])
})

test('a feed is counted without loading it, unless its files or its outline have changed', async () => {
  const { storage, open, paths, alerts } = await openFolder()
  const feed = open()
  await store(feed, [itemOf(1)])
  await store(feed, [itemOf(2)])
  feed.cacheOutline()
  const [expected, saved] = [stateOf(feed), `${storage.configDir}/saved`]
  const lazy = open()
  expect([lazy.current.size, lazy.current.unread, lazy.isLoaded]).toEqual([2, 2, false])

  await cp(paths.journal, saved)
  await writeFile(paths.journal, Buffer.alloc((await stat(saved)).size))
  expect(stateOf(open())).toEqual(expected)
  expect(alerts).toEqual([expect.stringContaining('The last good copy is restored')])

  const outlines = join(storage.configDir, 'cache', 'outlines')
  for (const name of await readdir(outlines)) await writeFile(join(outlines, name), 'cut')
  expect(stateOf(open())).toEqual(expected)
})

test('after a save that failed, the feed stays in memory and the next save has everything', async () => {
  const { open, paths } = await openFolder()
  const feed = open()
  await store(feed, [itemOf(1)])
  await cp(paths.columns, join(paths.journal, 'in the way'))
  await expect(store(feed, [itemOf(2)])).rejects.toThrow('Cannot save')
  expect(feed.unload()).toBe(false)
  await rm(paths.journal, { recursive: true })
  await feed.flush()
  expect(stateOf(open()).bodies).toEqual([{ html: 'About 2' }, { html: 'About 1' }])
})
