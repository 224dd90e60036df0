import { existsSync } from 'node:fs'
import { mkdir, readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { fakeMagnet } from '../../e2e/support/feed-xml'
import { makeProfile } from '../../e2e/support/profile'
import { bytes, startSwarm } from '../../e2e/support/swarm'

test('files are ticked, checked, repaired, moved and deleted by one-off commands', async () => {
  const [profile, swarm] = await Promise.all([makeProfile(), startSwarm()])
  onTestFinished(() => Promise.all([profile.close(), swarm.close()]))
  const content = Object.fromEntries(['a', 'b', 'c'].map((name) => [name, bytes(2 ** 17, name)]))
  const { torrent, infoHash } = await swarm.seed('Pack', content)
  const transfer = (verb, ...args) => profile.weir('transfer', verb, infoHash, ...args)
  const ticks = async (...args) =>
    (await profile.json('transfer', 'files', infoHash, ...args)).map(({ wanted }) => wanted)
  const download = () => profile.json('serve', '--until-done')
  const b = join(profile.downloadDir, 'Pack', 'b')
  await writeFile(join(profile.dir, 'pack.torrent'), torrent)
  await profile.json('transfer', 'add', join(profile.dir, 'pack.torrent'))

  expect(await ticks('--skip', '2,3')).toEqual([true, false, false])
  for (const [flags, refusal] of [
    [['--skip', '1'], 'must stay ticked'],
    [['--want', '4'], 'no file 4'],
    [['--want', '0'], 'counted from 1'],
    [['--want', '2', '--skip', '2'], 'both wanted and skipped'],
  ])
    expect(await transfer('files', ...flags)).toMatchObject({ code: 2, stderr: expect.stringContaining(refusal) })
  await download()
  expect(existsSync(b)).toBe(false)
  expect(await ticks('--want', '2', '--want', '3')).toEqual([true, true, true])
  await download()
  expect(await transfer('recheck')).toMatchObject({ code: 0, stdout: 'Checked Pack: nothing differs.\n' })

  await writeFile(b, 'mine')
  expect(await transfer('recheck')).toMatchObject({ code: 1, stdout: expect.stringContaining('Pack/b differs') })
  expect((await transfer('files')).stdout).toMatch(/2 +changed .*Pack\/b/)
  expect(await readFile(b, 'utf8')).toBe('mine')
  expect(await profile.json('transfer', 'recheck', infoHash, '--repair')).toMatchObject({ isRepairing: true })
  await download()

  const folder = join(profile.dir, 'Library')
  expect(await profile.json('transfer', 'move', infoHash, folder)).toMatchObject({ savePath: folder })
  expect((await readFile(join(folder, 'Pack', 'b'))).equals(content.b)).toBe(true)
  await writeFile(join(folder, 'Pack', 'c'), 'mine')
  expect((await transfer('remove', '--delete-files')).stdout).toBe(
    'Removed Pack. Deleted Pack/a and Pack/b. Pack/c stays because it was changed after it was downloaded.\n',
  )
  expect(['a', 'b', 'c'].map((name) => existsSync(join(folder, 'Pack', name)))).toEqual([false, false, true])
}, 120_000)

test('several hashes are all resolved first, and one failure does not stop the rest', async () => {
  const profile = await makeProfile()
  onTestFinished(profile.close)
  await mkdir(join(profile.dir, 'watch'))
  await profile.json('client', 'add', 'drop', '--type', 'folder', '--url', join(profile.dir, 'watch'))
  const hashes = []
  for (const [number, client] of ['built-in', 'drop', 'built-in'].entries())
    hashes.push((await profile.json('transfer', 'add', fakeMagnet(number), '--client', client))[0].infoHash)
  const states = async () => (await profile.json('transfer', 'list')).map(({ state }) => state)

  expect((await profile.weir('transfer', 'remove', hashes[0], 'nothing')).code).toBe(1)
  expect(await states()).toEqual(['queued', 'sent', 'queued'])
  expect((await profile.weir('transfer', 'files', hashes[0], '--want', '1')).stderr).toContain('not known yet')

  const { code, stdout } = await profile.weir('transfer', 'pause', ...hashes, '--json')
  expect(code).toBe(1)
  expect(JSON.parse(stdout)).toMatchObject([
    { state: 'paused' },
    { error: expect.stringContaining('watch folder') },
    { state: 'paused' },
  ])
  expect(await profile.json('transfer', 'resume', hashes[0])).toMatchObject({ infoHash: hashes[0], state: 'queued' })
  expect(await profile.json('transfer', 'remove', hashes[0])).toMatchObject({ infoHash: hashes[0], deleted: [] })
  expect(await profile.json('transfer', 'remove', hashes[1], hashes[2], hashes[1])).toHaveLength(2)
  expect(await states()).toEqual([])
})
