import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { itemOf, startCore } from '../../../e2e/support/core'
import { listenOnLoopback } from '../../../e2e/support/loopback'
import { writeQbittorrentProfile } from '../../../e2e/support/qbittorrent-profile'

const RSS_ON =
  '[RSS]\nSession\\EnableProcessing=true\nAutoDownloader\\EnableProcessing=true\nSession\\RefreshInterval=2\n'
const DATE = '04 Mar 2020 10:00:00 +0000'
const stored = (title, isRead = false) => ({ id: title, title, date: DATE, torrentURL: itemOf(title).torrent, isRead })
const run = (core, path, dryRun = false) => core.call('imports.run', { kind: 'qbittorrent', path, dryRun })
const write = (core, profile, layout?) =>
  writeQbittorrentProfile(join(core.profile.dir, 'old'), { url: core.site.url('/feed.xml'), ...profile }, layout)
const rows = async (core) => (await core.call('articles.page', { query: {}, offset: 0, limit: 50 })).rows

test('articles keep their read state through the first refresh, which takes nothing', async () => {
  const core = await startCore()
  await core.call('settings.set', { changes: { autoDownload: false } })
  const file = core.site.url('/get/7')
  const bare = { id: file, title: 'Bare', date: DATE, torrentURL: file, description: 'Size: 2 GB' }
  const path = await write(core, {
    conf: RSS_ON,
    rules: { All: {} },
    articles: [stored('Read', true), stored('Unread'), bare],
  })
  expect(await run(core, path, true)).toMatchObject({ feeds: ['Tides'], articles: 3, handled: 1 })
  expect(await core.call('feeds.list', {})).toEqual([])
  await run(core, path)
  expect(await core.call('settings.get', {})).toMatchObject({
    autoDownload: true,
    refreshMinutes: 5,
    engineEnabled: true,
  })

  await core.refresh(['Read', 'Unread', { title: 'Bare', torrent: file, size: 2_000_000_123 }, 'Older'])
  const states = (await rows(core)).map(({ title, read }) => `${title} ${read}`)
  expect(states.sort()).toEqual(['Bare false', 'Older true', 'Read true', 'Unread false'])
  await core.refresh(['New', 'Read'])
  expect(await core.added()).toEqual(['New'])
})

test.each([false, true])('what was handled is never taken (the feed was here already: %s)', async (wasHere) => {
  const core = await startCore()
  if (wasHere) await core.addFeed([])
  const hashless = { id: 'h', title: 'Hashless', date: DATE, torrentURL: core.site.url('/h.torrent'), isRead: true }
  await run(core, await write(core, { articles: [stored('Read', true), hashless] }))
  await core.restart()
  await core.addRule({})
  await core.refresh(['Read'])
  await core.call('articles.mark', { ids: (await rows(core)).map(({ id }) => id), read: false })
  await core.call('rules.run', {})
  await core.addFeed([{ ...itemOf('Read'), title: 'Renamed', guid: 'other' }, 'Hashless'], '/other.xml')
  await core.call('feeds.remove', { id: (await core.call('feeds.list', {}))[0].id })
  await core.addFeed(['Read', 'Fresh'])
  expect((await core.call('history.page', {})).rows.map(({ title }) => title)).toEqual(['Fresh'])
})

test('auto-download stays off when it would start rules that Weir already has', async () => {
  const core = await startCore()
  await core.call('settings.set', { changes: { autoDownload: false } })
  await core.addRule({})
  expect((await run(core, await write(core, { conf: RSS_ON }))).notes.join()).toMatch(/stays off/)
  expect(await core.call('settings.get', {})).toMatchObject({ autoDownload: false })
})

test('the interface and a SOCKS5 proxy come over, though all else is here already', async () => {
  const core = await startCore()
  await core.addFeed([])
  await run(core, await write(core, {}))
  const proxy =
    'Proxy\\Type=SOCKS5\nProxy\\IP=::1\nProxy\\AuthEnabled=true\nProxy\\Username=me\nProxy\\Password=p@ss/word'
  const report = await run(
    core,
    await write(core, { conf: `[BitTorrent]\nSession\\Interface=tun0\n[Network]\n${proxy}` }),
  )
  expect(report).toMatchObject({
    warnings: [],
    settings: ['networkInterface: tun0', 'torrentProxy: socks5://***@[::1]:8080'],
  })
  expect(core.weir.services.settings.current).toMatchObject({
    engineEnabled: true,
    networkInterface: 'tun0',
    torrentProxy: 'socks5://me:p%40ss%2Fword@[::1]:8080',
  })
})

