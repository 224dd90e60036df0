import { expect, test, vi } from 'vitest'
import { startBrowserCore } from '../../../e2e/support/browser-core'
import { bytes, makeTorrent } from '../../../e2e/support/torrent'
import { calls } from '../../../shared/api/api'
import { FEED_FIELDS, isChangeable, isForBrowsers, SETTING_FIELDS } from '../../../shared/api/browser-access'
import { feedDraftSchema } from '../../../shared/model/feed'
import { admitFields, showFields } from './fields'

const names = Object.keys(calls)
const open = names.filter(isForBrowsers)

test('every call that is not declared open is refused', async () => {
  const { browser } = await startBrowserCore()
  const closed = names.filter((name) => !isForBrowsers(name))
  expect(closed).toEqual(expect.arrayContaining(['pipes.try', 'backups.restore', 'notices.add', 'clients.test']))
  for (const name of closed) await expect(browser.call(name, {}), name).rejects.toThrow('A browser may not')
  await expect(browser.call('constructor', {})).rejects.toThrow('no call named')
})

test('the open calls take no input that has not been judged', () => {
  const harmless =
    `addNames addNumberings again among anchor anyway articleId as choice chosenId cursor deleteFiles dryRun
    feedId filter followedOnly id ids inOrder infoHash infoHashes isByChoosing key kind latest limit offset place query
    quick read removeNames removeSeasons repair skip skipFiles takeId ticket title to torrentsOnly unplacedOnly want words
    yes`.split(/\s+/)
  const others = open.flatMap((name) =>
    Object.keys(calls[name].input.shape).flatMap((input) => (harmless.includes(input) ? [] : `${name}:${input}`)),
  )
  const guarded = `feeds.preview:feed feeds.propose:url feeds.propose:access feeds.previewPage:source
    feeds.previewPage:access feeds.previewFilter:sets feeds.add:feed feeds.edit:changes feeds.editMany:changes
    rules.add:rule rules.edit:changes rules.editMany:changes rules.countCaught:changes rules.preview:rule
    shows.follow:rule library.example:rule offers.open:from offers.accept:placement transfers.move:folder
    places.list:path imports.run:path exports.run:path settings.set:changes`
  const namingNoFile = `feeds.caught:folder folders.rename:path folders.remove:path articles.ids:from shows.draft:from
    offers.place:choices`
  expect(others.sort()).toEqual(`${guarded} ${namingNoFile}`.split(/\s+/).sort())
})

test('every setting that is not declared open is refused, and may be sent back as it was shown', async () => {
  const { browser, call } = await startBrowserCore()
  await call('settings.set', { changes: { publishToken: 'kept', pipeTimeoutSeconds: 7 } })
  const before = await call('settings.get', {})
  for (const key of Object.keys(before).filter((key) => !isChangeable(SETTING_FIELDS[key])))
    await expect(browser.call('settings.set', { changes: { [key]: 'other' } }), key).rejects.toThrow('changed only')
  await browser.call('settings.set', { changes: { ...(await browser.call('settings.get', {})), theme: 'dark' } })
  expect(await call('settings.get', {})).toEqual({ ...before, theme: 'dark' })
})

test('a field that is new, at any depth, is neither shown nor taken', () => {
  const blank = feedDraftSchema.parse({})
  const additions = [
    { later: 'x-new' },
    { access: { ...blank.access, later: 'x-new' } },
    { fullText: { ...blank.fullText, later: 'x-new' } },
    { source: { kind: 'page', listings: [{ url: '', later: 'x-new' }] } },
    { source: { kind: 'filtered', sets: [{ sources: [{ later: 'x-new' }] }] } },
  ]
  for (const addition of additions) {
    expect(JSON.stringify(showFields(FEED_FIELDS, { ...blank, ...addition }, blank))).not.toContain('x-new')
    expect(() => admitFields(FEED_FIELDS, { ...blank, ...addition }, blank, blank)).toThrow(
      'later: can be changed only',
    )
  }
})

