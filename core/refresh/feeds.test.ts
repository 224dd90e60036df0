import { readFile, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { itemOf, startCore } from '../../e2e/support/core'
import { rss } from '../../e2e/support/feed-xml'
import { until } from '../../e2e/support/until'
import { DAY, HOUR, MINUTE } from '../../shared/util/units'
import { readAddress } from '../articles/address'
import { dueAt, MAX_BACKOFF_MS } from './schedule'

const titles = async ({ call }) => (await call('articles.list', {})).map(({ title }) => title)
const fetches = ({ site }, path = '/feed.xml') => site.requests.filter((request) => request.path === path)

describe('refreshing', () => {
  test('an unchanged feed costs one request and no write, and read marks outlive a change', async () => {
    const core = await startCore()
    const { id } = await core.addFeed(['One'])
    await core.call('articles.markFeed', { feedId: id })
    await core.restart()
    const written = async () => (await stat(join(core.profile.configDir, `rss/articles/${id}.json`))).ino
    const before = await written()

    await core.refresh()
    expect(fetches(core)[1]).toMatchObject({
      status: 304,
      headers: { 'if-none-match': expect.any(String), 'if-modified-since': expect.any(String) },
    })
    core.site.serve('/feed.xml', `${rss('Renamed', [itemOf('One')])}\n`)
    await core.refresh()
    expect(await written()).toBe(before)

    await core.refresh(['Two', 'One'])
    expect(await core.call('articles.list', {})).toMatchObject([
      { title: 'Two', read: false },
      { title: 'One', read: true },
    ])
  })

  test('a stale build date does not hide a new item', async () => {
    const core = await startCore()
    const document = (items) =>
      rss('T', items.map(itemOf)).replace('<channel>', '<channel><lastBuildDate>1 Jan 2020</lastBuildDate>')
    core.site.serve('/feed.xml', document(['One']))
    await core.call('feeds.add', { feed: { url: core.site.url('/feed.xml') } })
    core.site.serve('/feed.xml', document(['Two', 'One']))
    await core.refresh()
    expect(await titles(core)).toEqual(['Two', 'One'])
  })

  test.each([
    ['a login page', '<html><input type=password></html>', /login page/],
    ['a cut-off feed', rss('T', [itemOf('Half')]).slice(0, -20), /cut off/],
  ])('%s becomes the status, and neither its content nor its validators are kept', async (_, body, error) => {
    const core = await startCore()
    await core.addFeed(['One'])
    core.site.serve('/feed.xml', body)
    await core.refresh()
    await core.refresh()
    expect(await core.call('feeds.list', {})).toMatchObject([{ error: expect.stringMatching(error) }])
    expect(fetches(core).map(({ status }) => status)).toEqual([200, 200, 200])
    expect(await titles(core)).toEqual(['One'])
  })

  test('a permanent redirect is remembered, and a passing one is not', async () => {
    const core = await startCore()
    await core.addFeed(['One'])
    core.publish(['One'], '/new.xml')
    for (const [status, path] of [
      [302, '/feed.xml'],
      [301, '/new.xml'],
    ]) {
      core.site.serve('/feed.xml', (_, response) => response.writeHead(status, { location: '/new.xml' }).end())
      await core.refresh()
      expect(await core.call('feeds.list', {})).toMatchObject([{ url: core.site.url(path) }])
    }
  })

  test('a long Retry-After is honoured after a restart', async () => {
    const core = await startCore()
    await core.addFeed(['One'])
    core.site.serve('/feed.xml', (_, response) => response.writeHead(429, { 'retry-after': '3600' }).end())
    await core.refresh()
    await core.restart()
    await core.refresh()
    expect(fetches(core)).toHaveLength(2)
  })

  test('passkeys stay out of statuses, errors, the log and the tables', async () => {
    const core = await startCore()
    const passkey = 'a1b2c3d4e5f6a7b8c9d0'
    await core.addRule({})
    await core.addFeed(
      [{ title: 'One', torrent: core.site.url(`/${passkey}/1.torrent`) }],
      `/feed.xml?passkey=${passkey}`,
      { name: 'Private' },
    )
    const refusal = await core
      .call('feeds.add', { feed: { url: core.site.url(`/gone?passkey=${passkey}`) } })
      .catch(String)
    await core.weir.close()
    const printed = await Promise.all(
      [
        ['feed', 'list'],
        ['log', '--json'],
        ['history', '--json'],
      ].map((args) => core.profile.weir(...args)),
    )
    expect(refusal).toMatch(/404/)
    expect(JSON.stringify([refusal, printed])).not.toContain(passkey)
  })
})

describe('the schedule', () => {
  test('each feed keeps its own interval, sleep costs one catch-up each, and one that hangs delays none', async () => {
    const core = await startCore()
    await core.addFeed([], '/quick.xml', { refreshMinutes: 5 })
    await core.addFeed([], '/usual.xml')
    await core.addFeed([], '/slow.xml', { refreshMinutes: 400 })
    await core.addFeed([], '/off.xml', { enabled: false })
    const counts = () => ['quick', 'usual', 'slow', 'off'].map((name) => fetches(core, `/${name}.xml`).length - 1)

    await core.passTime(6 * MINUTE)
    expect(counts()).toEqual([1, 0, 0, 0])
    await core.passTime(25 * MINUTE)
    expect(counts()).toEqual([2, 1, 0, 0])
    await core.passTime(8 * HOUR)
    await core.passTime(1000)
    expect(counts()).toEqual([3, 2, 1, 0])
    await core.passTime(-DAY)
    expect(counts()).toEqual([4, 3, 2, 0])

    core.site.serve('/quick.xml', () => {})
    core.publish(['Through'], '/usual.xml')
    void core.call('feeds.refresh', {})
    await until(async () => (await titles(core)).includes('Through'), 'the other feed’s article')
  })

  test('failures back off, and never stop', () => {
    const waits = [0, 1, 2, 3, 5000].map((failures) => dueAt({ checkedAt: 0, refreshMinutes: null, failures }, 30, 0))
    expect(waits).toEqual([30 * MINUTE, 30 * MINUTE, HOUR, 2 * HOUR, MAX_BACKOFF_MS])
  })
})

describe('adding', () => {
  test.each([
    ['feed://example.org/rss', 'https://example.org/rss'],
    ['feed:http://example.org/rss', 'http://example.org/rss'],
    [' example.org/rss#top ', 'https://example.org/rss'],
    ['localhost:9117/api', 'http://localhost:9117/api'],
    ['/srv/my feed.xml', 'file:///srv/my%20feed.xml'],
  ])('%s is read as an address', (typed, url) => expect(readAddress(typed)).toBe(url))

  test('a site’s address finds its feed, which is previewed before it is saved and noticed after', async () => {
    const core = await startCore()
    await core.addRule({ mustContain: 'moss' })
    core.publish(['Moss 2', 'Fern', 'Moss 1'])
    core.site.serve('/', '<html><link rel=alternate type="application/rss+xml" href="feed.xml"></html>')
    const feed = { url: core.site.url('/').replace('http://', '') }

    expect(await core.call('feeds.preview', { feed })).toMatchObject({
      total: 3,
      wouldTake: 2,
      subscribedAs: null,
      first: { length: 3 },
    })
    expect(await core.call('history.page', {})).toMatchObject({ total: 0 })
    expect(await core.call('feeds.add', { feed })).toMatchObject({ name: 'Feed feed', url: core.site.url('/feed.xml') })
    expect(fetches(core)).toHaveLength(1)
    expect(await core.call('feeds.preview', { feed })).toMatchObject({ subscribedAs: 'Feed feed' })
    await expect(core.call('feeds.add', { feed })).rejects.toThrow(/already subscribe/)
  })

  test('a local file is a feed, and one of ten thousand items is ordinary', async () => {
    const core = await startCore()
    const path = join(core.profile.dir, 'big.xml')
    await writeFile(
      path,
      rss(
        'Big',
        Array.from({ length: 10_000 }, (_, n) => itemOf(`Item ${n}.`)),
      ),
    )
    await core.addRule({ mustContain: '"item 9999"' })
    expect(await core.call('feeds.add', { feed: { url: path } })).toMatchObject({ articles: 500 })
    await writeFile(path, `${await readFile(path, 'utf8')}\n`)
    expect(await core.call('feeds.refresh', {})).toMatchObject([{ newArticles: 0 }])
    await core.refresh()
    expect(await core.added()).toEqual(['Item 9999.'])
  })
})
