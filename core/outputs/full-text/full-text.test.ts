import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { fakeMagnet } from '../../../e2e/support/feed-xml'
import { startSite } from '../../../e2e/support/site'
import { bytes, makeTorrent } from '../../../e2e/support/torrent'
import { until } from '../../../e2e/support/until'
import { looksLikeRelease } from '../../../shared/release/looks-like'
import { chooseTorrent } from '../../takes/details-page'

const prose = (word) =>
  `The ${word} part tells how the keepers, one by one, raised the weir before the spring flood came down.`
const page = (word, links = '') =>
  `<!doctype html><title>Weirs</title><nav><a href="/">Front page</a></nav><article><p>${prose(word)}</p><p>Fish &lt;b&gt; swim.</p>${links}</article><aside>Buy our boots today</aside><script>document.write('ran')</script>`
const post = (path) => ({ title: `Post ${path}`, guid: path, link: `/blog/${path}`, description: 'A teaser' })
const automatic = (more = {}) => ({ fullText: { automatic: true, readMore: [], nextPage: [], maxPages: 10, ...more } })
const hits = (core, path) => core.site.requests.filter((request) => request.path === path).length
async function fullTextOf(core, filter) {
  await core.call('pages.settled', {})
  const [{ id }] = await core.call('articles.list', { query: { filter } })
  return core.call('fullText.get', { id })
}

describe('full text', () => {
  test('follows "read more" and the pages, once, and outlives refreshes and restarts', async () => {
    const core = await startCore()
    core.site.serve('/blog/one', page('teasing', '<a href="/whole">Read more »</a>'))
    core.site.serve('/whole', page('first', '<a href="?page=2">Next</a>'))
    core.site.serve('/whole?page=2', page('second', '<a href="/whole#top">Next page</a>'))
    const feed = await core.addFeed([post('one')], '/feed.xml', automatic())
    const text = [prose('first'), 'Fish <b> swim.', prose('second'), 'Fish <b> swim.'].join('\n\n')
    expect(await fullTextOf(core, 'one')).toMatchObject({ text, pages: 2, problem: null })

    await core.restart()
    await core.refresh([post('two'), { ...post('one'), description: 'Reworded' }])
    expect(await fullTextOf(core, 'one')).toMatchObject({ text })
    expect([hits(core, '/blog/one'), hits(core, '/whole')]).toEqual([1, 1])
    await core.call('feeds.remove', { id: feed.id })
    await core.call('pages.settled', {})
    expect(readdirSync(join(core.profile.configDir, 'rss', 'full-texts'))).toEqual([])
  })

  test('keeps to the page limit, the site and the story', async () => {
    const [core, other] = await Promise.all([startCore(), startSite()])
    core.site.serve('/blog/long', ({ url = '' }, response) =>
      response.end(page(url, `<a href="?page=${url.length}${url.split('=')[1] ?? ''}">Next page</a>`)),
    )
    core.site.serve(
      '/blog/away',
      page('away', `<a href="${other.url('/2')}">Next page</a><a href="/out">Next page</a>`),
    )
    core.site.serve('/out', (_, response) => response.writeHead(302, { location: other.url('/2') }).end())
    core.site.serve('/blog/story', page('story', '<a href="/blog/long">Next</a>'))
    await core.addFeed(['long', 'away', 'story'].map(post), '/feed.xml', automatic({ maxPages: 3 }))
    expect(await fullTextOf(core, 'long')).toMatchObject({ pages: 3, problem: expect.stringMatching(/limit of 3/) })
    expect(await fullTextOf(core, 'away')).toMatchObject({ pages: 1, problem: null })
    expect(await fullTextOf(core, 'story')).toMatchObject({ pages: 1 })
    expect(other.requests).toEqual([])
    await other.close()
  })

  test('says why a page failed, and tries again only if the site was down', async () => {
    const core = await startCore()
    core.site.serve('/blog/down', (_, response) => response.writeHead(500).end())
    await core.addFeed([post('down'), post('gone')], '/feed.xml', automatic())
    expect(await fullTextOf(core, 'gone')).toMatchObject({ text: null, problem: expect.stringMatching(/404/) })
    core.site.serve('/blog/down', page('late'))
    await core.refresh()
    expect((await fullTextOf(core, 'down')).text).toContain(prose('late'))
    expect(hits(core, '/blog/gone')).toBe(1)
  })

  test('holds up no rule', async () => {
    const core = await startCore()
    core.site.serve('/blog/stuck', () => {})
    await core.addRule({ mustContain: 'reef' })
    await core.addFeed([post('stuck')], '/feed.xml', automatic())
    await until(() => hits(core, '/blog/stuck'), 'the page to be asked for')
    await core.refresh(['Reef.S01E01.1080p', post('stuck')])
    expect(await core.added()).toEqual(['Reef.S01E01.1080p'])
  })
})

