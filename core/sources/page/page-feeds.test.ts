import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { fakeMagnet } from '../../../e2e/support/feed-xml'
import { makeProfile } from '../../../e2e/support/profile'
import { startSite } from '../../../e2e/support/site'
import { accessSchema } from '../../../shared/model/feed'
import { pageSourceSchema } from '../../../shared/model/page-feed'
import { DAY } from '../../../shared/util/units'
import { scrape } from './scraper'

const LINKS = '<li><a href="{link}">{title}</a>'
const rows = (numbers) => numbers.map((n) => `<li><a href="${fakeMagnet(n)}">Reef ${n}</a></li>`).join('')
const sourceOf = (...listings) => pageSourceSchema.parse({ kind: 'page', listings })

async function start(html, fields = {}) {
  const core = await startCore()
  core.site.serve('/list', html)
  const listing = { url: core.site.url('/list'), ...fields }
  const feed = async () => (await core.call('feeds.list', {}))[0]
  const add = (...others) => core.call('feeds.add', { feed: { source: sourceOf(listing, ...others) } })
  const show = async (html, path = '/list') => {
    core.site.serve(path, html)
    await core.refresh()
  }
  return { core, listing, feed, add, show }
}

test('items keep their identity while the page changes around them', async () => {
  const { core, feed, add, show } = await start(`<title>Reefs</title><ul>${rows([2, 1])}</ul>`)
  expect(await add()).toMatchObject({ name: 'Reefs', kind: 'page', articles: 2 })
  await core.addRule({ mustContain: 'Reef' })
  await show(`<p>News</p><div><ul>${rows([3, 1, 2]).replaceAll('">Reef', '&amp;tr=x">Reef')}</ul></div>`)
  expect([await core.added(), (await feed())?.articles]).toEqual([['Reef 3'], 3])
})

test('what a changed pattern or a page’s first answer brings is not news, even through a filtered feed', async () => {
  const page = (...more) => `<ul>${rows([...more, 1])}</ul><ol>${rows([2])}</ol>`
  const { core, listing, feed, add, show } = await start(page(), { index: 'ul > li' })
  const late = { url: core.site.url('/late'), index: 'li' }
  const { id, error } = await add(late)
  expect(error).toMatch(/late.*404/)
  await core.call('feeds.add', {
    feed: { source: { kind: 'filtered', sets: [{ sources: [{ feedId: id }], blocks: [[]] }] } },
  })
  await core.addRule({ mustContain: 'Reef' })

  await core.call('feeds.edit', { id, changes: { source: sourceOf({ ...listing, index: 'li' }, late) } })
  await show(rows([3]), '/late')
  expect([await core.added(), (await feed())?.articles]).toEqual([[], 3])
  await show(page(4))
  expect(await core.added()).toEqual(['Reef 4'])
})

test.each([
  ['<p>Redesigned</p>', /index pattern matches nothing/],
  ['<form><input type="password"></form>', /login page/],
  [`<li>${'a'.repeat(60)}`, /takes too long/],
])(
  'the page %s becomes the status, and the articles stay',
  async (html, status) => {
    const { feed, add, show } = await start(rows([1]), { index: '<li>(a+)*<a href="{link}">{title}</a>' })
    await add()
    await show(html)
    expect(await feed()).toMatchObject({ articles: 1, error: expect.stringMatching(status) })
    await show(rows([1]))
    expect(await feed()).toMatchObject({ articles: 1, error: null })
  },
  30_000,
)

test('a linked page is fetched once, and a torrent never as a page', async () => {
  const html = '<li><a href="/story">Story</a></li><li><a href="/a.torrent">File</a></li>'
  const { core, feed, add } = await start(html, { index: LINKS, content: 'main' })
  core.site.serve('/story', `<main>Tide <a href="${fakeMagnet(1)}">here</a></main>`)
  const { id } = await add()
  await core.refresh()
  await core.passTime(9 * DAY)
  expect(core.site.requests.map(({ path }) => path).filter((path) => path !== '/list')).toEqual(['/story'])
  expect(await feed()).toMatchObject({ articles: 2, error: null })
  expect(core.weir.services.articles.of(id).articles.every(({ torrent }) => torrent)).toBe(true)
})

test('the preview fetches once, even what may not be cached', async () => {
  const { core, listing } = await start('')
  core.site.serve('/list', rows([1, 2]), { 'cache-control': 'no-store' })
  for (const index of ['', 'li', LINKS])
    expect(await core.call('feeds.previewPage', { source: sourceOf({ ...listing, index }) })).toMatchObject({
      total: 2,
    })
  expect(core.site.requests).toHaveLength(1)
})

test('an index page on another site is not sent the cookie', async () => {
  const { core, listing } = await start(rows([1]), { index: 'li' })
  const other = await startSite()
  other.serve('/list', rows([2]))
  const source = sourceOf(listing, { url: other.url('/list'), index: 'li' })
  await core.call('feeds.add', { feed: { source, access: { cookie: 'uid=1' } } }).finally(other.close)
  expect([core.site, other].map(({ requests }) => requests[0]?.headers.cookie)).toEqual(['uid=1', undefined])
})

