import { expect, test } from 'vitest'
import { itemOf, startCore } from '../../e2e/support/core'
import { fakeMagnet, rss } from '../../e2e/support/feed-xml'
import { until } from '../../e2e/support/until'
import { pageSourceAt } from '../../shared/model/page-feed'
import { proposeSearchUrl } from '../../shared/model/search'

const [OLD, OTHER_COPY, NEW, UNWANTED] = [
  'Moss.S01E01.720p-A',
  'Moss.S01E01.720p-B',
  'Moss.S01E02.720p-A',
  'Moss.The.Film.2031',
]

/** A feed that lists NEW, of a site whose search finds all four. */
async function startSearchable(draft = {}) {
  const core = await startCore()
  core.site.serve('/find', rss('Found', [NEW, OTHER_COPY, OLD, UNWANTED].map(itemOf)))
  const feed = await core.addFeed([NEW], '/feed.xml', { searchUrl: core.site.url('/find?q={query}'), ...draft })
  const search = async (words = 'moss') => {
    await core.call('search.run', { words })
    return core.call('articles.list', { query: { search: words } })
  }
  const stored = async () => (await core.call('articles.list', {})).map(({ title }) => title).sort()
  return { core, feed, search, stored }
}

test.each([
  ['https://a.test/?page=rss&q=moss+1080p&c=1_2', 'https://a.test/?page=rss&q={query}&c=1_2'],
  ['https://a.test/?s=seeders&page=rss', null],
  ['https://a.test/feed?s=&name=x&Keyword=%E8%8B%94#top', 'https://a.test/feed?s=&name=x&Keyword={query}'],
  ['https://a.test/rss?passkey=abc', null],
  ['https://a.test/rss?k=0f3a9c1d7b2e4a6c8d5f', null],
  ['https://a.test/rss?name=kite&passkey=abc', null],
  ['https://a.test/rss?q=moss&passkey=abc', 'https://a.test/rss?q={query}&passkey=abc'],
  ['file:///home/feed.xml?q=1', null],
])('for %s the proposed search address is %s', (address, proposed) => expect(proposeSearchUrl(address)).toBe(proposed))

test('results have the rules’ verdicts, and none is taken or stored until the user asks', async () => {
  const { core, search, stored } = await startSearchable()
  await core.addRule({ name: 'Moss', mustContain: 'Moss 720p', smartFilter: true })
  const [known] = await core.call('articles.list', {})
  const results = await search()
  expect(Object.fromEntries(results.map(({ title, verdict }) => [title, verdict?.reasonCode]))).toEqual({
    [NEW]: 'found-by-search',
    [OLD]: 'found-by-search',
    [OTHER_COPY]: 'episode-under-way',
    [UNWANTED]: undefined,
  })
  expect(results.map(({ id }) => id)).toContain(known.id)
  const { id } = results.find(({ title }) => title === OLD)
  await core.call('articles.mark', { ids: [id], read: true })
  expect(await core.call('articles.why', { id })).toMatchObject([{ rule: 'Moss', reasonCode: 'found-by-search' }])
  await core.refresh()
  expect([await stored(), await core.added()]).toEqual([[NEW], []])

  await core.call('articles.download', { ids: [id] })
  await core.restart()
  expect(await core.call('articles.get', { id })).toMatchObject({ title: OLD, downloaded: true })
  await core.refresh([NEW, OLD])
  expect([await stored(), await core.added()]).toEqual([[OLD, NEW], [OLD]])
})

test('a result that the feed lists later is news', async () => {
  const { core, search } = await startSearchable()
  await core.addRule({ mustContain: 'Film' })
  await search()
  await core.refresh([UNWANTED, NEW])
  expect(await core.added()).toEqual([UNWANTED])
})

test('a search has the feed’s login and filters, and the words stay text', async () => {
  const filters = [{ program: 'regexp_sifter.py', parameters: { exclude: 'Film' } }]
  const { core, search } = await startSearchable({ access: { cookie: 'uid=7' }, pipes: { filters } })
  expect((await search('a&b=c #d')).map(({ title }) => title).sort()).toEqual([OLD, OTHER_COPY, NEW])
  expect(core.site.requests.at(-1)).toMatchObject({ path: '/find?q=a%26b%3Dc%20%23d', headers: { cookie: 'uid=7' } })
})

