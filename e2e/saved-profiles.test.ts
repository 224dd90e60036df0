import { cp, readdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import bencode from 'bencode'
import { expect, test } from 'vitest'
import { startCore } from './support/core'
import { startEngine } from './support/engine'
import { readBack } from './support/read-back'
import { bytes } from './support/torrent'

const FIXTURES = join(import.meta.dirname, 'fixtures')
const saved = (await readdir(FIXTURES)).filter((name) => name.startsWith('profile-'))

const rehome = (text, home) => text.replaceAll('{home}', JSON.stringify(home).slice(1, -1))

async function unpack(name, home) {
  await cp(join(FIXTURES, name, 'home'), home, { recursive: true })
  for (const file of (await readdir(home, { recursive: true })).filter((file) => /\.jsonl?(\.bak)?$/.test(file))) {
    await writeFile(join(home, file), rehome(await readFile(join(home, file), 'utf8'), home))
  }
}

test.each(saved)('%s opens whole, and nothing in it is taken again', async (name) => {
  const core = await startCore()
  await core.restart(() => unpack(name, core.profile.dir))
  const answers = JSON.parse(rehome(await readFile(join(FIXTURES, name, 'answers.json'), 'utf8'), core.profile.dir))
  const ids = answers.articles.map((article) => article.id)
  expect(await readBack(core.call, ids)).toMatchObject(answers)

  const added = await core.added()
  const { id } = answers.feeds.find((feed) => feed.name === 'Harbor TV')
  core.site.serve('/tv.xml', await readFile(join(FIXTURES, name, 'tv.xml')))
  await core.call('feeds.edit', { id, changes: { url: core.site.url('/tv.xml') } })
  expect(await core.call('feeds.refresh', { id })).toMatchObject([{ newArticles: 0, error: null }])
  await core.call('articles.mark', { ids, read: false })
  expect(await core.call('rules.run', {})).toMatchObject({ added: 0, failed: 0 })
  expect(await core.added()).toEqual(added)
  expect(core.alerts).toEqual([])
})

test('a download that format 1 left half done is finished, without fetching what it has', async () => {
  const { core, swarm, restart, reaches, saved, listing } = await startEngine()
  const files = {
    'notes.txt': bytes(5000, 'notes'),
    'part1.bin': bytes(70_000, 'part1'),
    'part2.bin': bytes(120_000, 'part2'),
  }
  const torrent = await swarm.seed('Half.Done', files, { pieceLength: 16_384 })
  await restart(async () => {
    await unpack('half-done-v1', core.profile.dir)
    // Its tracker was on a port of the day.
    const path = join(core.profile.configDir, 'transfers', `${torrent.infoHash}.torrent`)
    await writeFile(path, bencode.encode({ ...bencode.decode(await readFile(path)), announce: swarm.trackerUrl }))
  })
  await reaches(torrent, ({ state, progress }) => state === 'seeding' && progress === 1)
  expect(await listing()).toEqual(['Half.Done', 'Half.Done/part1.bin', 'Half.Done/part2.bin'])
  for (const name of ['part1.bin', 'part2.bin'])
    expect((await readFile(saved('Half.Done', name))).equals(files[name])).toBe(true)
  expect(await swarm.uploaded(torrent.infoHash)).toBe(5 * 16_384)
  expect(core.alerts).toEqual([])
})