test('a public page cannot lead to a private address', async () => {
  const { core } = await start('')
  const { pages, workers } = core.weir.services
  // Behind a proxy the name is never looked up, and the index page comes from memory.
  const site = { url: 'http://harbor.example/', access: accessSchema.parse({ proxy: core.site.url('/') }) }
  const bytes = Buffer.from(`<li><a href="${core.site.url('/list')}">Inside</a>`)
  const getPage = async (request) =>
    request.url === site.url ? { url: site.url, bytes, modifiedAt: 0, standsInBecause: null } : pages.get(request)
  const source = sourceOf({ url: site.url, index: LINKS, content: 'body' })
  await expect(scrape({ source, site, workers, getPage })).rejects.toThrow(/private address/)
  expect(core.site.requests).toEqual([])
})

const table = (...listed) =>
  `<table><tr><th>Name<th>Size<th>Seeders<th>Added</tr>${listed
    .map(([href, title, seeders, age]) => `<tr><td><a href="${href}">${title}</a><td>1 GB<td>${seeders}<td>${age}</tr>`)
    .join('')}</table>`
const articlesOf = (core) => core.call('articles.list', { query: {} })

test('rules see the seeders and age of rows that link only to a details page', async () => {
  const { core, add } = await start(
    table(
      ['/t/1', 'Reef 1', 0, '2 hours ago'],
      ['/t/2', 'Reef 2', '1.2K', '2 years ago'],
      ['/t/3', 'Reef 3', '1 234', 'Y-day 22:10'],
    ),
  )
  for (const n of [1, 2, 3]) core.site.serve(`/t/${n}`, `<a href="${fakeMagnet(n)}">Magnet</a>`)
  await core.addRule({ mustContain: 'Reef', minSeeders: 5, maxAgeDays: 7 })
  await add()
  await core.refresh()
  expect(await core.added()).toEqual(['Reef 3'])
})

test.each([
  ['the same link', '/t?id=1'],
  ['a link with another token', '/t?id=1&token=0123456789abcdef0123456789abcdef'],
])('an age is fixed when first seen, under %s', async (_, href) => {
  const { core, add, show } = await start(table(['/t?id=1', 'Reef 1', 3, '2 hours ago']))
  await add()
  const [first] = await articlesOf(core)
  await core.passTime(2 * DAY)
  await show(table([href, 'Reef 1', 9, '1 day ago']))
  expect(await articlesOf(core)).toMatchObject([{ id: first.id, published: first.published, seeders: 9 }])
})

test('a topic that is used again gets its new date', async () => {
  const { core, add, show } = await start(table(['/t/1', 'Reef, parts 1-2', 3, '9 days ago']))
  await add()
  await show(table(['/t/1', 'Reef, parts 1-3', 3, '5 minutes ago']))
  const [{ published, updated }] = await articlesOf(core)
  expect([updated, Date.now() - Date.parse(published) < DAY]).toEqual([true, true])
})

test('seeders follow the index page while a content pattern is set', async () => {
  const { core, add, show } = await start(table(['/t/1', 'Reef 1', 0, 'Today']), { index: 'tr', content: 'main' })
  core.site.serve('/t/1', `<main>Seeders: 1 <a href="${fakeMagnet(1)}">here</a></main>`)
  await add()
  await show(table(['/t/1', 'Reef 1', 12, 'Today']))
  expect(await articlesOf(core)).toMatchObject([{ seeders: 12, torrent: { url: fakeMagnet(1) } }])
})

test('a row stays one article when another of its links comes to look like its title', async () => {
  const row = (words) => `<li><a href="/a">Amber Harbor</a> <a href="/b">${words}</a></li>`
  const { core, add, show } = await start(row('more'), { index: 'li' })
  await add()
  const before = await articlesOf(core)
  await show(row('What people say of it, at length'))
  expect(await articlesOf(core)).toEqual(before)
})

test('the preview and the command say when a date does not read', async () => {
  const { core, listing } = await start(table(['/t/1', 'Reef 1', 3, 'at neap tide'], ['/t/2', 'Reef 2', 3, 'Today']))
  const said = /The date “at neap tide” does not read/
  const { problems } = await core.call('feeds.previewPage', { source: sourceOf(listing) })
  expect(problems).toEqual([expect.stringMatching(said)])
  const profile = await makeProfile()
  expect((await profile.weir('feed', 'add', listing.url, '--page').finally(profile.close)).stderr).toMatch(said)
})

test('a new row that links to an earlier article is an article of its own', async () => {
  const { core, add, show } = await start('<li><a href="/a">Amber Harbor</a></li>', { index: 'li' })
  await add()
  await show('<li><a href="/b">Quiet Reef, the sequel</a> <a href="/a">earlier</a></li>')
  expect((await articlesOf(core)).map(({ title }) => title).sort()).toEqual(['Amber Harbor', 'Quiet Reef, the sequel'])
})