test('no stored secret comes out of any open call, error or event', async () => {
  const { browser, call, site, publish, addRule, weir } = await startBrowserCore()
  const events = []
  browser.subscribe((event) => events.push(event))
  const secret = (place) => `planted7${place}`
  const key = secret('passkey')
  const tracker = site.url(`/announce?passkey=${secret('tracker')}`)
  const torrent = makeTorrent('Tide.S01E01.mkv', bytes(100), { tracker })
  site.serve('/one.torrent', torrent.torrent)
  const link = site.url(`/one.torrent?passkey=${key}`)
  const magnet = `magnet:?xt=urn:btih:${'a'.repeat(40)}&tr=${encodeURIComponent(tracker)}`
  const description = `Your key is ${key}, your cookie ${secret('cookie')}. Get ${link}`
  publish([
    { title: 'Tide S01E01', guid: link, link: site.url(`/page?authkey=${secret('page')}`), torrent: link, description },
    { title: 'Tide S01E02', torrent: magnet },
    { title: link, torrent: site.url(`/gone.torrent?token=${secret('gone')}`) },
  ])
  const access = {
    cookie: `pass=${secret('cookie')}`,
    headers: { 'x-key': secret('header') },
    username: secret('user'),
    password: secret('password'),
    userAgent: secret('agent'),
  }
  const filters = [{ program: 'regexp_sifter.py', parameters: { exclude: secret('parameter') } }]
  const url = site.url(`/feed.xml?passkey=${key}`)
  const searchUrl = site.url(`/feed.xml?q={query}&apikey=${secret('search')}`)
  const feed = await call('feeds.add', { feed: { url, access, searchUrl, pipes: { filters } } })
  const sets = [
    { sources: [{ url: site.url(`/gone.xml?key=${secret('source')}`) }, { feedId: feed.id }], blocks: [[]] },
  ]
  const filtered = await call('feeds.add', { feed: { source: { kind: 'filtered', sets } } })
  await call('clients.add', {
    client: { name: 'Box', type: 'qbittorrent', url: site.url('/'), user: secret('boxuser'), password: secret('box') },
  })
  await call('notices.add', {
    target: { name: 'Hook', type: 'webhook', url: site.url(`/${secret('hook')}`), token: secret('bearer') },
  })
  const torrentProxy = site.url('').replace('http://', `socks5://me:${secret('proxy')}@`)
  await call('settings.set', {
    changes: { publishToken: secret('publish'), mediaServerToken: secret('media'), pipeFilters: filters },
  })
  const rule = await addRule({ mustContain: 'Tide' })
  const ids = (await call('articles.list', {})).map(({ id }) => id)
  const takes = await browser.call('articles.download', { ids })
  expect(takes.map(({ status }) => status).sort()).toEqual(['added', 'added', 'failed'])
  weir.start()
  const trackersOf = async () => (await browser.call('transfers.details', torrent)).trackers.map(({ url }) => url)
  await vi.waitFor(async () => expect(await trackersOf()).toEqual([site.url('/announce?passkey=***')]), 20_000)
  await call('settings.set', { changes: { torrentProxy } })
  weir.services.log.alert(`Cannot read ${url}`)

  const common = { offset: 0, limit: 50, to: 9, words: 'Tide', ticket: 't', rule, sets: [], title: 'Tide S01E01' }
  const inputs = [
    ...[feed.id, filtered.id, rule.id, ...ids, ...takes.map(({ id }) => id)].map((id) => ({ id, ids: [id] })),
    ...ids.map((articleId) => ({ from: { articleId } })),
    { infoHash: torrent.infoHash, kind: 'opml' },
    { infoHash: 'a'.repeat(40), kind: 'rules' },
  ]
  const answers = new Map()
  const isRemoval = (name) => /remove/i.test(name)
  for (const name of [...open.filter((name) => !isRemoval(name)), ...open.filter(isRemoval), 'log.list', 'undo.list'])
    for (const input of inputs) {
      const answer = await browser.call(name, { ...common, ...input }).catch((error) => error.message)
      answers.set(name, (answers.get(name) ?? '') + JSON.stringify(answer))
    }
  for (const [name, text] of answers) expect(text, name).not.toContain('planted7')
  for (const name of ['feeds.list', 'feeds.draft', 'articles.get', 'articles.links', 'log.list'])
    expect(answers.get(name), name).toContain('***')
  expect(JSON.stringify(events)).toContain('***')
  expect(JSON.stringify(events)).not.toContain('planted7')
}, 60_000)
