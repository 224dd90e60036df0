import { expect, onTestFinished, test } from 'vitest'
import { itemOf } from '../../e2e/support/core'
import { rss } from '../../e2e/support/feed-xml'
import { makeProfile } from '../../e2e/support/profile'
import { startSite } from '../../e2e/support/site'

test('the command puts several feeds in a folder that a rule reads, and removes them together', async () => {
  const [profile, site] = await Promise.all([makeProfile(), startSite()])
  onTestFinished(() => Promise.all([profile.close(), site.close()]))
  const { json, weir } = profile
  for (const name of ['Harbor', 'Moor']) site.serve(`/${name}`, rss(name, [itemOf(`Moss ${name}`)]))
  expect(await json('feed', 'add', site.url('/Harbor'), '--folder', 'TV')).toMatchObject({ folder: 'TV' })
  await json('feed', 'add', site.url('/Moor'))
  expect(await json('rule', 'add', 'Moss', '--must-contain', 'Moss', '--folder', 'tv')).toMatchObject({
    feeds: [],
    folders: ['TV'],
  })
  expect(await weir('rule', 'edit', 'Moss', '--folder', '')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('--folder needs'),
  })
  expect(await weir('rule', 'edit', 'Moss', '--folder', 'TV', '--all-feeds')).toMatchObject({ code: 2 })

  const moved = { folder: 'TV/Drama' }
  expect(await json('feed', 'edit', 'Harbor', 'Moor', '--folder', 'tv/Drama')).toMatchObject({
    feeds: [moved, moved],
    caught: 2,
  })
  expect(await weir('feed', 'edit', 'Harbor', 'Moor', '--name', 'Same')).toMatchObject({ code: 2 })
  expect(await json('folder', 'rename', 'TV', 'Series')).toMatchObject({ path: 'Series', feeds: 2, rules: ['Moss'] })
  expect(await json('feed', 'remove', 'Harbor', 'Moor')).toHaveLength(2)
  await json('folder', 'remove', 'Series')
  expect(await json('rule', 'list')).toMatchObject([{ enabled: false, feeds: [], folders: [] }])
})

test('a show that is followed in a folder starts at that folder’s newest episode, in its resolution', async () => {
  const [profile, site] = await Promise.all([makeProfile(), startSite()])
  onTestFinished(() => Promise.all([profile.close(), site.close()]))
  site.serve('/slow', rss('Slow', [itemOf('Moss.Valley.S01E03.720p-GRP')]))
  site.serve('/fast', rss('Fast', [itemOf('Moss.Valley.S01E07.1080p-GRP')]))
  await profile.json('feed', 'add', site.url('/slow'), '--folder', 'TV')
  await profile.json('feed', 'add', site.url('/fast'))
  await profile.json('show', 'follow', 'Moss Valley', '--folder', 'TV', '--notify-only')
  expect(await profile.json('rule', 'list')).toMatchObject([{ follow: { from: { number: 3 }, resolutions: [720] } }])
})
