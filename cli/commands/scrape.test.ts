import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { makeProfile } from '../../e2e/support/profile'
import { startSite } from '../../e2e/support/site'
import { version } from '../../package.json'

vi.setConfig({ testTimeout: 60_000 })

async function start() {
  const [profile, site] = await Promise.all([makeProfile(), startSite()])
  onTestFinished(async () => void (await Promise.all([profile.close(), site.close()])))
  site.serve('/list', '<li><a href="/tide">Tide</a></li><li><a href="/bare">Bare</a></li>')
  site.serve('/tide', '<p>High at noon</p>')
  site.serve('/bare', '<p></p>')
  const at = (name) => join(profile.dir, name)
  const target = (name, fields = {}) => ({
    'Feed.Path': at(name),
    'Feed.URL': [site.url('/list')],
    'Feed.IndexPattern': ['<li><a href="{link}">{title}</a>'],
    'Feed.ContentPattern': ['<p>{description}</p>'],
    ...fields,
  })
  const config = async (Targets, fields = {}) => {
    await writeFile(at('feeds.json'), JSON.stringify({ CacheDB: at('cache.db'), Targets, ...fields }))
    return at('feeds.json')
  }
  return { profile, site, at, target, config, text: (name) => readFile(at(name), 'utf8') }
}

test('a failed target leaves the others, its own file and gofeed’s database', async () => {
  const { profile, site, at, target, config, text } = await start()
  await Promise.all([writeFile(at('old.xml'), 'earlier'), writeFile(at('cache.db'), 'SQLite format 3')])
  const path = await config([
    target('old.xml', { 'Feed.URL': site.url('/gone') }),
    target('out/new.xml', { 'Feed.Description': 'Tides' }),
  ])
  const { code, stderr } = await profile.weir('scrape', '-z=0', path, '-l', at('log'))
  expect([code, await text('old.xml'), await text('cache.db')]).toEqual([1, 'earlier', 'SQLite format 3'])
  for (const messages of [stderr, await text('log')]) expect(messages).toMatch(/old\.xml is left as it was.*404/)
  expect(await text('out/new.xml')).toMatch(/<title>new\.xml<.*>Tides<.*High at noon/s)
  expect(await text('out/new.xml')).not.toContain('Bare')
})

test('-k keeps empty entries, and -a lets the cache stand in', async () => {
  const { profile, site, target, config, text } = await start()
  const path = await config([target('out.xml')])
  await profile.json('scrape', path)
  site.serve('/list', (_, response) => response.writeHead(500).end())
  expect((await profile.weir('scrape', '-a=false', path)).code).toBe(1)
  await profile.json('scrape', '-a=true', '-z', '0', '-c', '2', '-k', path)
  expect(await text('out.xml')).toContain('Bare')
  expect((await profile.weir('scrape', '-version')).stdout.trim()).toBe(version)
  expect((await profile.weir('scrape', '-z=12', path)).code).toBe(2)
})

test.each([
  [{ 'Feed.IndexPattern': ['<a>{title}</a>'] }, {}, 'Targets[0].Feed.IndexPattern: it needs a {link}'],
  [{ 'Feed.ContentPattern': ['p', 'div'] }, {}, 'Targets[0].Feed.ContentPattern: it has 2 entries'],
  [{ 'Request.Interval': 'soon' }, {}, 'Targets[0].Request.Interval: "soon" is not a number'],
  [{}, { CacheLifetime: '5 days' }, 'CacheLifetime: “5 days” is not a lifetime'],
])('a bad config names the file, the key and the cause: %j %j', async (fields, rootFields, message) => {
  const { profile, target, config } = await start()
  const path = await config([target('out.xml', fields)], rootFields)
  expect(await profile.weir('scrape', path)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${path}: ${message}`),
  })
})

test('targets become feeds once, even two of one page', async () => {
  const { profile, target, config } = await start()
  const path = await config([target('a.xml'), target('b.xml', { 'Feed.Title': 'All', 'Feed.ContentPattern': [] })])
  expect(await profile.json('import', 'gofeed', path)).toMatchObject({ feeds: ['a.xml', 'All'] })
  expect(await profile.json('import', 'gofeed', path)).toMatchObject({ feeds: [] })
  expect(await profile.json('refresh')).toMatchObject([{ newArticles: 1 }, { newArticles: 2 }])
})

test('weir feed adds and edits a page feed', async () => {
  const { profile, site } = await start()
  expect((await profile.weir('feed', 'add', site.url('/list'))).stderr).toContain('--page')
  expect(await profile.json('feed', 'add', site.url('/list'), '--page', '--name', 'Tides')).toMatchObject({
    articles: 2,
  })
  await profile.json('feed', 'edit', 'Tides', '--content', 'p')
  expect(await profile.json('article', 'list')).toContainEqual(expect.objectContaining({ text: 'High at noon' }))
})
