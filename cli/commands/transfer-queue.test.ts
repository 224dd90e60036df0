import { writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { fakeMagnet, rss } from '../../e2e/support/feed-xml'
import { makeProfile } from '../../e2e/support/profile'
import { startSite } from '../../e2e/support/site'
import { bytes, makeTorrent } from '../../e2e/support/torrent'
import type { TransferView } from '../../shared/model/transfer'

test('transfers are queued, ordered and filtered', async () => {
  const profile = await makeProfile()
  onTestFinished(profile.close)
  const names = async (...flags: string[]): Promise<string[]> =>
    (await profile.json<TransferView[]>('transfer', 'list', ...flags)).map(({ name }) => name)
  await profile.json('transfer', 'add', `${fakeMagnet(1)}&dn=one`, '--category', 'tv')
  await profile.json('transfer', 'add', `${fakeMagnet(2)}&dn=two`, '--paused', '--in-order')

  expect(await profile.json('transfer', 'queue', 'two', 'top')).toMatchObject({ queuePosition: 1, inOrder: true })
  expect(await names('--by-queue')).toEqual(['two', 'one'])
  expect(await profile.json('transfer', 'order', 'two', 'rarest-first')).toMatchObject({ inOrder: false })
  expect(await names('--state', 'paused')).toEqual(['two'])
  expect(await names('--category', 'tv', '--rule', '')).toEqual(['one'])
  expect(await names('--filter', fakeMagnet(2).slice(-40, -32))).toEqual(['two'])
  expect(await profile.weir('transfer', 'queue', 'two', 'sideways')).toMatchObject({ code: 2 })
  expect(await profile.weir('transfer', 'announce', 'two')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('not running'),
  })
})

test('a feed sets its duty, and removing early warns without stopping a script', async () => {
  const [profile, site] = await Promise.all([makeProfile(), startSite()])
  onTestFinished(() => Promise.all([profile.close(), site.close()]))
  const content = bytes(1024)
  await writeFile(join(profile.downloadDir, 'film'), content)
  site.serve('/film.torrent', makeTorrent('film', content, { private: true }).torrent)
  site.serve('/feed', rss('Club', [{ title: 'film', torrent: site.url('/film.torrent'), minimumRatio: 2 }]))
  await profile.json('feed', 'add', site.url('/feed'), '--min-ratio', '1,5', '--min-seed-minutes', '4320')
  await profile.json('rule', 'add', 'All')
  await profile.json('rule', 'run')
  await profile.json('serve', '--until-done')
  expect(await profile.json('transfer', 'list', '--state', 'owing')).toMatchObject([
    { duty: { ratio: 1.5, minutes: 4320 } },
  ])
  await profile.json('feed', 'edit', 'Club', '--min-ratio', 'default')
  expect((await profile.weir('transfer', 'list')).stdout).toContain('Owes 2.0 KB of upload and 3 days of seeding')
  expect(await profile.weir('transfer', 'remove', 'film')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('film still owes'),
  })
  expect(await profile.json('transfer', 'list')).toEqual([])
})
