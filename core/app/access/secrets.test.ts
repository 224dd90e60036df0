import { once } from 'node:events'
import { createServer } from 'node:http'
import { expect, onTestFinished, test } from 'vitest'
import { startBrowserCore } from '../../../e2e/support/browser-core'
import { rss } from '../../../e2e/support/feed-xml'
import { startSite } from '../../../e2e/support/site'

const KEY = 'k3y0fthefeed'
const COOKIE = 'pass=c00kie0fthefeed'

async function withPrivateFeed() {
  const [core, other] = await Promise.all([startBrowserCore(), startSite()])
  onTestFinished(() => other.close())
  other.serve('/feed.xml', rss('Other', []))
  const item = { title: 'One', link: core.site.url(`/page?id=4&passkey=${KEY}`), description: `Key ${KEY}` }
  core.publish([item])
  const feed = {
    url: core.site.url(`/feed.xml?passkey=${KEY}`),
    access: { cookie: COOKIE, headers: { referer: core.site.url('/') } },
    pipes: { filters: [{ program: 'excerpt.py' }] },
  }
  const { id } = await core.call('feeds.add', { feed })
  return { ...core, other, id, shown: await core.browser.call('feeds.draft', { id }) }
}

test('editing a feed keeps its secrets and its filters', async () => {
  const { browser, call, id, shown, site } = await withPrivateFeed()
  const before = await call('feeds.draft', { id })
  await browser.call('feeds.edit', { id, changes: { ...shown, name: 'Renamed' } })
  expect(await call('feeds.draft', { id })).toEqual({ ...before, name: 'Renamed' })
  await browser.call('feeds.refresh', { id })
  expect(site.requests.at(-1)).toMatchObject({ path: `/feed.xml?passkey=${KEY}`, headers: { cookie: COOKIE } })
})

test('a stored secret goes to no new address', async () => {
  const { browser, id, shown, other } = await withPrivateFeed()
  const url = other.url('/feed.xml')
  const attempts = [
    { url },
    { ...shown, url },
    { url: `${url}?passkey=***`, access: {} },
    { searchUrl: `${url}?q={query}` },
    { access: { ...shown.access, trustedHosts: [new URL(url).host] } },
    { access: { ...shown.access, headers: { ...shown.access.headers, Host: 'other.invalid' } } },
    { access: { proxy: other.url('') } },
  ]
  for (const changes of attempts) await expect(browser.call('feeds.edit', { id, changes })).rejects.toThrow()
  for (const name of ['feeds.add', 'feeds.preview'])
    await expect(browser.call(name, { feed: { ...shown, url } })).rejects.toThrow('type it in full')
  expect(other.requests).toEqual([])

  await browser.call('feeds.edit', { id, changes: { url, access: { cookie: 'own=1' } } })
  expect(new Set(other.requests.map(({ headers }) => headers.cookie))).toEqual(new Set(['own=1']))
})

test('a login in the address goes to no new host either', async () => {
  const { browser, call, site, other } = await withPrivateFeed()
  const { id } = await call('feeds.add', { feed: { url: site.url('/feed.xml').replace('//', '//me:hidden@') } })
  const changes = { searchUrl: other.url('/?q={query}'), access: { trustedHosts: [new URL(other.url('')).host] } }
  await expect(browser.call('feeds.edit', { id, changes })).rejects.toThrow('new address')
})

test('a page with a stored login is previewed and renamed, but not read by a new pattern', async () => {
  const { browser, call, site } = await startBrowserCore()
  site.serve('/list', '<ul><li><a href="/a">First story</a></li><li><a href="/b">Second story</a></li></ul>')
  const source = { kind: 'page', listings: [{ url: site.url('/list'), index: 'li' }] }
  const { id } = await call('feeds.add', { feed: { source, access: { cookie: COOKIE } } })
  const shown = await browser.call('feeds.draft', { id })
  expect((await browser.call('feeds.previewPage', shown)).total).toBe(2)
  await browser.call('feeds.edit', { id, changes: { ...shown, name: 'Renamed' } })
  const other = { ...shown, source: { kind: 'page', listings: [{ url: site.url('/list'), index: 'ul' }] } }
  await expect(browser.call('feeds.previewPage', other)).rejects.toThrow('type the login again')
  await expect(browser.call('feeds.edit', { id, changes: other })).rejects.toThrow('type the login again')
})