describe('a details page', () => {
  const title = 'Amber.Harbor.S01E02.1080p.WEB-GRP'
  const magnet = (n, name = '') => `${fakeMagnet(n)}${name && `&dn=${name}`}`
  const a = (link, text = 'Download') => `<a href="${link}">${text}</a>`
  const url = 'http://site.test/details.php?id=12'

  test.each([
    ['the only one', a(magnet(1)), magnet(1)],
    ['the one outside the sidebar', `<div id="sidebar">${a(magnet(2))}</div>${a(magnet(1))}`, magnet(1)],
    ['the one with its name', a(magnet(2, title.replace('E02', 'E03'))) + a(magnet(1, title)), magnet(1, title)],
    [
      'the one with its number',
      a('download.php?id=13') + a('download.php?id=12'),
      'http://site.test/download.php?id=12',
    ],
    [
      'the one in its row',
      `<table><tr><td>${title.replace('1080', '720')}<td>${a(magnet(2))}<tr><td>${title}<td>${a(magnet(1))}</table>`,
      magnet(1),
    ],
    ['the file before the magnet', a(magnet(1)) + a('/f/7.torrent'), 'http://site.test/f/7.torrent'],
    ['one that is only written out', `<input value="${magnet(1)}">`, magnet(1)],
    ['none from a sidebar', `<aside>${a(magnet(2))}</aside>`, null],
    ['none of another show', a(magnet(2, title.replace('Amber', 'Umber'))), null],
    ['none of a longer-named show', a(magnet(2, title.replace('Harbor', 'Harbor.Nights'))), null],
    ['no repack', a(magnet(2, title.replace('1080p', 'REPACK.1080p'))), null],
    ['no season pack', a(magnet(2, title.replace('E02', ''))), null],
    ['none of two unnamed', a(magnet(1)) + a(magnet(2)), null],
  ])('gives %s', (_, html, expected) => {
    const { file, magnet } = chooseTorrent(
      { url, bytes: Buffer.from(`<h1>${title}</h1><div>${html}</div>`) },
      { title, link: url },
    )
    expect(file ?? magnet).toBe(expected)
  })

  test.each([
    [title, true],
    ['Amber Harbor S01E02', true],
    ['[Kelp] Reef Tales - 05', true],
    ['Quiet Reef (2031) [1080p]', true],
    ['Amber Harbor S01E02 recap', false],
    ['The best 4K screens of 2031', false],
    ['Episode 12: on rivers', false],
    ['10 things we learnt in 2031', false],
  ])('is looked for behind “%s”: %s', (text, expected) => expect(looksLikeRelease(text)).toBe(expected))

  test('is fetched only for what a rule wants, with the cookie, as the preview says', async () => {
    const core = await startCore()
    const other = title.replace('E02', 'E03')
    core.site.serve('/details.php?id=1', `<form><input type="password"></form>${a('download.php?id=1')}`)
    core.site.serve('/download.php', makeTorrent(`${title}.mkv`, bytes(1000)).torrent)
    core.site.serve('/details.php?id=2', `<div>${a(magnet(1))}${a(magnet(2))}</div>`)
    const items = [title, other, 'Quiet.Reef.S01E01.720p'].map((name, at) => ({
      title: name,
      link: `/details.php?id=${at + 1}`,
    }))
    const blog = { title: 'Amber Harbor, a walk', link: '/blog/a-walk' }
    const { id } = await core.addFeed([...items, blog], '/feed.xml', { access: { cookie: 'uid=7' } as never })
    const rule = { name: 'Amber', mustContain: 'amber' }
    const reasons = async () =>
      JSON.stringify(await core.call('rules.preview', { rule })).match(/link will be tried/g)?.length ?? 0
    expect(await reasons()).toBe(2)
    for (const [detailsPages, count] of [
      ['always', 3],
      ['never', 0],
      ['releases', 2],
    ] as const) {
      await core.call('feeds.edit', { id, changes: { detailsPages } })
      expect(await reasons()).toBe(count)
    }
    expect(core.site.requests).toHaveLength(1)

    await core.addRule(rule)
    await core.call('rules.run', {})
    await core.call('rules.settled', {})
    expect(await core.added()).toEqual([title])
    expect((await core.call('history.page', { filter: 'E03' })).rows).toMatchObject([
      { status: 'refused', reason: 'its page offers 2 torrents, and none is plainly this article’s' },
    ])
    expect(core.site.requests.map(({ path, headers }) => `${path} ${headers.cookie}`).sort()).toEqual(
      ['/details.php?id=1', '/details.php?id=2', '/download.php?id=1', '/feed.xml'].map((path) => `${path} uid=7`),
    )
  })
})
