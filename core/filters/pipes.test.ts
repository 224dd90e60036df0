import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startCore } from '../../e2e/support/core'
import { fakeMagnet } from '../../e2e/support/feed-xml'
import { makeProfile } from '../../e2e/support/profile'
import { until } from '../../e2e/support/until'
import { readFilter } from '../../shared/model/pipe-filter'

const COUNTED = 'echo run >> runs\n'

async function start() {
  const core = await startCore()
  const dir = join(core.profile.configDir, 'filters')
  mkdirSync(dir)
  const pipes = (filters, output = []) => ({
    filters: filters.map(readFilter),
    output: output.map(readFilter),
    options: {},
  })
  const articles = (feedId?) => core.call('articles.list', { query: { feedId } })
  const read = (name) => (existsSync(join(dir, name)) ? readFileSync(join(dir, name), 'utf8') : '')
  const script = (name, text) =>
    writeFileSync(join(dir, name), name.endsWith('.sh') ? `#!/bin/sh\n${text}\n` : text, { mode: 0o755 })
  return Object.assign(core, {
    pipes,
    articles,
    read,
    script,
    runs: () => read('runs').split('\n').length - 1,
    titles: async (feedId?) => (await articles(feedId)).map(({ title }) => title).sort(),
    status: async () => (await core.call('feeds.list', {}))[0].error,
    filtered: (items, ...filters) => core.addFeed(items, '/feed.xml', { pipes: pipes(filters) }),
    refilter: (id, ...filters) => core.call('feeds.edit', { id, changes: { pipes: pipes(filters) } }),
    merged: (feedId, own = pipes([])) =>
      core.call('feeds.add', {
        feed: {
          name: 'Merged',
          pipes: own,
          source: { kind: 'filtered', sets: [{ sources: [{ feedId }], blocks: [[]] }] },
        },
      }),
  })
}

function isAlive(pid) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', pid.trim()], { encoding: 'utf8' }).startsWith('Z')
  } catch (error) {
    if (error.status === 1) return false
    throw error
  }
}

test('Python, sed, XSLT, JavaScript and a command run in order, after the filters for all feeds', async () => {
  const core = await start()
  core.script('all.sed', 's|<title>Kite|& all|')
  core.script(
    'tag.py',
    `import sys, xml.etree.ElementTree as tree
entry = tree.parse(sys.stdin).getroot()
entry.find('{http://www.w3.org/2005/Atom}title').text += ' ' + sys.argv[2]
print('a remark', file=sys.stderr)
print(tree.tostring(entry, encoding='unicode'))`,
  )
  core.script(
    'tag.xslt',
    `<x:stylesheet version="1.0" xmlns:x="http://www.w3.org/1999/XSL/Transform" xmlns:a="http://www.w3.org/2005/Atom">
<x:output encoding="ISO-8859-1"/><x:param name="word"/>
<x:template match="@*|node()"><x:copy><x:apply-templates select="@*|node()"/></x:copy></x:template>
<x:template match="a:entry/a:title/text()"><x:value-of select="concat(., ' ', $word)"/></x:template></x:stylesheet>`,
  )
  core.script('tag.js', `console.log(require('fs').readFileSync(0, 'utf8').replace('xslt', 'xslt js'))`)
  await core.call('settings.set', { changes: { pipeFilters: [readFilter('all.sed')] } })
  const item = { title: 'Kite é鳶', description: 'a<br>b &nbsp;<b>c', torrent: fakeMagnet(1), size: 5e6, seeders: 7 }
  await core.filtered([item], 'tag.py?word=$(id)+;', 'tag.xslt?word=xslt', 'tag.js', 'cat')

  expect(await core.status()).toBe(null)
  const [article] = await core.articles()
  expect(article).toMatchObject({
    title: 'Kite all é鳶 $(id) ; xslt js',
    published: null,
    torrent: { url: fakeMagnet(1), size: 5e6, seeders: 7 },
  })
  expect(core.weir.services.articles.bodyOf(article.id)).toEqual({ html: item.description })
  expect(await core.call('log.list', {})).toContainEqual(
    expect.objectContaining({ level: 'error', message: expect.stringContaining('tag.py: a remark') }),
  )
  await core.call('settings.set', { changes: { theme: 'dark' } })
  expect(readFileSync(join(core.profile.configDir, 'settings.json'), 'utf8')).not.toContain('all.sed')
})

