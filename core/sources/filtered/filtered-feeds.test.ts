import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { itemOf, startCore } from '../../../e2e/support/core'
import { bytes, makeTorrent } from '../../../e2e/support/swarm'
import { DAY } from '../../../shared/util/units'
import { readRssFilterConfig } from '../../compat/rss-filter/config'

const block = (conditions) =>
  Object.entries(conditions).flatMap(([keyword, values]) => [values].flat().map((value) => ({ keyword, value })))
const sourceOf = (sources, conditions, more = {}) => ({
  kind: 'filtered',
  sets: [{ sources, blocks: [block(conditions)], ...more }],
})
const titlesIn = async ({ call }, feedId) =>
  (await call('articles.list', { query: { feedId } })).map(({ title }) => title)
const daysAgo = (days) => new Date(Date.now() - days * DAY)

describe('blocks', () => {
  const items = [
    {
      title: 'Red kite',
      categories: ['Birds', 'Local'],
      description: '<b>soars</b>',
      date: daysAgo(1),
      link: 'https://a.test/1',
    },
    { title: 'Red deer', categories: ['Mammals'], date: daysAgo(10), link: 'https://a.test/2' },
    { title: 'Red kite', categories: ['Birds'], date: daysAgo(20), link: 'https://a.test/2' },
    { title: 'Grey seal' },
  ]
  test.each([
    [[{ titleMatch: ['/deer/', '/seal/'] }], {}, [1, 3]],
    [[{ titleMatch: '/Red/', categoryMatch: '/^Birds$/' }], {}, [0, 2]],
    [[{ categoryMatchMust: ['/Birds/', '/Local/'] }], {}, [0]],
    [[{ categoryMatchNot: '/Birds/' }], {}, [1, 3]],
    [[{ descriptionMatch: '#<B>#i' }, { titleMatchNot: '/Red/' }], {}, [0, 3]],
    [[{ after: '-2 weeks', olderThan: '2d' }], {}, [1]],
    [[{ before: '5 days ago' }], { uniqueTitles: true }, [1, 3]],
    [[{}], { uniqueLinks: true }, [0, 1, 3]],
  ])('%j %j', async (blocks, more, kept) => {
    const core = await startCore()
    core.publish(items)
    const { first } = await core.call('feeds.previewFilter', {
      sets: [{ sources: [{ url: core.site.url('/feed.xml') }], blocks: blocks.map(block), ...more }],
    })
    expect(first).toEqual(
      kept.map((index) => ({
        title: items[index].title,
        published: items[index].date ? expect.stringContaining(items[index].date.toISOString().slice(0, 19)) : null,
      })),
    )
  })
})

test('it follows its sources, feeds the rules once, and never hands them a backlog', async () => {
  const core = await startCore()
  const { id: feedId } = await core.addFeed(['Moss old', 'Fern old'])
  await core.addRule({ mustContain: 'new|old' })
  const { id } = await core.call('feeds.add', {
    feed: { name: 'Green', source: sourceOf([{ feedId }], { titleMatch: '/moss/i' }) },
  })
  expect(await titlesIn(core, id)).toEqual(['Moss old'])

  await core.refresh(['Moss new', 'Moss old', 'Fern old'])
  expect(await titlesIn(core, id)).toEqual(['Moss new', 'Moss old'])
  await core.call('feeds.edit', { id, changes: { source: sourceOf([{ feedId }], { titleMatch: '/fern/i' }) } })
  await core.refresh()
  expect(await titlesIn(core, id)).toEqual(['Fern old'])
  expect((await core.call('history.page', {})).rows).toMatchObject([{ title: 'Moss new', status: 'added' }])
})

