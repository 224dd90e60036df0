import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { bytes, makeTorrent } from '../../../e2e/support/torrent'

test.each([
  [{ maxActiveDownloads: 0 }, 'maxActiveDownloads: must be 1 or more'],
  [{ maxActiveSeeds: 1.5 }, 'maxActiveSeeds: must be a whole number'],
  [{ torrentPort: 70_000 }, 'torrentPort: must be 65535 or less'],
  [{ categories: [{ name: ' ', folder: '' }] }, 'categories.0.name: cannot be empty'],
])('%j is refused in plain words', async (changes, message) => {
  await expect((await startCore()).call('settings.set', { changes })).rejects.toThrow(message)
})

test('a file is refused where a folder is meant, and a folder that is not there yet is not', async () => {
  const { call, profile } = await startCore()
  const file = join(profile.dir, 'notes.txt')
  await writeFile(file, 'notes')
  for (const changes of [
    { downloadDir: file },
    { libraryDir: join(file, 'TV') },
    { categories: [{ name: 'TV', folder: file }] },
  ])
    await expect(call('settings.set', { changes })).rejects.toThrow('a file is in the way')
  const downloadDir = join(profile.dir, 'later')
  expect(await call('settings.set', { changes: { downloadDir } })).toMatchObject({ downloadDir })
})

test('a program refuses its torrent only while it is ticked', async () => {
  const { call, site } = await startCore()
  site.serve('/a.torrent', makeTorrent('Reef.S01E01.1080p', { 'a.mkv': bytes(900), 'setup.exe': bytes(9000) }).torrent)
  const accept = async (unticked: string) => {
    const { id, files, warning } = await call('offers.open', { from: { source: site.url('/a.torrent') } })
    expect(warning).toContain('fake')
    const skipFiles = [files?.findIndex(({ path }) => path.endsWith(unticked)) ?? -1]
    const after = await call('offers.get', { id, skipFiles })
    const placement = await call('offers.place', { choices: { skipFiles, paused: true } })
    return [after.warning !== null, (await call('offers.accept', { id, placement })).status]
  }
  expect(await accept('a.mkv')).toEqual([true, 'refused'])
  expect(await accept('setup.exe')).toEqual([false, 'added'])
})

test('an import names a missing category or client, and leaves off the rule that could only fail', async () => {
  const { call, profile } = await startCore()
  const path = join(profile.dir, 'rules.json')
  const weirRules = [
    { name: 'Reef', mustContain: 'reef', category: 'TV' },
    { name: 'Moss', mustContain: 'moss', client: 'Attic' },
  ]
  await writeFile(path, JSON.stringify({ weirRules }))
  const { notes } = await call('imports.run', { kind: 'rules', path, dryRun: false })
  expect(notes).toEqual([
    expect.stringContaining('no category “TV”'),
    expect.stringContaining('no client named “Attic”'),
  ])
  expect(await call('rules.list', {})).toMatchObject([{ enabled: true }, { enabled: false }])
})

test('a filter box ignores accents', async () => {
  const core = await startCore()
  await core.addFeed(['Épisode 1', 'Episode 2', 'Other'])
  for (const filter of ['episode', 'ÉPISODE'])
    expect(await core.call('articles.list', { query: { filter } })).toHaveLength(2)
})