test('sources that are masked alike keep their own keys when one is removed', async () => {
  const { browser, call, site, publish } = await startBrowserCore()
  publish(['One'])
  const sources = ['first', 'second'].map((key) => ({ url: site.url(`/feed.xml?passkey=${key}`) }))
  const { id } = await call('feeds.add', { feed: { source: { kind: 'filtered', sets: [{ sources, blocks: [[]] }] } } })
  const { source } = await browser.call('feeds.draft', { id })
  source.sets[0].sources.shift()
  expect((await browser.call('feeds.previewFilter', source)).kept).toBe(1)
  await browser.call('feeds.edit', { id, changes: { source } })
  expect((await call('feeds.draft', { id })).source.sets[0].sources).toEqual([sources[1]])
})

test('a filter cannot spell out a passkey in a description', async () => {
  const { browser, id } = await withPrivateFeed()
  const setsWith = (keyword) => [{ sources: [{ feedId: id }], blocks: [[{ keyword, value: '/k3y|One/' }]] }]
  await expect(browser.call('feeds.previewFilter', { sets: setsWith('descriptionMatch') })).rejects.toThrow('passkey')
  expect((await browser.call('feeds.previewFilter', { sets: setsWith('titleMatch') })).kept).toBe(1)
})

test('a rule cannot spell out a passkey in a description', async () => {
  const { browser, addFeed, site } = await startBrowserCore()
  const torrent = site.url(`/one.torrent?passkey=${KEY}`)
  await addFeed([{ title: 'One', torrent, description: `Fetch ${torrent}` }])
  const preview = (descriptionWords) => browser.call('rules.preview', { rule: { name: 'R', descriptionWords } })
  const outcomeOf = async (words) => JSON.stringify(await preview(words)).replaceAll(words, '')
  expect(await outcomeOf(KEY)).toBe(await outcomeOf('wr0ngguess'))
  expect(await outcomeOf('Fetch')).not.toBe(await outcomeOf('wr0ngguess'))
})

test('the feeds that Weir publishes cannot be fetched back', async () => {
  const { browser, call, site } = await startBrowserCore()
  const publishPort = Number(new URL(site.url('')).port)
  await call('settings.set', { changes: { publish: true, publishPort } }).catch(() => {})
  await expect(browser.call('feeds.propose', { url: site.url('/') })).rejects.toThrow('publishes')
  expect(site.requests).toEqual([])
})

test('nor by a flag’s port, a redirect, a link or a page feed, while the owner can still subscribe to them', async () => {
  const { browser, call, weir, site, id } = await withPrivateFeed()
  const sets = [{ sources: [{ feedId: id }], blocks: [[]] }]
  const made = await call('feeds.add', { feed: { source: { kind: 'filtered', sets } } })
  await weir.services.publisher.force({ port: 0 })
  const { url } = await call('feeds.address', { id: made.id })
  const redirector = createServer((_, response) => response.writeHead(302, { location: url }).end())
  await once(redirector.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => redirector.close().closeAllConnections())
  const redirected = `http://127.0.0.1:${redirector.address().port}/`
  const pageAt = (url) => ({ source: { kind: 'page', listings: [{ url, index: 'item' }] } })
  site.serve('/home', `<html><link rel="alternate" type="application/rss+xml" href="${url}"></html>`)

  for (const feed of [{ url }, { url: redirected }, pageAt(redirected)])
    await expect(browser.call('feeds.add', { feed })).rejects.toThrow('publishes')
  await expect(browser.call('feeds.add', { feed: { url: site.url('/home') } })).rejects.toThrow()
  await expect(call('feeds.previewPage', pageAt(url))).rejects.toThrow('publishes')
  const own = await call('feeds.add', { feed: { url } })
  expect(await call('articles.list', { query: { feedId: own.id } })).toMatchObject([{ title: 'One' }])
})