test('narrowed and then widened, it has its articles back as they were, and takes nothing twice', async () => {
  const core = await startCore()
  const { id: feedId } = await core.addFeed(['Fern read', 'Fern unread', 'Moss'])
  const { id } = await core.call('feeds.add', { feed: { source: sourceOf([{ feedId }], {}) } })
  await core.addRule({ feeds: [id] })
  await core.refresh(['Fern taken'])
  const list = () => core.call('articles.list', { query: { feedId: id, sort: 'title' } })
  await core.call('articles.mark', { ids: [(await list()).find(({ title }) => title === 'Fern read').id], read: true })
  const before = await list()

  await core.call('feeds.edit', { id, changes: { source: sourceOf([{ feedId }], { titleMatch: '/Moss/' }) } })
  expect(await titlesIn(core, id)).toEqual(['Moss'])
  await core.restart()
  await core.call('feeds.edit', { id, changes: { source: sourceOf([{ feedId }], {}) } })
  await core.refresh()
  expect(await list()).toEqual(before)
  expect((await core.call('history.page', {})).rows).toMatchObject([{ title: 'Fern taken' }])
})

test('a rule can read it alone, and its torrents are fetched with the source’s cookie', async () => {
  const core = await startCore()
  const { id: feedId } = await core.addFeed([], '/feed.xml', { access: { cookie: 'sid=abc' } })
  const { id } = await core.call('feeds.add', {
    feed: { source: sourceOf([{ feedId }], { titleMatchNot: '/fern/i' }) },
  })
  await core.addRule({ feeds: [id] })
  core.site.serve('/1.torrent', makeTorrent('moss', bytes(9)).torrent)
  await core.refresh([{ title: 'Moss', torrent: core.site.url('/1.torrent') }, 'Fern'])
  expect(await core.added()).toEqual(['Moss'])
  expect(core.site.requests.at(-1)).toMatchObject({ path: '/1.torrent', headers: { cookie: 'sid=abc' } })
})

test('one failed source leaves the rest, and its backlog is not news when it comes back', async () => {
  const core = await startCore()
  await core.addRule({})
  core.publish([{ ...itemOf('From A'), guid: '1' }], '/a.xml')
  core.site.serve('/b.xml', () => {})
  const sources = ['/a.xml', '/b.xml'].map((path) => ({ url: core.site.url(path) }))
  const feed = await core.call('feeds.add', {
    feed: { source: sourceOf(sources, {}, { timeoutSeconds: 1, userAgent: 'Sieve/1' }) },
  })
  expect(feed).toMatchObject({ articles: 1, error: expect.stringMatching(/b\.xml: the request timed out/) })
  expect(core.site.requests[0].headers['user-agent']).toBe('Sieve/1')

  await core.refresh([{ ...itemOf('Old from B'), guid: '1' }], '/b.xml')
  await core.refresh(['New from B'], '/b.xml')
  expect(await core.call('feeds.list', {})).toMatchObject([{ articles: 3, error: null }])
  expect(await core.added()).toEqual(['New from B'])
})

describe('a config', () => {
  async function read(text) {
    const path = join((await startCore()).profile.dir, 'birds.xml')
    await writeFile(path, text)
    return readRssFilterConfig(path)
  }
  const around = (line) =>
    `<config>\r\n<ruleSet>\r\n<source>https://a.test/rss</source>\r\n${line}\r\n</ruleSet></config>`

  test.each([
    ['<rules><titleMatch>/(red/</titleMatch></rules>', /birds\.xml, line 4: titleMatch does not read/],
    ['<rules><titleMatch>red</titleMatch></rules>', /line 4: titleMatch does not read.*delimiter/],
    ['<rules><before>whenever</before></rules>', /line 4: before does not read.*whenever/],
    ['<linkDuplicateRemove>maybe</linkDuplicateRemove>', /line 4: .*neither true nor false/],
    ['<timeout>soon</timeout>', /line 4: <timeout>/],
    ['<rules></rule>', /line 4: /],
  ])('with %s names the file, the place and the cause', (line, message) =>
    expect(read(around(line))).rejects.toThrow(message),
  )

  test('with a misspelt keyword says that it is ignored', async () => {
    const { warnings, sets } = await read(around('<rules><titelMatch>/red/</titelMatch></rules>'))
    expect(sets).toMatchObject([{ blocks: [] }])
    expect(warnings[0]).toMatch(/line 4: <titelmatch> is not a keyword/)
  })
})
