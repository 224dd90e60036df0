import { expect, test } from 'vitest'
import { itemOf, startCore } from '../../../e2e/support/core'
import { rss } from '../../../e2e/support/feed-xml'
import { API_KEY, indexerError, serveIndexer } from '../../../e2e/support/indexer'
import { until } from '../../../e2e/support/until'
import { DAY } from '../../../shared/util/units'
import { INDEXER_GAP_MS } from '../../platform/fetch/pacing'

const episodes = (count) => Array.from({ length: count }, (_, n) => itemOf(`Moss.Garden.S01E${n + 10}.720p-GRP`))
const subscribe = (core, url) => core.call('feeds.add', { feed: { url } })
const titlesFound = async (core, words) => {
  const feeds = await core.call('search.run', { words })
  expect(feeds.map(({ error }) => error)).toEqual(feeds.map(() => null))
  return (await core.call('articles.list', { query: { search: words } })).map(({ title }) => title)
}

test.each([
  ['a 429', (_, response) => response.writeHead(429, { 'retry-after': DAY / 1000 }).end(indexerError(429, 'Paused'))],
  ['a limit in a 200', (_, response) => response.end(indexerError(500, 'Request limit reached'))],
])('%s pauses that indexer alone, also after a restart', async (_, refusal) => {
  const core = await startCore()
  const link = core.site.url(`/2/download?apikey=${API_KEY}&file=Moss`)
  core.site.serve('/2/download', (_, response) => response.writeHead(301, { location: itemOf('Moss').torrent }).end())
  const [first, second] = [serveIndexer(core.site, []), serveIndexer(core.site, [], { id: 2 })]
  const [{ id }] = [await subscribe(core, first.url), await subscribe(core, second.url)]
  await core.addRule({ mustContain: 'Moss' })

  first.instead = refusal
  expect(await core.call('feeds.refresh', { id })).toMatchObject([{ error: expect.stringMatching(/reports error/) }])
  await core.restart()
  second.items.push({ title: 'Moss', guid: 'm', torrent: link })
  expect(await core.call('feeds.refresh', {})).toMatchObject([
    { error: expect.stringMatching(/asked Weir to wait/) },
    { error: null },
  ])
  await core.call('rules.settled', {})
  expect(await core.added()).toEqual(['Moss'])
  expect(first.asked).toHaveLength(2)
})

test('a limit on downloads leaves the feed to be read', async () => {
  const core = await startCore()
  core.site.serve('/1/download', (_, response) => response.writeHead(429, { 'retry-after': '3600' }).end())
  const indexer = serveIndexer(core.site, [
    { title: 'Moss', guid: 'm', torrent: core.site.url('/1/download?file=Moss') },
  ])
  await core.addRule({ mustContain: 'Moss' })
  await subscribe(core, indexer.url)
  await core.call('rules.settled', {})
  expect(await core.call('feeds.refresh', {})).toMatchObject([{ error: null }])
  await core.call('rules.settled', {})
  expect(core.site.requests.filter(({ path }) => path.includes('download'))).toHaveLength(1)
})

test('an indexer that is silent for longer than any other server may be is waited for', async () => {
  const core = await startCore()
  const indexer = serveIndexer(core.site, [], { like: 'jackett' })
  indexer.instead = (_, response) => setTimeout(() => response.end(rss('Slow', episodes(1))), 22_000)
  expect(await subscribe(core, indexer.url)).toMatchObject({ name: 'Slow', articles: 1 })
})

test.each(['jackett', 'prowlarr'])('%s’s answer to a bad key is named', async (like) => {
  const core = await startCore()
  const { url } = serveIndexer(core.site, [], { like })
  await expect(subscribe(core, url.replace(API_KEY, 'wrong'))).rejects.toThrow(/error 100: Invalid API Key/)
})

test.each([
  ['followed', 5, [0, 2, 4]],
  ['ignored', 2, [0, 2]],
  ['nothing', 2, [0, 2]],
])('where an offset is %s, a search finds %i and stops', async (offsets, count, asked) => {
  const core = await startCore()
  const indexer = serveIndexer(core.site, episodes(5), { offsets, pageSize: 2 })
  await subscribe(core, `${indexer.url}&cat=5000,5070&q=Fern&season=3`)
  expect(await titlesFound(core, 'moss garden')).toHaveLength(count)
  expect(indexer.asked.slice(1).map(({ parameters }) => parameters)).toEqual([
    { t: 'caps', cat: '5000,5070' },
    ...asked.map((offset) => ({ t: 'search', q: 'moss garden', cat: '5000,5070', limit: '2', offset: `${offset}` })),
  ])
  for (const [index, { at }] of indexer.asked.slice(1).entries())
    expect(at - indexer.asked[index].at).toBeGreaterThanOrEqual(INDEXER_GAP_MS)
})

test('the caps choose the kind of search, and are asked for once', async () => {
  const core = await startCore()
  const indexer = serveIndexer(core.site, episodes(1), { searches: { 'tv-search': 'q,season,ep' } })
  await subscribe(core, indexer.url)
  await titlesFound(core, 'moss')
  await core.restart()
  expect(await titlesFound(core, 'R&B #1 50%')).toEqual([])
  expect(indexer.asked.slice(1).map(({ parameters: { t, q } }) => [t, q])).toEqual([
    ['caps', undefined],
    ['tvsearch', 'moss'],
    ['tvsearch', 'R&B #1 50%'],
  ])
})

test('a search that is cancelled while it waits its turn is never sent', async () => {
  const core = await startCore()
  const indexer = serveIndexer(core.site, episodes(1))
  await subscribe(core, indexer.url)
  const search = core.call('search.run', { words: 'never', ticket: 't' })
  await until(() => indexer.asked.length === 2, 'the caps')
  await core.call('calls.abandon', { ticket: 't' })
  expect(await search).toMatchObject([{ state: 'cancelled' }])
  await titlesFound(core, 'moss')
  expect(indexer.asked.map(({ parameters }) => parameters.q)).not.toContain('never')
})

test('one download that fails with error 500 pauses no other', async () => {
  const core = await startCore()
  core.site.serve('/1/download?file=Bad', (_, response) => response.writeHead(500).end(indexerError(500, 'Failed')))
  core.site.serve('/1/download?file=Good', (_, response) =>
    response.writeHead(301, { location: itemOf('Good').torrent }).end(),
  )
  const items = ['Bad', 'Good'].map((title) => ({
    title,
    guid: title,
    torrent: core.site.url(`/1/download?file=${title}`),
  }))
  await subscribe(core, serveIndexer(core.site, items).url)
  for (const { id } of await core.call('articles.list', {})) await core.call('articles.download', { ids: [id] })
  expect(await core.added()).toEqual(['Good'])
})
