import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { rss } from '../../e2e/support/feed-xml'
import { makeProfile } from '../../e2e/support/profile'
import { startSite } from '../../e2e/support/site'
import { stopProcess } from '../../e2e/support/stop-process'
import { until } from '../../e2e/support/until'
import { projectDir } from '../../scripts/setup/commands'

const page = (words, links = '', head = '') =>
  `<!doctype html><html lang="ja-JP"><head>${head}<title>Title</title></head><body><nav><a href="/">Menu</a></nav><article><p>${words}</p>${links}</article></body></html>`

async function setUp(rules = '  - url_pattern: /a/', feeds = ['/feed.xml']) {
  const [profile, site] = await Promise.all([makeProfile(), startSite()])
  onTestFinished(async () => void (await Promise.all([site.close(), profile.close()])))
  const { dir } = profile
  const write = (name, content, mode = 0o644) => writeFileSync(join(dir, name), content, { mode })
  const listed = feeds.map((feed) => `  - ${feed.startsWith('/') ? site.url(feed) : feed}\n`).join('')
  write('rss.yml', `---\nfeed_urls:\n${listed}rules:\n${rules}\n`)
  function start(...args) {
    const child = spawn(process.execPath, [join(projectDir, 'dist', 'weir.js'), 'collect', ...args], { cwd: dir })
    onTestFinished(() => stopProcess(child))
    return child
  }
  async function run(...args) {
    const child = start('--once', ...args)
    const [stdout, stderr, [code]] = await Promise.all([text(child.stdout), text(child.stderr), once(child, 'exit')])
    return { stdout, stderr, code }
  }
  const files = () =>
    readdirSync(dir)
      .filter((name) => /^rss-\d+\.jsonl$/.test(name))
      .sort()
  const items = () =>
    files().flatMap((name) =>
      readFileSync(join(dir, name), 'utf8')
        .trimEnd()
        .split('\n')
        .map((line) => JSON.parse(line)),
    )
  const feedOf = (paths) =>
    rss(
      'News',
      paths.map((path) => ({ title: path, link: site.url(path) })),
    )
  const paths = () =>
    items()
      .map(({ url }) => url.replace(site.url('/'), '/'))
      .sort()
  return { profile, site, dir, write, start, run, files, items, feedOf, paths }
}

test('a three-page Japanese article becomes one line', async () => {
  const { site, run, items, files, feedOf } = await setUp(
    '  - name: 川\n    url_pattern: "/(?P<kind>pickup)/"\n    spider_name: read-more\n    args:\n      - "read_more=記事全文を読む"\n      - "read_next=次へ"\n      - source_contains=出典',
  )
  const head = `<meta property="og:title" content="川の堰"><meta property="article:published_time" content="2031-04-05T06:07:08+09:00">
    <script type="application/ld+json">{"@graph":[{"@type":"NewsArticle","author":[{"name":"編集部"}],"publisher":{"@id":"#p"}},{"@id":"#p","name":"川新聞"}]}</script>`
  const shiftJis = (html) =>
    Buffer.from(html.replace('二番目', '\x93\xf1\x94\xd4\x96\xda').replace('次へ', '\x8e\x9f\x82\xd6'), 'latin1')
  site.serve('/feed.xml', feedOf(['/pickup/1,2', '/other/9']))
  site.serve('/pickup/1,2', page('要約です。', '<a href="/articles/1">記事全文を読む</a>'))
  site.serve('/articles/1', page('春に 堰を上げた。', '<a href="?page=2">次へ</a>', head))
  site.serve('/articles/1?page=2', shiftJis(page('二番目', '<a href="?page=3">次へ</a>', '<meta charset="Shift_JIS">')))
  site.serve(
    '/articles/1?page=3',
    page('魚 &amp; 水。', '<nav><a href="/articles/1">次へ</a><a href="/cited">出典: 記録</a></nav>'),
  )
  site.serve('/cited', page('古い記録。'))

  const { code, stdout } = await run('-l', 'debug', '--json')
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { collected: 1, skipped: 1 }])
  expect(items()).toEqual([
    {
      acquired_time: expect.stringMatching(/^\d{4}-.*Z$/),
      body: '<main><p>春に 堰を上げた。</p><p>二番目</p><p>魚 &amp; 水。</p></main>',
      url: site.url('/articles/1'),
      lang: 'ja',
      author: '編集部',
      description: null,
      kind: 'NewsArticle',
      published_time: '2031-04-05T06:07:08+09:00',
      modified_time: null,
      site_name: '川新聞',
      title: '川の堰',
      item_type: 'ArticleItem',
      character_count: 15,
      sources: [expect.objectContaining({ body: '<main><p>古い記録。</p></main>', sources: [] })],
    },
  ])
  await run()
  expect(files()).toHaveLength(1)
})