test.each([
  ['an HTTP proxy', '[Network]\nProxy\\Type=HTTP\nProxy\\IP=proxy.test', /HTTP.*stays off.*another client/],
  ['an address that no interface has', '[BitTorrent]\nSession\\InterfaceAddress=203.0.113.9', /203.0.113.9.*stays off/],
])('a profile that was bound to %s switches the engine off', async (_, conf, warning) => {
  const core = await startCore()
  expect((await run(core, await write(core, { conf }))).warnings).toEqual([expect.stringMatching(warning)])
  expect(await core.call('settings.get', {})).toMatchObject({ engineEnabled: false })
})

test('an interface that was chosen in Weir stays', async () => {
  const core = await startCore()
  await core.call('settings.set', { changes: { networkInterface: 'wg0' } })
  const { notes } = await run(core, await write(core, { conf: '[BitTorrent]\nSession\\Interface=tun0' }))
  expect(notes.join()).toMatch(/tun0.*stays/)
  expect(await core.call('settings.get', {})).toMatchObject({ networkInterface: 'wg0' })
})

test('a second import undoes nothing', async () => {
  const core = await startCore()
  const conf = `${RSS_ON}[BitTorrent]\nSession\\Interface=tun0`
  const path = await write(core, {
    conf,
    rules: { A: {}, B: {} },
    categories: { tv: {} },
    articles: [stored('Read', true)],
  })
  await run(core, path)
  const [a, b] = await core.call('rules.list', {})
  await core.call('rules.edit', { id: a.id, changes: { name: 'Renamed' } })
  await core.call('rules.remove', { ids: [b.id] })
  await core.call('feeds.remove', { id: a.feeds[0] })
  await core.call('settings.set', { changes: { networkInterface: '', refreshMinutes: 60, categories: [] } })
  expect(await run(core, join(path, 'qBittorrent'))).toMatchObject({ feeds: [], rules: [], settings: [], handled: 0 })
})

test('rules keep their order, memory and folders', async () => {
  const core = await startCore()
  const rules = {
    Last: {
      priority: '2',
      savePath: '/ignored',
      torrentParams: { category: 'tv/anime', use_auto_tmm: true, ratio_limit: 2 },
    },
    Fen: {
      mustContain: 'fen',
      smartFilter: true,
      previouslyMatchedEpisodes: ['01x05', '1x5', '04.03.2020'],
      assignedCategory: 'tv',
    },
    Nowhere: { affectedFeeds: [], savePath: 'sub', addPaused: true },
    Broken: { useRegex: true, mustContain: '(' },
  }
  const categories = { tv: { save_path: 'shows' }, 'tv/anime': { save_path: '' } }
  const articles = ['Fen.S01E05', 'Fen.S01E05.REPACK', 'Fen.2020.03.04'].map((title) => stored(title))
  await run(
    core,
    await write(core, { conf: '[BitTorrent]\nSession\\DefaultSavePath=/media', rules, categories, articles }),
  )
  const list = await core.call('rules.list', {})
  expect(list).toMatchObject([
    { name: 'Fen', remembered: 2, saveTo: '/media' },
    { name: 'Nowhere', enabled: false, feeds: [], saveTo: '/media/sub', start: 'paused' },
    { name: 'Broken', enabled: false },
    { name: 'Last', saveTo: '', seedRatio: 2 },
  ])
  expect((await core.call('settings.get', {})).categories[1]).toEqual({
    name: 'tv/anime',
    folder: '/media/shows/anime',
  })
  const preview = await core.call('rules.preview', { rule: list[0], id: list[0].id })
  expect(preview.rows.filter(({ take }) => take).map(({ title }) => title)).toEqual(['Fen.S01E05.REPACK'])
})

