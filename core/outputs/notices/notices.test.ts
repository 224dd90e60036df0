import { readFile, rm, stat, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startCore } from '../../../e2e/support/core'
import { fakeMagnet } from '../../../e2e/support/feed-xml'
import { startInbox } from '../../../e2e/support/inbox'
import { startRealClient } from '../../../e2e/support/real-clients'
import { follow, posted, sendToWatchFolder } from '../../../e2e/support/shows'
import { bytes, makeTorrent, startSwarm } from '../../../e2e/support/swarm'
import { until } from '../../../e2e/support/until'
import { DAY, HOUR, MINUTE } from '../../../shared/util/units'

const KEY = 'k3y9f8e7d6c5b4a39281706f5e4d3c2b'
const FEED = `/feed.xml?passkey=${KEY}`
const answer =
  (status, body = {}, headers = {}) =>
  (response) =>
    response.writeHead(status, headers).end(JSON.stringify(body))

async function start(target = {}, path = '/hook/plain-secret') {
  const [core, inbox] = await Promise.all([startCore(), startInbox()])
  onTestFinished(inbox.close)
  await core.addRule({ mustContain: 'reef' })
  const feed = await core.addFeed(['Reef old'], FEED)
  const { id } = await core.call('notices.add', {
    target: { name: 'phone', type: 'webhook', url: inbox.url(path), ...target },
  })
  const flush = (retry = false) => core.call('notices.flush', { retry })
  const arrive = (items) => core.refresh(items, FEED).then(() => flush())
  const breakFeed = (status) => core.site.serve(FEED, (_, response) => answer(status)(response))
  const codes = async () => (await core.call('problems.list', {})).map(({ code }) => code)
  return { core, inbox, feed, id, flush, arrive, breakFeed, codes }
}

test('a webhook hears of each take once, and nothing of the time before it was added', async () => {
  const { core, inbox, flush, arrive } = await start({ token: 'sesame' })
  await core.call('rules.run', {})
  await arrive(['Reef 2', 'Reef 1'])
  const late = await startInbox()
  onTestFinished(late.close)
  await core.refresh(['Reef 3'], FEED)
  await core.call('notices.add', { target: { name: 'late', type: 'webhook', url: late.url('/') } })
  await core.restart()
  await flush()
  await arrive(['Reef 4'])

  expect(
    inbox
      .told()
      .filter((line) => !line.includes('old'))
      .sort(),
  ).toEqual([1, 2, 3, 4].map((n) => `added Reef ${n}`))
  expect(late.told()).toEqual(['added Reef 4'])
  expect(inbox.taken[0].headers).toMatchObject({ authorization: 'Bearer sesame', 'content-type': 'application/json' })
})

test('a take is told although Weir died before its job was stored, or before that was marked', async () => {
  const { core, inbox, flush, arrive } = await start()
  await core.refresh(['Reef 1'], FEED)
  await core.restart()
  const marks = join(core.profile.configDir, 'notices', 'marks.jsonl')
  const before = await readFile(marks)
  inbox.misbehave = answer(500)
  await flush()
  await core.restart(() => Promise.all([writeFile(marks, before), writeFile(`${marks}.bak`, before)]))
  inbox.misbehave = null
  await flush(true)
  expect(inbox.told()).toEqual(['added Reef 1'])
  expect(new Set(inbox.tries.map(({ body }) => body.id)).size).toBe(1)

  await core.restart(() => Promise.all([rm(marks), rm(`${marks}.bak`)]))
  await flush()
  await arrive(['Reef 2'])
  expect(inbox.told(), 'lost marks do not bring the past back').toEqual(['added Reef 1', 'added Reef 2'])
})

test('a failure is told at its start and when it is given up, without the passkey', async () => {
  const { core, inbox, flush, arrive, codes } = await start({ events: ['failed'] })
  const link = core.site.url(`/gone.torrent?passkey=${KEY}`)
  await arrive(['Reef fine', { title: `Reef ${link} ${KEY}`, guid: 'bad', torrent: link }])
  expect(await codes()).toEqual(['take-failed'])
  for (const time of [HOUR, HOUR, DAY]) await core.passTime(time).then(() => flush())
  expect(inbox.taken.map(({ body }) => body.detail)).toEqual([
    expect.stringMatching(/404.*tried again/),
    expect.stringMatching(/Given up/),
  ])
  expect(JSON.stringify(inbox.tries)).not.toContain(KEY)
})