test('a failed page comes back after a 304 or after leaving its feed, and a shared link comes once', async () => {
  const { site, run, paths, feedOf, write, dir } = await setUp(undefined, ['/feed.xml', 'local.xml'])
  write('old.db', 'SQLite format 3\0')
  site.serve('/feed.xml', feedOf(['/a/1', '/a/2', '/a/3']))
  write('local.xml', feedOf(['/a/1']))
  site.serve('/a/1', page('One'))
  expect((await run('-d', 'old.db')).code).toBe(1)
  site.serve('/a/2', page('Two'))
  await run('-d', 'old.db')
  expect(site.requests.findLast(({ path }) => path === '/feed.xml')?.status).toBe(304)
  expect(paths()).toEqual(['/a/1', '/a/2'])
  site.serve('/feed.xml', feedOf([]))
  site.serve('/a/3', page('Three'))
  expect((await run('-d', 'old.db')).code).toBe(0)
  expect(paths()).toEqual(['/a/1', '/a/2', '/a/3'])
  expect(readFileSync(join(dir, 'old.db'), 'utf8')).toBe('SQLite format 3\0')
})

test('kills lose nothing and repeat nothing', async () => {
  const { site, start, run, paths, feedOf } = await setUp()
  const all: string[] = []
  for (const delay of [0, 5, 15, 30, 60, 120, 250, 500]) {
    all.push(`/a/${delay}x`, `/a/${delay}y`)
    for (const path of all) site.serve(path, page(path))
    site.serve('/feed.xml', feedOf(all))
    const before = site.requests.length
    const child = start()
    const awaited = delay % 2 ? '/feed.xml' : `/a/${delay}y`
    await until(() => site.requests.slice(before).some(({ path }) => path === awaited), awaited)
    await sleep(delay / 5)
    child.kill('SIGKILL')
    await once(child, 'exit')
  }
  await run()
  expect(paths()).toEqual(all.sort())
}, 120_000)

test('it goes round, keeps a second collector out, and stops when told', async () => {
  const { site, start, run, paths, feedOf } = await setUp()
  for (const path of ['/a/1', '/a/2']) site.serve(path, page(path))
  site.serve('/feed.xml', feedOf(['/a/1']))
  const child = start('-i', '0.005', '-l', 'ERROR')
  await until(() => paths().length === 1, 'the first round')
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringMatching(/Another collector/) })
  site.serve('/feed.xml', feedOf(['/a/2', '/a/1']))
  await until(() => paths().length === 2, 'a later round')
  child.kill('SIGTERM')
  expect(await once(child, 'exit')).toEqual([0, null])
})

test('feed.yml makes a local feed, whose links go to a program, by command or after an import', async () => {
  const rule = '  - url_pattern: /a/\n    spider_name: ./spider.cjs\n    args: ["note=$(x) y"]'
  const { site, run, items, write, dir, profile } = await setUp(rule, ['made.xml'])
  write('spider.cjs', `#!${process.execPath}\nconsole.log(JSON.stringify({ got: process.argv.slice(2) }))`, 0o755)
  write(
    'feed.yml',
    `feed_config:\n  "${site.url('/list')}":\n    file_name: made.xml\n    xpath_href: //li/a/@href\n    xpath_title: //li/a/text()\n`,
  )
  site.serve('/list', '<ul><li><a href="/a/1?x=1&amp;y=;z">One &lt;1&gt;</a></ul>')
  const item = { got: [`urls=${site.url('/a/1?x=1&y=;z')}`, 'note=$(x) y'] }
  expect((await run()).code).toBe(0)
  expect(items()).toEqual([item])

  expect(await profile.json('import', 'rss-reader', join(dir, 'rss.yml'))).toMatchObject({
    programs: [join(dir, 'spider.cjs')],
  })
  expect(items()).toHaveLength(1)
  await profile.json('refresh')
  expect(items()).toEqual([item, item])
})

test.each([
  ['  - url_pattern: x\n    spider_name: sitemap', /rss\.yml: rules\[0\]\.spider_name: there is no spider “sitemap”/],
  ['  - url_pattern: x\n    spider_name: ./absent', /rules\[0\]\.spider_name: .*no such file/],
  ['  - url_pattern: x\n    args: [read_mor=a]', /rules\[0\]\.args\[0\]: read-more has no argument “read_mor”/],
  ['  - url_pattern: x\n    args: ["read_more_xpath=//a["]', /rules\[0\]\.args: read_more_xpath: .* not an XPath/],
  ['  - url_pattern: "("', /rules\[0\]\.url_pattern: /],
  ['  - name: x', /rules\[0\]\.url_pattern: it is missing/],
  ['  - url_pattern: "\\."', /rss\.yml, line 5: this is not valid YAML/],
])('a bad config is refused before anything is fetched: %j', async (rules, message) => {
  const { run, site } = await setUp(rules)
  expect(await run()).toMatchObject({ code: 1, stderr: expect.stringMatching(message) })
  expect(site.requests).toEqual([])
})
