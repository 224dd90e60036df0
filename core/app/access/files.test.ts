import { existsSync } from 'node:fs'
import { mkdir, readdir, symlink, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { expect, test, vi } from 'vitest'
import { startBrowserCore } from '../../../e2e/support/browser-core'
import { rss } from '../../../e2e/support/feed-xml'
import { bytes, makeTorrent } from '../../../e2e/support/torrent'
import { ruleSchema } from '../../../shared/model/rule'
import { placeByRule } from '../../takes/placement'

async function add({ browser, upload }, { torrent }, savePath, client = null) {
  const { id } = await browser.call('offers.open', { from: { source: await upload('one.torrent', torrent) } })
  return browser.call('offers.accept', { id, placement: { savePath, category: '', paused: false, client } })
}

test('a local file cannot be named, however it is spelt', async () => {
  const { browser, profile, addFeed } = await startBrowserCore()
  const path = join(profile.dir, 'local.xml')
  await writeFile(path, rss('Local', []))
  const { id } = await addFeed([])
  for (const url of [path, `/${path}`, ` ${pathToFileURL(path)}`, `FILE://${path}`, `feed://${path}`, '~/local.xml']) {
    const [page, sets] = [{ kind: 'page', listings: [{ url }] }, [{ sources: [{ url }], blocks: [[]] }]]
    const attempts = [
      ['feeds.preview', { feed: { url } }],
      ['feeds.add', { feed: { url } }],
      ['feeds.add', { feed: { source: page } }],
      ['feeds.add', { feed: { source: { kind: 'filtered', sets } } }],
      ['feeds.edit', { id, changes: { url } }],
      ['feeds.propose', { url }],
      ['feeds.previewPage', { source: page }],
      ['feeds.previewFilter', { sets }],
      ['offers.open', { from: { source: url } }],
      ['imports.run', { kind: 'opml', path: url, dryRun: true }],
    ]
    for (const [name, input] of attempts)
      await expect(browser.call(name, input), `${name} ${url}`).rejects.toThrow(/local file|upload/)
  }
})

test('no program, tee, collecting or export file can be named', async () => {
  const { browser, profile, addFeed, site } = await startBrowserCore()
  const [{ id }, made] = [await addFeed(['One']), join(profile.downloadDir, 'made')]
  const fields = [
    { pipes: { filters: [{ program: '/bin/cat' }] } },
    { pipes: { output: [{ program: 'excerpt.py', tee: made }] } },
    { collect: { output: made, rules: [] } },
  ]
  for (const changes of fields) {
    await expect(browser.call('feeds.edit', { id, changes })).rejects.toThrow('changed only')
    await expect(browser.call('feeds.add', { feed: { url: site.url('/b'), ...changes } })).rejects.toThrow(
      'changed only',
    )
  }
  await expect(browser.call('exports.run', { kind: 'rules', path: made })).rejects.toThrow('cannot save')
  expect(await readdir(profile.downloadDir)).toEqual([])
})

test('nothing is saved outside the owner’s folders', async () => {
  const core = await startBrowserCore()
  const { browser } = core
  const { dir, downloadDir, configDir } = core.profile
  const away = join(dir, 'away')
  await Promise.all([mkdir(away), mkdir(join(downloadDir, 'TV'))])
  await symlink(away, join(downloadDir, 'link'))
  await symlink(join(dir, 'absent'), join(downloadDir, 'broken'))
  const [first, second] = [makeTorrent('a.mkv', bytes(9)), makeTorrent('b.mkv', bytes(9))]
  expect(await add(core, first, 'TV')).toMatchObject({ status: 'added', savePath: join(downloadDir, 'TV') })
  const rule = await browser.call('rules.add', { rule: { name: 'R', mustContain: 'x', saveTo: 'TV/{show}' } })

  const linked = ['link/new', 'broken', 'link/../x'].map((path) => `${downloadDir}/${path}`)
  for (const folder of [away, configDir, `${downloadDir}2`, '../away', '~', ...linked]) {
    const attempts = [
      () => add(core, second, folder),
      () => browser.call('transfers.move', { infoHash: first.infoHash, folder }),
      () => browser.call('places.list', { path: folder }),
      () => browser.call('rules.add', { rule: { name: 'S', saveTo: folder } }),
      () => browser.call('rules.edit', { id: rule.id, changes: { library: folder } }),
      () => browser.call('rules.editMany', { ids: [rule.id], changes: { saveTo: folder } }),
      () => browser.call('shows.follow', { rule: { name: 'S', show: 'S', saveTo: folder } }),
    ]
    for (const attempt of attempts)
      await expect(attempt(), `${attempt} ${folder}`).rejects.toThrow('cannot use the folder')
  }
  await expect(browser.call('rules.add', { rule: { name: 'link', saveTo: '{rule}' } })).rejects.toThrow('cannot use')
  expect(await readdir(away)).toEqual([])
  expect(await browser.call('places.list', {})).toEqual({ folders: [downloadDir] })
  expect(await browser.call('places.list', { path: downloadDir })).toEqual({ folders: [join(downloadDir, 'TV')] })
})

test('a rule that is named ~ does not lead to the home folder', async () => {
  const { weir, profile } = await startBrowserCore()
  const rule = ruleSchema.parse({ id: '', name: '~', saveTo: '{rule}/x' })
  expect(placeByRule(weir.services.settings.current, rule, {}, '').savePath).toBe(join(profile.downloadDir, '_', 'x'))
})

test('the owner’s own folder stays valid while it is unchanged', async () => {
  const { browser, addRule, profile } = await startBrowserCore()
  const rule = await addRule({ mustContain: 'x', saveTo: join(profile.dir, 'away') })
  const edited = await browser.call('rules.edit', { id: rule.id, changes: { ...rule, mustContain: 'y' } })
  expect(edited).toMatchObject({ mustContain: 'y', saveTo: rule.saveTo })
})

test('another client is held to the same folders, through its path mappings', async () => {
  const { browser, call, site, profile } = await startBrowserCore()
  const pathMappings = [{ from: '/data', to: profile.downloadDir }]
  await call('clients.add', { client: { name: 'Box', type: 'qbittorrent', url: site.url('/'), pathMappings } })
  const addWith = (fields) =>
    browser.call('rules.add', { rule: { name: 'R', mustContain: 'x', client: 'Box', ...fields } })
  for (const fields of [
    { saveTo: '/elsewhere' },
    { saveTo: 'relative' },
    { saveTo: '/data/../x' },
    { category: '../x' },
  ])
    await expect(addWith(fields)).rejects.toThrow(/cannot use the folder|cannot be a path/)
  expect((await addWith({ saveTo: '/data/TV' })).saveTo).toBe('/data/TV')
})

test('nothing lands in a config folder that lies inside an allowed one', async () => {
  const core = await startBrowserCore()
  const { dir, configDir, downloadDir } = core.profile
  await core.call('settings.set', { changes: { webFolders: [dir] } })
  core.weir.start()
  expect((await core.browser.call('places.list', { path: dir })).folders).toEqual([downloadDir])
  for (const fields of [{ saveTo: join(configDir, 'filters') }, { saveTo: join(dir, '{rule}') }, { library: dir }])
    await expect(core.browser.call('rules.add', { rule: { name: 'config', ...fields } })).rejects.toThrow('cannot use')

  await add(core, makeTorrent('config', { 'one.txt': bytes(9), 'two.txt': bytes(8) }), dir)
  await vi.waitFor(() => expect(existsSync(join(dir, 'config (2)', 'one.txt'))).toBe(true), 15_000)
  const moved = makeTorrent('config', { 'one.txt': bytes(7), 'two.txt': bytes(6) })
  await add(core, moved, downloadDir)
  await vi.waitFor(() => expect(existsSync(join(downloadDir, 'config', 'one.txt'))).toBe(true), 15_000)
  await expect(core.browser.call('transfers.move', { infoHash: moved.infoHash, folder: dir })).rejects.toThrow(
    'config folder',
  )
  expect(existsSync(join(configDir, 'one.txt'))).toBe(false)
}, 40_000)

test('an import leaves out what could not be added by hand, and is told by its file’s name', async () => {
  const { browser, call, upload, site, profile } = await startBrowserCore()
  const run = async (kind, name, text) =>
    browser.call('imports.run', { kind, path: await upload(name, text), dryRun: false })
  const outlines = [site.url('/a.xml'), `feed://${profile.dir}/b.xml`].map(
    (url) => `<outline text="F" xmlUrl="${url}"/>`,
  )
  await run('opml', 'feeds.opml', `<opml><body>${outlines.join('')}</body></opml>`)
  expect((await call('feeds.list', {})).map(({ url }) => url)).toEqual([site.url('/a.xml')])

  const weirRules = [
    { name: 'In', saveTo: 'TV' },
    { name: 'Out', saveTo: profile.configDir },
  ]
  const report = await run('rules', 'rules.json', JSON.stringify({ version: 1, weirRules }))
  expect(report.rules).toEqual(['In'])
  expect(report.notes.join()).toContain('Rule Out was left out')
  expect((await call('log.list', {})).at(-1).message).toMatch(/from rules\.json$/)
  await expect(run('rules', 'bad.json', '{')).rejects.toThrow(/^[^/]*bad\.json[^/]*$/)
  await expect(run('venus', 'planet.ini', '')).rejects.toThrow('own window')
  await expect(browser.call('offers.open', { from: { source: 'upload:9/old.torrent' } })).rejects.toThrow('expired')
})