test('a key that only a torrent’s link or tracker has is masked too, also in capitals', async () => {
  const { core, inbox, arrive } = await start()
  const [inLink, inTracker] = ['aa11bb22cc33dd44ee55ff6677889900', '0f9e8d7c6b5a49382716a5b4c3d2e1f0']
  const tracker = encodeURIComponent(core.site.url(`/${inTracker}/announce`))
  await arrive([
    { title: `Reef ${inLink} ${KEY.toUpperCase()}`, guid: '1', torrent: core.site.url(`/9?torrent_pass=${inLink}`) },
    {
      title: `Reef-S01E01-1080p-GULL ${inTracker}`,
      guid: '2',
      torrent: `${fakeMagnet(1)}&dn=Reef-S01E01-1080p-GULL&tr=${tracker}`,
    },
  ])
  expect(inbox.told().sort()).toEqual(['added Reef-S01E01-1080p-GULL ***', 'failed Reef *** ***'])
})

test('a running Weir tells of a finish by itself, retries, and runs the program without a shell', async () => {
  const { core, inbox } = await start({ events: ['finished'] })
  const swarm = await startSwarm()
  onTestFinished(swarm.close)
  const [name, output] = ['Reef $(touch x) `y`.mkv', join(core.profile.dir, 'ran.jsonl')]
  const script = `fs.appendFileSync(process.argv[1], JSON.stringify([process.argv.slice(2), process.env.WEIR_PATH, JSON.parse(fs.readFileSync(0)).event]))`
  await core.call('notices.add', {
    target: { name: 'script', type: 'program', program: process.execPath, args: ['-e', script, output, '{title}'] },
  })
  core.site.serve('/1.torrent', (await swarm.seed(name, bytes(50_000))).torrent)
  inbox.misbehave = (response) => {
    inbox.misbehave = null
    response.destroy()
  }
  core.weir.start()
  await core.refresh([{ title: `--${name}`, guid: '1', torrent: core.site.url('/1.torrent') }], FEED)

  await until(() => inbox.taken.length > 0, 'the notice')
  const path = join(core.profile.downloadDir, name)
  expect(inbox.taken.map(({ body }) => body)).toMatchObject([{ event: 'finished', path }])
  await core.call('notices.flush', {})
  expect(JSON.parse(await readFile(output, 'utf8'))).toEqual([[name], path, 'finished'])
})

test('a program that fails is not run again and needs the user; one that is absent is tried again', async () => {
  const { core, flush, arrive, codes } = await start({
    type: 'program',
    program: process.execPath,
    args: ['-e', 'console.error("no room"); process.exit(3)'],
    events: ['added'],
  })
  await core.call('notices.add', {
    target: { name: 'absent', type: 'program', program: join(core.profile.dir, 'none'), events: ['added'] },
  })
  await arrive(['Reef 1'])
  await flush(true)
  await flush(true)
  expect(await core.call('notices.list', {})).toMatchObject([
    { waiting: 0, problem: 'the program ended with 3: no room' },
    { waiting: 1, problem: expect.stringContaining('was not found') },
  ])
  expect(await codes()).toEqual(['target-failing', 'target-failing'])
})

