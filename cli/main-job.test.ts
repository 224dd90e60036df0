import { once } from 'node:events'
import { readdir } from 'node:fs/promises'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { makeProfile } from '../e2e/support/profile'
import { stageShow } from '../e2e/support/show'
import { startSite } from '../e2e/support/site'
import { startSwarm } from '../e2e/support/swarm'
import { until } from '../e2e/support/until'

let profile
let site
let swarm
let show

beforeEach(async () => {
  ;[profile, site, swarm] = await Promise.all([makeProfile(), startSite(), startSwarm()])
  show = await stageShow(site, swarm)
  await profile.json('feed', 'add', show.feedUrl)
  await profile.json('rule', 'add', 'Amber Harbor', '--must-contain', 'amber 1080p', '--smart')
  await profile.json('config', 'set', 'autoDownload', 'true')
})
afterEach(() => Promise.all([profile.close(), site.close(), swarm.close()]))

test('one-off commands record the torrents, and serve downloads them once', async () => {
  expect(await profile.json('rule', 'test', 'Amber Harbor')).toMatchObject([
    { title: 'Amber.Harbor.S01E01.1080p.WEB-GRP', take: true },
  ])
  show.release()
  expect(await profile.json('refresh')).toMatchObject([{ name: 'Harbor TV', newArticles: 3, error: null }])
  expect(await profile.json('transfer', 'list')).toMatchObject([{ state: 'queued' }, { state: 'queued' }])
  expect(await readdir(profile.downloadDir)).toEqual([])

  expect(await profile.json('serve', '--until-done')).toMatchObject([{ progress: 1 }, { progress: 1 }])
  expect(await show.isDownloaded(profile)).toBe(true)

  await profile.json('refresh')
  expect(site.requests.at(-1)).toMatchObject({ path: '/tv.xml', status: 304 })
  await profile.json('serve', '--until-done')
  expect(await profile.json('history')).toMatchObject([{ status: 'added' }, { status: 'added' }])
  expect(await readdir(profile.downloadDir)).toHaveLength(2)
  const articles = await profile.json('article', 'list')
  expect(articles.filter(({ downloaded, read }) => downloaded && read).map(({ guid }) => guid)).toEqual([
    'third',
    'second',
  ])
  expect((await profile.json('log')).map(({ message }) => message)).toContain(
    'Rule ‘Amber Harbor’ added Amber.Harbor.S01E02.1080p.WEB-GRP from feed Harbor TV',
  )
})

test('commands reach a running server, and one that is killed leaves no lock behind', async () => {
  const server = profile.spawn('serve')
  await once(server.stdout, 'data')
  show.release()
  await profile.json('refresh')
  await until(() => show.isDownloaded(profile), 'the files')

  server.kill('SIGKILL')
  await once(server, 'exit')
  expect(await profile.json('serve', '--until-done')).toMatchObject([{ progress: 1 }, { progress: 1 }])
  expect(await profile.json('history')).toHaveLength(2)
})

test('one-off commands started together take turns, and lose nothing', async () => {
  const names = ['a', 'b', 'c', 'd', 'e', 'f']
  await Promise.all(names.map((name) => profile.json('rule', 'add', name, '--must-contain', name)))
  expect((await profile.json('rule', 'list')).map(({ name }) => name).sort()).toEqual(['Amber Harbor', ...names])
})

test('the exit status tells failure from wrong usage', async () => {
  site.serve('/tv.xml', (_, response) => response.writeHead(404).end())
  expect((await profile.weir('refresh')).code).toBe(1)
  expect(await profile.json('feed', 'list')).toMatchObject([{ error: 'the server answered 404', unread: 2 }])
  expect((await profile.weir('feed', 'list')).stdout).toContain('last error: the server answered 404')

  expect(await profile.weir('feed', 'remove', 'nobody', '--json')).toMatchObject({ code: 1, stdout: '' })
  expect((await profile.weir('feed', 'add', show.feedUrl)).code).toBe(1)
  expect((await profile.weir('rule', 'add', 'bad', '--regex', '--must-contain', '(amber')).code).toBe(2)
  expect((await profile.weir('rule', 'add', 'bad', '--episodes', '1x9-2')).code).toBe(2)
  expect((await profile.weir('config', 'set', 'refreshMinutes', '4')).code).toBe(2)
  expect((await profile.weir('feed', 'edit', 'Harbor TV', '--every', '1441')).code).toBe(2)
  expect((await profile.weir('frobnicate')).code).toBe(2)
})