test('an entry is piped once, whatever its counts and tokens do, until the script changes', async () => {
  const core = await start()
  const items = (token, seeders) =>
    ['Kite', 'Crow'].map((title, id) => ({
      title,
      guid: title,
      seeders,
      description: `<b>Seeders:</b> ${seeders}`,
      torrent: core.site.url(`/get.torrent?id=${id}&passkey=${token}`),
    }))
  core.script('f.sh', `${COUNTED}sed '/Crow/d; s/get.torrent/mirror.torrent/'`)
  await core.filtered(items('first111', 1), 'f.sh')
  await core.restart()
  await core.refresh(items('second22', 9))
  expect(core.runs()).toBe(2)
  expect(await core.articles()).toMatchObject([
    { torrent: { url: core.site.url('/mirror.torrent?id=0&passkey=second22'), seeders: 9 } },
  ])

  await core.refresh()
  expect(core.site.requests.at(-1).status).toBe(304)
  core.script('f.sh', `${COUNTED}sed /Kite/d`)
  await core.refresh()
  expect([core.runs(), await core.titles()]).toEqual([4, ['Crow']])
})

test('a rewritten article keeps its id and read mark, and gets its title back with the filter gone', async () => {
  const core = await start()
  core.script('all.sed', 's/Kite/Milan/g; s/example.org/example.net/g')
  const { id } = await core.addFeed([{ title: 'Kite', link: 'https://example.org/kite' }])
  const [article] = await core.articles()
  await core.call('articles.mark', { ids: [article.id], read: true })
  await core.refilter(id, 'all.sed')
  expect(await core.articles()).toMatchObject([
    { id: article.id, title: 'Milan', link: 'https://example.net/kite', read: true },
  ])
  await core.restart()
  await core.refilter(id)
  expect(await core.articles()).toMatchObject([{ id: article.id, title: 'Kite', read: true }])
})

test.each(['its feed', 'a filtered feed'])(
  'a dropped entry returns with its read mark, and is news to a rule on %s only if no rule ever saw it',
  async (where) => {
    const core = await start()
    core.script('f.sh', 'cat')
    const { id } = await core.filtered(['Kite', 'Crow'], 'f.sh')
    const merged = await core.merged(id)
    await core.addRule({ feeds: [where === 'its feed' ? id : merged.id] })
    const kites = (await core.articles()).filter(({ title }) => title === 'Kite').map((article) => article.id)
    await core.call('articles.mark', { ids: kites, read: true })
    const before = await core.articles()

    core.script('f.sh', 'true')
    await core.refresh(['Wren', 'Kite', 'Crow'])
    core.script('f.sh', 'exit 1')
    await core.refresh(['Kite', 'Crow'])
    expect([await core.status(), await core.titles()]).toEqual([null, []])
    await core.restart()
    core.script('f.sh', 'cat')
    await core.refresh()
    expect((await core.articles()).filter(({ title }) => title !== 'Wren')).toEqual(before)
    expect(await core.added()).toEqual(['Wren'])
  },
)

test('a dropped entry of an imported feed’s backlog is no news when a filter lets it in', async () => {
  const core = await start()
  await core.addRule({})
  const { id } = await core.filtered([], 'regexp_sifter.py?exclude=Crow')
  await core.weir.services.feeds.edit(id, { skipBacklog: true })
  await core.refresh(['Crow'])
  await core.refilter(id)
  await core.refresh()
  expect([await core.titles(), await core.added()]).toEqual([['Crow'], []])
})

test('a filter that breaks leaves the stored articles as they are', async () => {
  const core = await start()
  core.script('f.sh', 'cat')
  await core.filtered(['Kite'], 'f.sh')
  core.script('f.sh', 'missingcommand | sed s/a/b/')
  await core.refresh()
  expect([await core.titles(), await core.status()]).toEqual([['Kite'], expect.stringContaining('missingcommand')])
})

test.each([
  [null, 'is missing'],
  ['echo oops >&2; exit 1', 'exited with 1: oops'],
  ['missingcommand | sed s/a/b/', 'printed only an error: .*missingcommand'],
  ['echo oops >&2', 'printed only an error: oops'],
  ['exit 3', 'exited with 3'],
  ['kill -9 $$', 'was ended by SIGKILL'],
  ['yes', 'printed more than'],
  ['echo hello', 'no Atom entry'],
  ['head -c 200', 'no Atom entry'],
  ['echo "<html/>"', 'its root is <html>'],
])('an entry waits for a filter that does %s, past a restart and its leaving the feed', async (text, cause) => {
  const core = await start()
  await core.addRule({ mustContain: 'Kite' })
  if (text) core.script('f.sh', text)
  await core.filtered(['Kite'], 'f.sh')
  expect(await core.status()).toMatch(new RegExp(`^1 entry waits: the filter f.sh .*${cause}`))
  expect([await core.titles(), await core.added()]).toEqual([[], []])
  await core.refresh([])
  await core.restart()
  core.script('f.sh', 'cat')
  await core.refresh()
  expect([await core.status(), await core.added()]).toEqual([null, ['Kite']])
})

test('a silent exit with 1 drops the entry, and its stored copies', async () => {
  const core = await start()
  core.script('f.sh', 'exit 1')
  const { id } = await core.addFeed(['Kite'])
  await core.merged(id)
  await core.refilter(id, 'f.sh')
  await core.refresh()
  expect([await core.status(), await core.titles()]).toEqual([null, []])
})

