import { once } from 'node:events'
import TrackerServer from 'bittorrent-tracker/server'
import { expect, onTestFinished, test } from 'vitest'
import { PEER_ID, startDiscovery } from '../../../../../e2e/support/discovery'
import { scriptedUdp } from '../../../../../e2e/support/scripted-trackers'
import { until } from '../../../../../e2e/support/until'

const CONNECTION = '0102030405060708'
const TIMES_AND_COUNTS = '000007080000000000000001'

const actionOf = (request: Buffer) => request.readUInt32BE(8)

function reply(request: Buffer, action: number, hex: string): Buffer {
  return Buffer.concat([Buffer.of(0, 0, 0, action), request.subarray(12, 16), Buffer.from(hex, 'hex')])
}

function answer(request: Buffer, peers = '7f0000090001'): Buffer[] {
  return [actionOf(request) === 0 ? reply(request, 0, CONNECTION) : reply(request, 1, TIMES_AND_COUNTS + peers)]
}

test('two clients meet through a real UDP tracker', async () => {
  const server = new TrackerServer({ http: false, ws: false, stats: false })
  server.listen(0, { udp4: '127.0.0.1', udp6: '::1' })
  await once(server, 'listening')
  onTestFinished(() => server.close())
  const url = `udp://127.0.0.1:${server.udp4.address().port}/announce`
  const [one, other] = await Promise.all([startDiscovery(), startDiscovery()])
  const first = one.seek([[url]])
  await until(() => first.statuses()[0] === 'Working', 'the first announce')
  const { heard } = other.seek([[url]], { infoHash: first.infoHash })
  await until(() => heard.length, 'a peer')
  expect(heard).toContain(`127.0.0.1 ${one.network.port} tracker`)
})

test('an announce has every field and the address’s path, and the connection id is used again', async () => {
  const [{ seek, network }, tracker] = await Promise.all([
    startDiscovery(),
    scriptedUdp('127.0.0.1', (one) => answer(one)),
  ])
  const path = `/${'k'.repeat(300)}/announce?a=b`
  const seeker = seek([[`udp://127.0.0.1:${tracker.port}${path}`]], { left: 2 ** 40 })
  await until(() => seeker.heard.length, 'a peer')
  seeker.amounts = { downloaded: 1, left: 2, uploaded: 3 }
  await seeker.search.stop()

  expect(tracker.heard.map(actionOf)).toEqual([0, 1, 1])
  const [connect, started, stopped] = tracker.heard
  expect(connect.toString('hex', 0, 8)).toBe('0000041727101980')
  expect(started.toString('hex', 0, 8)).toBe(CONNECTION)
  expect(started.toString('hex', 16, 56)).toBe(seeker.infoHash + PEER_ID.toString('hex'))
  expect([started.readBigUInt64BE(64), started.readUInt32BE(80), started.readUInt16BE(96)]).toEqual([
    2n ** 40n,
    2,
    network.port,
  ])
  expect(started.toString('latin1', 98)).toBe(`\x02\xff${path.slice(0, 255)}\x02\x3b${path.slice(255)}`)
  expect([...[56, 64, 72].map((at) => stopped.readBigUInt64BE(at)), stopped.readUInt32BE(80)]).toEqual([1n, 2n, 3n, 3])
})

test('a tracker on ::1 gives IPv6 peers', async () => {
  const tracker = await scriptedUdp('::1', (request) => answer(request, `${'1'.padStart(32, '0')}1ae1ffff`))
  const { heard } = (await startDiscovery()).seek([[`udp://[::1]:${tracker.port}`]])
  await until(() => heard.length, 'a peer')
  expect(heard).toEqual(['::1 6881 tracker'])
})

test('lost requests are sent again, and answers that do not fit are passed over', async () => {
  const tracker = await scriptedUdp('127.0.0.1', (request, count) => {
    const foreign = answer(Buffer.concat([request.subarray(0, 12), Buffer.alloc(4)]), '7f0000080001')
    const unfit = [
      Buffer.alloc(0),
      Buffer.alloc(5),
      reply(request, actionOf(request), '00'),
      reply(request, 2, '00'.repeat(30)),
    ]
    return count % 2 ? [...unfit, ...foreign] : answer(request)
  })
  const { heard } = (await startDiscovery()).seek([[`udp://127.0.0.1:${tracker.port}`]])
  await until(() => heard.length, 'a peer')
  expect([heard, tracker.heard.map(actionOf)]).toEqual([['127.0.0.9 1 tracker'], [0, 0, 1, 1]])
})

test('an error is shown in the tracker’s words, and the next try connects afresh', async () => {
  const tracker = await scriptedUdp('127.0.0.1', (request, count) =>
    count === 2 ? [reply(request, 3, Buffer.from('Connection ID mismatch.\0').toString('hex'))] : answer(request),
  )
  const { search, heard } = (await startDiscovery()).seek([[`udp://127.0.0.1:${tracker.port}`]])
  expect(await until(() => search.problem, 'the refusal')).toBe('The tracker says: Connection ID mismatch.')
  search.announceNow()
  await until(() => heard.length, 'a peer')
  expect(tracker.heard.map(actionOf)).toEqual([0, 1, 0, 1])
})
