import { expect, test } from 'vitest'
import { startDiscovery } from '../../../../../e2e/support/discovery'
import { scriptedTracker } from '../../../../../e2e/support/scripted-trackers'
import { until } from '../../../../../e2e/support/until'
import { HOUR, MINUTE, SECOND } from '../../../../../shared/util/units'
import { TrackerFailure, TrackerRefusal } from './announce'
import { waitAfterFailure, waitsAfterAnswer } from './waits'

const withPeer = (last: number) => ({ interval: 1800, peers: Buffer.of(127, 0, 0, last, 0, 1) })
const down = (response) => void response.writeHead(503).end()
const silent = () => undefined

test('a first announce that fails is tried again, and still says started', async () => {
  const { seek } = await startDiscovery()
  const tracker = await scriptedTracker((response, count) => (count < 3 ? down(response) : withPeer(1)))
  const { search, heard } = seek([[tracker.url]])
  await until(() => search.problem === 'No tracker works: the server answered 503', 'the failure')
  await until(() => heard.length, 'a peer')
  expect([tracker.events(), search.problem]).toEqual([['started', 'started', 'started'], null])
})

test('a release that is not registered yet is asked for again', async () => {
  const { seek } = await startDiscovery()
  const tracker = await scriptedTracker((_, count) =>
    count < 3 ? { 'failure reason': 'Unregistered torrent' } : withPeer(1),
  )
  const { heard } = seek([[tracker.url]], { isPrivate: true })
  await until(() => heard.length, 'a peer')
  expect(tracker.events()).toEqual(['started', 'started', 'started'])
})

test('only a torrent without peers asks again at the least interval', async () => {
  const { seek } = await startDiscovery()
  const [fed, starved] = await Promise.all(
    [1, 2].map(() => scriptedTracker(() => ({ interval: 1800, 'min interval': 1 }))),
  )
  seek([[fed.url]])
  seek([[starved.url]], { isStarved: true })
  await until(() => starved.heard.length === 3, 'two more announces')
  expect([fed.events(), starved.events()]).toEqual([['started'], ['started', 'update', 'update']])
})

test('a seed announces again at the interval', async () => {
  const [{ seek }, tracker] = await Promise.all([startDiscovery(), scriptedTracker(() => ({ interval: 1 }))])
  seek([[tracker.url]], { left: 0 })
  await until(() => tracker.heard.length === 2, 'the second announce')
  expect(tracker.events()).toEqual(['started', 'update'])
})

test.each([
  [{}, 30 * MINUTE, 15 * SECOND],
  [{ interval: 1800, minInterval: 300 }, 30 * MINUTE, 5 * MINUTE],
  [{ interval: 60, minInterval: 600 }, 10 * MINUTE, 10 * MINUTE],
  [{ interval: 0.001, minInterval: 0.001 }, 10 * SECOND, 5 * SECOND],
  [{ interval: 1e30, minInterval: 1e30 }, 3 * HOUR, 3 * HOUR],
])('the waits after %j', (times, regular, starved) => {
  expect(waitsAfterAnswer({ peers: [], ...times }, 0)).toEqual({ regular, starved })
})

test.each([
  [new Error('refused'), [2, 4, 8, 300, 300]],
  [new TrackerFailure('busy', 120), [120, 120, 120, 300, 300]],
  [new TrackerRefusal('Torrent not registered with this tracker.'), [5, 5, 5, 5, 1800]],
  [new TrackerRefusal('Your client is banned'), [15, 30, 60, 3600, 3600]],
])('the waits after %s', (error, seconds) => {
  expect([0, 1, 2, 20, 5000].map((earlier) => waitAfterFailure(error, earlier, true) / SECOND)).toEqual(seconds)
})

test('completed is said once, even if the stop follows at once, and with the amounts', async () => {
  const [{ seek }, tracker] = await Promise.all([startDiscovery(), scriptedTracker()])
  const seeker = seek([[tracker.url]])
  await until(() => seeker.statuses()[0] === 'Working', 'the answer')
  seeker.amounts = { uploaded: 7, downloaded: 1000, left: 0 }
  seeker.search.completed()
  seeker.search.completed()
  await seeker.search.stop()
  expect(tracker.events()).toEqual(['started', 'completed', 'stopped'])
  expect(tracker.heard[2].query).toMatchObject({ uploaded: '7', downloaded: '1000', left: '0', numwant: '0' })
})

test('a completed that fails is said again', async () => {
  const { seek } = await startDiscovery()
  const tracker = await scriptedTracker((response, count) => (count === 2 ? down(response) : {}))
  const seeker = seek([[tracker.url]])
  await until(() => seeker.statuses()[0] === 'Working', 'the answer')
  seeker.amounts.left = 0
  seeker.search.completed()
  await until(() => tracker.heard.length === 3, 'the second try')
  await seeker.search.stop()
  expect(tracker.events()).toEqual(['started', 'completed', 'completed', 'stopped'])
})

test('what starts as a seed never says completed, and only a started tracker hears of the stop', async () => {
  const [{ seek }, good, bad] = await Promise.all([startDiscovery(), scriptedTracker(), scriptedTracker(down)])
  const { search, statuses } = seek([[good.url], [bad.url]], { left: 0 })
  await until(() => statuses().join() === 'Working,the server answered 503', 'both answers')
  search.completed()
  await search.stop()
  expect([good.events(), [...new Set(bad.events())]]).toEqual([['started', 'stopped'], ['started']])
})