test('a filter that hangs is tried twice for 500 entries, and its children end with it', async () => {
  const core = await start()
  await core.call('settings.set', { changes: { pipeTimeoutSeconds: 1 } })
  core.script('f.sh', `${COUNTED}sleep 600 & echo $! > child; wait`)
  await core.filtered(
    Array.from({ length: 500 }, (_, at) => `Kite ${at}`),
    'f.sh',
  )
  expect([core.runs(), await core.status()]).toEqual([2, '500 entries wait: the filter f.sh did not finish in 1 s'])
  await until(() => !isAlive(core.read('child')))
})

test('entries that hang a filter do not keep the others waiting', async () => {
  const core = await start()
  await core.call('settings.set', { changes: { pipeTimeoutSeconds: 1 } })
  const stuck = 'a'.repeat(60)
  await core.filtered([`${stuck}1`, `${stuck}2`, 'Kite'], 'regexp_sifter.py?exclude=(a%2B)%2Bb')
  await core.refresh()
  expect([await core.titles(), await core.status()]).toEqual([['Kite'], expect.stringContaining('2 entries wait')])
})

test('closing ends a running filter, and its entry goes through later', async () => {
  const core = await start()
  core.script('f.sh', 'echo $$ > child; exec sleep 600')
  await core.filtered([], 'f.sh')
  core.publish(['Kite'])
  const { refresher, feeds } = core.weir.services
  void refresher.refresh(feeds.all[0])
  await until(() => core.read('child'))
  await core.restart()
  await until(() => !isAlive(core.read('child')))
  core.script('f.sh', 'cat')
  await core.refresh([])
  expect(await core.titles()).toEqual(['Kite'])
})

test('a filtered feed runs its own filters, and not those for all feeds again', async () => {
  const core = await start()
  core.script('all.sed', 's/<title>Kite/&!/')
  core.script('own.sed', 's/<title>Kite/<title>Red Kite/')
  await core.call('settings.set', { changes: { pipeFilters: [readFilter('all.sed')] } })
  const merged = await core.merged((await core.addFeed(['Kite'])).id, core.pipes(['own.sed']))
  expect(await core.titles(merged.id)).toEqual(['Red Kite!'])
})

test('output filters change what is published, and a tee only its file', async () => {
  const core = await start()
  core.script('list.tmpl', '<TMPL_LOOP Items><TMPL_VAR title>;</TMPL_LOOP>')
  core.script('loud.sed', 's/<title>Kite/<title>KITE/')
  const { id } = await core.merged(
    (await core.addFeed(['Kite & co'])).id,
    core.pipes([], ['list.tmpl>list.txt', 'loud.sed']),
  )
  await core.refresh(['Wren', 'Kite & co'])
  expect(readFileSync(join(core.profile.configDir, 'output', 'list.txt'), 'utf8')).toBe('Wren;Kite &amp; co;')

  await core.weir.services.publisher.force({ port: 0 })
  const { url } = await core.call('feeds.address', { id })
  const reader =
    'import feedparser,sys; f=feedparser.parse(sys.stdin.buffer.read()); print(int(f.bozo), *[e.title[:4] for e in f.entries])'
  expect(execFileSync('/usr/bin/python3', ['-c', reader], { input: await (await fetch(url)).text() }).toString()).toBe(
    '0 Wren KITE\n',
  )
  core.script('loud.sed', 'nonsense(')
  const failed = await fetch(url)
  expect([failed.status, await failed.text()]).toEqual([
    500,
    expect.stringContaining('the filter loud.sed exited with 1'),
  ])
})

test('the command adds, tries, lists and removes filters', async () => {
  const { site, publish } = await startCore()
  const profile = await makeProfile()
  onTestFinished(profile.close)
  publish(['Kite', 'Crow'])
  await profile.json('feed', 'add', site.url('/feed.xml'), '--name', 'Birds', '--pipe', 'regexp_sifter.py?exclude=Crow')
  await profile.json('pipe', 'add', 'regexp_sifter.py', '--all', '--param', 'require=\\w+')
  expect(await profile.json('pipe', 'list')).toMatchObject([
    { feed: null, parameters: { require: '\\w+' } },
    { feed: 'Birds' },
  ])
  expect((await profile.weir('pipe', 'try', 'Birds', '--entry', 'crow')).stdout).toMatch(
    /<title>Crow<.*Dropped by regexp_sifter/s,
  )
  expect((await profile.weir('pipe', 'add', 'cat>copy', '--feed', 'Birds')).code).toBe(2)
  await profile.json('pipe', 'remove', '1', '--feed', 'Birds')
  expect(await profile.json('article', 'list')).toHaveLength(2)
})