test.each([
  ['discord', '/api/webhooks/1/tok', '/api/webhooks/1/tok', ({ content }) => content, 2000],
  ['telegram', '/bot12:ab/sendMessage?chat_id=-5', '/bot12:ab/sendMessage', ({ text }) => text, 4096],
  ['ntfy', '/weir-home?token=tk_1', '/', ({ message }) => Buffer.from(message), 4096],
])('%s gets batches within its limit', async (type, typed, path, textOf, limit) => {
  const { inbox, arrive } = await start({ type }, typed)
  await arrive(Array.from({ length: 60 }, (_, n) => `Reef #${n}# ${'海_'.repeat(n === 7 ? 3000 : 40)}`))
  expect(inbox.taken.length).toBeLessThan(10)
  for (const { body, ...request } of inbox.taken) {
    expect(request.path).toBe(path)
    expect(textOf(body).length).toBeLessThanOrEqual(limit)
  }
  const numbers = inbox.taken.flatMap(({ body }) => String(textOf(body)).match(/#\d+#/g))
  expect([numbers.length, new Set(numbers).size]).toEqual([60, 60])
  const expected = {
    discord: { body: { allowed_mentions: { parse: [] } } },
    telegram: { body: { chat_id: '-5' } },
    ntfy: { body: { topic: 'weir-home' }, headers: { authorization: 'Bearer tk_1' } },
  }
  expect(inbox.taken[0]).toMatchObject(expected[type])
})

test.each([
  ['a header', answer(429, {}, { 'retry-after': '600.5' })],
  ['Discord’s body', answer(429, { retry_after: 600.5 })],
  ['Telegram’s body', answer(429, { parameters: { retry_after: 600 } })],
])('a wait that is asked for in %s is kept, also across a restart', async (_, refusal) => {
  const { core, inbox, flush, arrive } = await start({ type: 'discord' })
  inbox.misbehave = refusal
  await arrive(['Reef 1'])
  inbox.misbehave = null
  await core.restart()
  await core.passTime(9 * MINUTE)
  await flush(true)
  expect(inbox.tries).toHaveLength(1)
  await core.passTime(2 * MINUTE)
  await flush()
  expect(inbox.taken).toHaveLength(1)
})

test('after Discord’s 404 nothing is sent until a test passes, and the other targets are told', async () => {
  const { core, inbox, id, flush, arrive, codes } = await start({ type: 'discord' })
  const other = await startInbox()
  onTestFinished(other.close)
  await core.call('notices.add', {
    target: { name: 'other', type: 'webhook', url: other.url('/'), events: ['needs-you'] },
  })
  inbox.misbehave = answer(404, { message: 'Unknown webhook /hook/plain-secret' })
  await arrive(['Reef 1'])
  await core.passTime(HOUR)
  await arrive(['Reef 2'])
  await flush(true)
  expect(inbox.tries).toHaveLength(1)
  expect(other.told()).toEqual(['needs-you Notices do not reach phone'])
  const shown = await Promise.all(['notices.list', 'problems.list', 'log.list'].map((name) => core.call(name, {})))
  expect(JSON.stringify([shown, other.tries])).not.toContain('plain-secret')
  expect((await stat(join(core.profile.configDir, 'notices', 'targets.json'))).mode & 0o077).toBe(0)

  inbox.misbehave = null
  await core.call('notices.test', { id })
  await flush()
  expect(inbox.taken.at(-1).body.content).toBe('Added: Reef 1\nAdded: Reef 2')
  expect(await codes()).toEqual([])
})

test('a notice that a webhook rejects holds up no other, and a redirect is not followed', async () => {
  const { core, inbox, id, arrive } = await start()
  inbox.misbehave = answer(422)
  await arrive(['Reef 1'])
  inbox.misbehave = null
  await arrive(['Reef 2'])
  expect(inbox.told()).toEqual(['added Reef 2'])
  inbox.misbehave = answer(307, {}, { location: inbox.url('/elsewhere') })
  await expect(core.call('notices.test', { id })).rejects.toThrow('it redirects')
  expect(inbox.tries.map(({ path }) => path)).not.toContain('/elsewhere')
})

test('a dead feed is told once while it lasts, and a blip is not', async () => {
  const { core, inbox, flush, arrive, breakFeed, codes } = await start()
  const fail = async (times) => {
    for (let n = 0; n < times; n++) await core.refresh().then(() => flush())
  }
  breakFeed(500)
  await fail(2)
  expect(await codes()).toEqual(['feed-failing'])
  await arrive([])
  expect([await codes(), inbox.tries]).toEqual([[], []])

  breakFeed(500)
  await fail(4)
  await core.restart()
  breakFeed(502)
  await fail(2)
  expect(inbox.taken.map(({ body }) => body.code)).toEqual(['feed-failing'])

  await arrive([])
  breakFeed(401)
  await fail(1)
  expect(inbox.taken.map(({ body }) => body.code)).toEqual(['feed-failing', 'feed-login'])
  expect(JSON.stringify(inbox.tries)).not.toContain(KEY)
})

test('a problem that ends before its notice gets through is not told', async () => {
  const { core, inbox, flush, arrive, breakFeed } = await start()
  inbox.misbehave = answer(503)
  breakFeed(401)
  await core.refresh().then(() => flush())
  inbox.misbehave = null
  await arrive(['Reef 1'])
  await flush(true)
  expect(inbox.told()).toEqual(['added Reef 1'])
})

test('a show is told of again only for a newly missing episode', async () => {
  const { core, inbox, flush } = await start({ events: ['needs-you'] })
  await sendToWatchFolder(core)
  const episodes = (numbers) => numbers.map((n) => posted(`Moss.Valley.S01E0${n}.1080p-GRP`))
  await core.addFeed(episodes([4, 1]))
  const show = await follow(core, 'Moss.Valley.S01E01.1080p-GRP', { from: 'all' })
  const afterAnHour = () =>
    flush()
      .then(() => core.passTime(HOUR + MINUTE))
      .then(() => flush())
  await flush()
  expect(await core.call('problems.list', {})).toMatchObject([{ code: 'episode-missing', subjectId: show.id }])
  expect(inbox.tries).toEqual([])
  await afterAnHour()
  await core.refresh(episodes([3]))
  await afterAnHour()
  await core.refresh(episodes([6]))
  await afterAnHour()
  expect(inbox.taken.map(({ body }) => body.detail)).toEqual([
    'Episodes 1x02 and 1x03 are missing',
    'Episodes 1x02 and 1x05 are missing',
  ])
})

test('a VPN that is down is one problem for all transfers, and is told once although it flaps', async () => {
  const { core, inbox, flush, arrive, codes } = await start({ events: ['needs-you'] })
  const use = (networkInterface) => core.call('settings.set', { changes: { networkInterface } })
  await use('weir-absent0')
  await arrive(['Reef 1', 'Reef 2'])
  expect([await codes(), inbox.tries]).toEqual([['vpn-down'], []])
  core.weir.start()
  const isDown = () => until(async () => (await codes()).join() === 'vpn-down', 'the VPN to be missed')
  const lasts = () =>
    isDown()
      .then(() => core.passTime(3 * MINUTE))
      .then(() => flush())
  await lasts()
  await use('')
  await until(async () => (await codes()).length === 0, 'the VPN to be back')
  await use('weir-absent0')
  await lasts()
  await core.restart()
  core.weir.start()
  await lasts()
  expect(inbox.told()).toEqual(['needs-you The VPN or proxy is down'])
})

test('downloads that wait for space are one problem', async () => {
  const { core, inbox, flush, arrive, codes } = await start({ events: ['needs-you'] })
  await core.call('settings.set', { changes: { minFreeSpace: 2 ** 52 } })
  const items = ['Reef 1', 'Reef 2'].map((title) => {
    core.site.serve(`/${title}.torrent`, makeTorrent(title, bytes(1000, title)).torrent)
    return { title, guid: title, torrent: core.site.url(`/${title}.torrent`) }
  })
  await arrive(items)
  expect(await codes()).toEqual(['low-disk'])
  await flush()
  expect(inbox.told()).toEqual(['needs-you Disk space is low'])
})

test('a client that does not answer is one problem for all its transfers, told once it has lasted', async () => {
  const { core, inbox, flush, codes } = await start({ events: ['needs-you'] })
  const client = await startRealClient('transmission')
  await core.call('clients.add', { client: client.draft })
  await core.call('settings.set', { changes: { defaultClient: 'box' } })
  await core.refresh(['Reef 1', 'Reef 2'], FEED).finally(client.close)
  expect(await codes()).toEqual(['client-down'])
  await flush()
  expect(inbox.tries).toEqual([])
  await core.passTime(11 * MINUTE)
  await flush()
  expect(inbox.told()).toEqual(['needs-you box does not answer'])
})

test('a saved token does not follow the address to another server', async () => {
  const { core, inbox, id } = await start({ token: 'sesame' })
  expect(await core.call('notices.edit', { id, changes: { url: inbox.url('/new') } })).toMatchObject({ hasToken: true })
  expect(await core.call('notices.edit', { id, changes: { url: core.site.url('/') } })).toMatchObject({
    hasToken: false,
  })
})
