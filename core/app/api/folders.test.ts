import { mkdir, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { foldersOf, isWithin, namesOf, pathOf, pathsTo, tidyPath } from '../../../shared/model/feed-folder'
import { parseOpml, writeOpml } from '../../compat/opml/read'

const foldersOfFeeds = async ({ call }) => (await call('feeds.list', {})).map(({ folder }) => folder)

test('a rule reads a folder, those inside it and feeds put there later, and nothing once it is empty', async () => {
  const core = await startCore()
  await core.addRule({ mustContain: 'Moss', folders: ['TV'] })
  const inner = await core.addFeed(['Old 1'], '/a.xml', { folder: ' TV / Anime/' })
  const other = await core.addFeed(['Old 2'], '/b.xml', { folder: 'TV shows' })
  core.publish(['Moss A1'], '/a.xml')
  await core.refresh(['Moss B1'], '/b.xml')
  expect(await core.added()).toEqual(['Moss A1'])
  const listed = await core.call('articles.list', { query: { folder: 'TV' } })
  expect(listed.map(({ title }) => title).sort()).toEqual(['Moss A1', 'Old 1'])

  expect(await core.call('feeds.caught', { ids: [other.id] })).toEqual({ count: 0 })
  expect(await core.call('feeds.caught', { ids: [other.id], folder: 'TV' })).toEqual({ count: 1 })
  await core.call('feeds.editMany', { ids: [other.id], changes: { folder: 'TV' } })
  await core.refresh(['Moss B2'], '/b.xml')
  expect(await core.added()).toEqual(['Moss A1', 'Moss B2'])

  await core.call('feeds.editMany', { ids: [inner.id, other.id], changes: { folder: '' } })
  await core.restart()
  await core.refresh(['Moss B3'], '/b.xml')
  expect(await core.call('rules.run', {})).toMatchObject({ added: 0 })
  expect(await core.added()).toHaveLength(2)
  expect(await core.call('folders.list', {})).toEqual([
    { path: 'TV', feeds: 0, unread: 0, failing: 0, rules: ['Rule 1'] },
  ])
})

test('rules follow a renamed folder, and a removed one switches them off', async () => {
  const core = await startCore()
  const { id } = await core.addFeed(['One'], '/a.xml', { folder: 'TV/Anime/New' })
  await core.addFeed(['Two'], '/b.xml', { folder: 'Films' })
  await core.addRule({ mustContain: 'Moss', folders: ['TV/Anime/New'] })
  await core.addRule({ mustContain: 'Moss', folders: ['TV/Anime'], feeds: [id] })
  await expect(core.call('folders.rename', { path: 'TV', to: 'Films' })).rejects.toThrow('already a folder')
  await expect(core.call('folders.rename', { path: 'TV', to: 'TV/Inner' })).rejects.toThrow('inside itself')
  await core.call('folders.rename', { path: 'TV', to: 'Series' })
  expect(await foldersOfFeeds(core)).toEqual(['Series/Anime/New', 'Films'])
  expect((await core.call('rules.list', {})).map(({ folders }) => folders)).toEqual([
    ['Series/Anime/New'],
    ['Series/Anime'],
  ])

  await core.call('folders.remove', { path: 'Series/Anime' })
  expect(await foldersOfFeeds(core)).toEqual(['Series', 'Films'])
  expect(await core.call('rules.list', {})).toMatchObject([
    { enabled: false, feeds: [], folders: [], problem: expect.stringContaining('no feeds left') },
    { enabled: true, feeds: [id], folders: [] },
  ])
})

test('many feeds change or go together, or not at all', async () => {
  const core = await startCore()
  const ids: string[] = []
  for (const name of 'abc') ids.push((await core.addFeed([name], `/${name}.xml`)).id)
  await core.addRule({ mustContain: 'Moss', feeds: ids.slice(0, 2) })
  const changes = { enabled: false, refreshMinutes: 60 }
  await expect(core.call('feeds.editMany', { ids: [...ids, 'gone'], changes })).rejects.toThrow('no longer there')
  await expect(core.call('feeds.removeMany', { ids: [...ids, 'gone'] })).rejects.toThrow('no longer there')
  await core.call('feeds.editMany', { ids: ids.slice(1), changes })
  expect(await core.call('feeds.list', {})).toMatchObject([{ enabled: true }, changes, changes])
  expect(await core.call('feeds.removalNotes', { ids })).toEqual([
    '1 rule reading only these feeds will be switched off.',
  ])
  await core.call('feeds.removeMany', { ids: ids.slice(0, 2) })
  expect(await core.call('feeds.list', {})).toMatchObject([{ id: ids[2] }])
  expect(await core.call('rules.list', {})).toMatchObject([{ enabled: false, feeds: [] }])
})

test('qBittorrent’s folders go out as OPML and come back, and the export says what it leaves out', async () => {
  const [core, other] = [await startCore(), await startCore()]
  const dir = join(core.profile.dir, 'qBittorrent')
  const feed = (name) => ({ url: core.site.url(`/${name}.xml`) })
  await mkdir(join(dir, 'rss'), { recursive: true })
  await writeFile(join(dir, 'qBittorrent.conf'), '')
  await writeFile(
    join(dir, 'rss/feeds.json'),
    JSON.stringify({ TV: { 'Sub/Dub': { A: feed('a') }, B: feed('b') }, C: feed('c') }),
  )
  await core.call('imports.run', { kind: 'qbittorrent', path: dir, dryRun: false })
  const [first] = await core.call('feeds.list', {})
  const sets = [{ sources: [{ feedId: first?.id ?? '' }], blocks: [[]] }]
  await core.call('feeds.add', { feed: { name: 'Picks', source: { kind: 'filtered', sets } } })
  await core.addRule({ mustContain: 'Moss', folders: ['TV'] })

  const path = join(core.profile.dir, 'export')
  expect((await core.call('exports.run', { kind: 'opml', path })).warning).toContain('leaves out 1 feed (Picks)')
  await other.call('imports.run', { kind: 'opml', path, dryRun: false })
  expect(await foldersOfFeeds(other)).toEqual(['TV/Sub\\/Dub', 'TV', ''])
  await core.call('exports.run', { kind: 'rules', path })
  await other.call('imports.run', { kind: 'rules', path, dryRun: false })
  expect(await other.call('rules.list', {})).toMatchObject([{ enabled: true, feeds: [], folders: ['TV'] }])
})

test('any folders survive being tidied, listed and written as OPML', () => {
  const name = fc.string({ unit: fc.constantFrom(...'aB /\\&<"é\n'), maxLength: 4 })
  const paths = fc.array(fc.array(name, { maxLength: 4 }).map(pathOf), { maxLength: 6 })
  fc.assert(
    fc.property(paths, (folders) => {
      const feeds = folders.map((folder, index) => ({ name: 'F', url: `https://a.test/${index}`, folder }))
      expect(parseOpml(writeOpml(feeds)).sort((a, b) => a.url.localeCompare(b.url))).toEqual(feeds)
      for (const path of folders) {
        expect([tidyPath(path), pathOf(namesOf(path))]).toEqual([path, path])
        expect(foldersOf(folders).filter((folder) => isWithin(path, folder))).toEqual(pathsTo(path))
      }
    }),
    { seed: 18, numRuns: 300 },
  )
})

test('a rename or an import makes no twin of a folder in another letter case', async () => {
  const core = await startCore()
  await core.addFeed(['One'], '/a.xml', { folder: 'TV' })
  await core.addFeed(['Two'], '/b.xml', { folder: 'anime' })
  await expect(core.call('folders.rename', { path: 'anime', to: 'tv' })).rejects.toThrow('already a folder “TV”')
  await core.call('folders.rename', { path: 'anime', to: 'Anime' })
  await core.call('folders.rename', { path: 'Anime', to: 'tv/Anime' })
  const path = join(core.profile.dir, 'import')
  await writeFile(path, writeOpml([{ name: 'C', url: core.site.url('/c.xml'), folder: 'tv/New' }]))
  await core.call('imports.run', { kind: 'opml', path, dryRun: false })
  expect(await foldersOfFeeds(core)).toEqual(['TV', 'TV/Anime', 'TV/New'])
  await writeFile(path, JSON.stringify({ weirRules: [{ name: 'Moss', mustContain: 'Moss', folders: ['tv'] }] }))
  await core.call('imports.run', { kind: 'rules', path, dryRun: false })
  expect(await core.call('rules.list', {})).toMatchObject([{ feeds: [], folders: ['TV'] }])
})

test('an import names the empty folders that it leaves out', async () => {
  const core = await startCore()
  const [dir, url] = [join(core.profile.dir, 'qBittorrent'), core.site.url('/a.xml')]
  await mkdir(join(dir, 'rss'), { recursive: true })
  await writeFile(join(dir, 'qBittorrent.conf'), '')
  await writeFile(join(dir, 'rss/feeds.json'), JSON.stringify({ TV: { A: { url }, Old: {} }, Films: {} }))
  const opml = join(dir, 'feeds.opml')
  const outlines = `<outline text="TV"><outline xmlUrl="${url}"/><outline text="Old"/></outline><outline text="Films"></outline>`
  await writeFile(opml, `<opml><body>${outlines}</body></opml>`)
  for (const source of [
    { kind: 'qbittorrent', path: dir },
    { kind: 'opml', path: opml },
  ] as const) {
    const { notes } = await core.call('imports.run', { ...source, dryRun: true })
    expect(notes).toContainEqual(expect.stringContaining('2 empty folders (TV/Old, Films)'))
  }
})