test('a feed that fails and one that hangs leave the rest, and the same search is sent once', async () => {
  const { core } = await startSearchable()
  let isClosed = false
  core.site.serve('/hang', (_, response) => response.on('close', () => (isClosed = true)))
  for (const path of ['/broken', '/hang', '/find'])
    await core.addFeed([], `${path}.xml`, { searchUrl: core.site.url(`${path}?q={query}`) })
  const search = core.call('search.run', { words: 'moss', ticket: 't' })
  const states = async () => (await core.call('search.progress', { words: 'moss' })).map(({ state }) => state)
  await until(async () => `${await states()}` === 'done,failed,searching', 'two feeds to answer')
  expect(await core.call('articles.list', { query: { search: 'moss' } })).toHaveLength(4)
  await core.call('calls.abandon', { ticket: 't' })
  expect(await search).toMatchObject([{ found: 4 }, { error: 'the server answered 404' }, { state: 'cancelled' }])
  await until(() => isClosed, 'the request to be abandoned')
})

test('a page feed’s results are read as its listing is, and a page with none is no failure', async () => {
  const core = await startCore()
  const page = (...titles) =>
    `<ul>${titles.map((title, n) => `<li class="hit"><a href="${fakeMagnet(n)}">${title}</a></li>`).join('')}</ul>`
  core.site.serve('/list?search=', page(NEW))
  core.site.serve('/list?search=moss', page(OLD, OTHER_COPY))
  core.site.serve('/list?search=fern', '<p>Nothing found</p>')
  await core.call('feeds.add', { feed: { source: pageSourceAt(core.site.url('/list?search='), 'li.hit') } })
  expect(await core.call('search.run', { words: 'moss' })).toMatchObject([{ state: 'done', found: 2 }])
  expect(await core.call('search.run', { words: 'fern' })).toMatchObject([{ state: 'done', found: 0 }])
})

test('the command prints results that a later run can take', async () => {
  const { core, feed } = await startSearchable()
  const { profile } = core
  await core.restart(async () => {
    const results = await profile.json('search', 'moss', 'garden')
    expect(results).toHaveLength(4)
    expect(await profile.json('article', 'list')).toHaveLength(1)
    await profile.json('article', 'download', results.find(({ title }) => title === OLD).id)
    await profile.json('article', 'download', UNWANTED)
    expect(await profile.weir('feed', 'edit', feed.id, '--search-url', 'https://a.test/?q=')).toMatchObject({ code: 2 })
    await profile.json('feed', 'edit', feed.id, '--search-url', '')
    expect(await profile.weir('search', 'moss')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('No feed can be'),
    })
  })
  expect(await core.added()).toEqual([OLD, UNWANTED])
})

test('a result that is taken stays the same row, with one read mark', async () => {
  const { core, search } = await startSearchable()
  const results = await search()
  const at = results.findIndex(({ title }) => title === OLD)
  const { id } = results[at]
  await core.call('articles.download', { ids: [id] })
  for (const read of [false, true]) {
    await core.call('articles.mark', { ids: [id], read })
    const page = await core.call('articles.page', { query: { search: 'moss' }, offset: 0, limit: 9, cursor: id })
    expect([page.cursorIndex, page.rows[at]]).toMatchObject([at, { id, read }])
  }
})

test('a stored article that a search finds has the seeders that it has now', async () => {
  const { core, search } = await startSearchable()
  await core.refresh([{ ...itemOf(NEW), seeders: 0 }])
  await core.addRule({ mustContain: 'Moss', minSeeders: 5 })
  core.site.serve('/find', rss('Found', [{ ...itemOf(NEW), seeders: 40 }]))
  expect(await search()).toMatchObject([{ seeders: 40, verdict: { outcome: 'add' } }])
  await core.call('rules.settled', {})
  expect(await core.added()).toEqual([])
})