test('a rule cannot spell out a passkey that a description repeats outside an address', async () => {
  const { browser, addRule, addFeed } = await withPrivateFeed()
  const rule = { name: 'R', descriptionWords: 'k3y' }
  await expect(browser.call('rules.preview', { rule })).rejects.toThrow('passkey')
  const open = await addFeed(['Two'], '/open.xml')
  const { id } = await browser.call('rules.add', { rule: { ...rule, feeds: [open.id] } })
  await expect(browser.call('rules.edit', { id, changes: { feeds: 'all' } })).rejects.toThrow('passkey')
  const owners = await addRule({ descriptionWords: 'Key' })
  expect((await browser.call('rules.edit', { id: owners.id, changes: { name: 'Renamed' } })).name).toBe('Renamed')
})

test('the owner’s rules find a magnet’s name and a long id, which a browser cannot ask of a private feed', async () => {
  const { browser, call, site, publish } = await startBrowserCore()
  const uuid = '3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c'
  publish([
    { title: 'One', description: `magnet:?xt=urn:btih:${'a'.repeat(40)}&dn=Orchard ${site.url(`/by/${uuid}`)}` },
  ])
  await call('feeds.add', { feed: { url: site.url('/feed.xml'), access: { cookie: COOKIE } } })
  const outcomeOf = async (descriptionWords) =>
    JSON.stringify(await call('rules.preview', { rule: { name: 'R', descriptionWords } }))
  for (const words of ['Orchard', uuid]) {
    expect(await outcomeOf(words)).toBe(await outcomeOf('magnet'))
    await expect(browser.call('rules.preview', { rule: { name: 'R', descriptionWords: words } })).rejects.toThrow(
      'passkey',
    )
  }
  expect(await outcomeOf('absent')).not.toBe(await outcomeOf('magnet'))
})

test('a filter cannot spell out a key that only a private feed’s descriptions hold', async () => {
  const { browser, call, site, publish } = await startBrowserCore()
  publish([{ title: 'One', description: `Fetch ${site.url('/one.torrent?torrent_pass=n0tst0red')}` }])
  const { id } = await call('feeds.add', { feed: { url: site.url('/feed.xml'), access: { cookie: COOKIE } } })
  const sets = [{ sources: [{ feedId: id }], blocks: [[{ keyword: 'descriptionMatch', value: '/pass=n/' }]] }]
  await expect(browser.call('feeds.previewFilter', { sets })).rejects.toThrow('passkey')
})

test('a page opens without its passkey, and a public story by its whole address', async () => {
  const { browser, addFeed, site, id } = await withPrivateFeed()
  const link = site.url('/story/3f2b8c1e-7a4d-4e9b-b6c5-0d1e2f3a4b5c')
  const news = await addFeed([{ title: 'Story', link }], '/news.xml')
  const pageOf = async (feedId) =>
    browser.call('articles.pageLink', (await browser.call('articles.list', { query: { feedId } }))[0])
  expect(await pageOf(id)).toBe(site.url('/page?id=4'))
  expect(await pageOf(news.id)).toBe(link)
})

test('an export leaves out the feeds with a passkey, and says so', async () => {
  const { browser, addFeed, site } = await withPrivateFeed()
  await addFeed([], '/open.xml')
  const { text, warning } = await browser.call('exports.run', { kind: 'opml' })
  expect(text.match(/xmlUrl="[^"]*"/g)).toEqual([`xmlUrl="${site.url('/open.xml')}"`])
  expect(warning).toContain('leaves out 1 feed with a passkey')
})