test('a restart’s started does not overtake the stopped before it', async () => {
  const order: string[] = []
  const { seek } = await startDiscovery()
  const tracker = await scriptedTracker((response, _, { query }) => {
    const answer = () => order.push(query.event) && response.end('de')
    setTimeout(answer, query.event === 'stopped' ? 300 : 0)
    return undefined
  })
  const first = seek([[tracker.url]])
  await until(() => tracker.heard.length, 'the first announce')
  void first.search.stop()
  seek([[tracker.url]], { infoHash: first.infoHash })
  await until(() => order.length === 3, 'three announces')
  expect(order).toEqual(['started', 'stopped', 'started'])
})

test('a public torrent asks one working tracker of every tier, and keeps to it', async () => {
  const { seek } = await startDiscovery()
  const [dead, a, b, c] = await Promise.all([down, undefined, undefined, undefined].map(scriptedTracker))
  const { search, statuses } = seek([[dead.url, a.url, b.url], [c.url, a.url], []])
  await until(() => statuses().filter((status) => status === 'Working').length === 2, 'both tiers')
  const askedDead = dead.heard.length
  search.announceNow()
  await until(() => a.heard.length + b.heard.length + c.heard.length === 4, 'the second round')
  await search.stop()
  const all = ['started', 'update', 'stopped']
  expect([[a.events(), b.events()].sort(), c.events(), dead.heard.length]).toEqual([[[], all], all, askedDead])
})

test('each torrent shuffles its tier', async () => {
  const [{ seek }, a, b] = await Promise.all([startDiscovery(), scriptedTracker(), scriptedTracker()])
  for (let count = 0; count < 40; count++) seek([[a.url, b.url]])
  await until(() => a.heard.length + b.heard.length >= 40, 'every announce')
  expect(Math.min(a.heard.length, b.heard.length)).toBeGreaterThan(0)
})

test('a private torrent asks one tracker, and drops its peers when it has to take another', async () => {
  const { seek } = await startDiscovery()
  const first = await scriptedTracker((response, count) => (count === 2 ? down(response) : withPeer(1)))
  const second = await scriptedTracker(() => withPeer(2))
  const { search, heard, statuses } = seek([[first.url], [second.url]], { isPrivate: true })
  await until(() => heard.length, 'a peer')
  expect(statuses()).toEqual(['Working', 'Not contacted'])
  for (const length of [3, 4]) {
    search.announceNow()
    await until(() => heard.length === length, 'the next peer')
  }
  expect(heard).toEqual(['127.0.0.1 1 tracker', 'switch', '127.0.0.2 1 tracker', '127.0.0.2 1 tracker'])
  expect([first.events(), second.events()]).toEqual([
    ['started', 'update'],
    ['started', 'update'],
  ])
})

test('a silent tracker holds up neither its tier nor other torrents at its host', async () => {
  const { seek } = await startDiscovery()
  const host = await scriptedTracker((_, __, { target }) =>
    target.startsWith('/announce/live') ? withPeer(1) : silent(),
  )
  const stuck = Array.from({ length: 20 }, () => seek([[host.url]]))
  const others = Array.from({ length: 8 }, () => seek([[host.url, `${host.url}/live`]]))
  await until(() => others.every(({ heard }) => heard.length), 'the other torrents’ peers')
  expect(stuck.flatMap(({ statuses }) => statuses())).toEqual(Array(20).fill('Contacting'))
})

test('500 seeds reach their tracker a few at a time, behind a download', async () => {
  const [{ seek }, tracker] = await Promise.all([startDiscovery(), scriptedTracker()])
  for (let count = 0; count < 500; count++) seek([[tracker.url]], { left: 0 })
  seek([[tracker.url]], { left: 5 })
  await until(() => tracker.heard.length > 30, 'some announces')
  expect(tracker.heard.findIndex(({ query }) => query.left === '5')).toSatisfy((place) => place >= 0 && place < 10)
  expect(tracker.heard.length).toBeLessThan(250)
})

test('a tracker that cannot be asked is listed with the reason', async () => {
  const { search, statuses } = (await startDiscovery()).seek([['wss://tracker.test'], ['no address'], ['udp://']])
  expect(statuses()).toEqual([
    'Off: Weir asks only HTTP and UDP trackers',
    ...Array(2).fill('Off: the address cannot be read'),
  ])
  expect(search.problem).toBe('None of its trackers can be asked')
})

test('a public feed’s torrent asks no tracker at a private address', async () => {
  const [{ seek }, tracker] = await Promise.all([startDiscovery(), scriptedTracker()])
  const { port } = new URL(tracker.url)
  const urls = [tracker.url, `http://localhost:${port}/`, `http://[::ffff:7f00:1]:${port}/`, `udp://127.1:${port}`]
  const { search, statuses } = seek(
    urls.map((url) => [url]),
    { publicOnly: true },
  )
  await until(() => search.problem, 'every announce to fail')
  expect([statuses(), tracker.heard]).toEqual([urls.map(() => expect.stringMatching(/private address/)), []])
})
