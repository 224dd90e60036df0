import { once } from 'node:events'
import { rm, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { until } from '../../e2e/support/until'
import { feedDraftSchema } from '../../shared/model/feed'
import { merge } from '../articles/merge'
import { MAX_AT_ONCE } from '../platform/fetch/pacing'
import { parseFeed } from '../sources/feed/parse-feed'

const DATES = ['', 'Mon, 05 Jan 2026 10:00:00 GMT', 'Tue, 06 Jan 2026 10:00:00 GMT', '03/04/2025', '13/04/2025']
const itemXml = ({ guid, title, link, date = '', seeders = 1, text = '' }) =>
  `<item><guid>${guid}</guid><title>Show S01E0${title}</title><link>/get/${link}.torrent</link><pubDate>${date}</pubDate><seeders>${seeders}</seeders><description>${text}</description></item>`
const feedXml = (items, base = '') =>
  `<rss xml:base="${base}"><channel><title>TV</title>${items.map(itemXml).join('')}</channel></rss>`
const numbered = (number, more = {}) => ({ guid: number, title: number, link: number, ...more })

test('passing over unchanged items stores just what parsing them all would', () => {
  const small = fc.nat(3)
  const item = fc.record({
    guid: small,
    title: small,
    link: small,
    date: fc.constantFrom(...DATES),
    seeders: fc.nat(1),
  })
  const listings = fc.tuple(
    fc.array(item, { minLength: 8, maxLength: 8 }),
    fc.array(fc.uniqueArray(fc.nat(7), { maxLength: 6 }), { minLength: 4, maxLength: 8 }),
  )
  let passedOver = 0
  fc.assert(
    fc.property(listings, ([pool, rounds]) => {
      const states = [0, 1].map(() => ({ articles: [], dropped: [] }))
      for (const [round, chosen] of rounds.entries()) {
        const document = { bytes: Buffer.from(feedXml(chosen.map((at) => pool[at]))), url: 'http://tv.test/' }
        const [quick, thorough] = states.map((state, isThorough) => {
          const known = isThorough ? [] : state.articles.flatMap(({ markup }) => markup ?? [])
          const { items, unchanged } = parseFeed({ ...document, known })
          passedOver += unchanged ? 1 : 0
          const listed =
            unchanged?.map((markup) =>
              markup ? state.articles.find((one) => one.markup === markup) : items.shift(),
            ) ?? items
          const { articles, dropped, fresh, revisions } = merge('feed', state, listed, 2e12 + round)
          for (const [article, fields] of revisions) Object.assign(article, fields)
          Object.assign(state, { articles, dropped })
          return { articles, fresh }
        })
        expect(quick).toEqual(thorough)
      }
    }),
    { seed: 20, numRuns: 500 },
  )
  expect(passedOver).toBeGreaterThan(500)
})

test('a refresh parses only what changed, and still notices seeders, texts and a new base', async () => {
  const core = await startCore()
  const serve = (items, base) => core.site.serve('/tv', feedXml(items, base))
  serve([3, 2, 1].map((number) => numbered(number)))
  await core.call('feeds.add', { feed: { url: core.site.url('/tv') } })
  await core.restart()
  const run = vi.spyOn(core.weir.services.workers, 'run')
  const now = [numbered(4), numbered(3, { seeders: 9 }), numbered(2, { text: 'Corrected' }), numbered(1)]
  serve(now)
  expect(await core.call('feeds.refresh', {})).toMatchObject([{ newArticles: 1 }])
  expect((await run.mock.results[0].value).items.map(({ guid }) => guid)).toEqual(['4', '3', '2'])
  await core.restart()
  expect(await core.call('articles.list', {})).toMatchObject([
    { guid: '4' },
    { seeders: 9 },
    { text: 'Corrected' },
    { guid: '1' },
  ])

  serve(now, 'http://moved.test/')
  await core.refresh()
  expect((await core.call('articles.list', {})).map(({ link }) => new URL(link).host)).toEqual(
    Array(4).fill('moved.test'),
  )
})

test('a feed leaves memory when unused, and an article from before can still be marked', async () => {
  const core = await startCore()
  const { id } = await core.addFeed(['Moss', 'Fern'])
  const { articles } = core.weir.services
  const [early] = articles.of(id).articles
  const before = articles.of(id)
  await until(() => articles.of(id) !== before, 'the feed to leave memory')
  articles.mark([early], true)
  expect(articles.of(id).articles[0]).not.toBe(early)
  await core.restart()
  expect(await core.call('feeds.list', {})).toMatchObject([{ articles: 2, unread: 1 }])
})

test('only so many feeds are fetched at once over all hosts, and adding another does not wait for them', async () => {
  const core = await startCore()
  const waiting = []
  const urls = await Promise.all(
    Array.from({ length: MAX_AT_ONCE + 10 }, async () => {
      const server = createServer((_, response) => waiting.push(response)).listen(0, '127.0.0.1')
      onTestFinished(() => server.close().closeAllConnections())
      await once(server, 'listening')
      return `http://127.0.0.1:${server.address().port}/`
    }),
  )
  await core.weir.services.feeds.add(urls.map((url) => feedDraftSchema.parse({ url, name: url })))
  const refreshed = core.call('feeds.refresh', {})
  await until(() => waiting.length >= MAX_AT_ONCE, 'the first requests')
  core.publish(['Moss'])
  await core.call('feeds.add', { feed: { url: core.site.url('/feed.xml') } })
  expect(waiting).toHaveLength(MAX_AT_ONCE)
  const answer = () => waiting.map((response) => response.writableEnded || response.end(feedXml([numbered(1)])))
  await until(() => answer().length === urls.length, 'the other requests')
  expect((await refreshed).filter(({ newArticles }) => newArticles === 1)).toHaveLength(urls.length)
})

/** Does what a sweep does to a feed that nothing has used. */
async function leaveMemory(core, feedId) {
  const { articles } = core.weir.services
  await articles.flush()
  const before = articles.of(feedId)
  await until(() => articles.of(feedId) !== before, 'the feed to leave memory')
}

test('a mark that is made while the rules take long over a refresh is kept', async () => {
  const core = await startCore()
  const [feed, idle] = [await core.addFeed(['Moss']), await core.addFeed(['Reed'], '/idle.xml')]
  const [{ id }] = await core.call('articles.list', { query: { feedId: feed.id } })
  const { runner, articles } = core.weir.services
  const expectNews = runner.expectNews.bind(runner)
  vi.spyOn(runner, 'expectNews').mockImplementation(() => ({
    ...expectNews(),
    async offer() {
      // The sweep that takes the other feed has had its chance at this one.
      await articles.load([idle.id])
      await leaveMemory(core, idle.id)
      await core.call('articles.mark', { ids: [id], read: true })
    },
  }))
  core.publish(['Fern', 'Moss'])
  await core.call('feeds.refresh', { ids: [feed.id] })
  await core.restart()
  expect(await core.call('articles.get', { id })).toMatchObject({ read: true })
})

test('a search’s stored results keep their verdicts and counts after their feed has left memory', async () => {
  const core = await startCore()
  core.publish(['Moss'], '/find')
  const feed = await core.addFeed(['Moss'], '/feed.xml', { searchUrl: core.site.url('/find?q={query}') })
  await core.addRule({ mustContain: 'moss' })
  await core.call('search.run', { words: 'moss' })
  const results = () => core.call('articles.list', { query: { search: 'moss' } })
  const before = await results()
  expect(before).toMatchObject([{ verdict: { reasonCode: 'found-by-search' } }])
  const { articles, refresher } = core.weir.services
  const [early] = articles.of(feed.id).articles
  await leaveMemory(core, feed.id)
  expect(await results()).toEqual(before)

  await refresher.recount(feed.id, [[early, { seeders: 77 }]])
  expect(await results()).toMatchObject([{ seeders: 77 }])
})

test.each([true, false])('a cached search does not bring back a read mark (feed loaded first: %s)', async (isFirst) => {
  const core = await startCore()
  core.publish(['Moss'], '/find')
  await core.addFeed(['Moss'], '/feed.xml', { searchUrl: core.site.url('/find?q={query}') })
  const [{ id }] = await core.call('articles.list', {})
  await core.call('articles.mark', { ids: [id], read: true })
  await core.call('search.run', { words: 'moss' })
  await core.call('articles.mark', { ids: [id], read: false })
  await core.restart()
  if (isFirst) await core.call('articles.get', { id })
  expect(await core.call('articles.list', { query: { search: 'moss' } })).toMatchObject([{ id, read: false }])
  expect(await core.call('articles.get', { id })).toMatchObject({ read: false })
})

test.each([
  ['its texts', (id) => [`texts/${id}.json`]],
  ['its journal', (id) => [`articles/${id}.jsonl`]],
  ['its columns', (id) => [`articles/${id}.json`]],
])('a feed that has lost %s, with the second copy, gets all back from a site that has not changed', async (_, lost) => {
  const core = await startCore()
  const items = [3, 2, 1].map((number) => numbered(number, { text: `About ${number}` }))
  core.site.serve('/tv', feedXml(items.slice(1)))
  const { id } = await core.call('feeds.add', { feed: { url: core.site.url('/tv') } })
  core.site.serve('/tv', feedXml(items))
  await core.refresh()
  const before = await core.call('articles.list', {})
  const paths = lost(id).map((name) => join(core.profile.configDir, 'rss', name))
  await core.restart(() => Promise.all(paths.flatMap((path) => [rm(path), rm(`${path}.bak`)])))
  await core.call('articles.list', {})
  await core.refresh()
  expect(await core.call('articles.list', {})).toEqual(before)
})

test('an id that names no feed is not looked for on the disk', async () => {
  const core = await startCore()
  const { id: feedId } = await core.addFeed(['Moss'])
  const [{ id }] = await core.call('articles.list', {})
  const pathOf = (name) => join(core.profile.configDir, 'rss', 'articles', `${name}.json`)
  await writeFile(pathOf('stray'), 'cut')
  await expect(core.call('articles.get', { id: id.replace(feedId, 'stray') })).rejects.toThrow('no longer stored')
  expect(core.alerts).toEqual([])
})

test.each(['date', 'title'])('a list by %s shows what is left when a journal goes while Weir runs', async (sort) => {
  const core = await startCore()
  const { id } = await core.addFeed(['Moss'])
  await core.refresh(['Fern', 'Moss'])
  await core.restart()
  expect(await core.call('feeds.list', {})).toMatchObject([{ articles: 2 }])
  const journal = join(core.profile.configDir, 'rss', 'articles', `${id}.jsonl`)
  await Promise.all([rm(journal), rm(`${journal}.bak`)])
  expect(await core.call('articles.list', { query: { sort } })).toMatchObject([{ title: 'Moss' }])
  await core.refresh()
  expect(await core.call('articles.list', { query: { sort } })).toHaveLength(2)
})
