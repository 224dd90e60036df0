import { execFileSync } from 'node:child_process'
import { mkdir, writeFile } from 'node:fs/promises'
import { get } from 'node:http'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { fakeMagnet } from '../../../e2e/support/feed-xml'
import { startSite } from '../../../e2e/support/site'
import { until } from '../../../e2e/support/until'
import { parseFeed } from '../../sources/feed/parse-feed'

const FEEDPARSER = `import feedparser, json, sys
feed = feedparser.parse(sys.stdin.buffer.read())
print(json.dumps([feed.bozo, feed.version, [[e.title, e.id, [(x.href, x.length) for x in e.enclosures]] for e in feed.entries]]))`

async function withConfig() {
  const core = await startCore()
  const torrent = core.site.url('/1.torrent?a=1&b=2')
  core.publish([
    {
      title: 'Tom & "Jo" 1 < 2 ]]>',
      guid: 'one',
      torrent,
      size: 12_345,
      seeders: 7,
      date: new Date(0),
      categories: ['TV'],
      description: '<b>x</b>',
      extra: `<torrent:magnetURI>${fakeMagnet(1)}</torrent:magnetURI>`,
    },
    { title: 'Dropped', guid: 'two' },
  ])
  const config = `<config><title>Mine</title><ruleSet><source>${core.site.url('/feed.xml')}</source><source>${core.site.url('/gone.xml')}</source><rules><titleMatch>/Tom/</titleMatch></rules></ruleSet></config>`
  await mkdir(join(core.profile.configDir, 'config'))
  const path = join(core.profile.configDir, 'config', 'mine.xml')
  await Promise.all([writeFile(path, config), writeFile(join(core.profile.configDir, 'outside.xml'), config)])
  return { core, path, torrent }
}

async function serve({ profile }, ...flags) {
  let said = ''
  profile.spawn('serve', '--port', '0', ...flags).stdout.on('data', (data) => (said += data))
  return until(() => /Publishing feeds at (\S+)/.exec(said)?.[1], 'the server')
}

test('weir filter prints RSS 2.0 that another reader reads cleanly, with nothing of an item lost', async () => {
  const { core, path, torrent } = await withConfig()
  const { code, stdout, stderr } = await core.profile.weir('filter', path)
  expect([code, stderr]).toEqual([0, expect.stringMatching(/gone\.xml: the server answered 404/)])
  expect(JSON.parse(execFileSync('/usr/bin/python3', ['-c', FEEDPARSER], { input: stdout }))).toEqual([
    false,
    'rss20',
    [['Tom & "Jo" 1 < 2 ]]>', 'one', [[torrent, '12345']]]],
  ])

  const original = await (await fetch(core.site.url('/feed.xml'))).text()
  const itemsOf = (text) => parseFeed({ bytes: Buffer.from(text), url: torrent }).items
  expect(itemsOf(stdout)).toEqual([itemsOf(original)[0]])
})

test('weir serve publishes the config folder’s configs on loopback, with an ETag, and nothing outside it', async () => {
  const { core } = await withConfig()
  const base = await serve(core)
  expect(base).toMatch(/^http:\/\/127\.0\.0\.1:/)
  const answer = await fetch(`${base}?config=mine`)
  expect(await answer.text()).toContain('<title>Mine</title>')
  expect(
    (await fetch(`${base}?config=mine`, { headers: { 'if-none-match': answer.headers.get('etag') } })).status,
  ).toBe(304)

  for (const name of [
    '../outside',
    '..%2Foutside',
    '..%5Coutside',
    join(core.profile.configDir, 'outside'),
    'none',
    '',
  ]) {
    expect((await fetch(`${base}?config=${name}`)).status).toBe(404)
  }
  const rebound = await new Promise((done) => get(`${base}?config=mine`, { headers: { host: 'elsewhere.test' } }, done))
  expect(rebound.resume().statusCode).toBe(403)
})

test('any address but loopback needs a token, which readers must then send', async () => {
  const { core } = await withConfig()
  expect(await core.profile.weir('serve', '--port', '0', '--host', '0.0.0.0')).toMatchObject({
    code: 2,
    stderr: expect.stringMatching(/needs a token/),
  })
  const base = await serve(core, '--token', 'sesame')
  const statuses = ['', '&token=wrong', '&token=sesame'].map(
    async (token) => (await fetch(`${base}?config=mine${token}`)).status,
  )
  expect(await Promise.all(statuses)).toEqual([401, 401, 200])
})

test('an imported config is a filtered feed, published once that is switched on; a subscription never is', async () => {
  const { core, path } = await withConfig()
  const subscription = await core.addFeed([], '/private.xml')
  for (const feeds of [['Mine'], []])
    expect(await core.call('imports.run', { kind: 'rss-filter', path, dryRun: false })).toMatchObject({ feeds })
  core.weir.start()
  await core.refresh()
  const [, { id }] = await core.call('feeds.list', {})
  expect(await core.call('feeds.address', { id })).toMatchObject({ isPublished: false })

  await core.call('settings.set', { changes: { publish: true, publishPort: 0 } })
  const { url } = await core.call('feeds.address', { id })
  expect(await (await fetch(url)).text()).toContain('<guid isPermaLink="false">one</guid>')
  expect((await fetch(url.replace(id, subscription.id))).status).toBe(404)
})

test('a port that is in use is an error each time that publishing is asked for, until it is free', async () => {
  const [core, other] = await Promise.all([startCore(), startSite()])
  const { id: feedId } = await core.addFeed(['Kite'])
  const source = { kind: 'filtered' as const, sets: [{ sources: [{ feedId }], blocks: [[]] }] }
  const { id } = await core.call('feeds.add', { feed: { source } })
  core.weir.services.publisher.start()
  await core.call('settings.set', { changes: { publishPort: Number(new URL(other.url('/')).port) } })
  const publish = () => core.call('settings.set', { changes: { publish: true } })
  await expect(publish()).rejects.toThrow(/another program is using it/)
  await expect(publish()).rejects.toThrow(/another program is using it/)
  await core.call('settings.set', { changes: { autoDownload: false } })
  expect(await core.call('settings.publishing', {})).toEqual({ problem: expect.stringMatching(/another program/) })

  await other.close()
  await publish()
  expect(await core.call('settings.publishing', {})).toEqual({ problem: null })
  expect(await (await fetch((await core.call('feeds.address', { id })).url)).text()).toMatch(/Kite/)
})
