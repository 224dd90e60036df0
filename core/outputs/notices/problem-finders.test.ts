import { rename, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { rss } from '../../../e2e/support/feed-xml'
import { startInbox } from '../../../e2e/support/inbox'
import { startRealClient } from '../../../e2e/support/real-clients'
import { follow, posted, sendToWatchFolder } from '../../../e2e/support/shows'
import { bytes, makeTorrent, startSwarm } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'
import { DAY, HOUR, MINUTE } from '../../../shared/util/units'

const episode = (number) => `Moss.Valley.S01E0${number}.1080p-GRP`

async function start(events = ['needs-you']) {
  const [core, inbox] = await Promise.all([startCore(), startInbox()])
  onTestFinished(inbox.close)
  await core.call('notices.add', { target: { name: 'phone', type: 'webhook', url: inbox.url('/'), events } })
  const codes = async () => (await core.call('problems.list', {})).map(({ code }) => code)
  async function toldAfter(time) {
    await core.call('notices.flush', {})
    await core.passTime(time)
    await core.call('notices.flush', {})
    return inbox.taken.map(({ body }) => body.code ?? body.event)
  }
  function linkTo({ name, infoHash, torrent }) {
    core.site.serve(`/${infoHash}.torrent`, torrent)
    return { title: name, guid: name, torrent: core.site.url(`/${infoHash}.torrent`) }
  }
  return { core, inbox, codes, toldAfter, linkTo }
}

test('a match is told once', async () => {
  const { core, toldAfter } = await start(['matched', 'added'])
  await core.addRule({ notifyOnly: true })
  await core.addFeed(['Kelp'])
  expect(await toldAfter(0)).toEqual(['matched'])
  await core.restart()
  await core.call('rules.run', {})
  expect(await toldAfter(HOUR)).toEqual(['matched'])
})

test('a question is told once, and ends with its show', async () => {
  const { core, codes, toldAfter } = await start()
  await sendToWatchFolder(core)
  await core.addFeed([episode(1), 'Moss.Valley.UK.S01E01.1080p-GRP'])
  const { ruleId } = await follow(core, episode(1))
  expect(await toldAfter(0)).toEqual(['show-question'])
  await core.restart()
  expect(await toldAfter(HOUR)).toEqual(['show-question'])
  await core.call('rules.remove', { ids: [ruleId] })
  expect(await codes()).toEqual([])
})

test('a late episode is told once', async () => {
  const { core, codes, toldAfter } = await start()
  await sendToWatchFolder(core)
  await core.addFeed([4, 3, 2, 1].map((n) => posted(episode(n), (4 - n) * 7 + 6)))
  await follow(core, episode(1), { from: 'all' })
  expect(await toldAfter(0)).toEqual([])
  expect(await toldAfter(4 * DAY)).toEqual(['episode-late'])
  await core.restart()
  expect(await toldAfter(DAY)).toEqual(['episode-late'])
  await core.refresh([posted(episode(5))])
  expect(await codes()).toEqual([])
})

test('a stalled episode is told once, also beside a gap that never closes', async () => {
  const { core, codes, toldAfter, linkTo } = await start()
  const dead = linkTo(makeTorrent(`${episode(2)}.mkv`, bytes(2 ** 16)))
  await core.addFeed([dead])
  await follow(core, dead.title, { from: 'all' })
  core.weir.start()
  await until(async () => (await core.call('transfers.list', {}))[0]?.stalledSince, 'the stall')
  for (let step = 0; step < 14; step++) await core.passTime(30 * MINUTE)
  expect(await codes()).toEqual(['episode-missing', 'episode-stuck'])
  await toldAfter(2 * HOUR)
  expect(await toldAfter(2 * HOUR)).toEqual(['episode-missing', 'episode-stuck'])
})

test('a refused password is told once', async () => {
  const { core, codes, toldAfter } = await start()
  const client = await startRealClient('transmission')
  onTestFinished(client.close)
  await core.call('clients.add', { client: { ...client.draft, password: 'not-the-one' } })
  await core.call('settings.set', { changes: { defaultClient: 'box' } })
  await core.addRule({})
  await core.addFeed(['Kelp'])
  expect(await codes()).toContain('client-login')
  await toldAfter(0)
  await core.restart()
  expect(await toldAfter(HOUR)).toEqual(['client-login'])
})

test('a transfer that cannot write is told once', async () => {
  const [{ core, codes, toldAfter, linkTo }, swarm] = await Promise.all([start(), startSwarm()])
  onTestFinished(swarm.close)
  await core.call('settings.set', { changes: { downloadDir: join(core.profile.dir, 'file', 'in') } })
  await writeFile(join(core.profile.dir, 'file'), '')
  await core.addRule({})
  await core.addFeed([linkTo(await swarm.seed('Kelp.mkv', bytes(50_000)))])
  core.weir.start()
  await until(async () => (await codes()).length > 0, 'the problem')
  expect(await toldAfter(11 * MINUTE)).toEqual(['transfer-stopped'])
  await core.restart()
  core.weir.start()
  expect(await toldAfter(11 * MINUTE)).toEqual(['transfer-stopped'])
})

test('a transfer whose folder is away is told once that has lasted', async () => {
  const [{ core, codes, toldAfter, linkTo }, swarm] = await Promise.all([start(), startSwarm()])
  onTestFinished(swarm.close)
  const savePath = core.profile.downloadDir
  await core.addRule({})
  await core.addFeed([linkTo(await swarm.seed('Kelp.mkv', bytes(50_000)))])
  core.weir.start()
  await until(async () => (await core.call('transfers.list', {}))[0].state === 'seeding', 'it to seed')
  await core.restart(() => rename(savePath, `${savePath}.away`))
  core.weir.start()
  await until(async () => (await codes()).length > 0, 'the problem')
  expect(await toldAfter(MINUTE)).toEqual([])
  expect(await toldAfter(10 * MINUTE)).toEqual(['transfer-waiting'])
})

test('a problem hides its feed’s key and its torrent’s own, in the list and in the notice', async () => {
  const { core, inbox, codes, toldAfter } = await start()
  const [ofFeed, own] = ['aa11bb22cc33dd44ee55ff6677889900', '0f9e8d7c6b5a49382716a5b4c3d2e1f0']
  const [title, path] = [`Kelp ${ofFeed} ${own}`, `/rss?passkey=${ofFeed}`]
  const link = core.site.url(`/gone.torrent?torrent_pass=${own}`)
  await core.call('settings.set', { changes: { downloadDir: join(core.profile.dir, 'file', 'in') } })
  await writeFile(join(core.profile.dir, 'file'), '')
  await core.addRule({})
  core.site.serve(path, rss('Keyed', []))
  await core.call('feeds.add', { feed: { url: core.site.url(path) } })
  await core.refresh([{ title, guid: '1', torrent: link }], path)
  expect(await core.call('problems.list', {})).toMatchObject([{ code: 'take-failed', name: 'Kelp *** ***' }])

  const swarm = await startSwarm()
  onTestFinished(swarm.close)
  const { torrent } = await swarm.seed(`${title}.mkv`, bytes(50_000))
  core.site.serve(`/there.torrent?torrent_pass=${own}`, torrent)
  await core.refresh([{ title: `${title} again`, guid: '2', torrent: link.replace('gone', 'there') }], path)
  core.weir.start()
  await until(async () => (await codes()).includes('transfer-stopped'), 'the problem')
  expect(await toldAfter(11 * MINUTE)).toEqual(['transfer-stopped'])
  expect(inbox.taken[0].body.title).toContain('Kelp *** ***')
})