test.each([
  ['.config/qBittorrent/qBittorrent.conf', '.config/qBittorrent', '.local/share/qBittorrent'],
  ['config/qBittorrent/qBittorrent_new.conf', 'config/qBittorrent', 'data/qBittorrent'],
  ['AppData/Roaming/qBittorrent/qBittorrent.ini', 'AppData/Roaming/qBittorrent', 'AppData/Local/qBittorrent'],
  ['.config/qBittorrent/qBittorrent.ini', 'Library/Preferences/qBittorrent', 'Library/Application Support/qBittorrent'],
  ['qBittorrent_b/config/qBittorrent.conf', 'qBittorrent_b/config', 'qBittorrent_b/data'],
])('the profile with %s is found from its root, folder or settings', async (conf, config, data) => {
  const core = await startCore()
  const root = await write(core, { conf: RSS_ON, articles: [stored('One')] }, { conf, config, data })
  for (const path of ['.', config, conf])
    expect(await run(core, join(root, path), true)).toMatchObject({ articles: 1, settings: ['refreshMinutes: 5'] })
})

test.each(['qbittorrent', 'rules'] as const)(
  'import %s takes the rules file alone, with its web feeds',
  async (kind) => {
    const core = await startCore()
    const path = join(core.profile.dir, 'exported.json')
    await writeFile(
      path,
      JSON.stringify({ All: { affectedFeeds: [core.site.url('/feed.xml'), join(core.profile.dir, 'a.xml')] } }),
    )
    expect(await core.call('imports.run', { kind, path, dryRun: false })).toMatchObject({ feeds: { length: 1 } })
    await core.refresh(['Old'])
    await core.refresh(['New', 'Old'])
    expect(await core.added()).toEqual(['New'])
  },
)

const section = (name, prefix, values) =>
  `[${name}]\n${Object.entries(values)
    .map(([key, value]) => `${prefix}${key.replace('/', '\\')}=${value}\n`)
    .join('')}`
const session = (values) => section('BitTorrent', 'Session\\', values)

test.each([
  [
    'today’s',
    (port) =>
      session({
        GlobalMaxRatio: 1.5,
        GlobalDLSpeedLimit: 1000,
        GlobalUPSpeedLimit: 50,
        Port: port,
        Encryption: 1,
        AnonymousModeEnabled: true,
        IPFilteringEnabled: true,
        PeXEnabled: false,
      }),
  ],
  [
    'the old',
    (port) =>
      section('Preferences', '', {
        'Bittorrent/MaxRatio': 1.5,
        'Connection/GlobalDLLimit': 1000,
        'Connection/GlobalUPLimit': 50,
        'Connection/PortRangeMin': port,
        'Bittorrent/Encryption': 1,
        'Advanced/AnonymousMode': true,
        'IPFilter/Enabled': true,
        'Bittorrent/PeX': false,
      }),
  ],
])('limits and the port come over from %s keys, and the report names what Weir lacks', async (_, confWith) => {
  const core = await startCore()
  const server = await listenOnLoopback(() => {})
  await server.close()
  const port = Number(new URL(server.origin).port)
  const conf = confWith(port) + session({ GlobalMaxSeedingMinutes: 1440 })
  const { notes } = await run(core, await write(core, { conf }))
  expect(await core.call('settings.get', {})).toMatchObject({
    seedRatio: 1.5,
    seedMinutes: 1440,
    downloadLimit: 1000,
    uploadLimit: 50,
    torrentPort: port,
  })
  expect(await core.call('settings.get', {})).toMatchObject({ requireEncryption: true })
  for (const loss of ['anonymous mode', 'IP filter', 'PeX']) expect(notes.join()).toContain(loss)
})

test('a port in use, a limit chosen in Weir and a number that it cannot use are named and left out', async () => {
  const core = await startCore()
  await core.call('settings.set', { changes: { uploadLimit: 80 } })
  const { port } = new URL(core.site.url('/'))
  const conf = session({ Port: port, GlobalUPSpeedLimit: 50, MaxActiveDownloads: 0 })
  expect(await run(core, await write(core, { conf }))).toMatchObject({
    settings: [],
    notes: expect.arrayContaining(
      [/stays 80; qBittorrent’s was 50/, /was 0, which Weir cannot use/, /is in use/].map((note) =>
        expect.stringMatching(note),
      ),
    ),
  })
})

test('limits and protections that were off are neither brought nor named', async () => {
  const core = await startCore()
  const conf = session({
    GlobalMaxRatio: -1,
    GlobalDLSpeedLimit: 0,
    Encryption: 0,
    PeXEnabled: true,
    MaxRatioAction: 0,
  })
  const plain = await run(core, await write(core, {}), true)
  expect(await run(core, await write(core, { conf }), true)).toEqual(plain)
})
