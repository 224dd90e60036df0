import { gzipSync } from 'node:zlib'
import bencode from 'bencode'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { PEER_ID, startDiscovery } from '../../../../../e2e/support/discovery'
import { type Script, scriptedTracker } from '../../../../../e2e/support/scripted-trackers'
import { until } from '../../../../../e2e/support/until'
import { version } from '../../../../../package.json'
import { startsWithDictionary } from './bencoded'

const ONE_PEER = Buffer.of(127, 0, 0, 9, 0x1a, 0xe1)
const GOOD = Buffer.from(bencode.encode({ interval: 1800, peers: ONE_PEER }))

async function announceTo(script: Script) {
  const [{ seek }, tracker] = await Promise.all([startDiscovery(), scriptedTracker(script)])
  const seeker = seek([[tracker.url]])
  await until(() => !/^(Not contacted|Contacting)$/.test(seeker.statuses()[0]), 'the announce to end')
  return { ...seeker, tracker }
}

test('an announce has a torrent client’s headers and fields, after the tracker’s own query', async () => {
  const [{ seek, network }, tracker] = await Promise.all([startDiscovery(), scriptedTracker()])
  const infoHash = '00ff20252b263d3f23277e2e5f2d41617f80c3a9'
  const seeker = seek([[`${tracker.url}?passkey=a%2Fb+c0123456789&#part`]], { infoHash, left: 2 ** 40 })
  await until(() => seeker.statuses()[0] === 'Working', 'the answer')

  const [{ headers, query, target }] = tracker.heard
  expect(Object.keys(headers).sort()).toEqual(['accept-encoding', 'connection', 'host', 'user-agent'])
  expect(headers).toMatchObject({ 'user-agent': `Weir/${version}`, host: new URL(tracker.url).host })
  expect(target).toMatch(/^\/announce\?passkey=a%2Fb\+c0123456789&info_hash=/)
  expect(query).toMatchObject({
    info_hash: Buffer.from(infoHash, 'hex').toString('latin1'),
    peer_id: PEER_ID.toString('latin1'),
    port: String(network.port),
    uploaded: '0',
    downloaded: '0',
    left: '1099511627776',
    event: 'started',
    compact: '1',
    key: expect.stringMatching(/^[\dA-F]{8}$/),
  })
  expect(seeker.search.trackers()[0].url).not.toContain('0123456789')
})

test('the tracker’s id and the same key go with later announces, and its cookie does not', async () => {
  const { search, tracker, statuses } = await announceTo((response, count) => {
    response.setHeader('set-cookie', 'a=b')
    return count === 1 ? { 'tracker id': 'id 1&', 'warning message': 'Your ratio\nis low' } : {}
  })
  expect(statuses()).toEqual(['Working. The tracker says: Your ratio is low'])
  search.announceNow()
  await until(() => statuses()[0] === 'Working', 'the second answer')
  await search.stop()
  const { key } = tracker.heard[0].query
  expect(tracker.heard.slice(1).map(({ query, headers }) => [query.trackerid, query.key, headers.cookie])).toEqual([
    ['id 1&', key, undefined],
    ['id 1&', key, undefined],
  ])
})

describe('peer lists', () => {
  const six = Buffer.from('000000000000000000000000000000011ae1', 'hex')
  const mapped = Buffer.from('00000000000000000000ffff7f0000091ae1', 'hex')
  const unusable = Buffer.from('7f0000080000000000001ae1ffffffff1ae1', 'hex')
  const dictionaries = [
    { ip: '127.0.0.9', port: 1, 'peer id': 'x' },
    { ip: 'peer.test', port: '2' },
    { ip: '[::1]', port: 3 },
    ...[{ ip: '127.0.0.9' }, { port: 4 }, { ip: 'a b', port: 5 }, { ip: '127.0.0.9', port: 70_000 }, 7, []],
  ]
  test.each([
    ['packed', { peers: ONE_PEER }, ['127.0.0.9 6881']],
    ['IPv6', { peers: '', peers6: six }, ['::1 6881']],
    ['with bytes left over', { peers: Buffer.concat([ONE_PEER, Buffer.of(1, 2)]) }, ['127.0.0.9 6881']],
    ['with repeats', { peers: Buffer.concat([ONE_PEER, ONE_PEER]), peers6: mapped }, ['127.0.0.9 6881']],
    ['with port 0 and addresses of nobody', { peers: unusable }, []],
    ['as dictionaries', { peers: dictionaries }, ['127.0.0.9 1', 'peer.test 2', '::1 3']],
    ['as a list of packed ones', { peers: [ONE_PEER, six] }, ['127.0.0.9 6881', '::1 6881']],
    ['empty', { peers: [] }, []],
    ['missing', {}, []],
    ['of the wrong type', { peers: 5, peers6: {}, interval: 'soon' }, []],
  ])('%s', async (_, fields, peers) => {
    const { heard, statuses } = await announceTo(() => fields)
    expect(statuses()).toEqual(['Working'])
    expect(heard).toEqual(peers.map((peer) => `${peer} tracker`))
  })
})

test.each<[string, Script]>([
  ['compressed', (response) => void response.setHeader('content-encoding', 'gzip').end(gzipSync(GOOD))],
  ['compressed without saying so', (response) => void response.end(gzipSync(GOOD))],
  [
    'between a byte order mark and a newline',
    (response) => void response.end(Buffer.concat([Buffer.from('\ufeff\n'), GOOD, Buffer.from('\n')])),
  ],
  [
    'behind a redirect',
    (response, count, { target }) =>
      void (count === 1 ? response.writeHead(302, { location: `/new${target}` }).end() : response.end(GOOD)),
  ],
])('an answer is read when it is %s', async (_, script) => {
  expect((await announceTo(script)).heard).toEqual(['127.0.0.9 6881 tracker'])
})

test.each([200, 403])('a refusal with status %i is given in the tracker’s words, without a passkey', async (status) => {
  const { search } = await announceTo((response) => {
    response.statusCode = status
    return { 'failure reason': 'Use https://tracker.test/announce?passkey=0123456789abcdef' }
  })
  expect(search.problem).toBe('The tracker says: Use https://tracker.test/announce?passkey=***')
})

const endless: Script = (response) => {
  const more = () => response.write(Buffer.alloc(65_536, 'l'))
  response.on('drain', more)
  more()
  return undefined
}

test.each<[string, Script, string]>([
  [
    'cut off',
    (response) => void response.writeHead(200, { 'content-length': 500 }).write('d8:inter', () => response.destroy()),
    'the answer was cut off',
  ],
  ['cut off inside its peers', (response) => void response.end(GOOD.subarray(0, -3)), 'the answer is not a tracker’s'],
  ['never begun', (response) => void response.destroy(), 'the answer was cut off'],
  ['stalled', (response) => void response.write('d8:inter'), 'the request timed out'],
  ['endless', endless, 'the answer is too large'],
  ['huge once unpacked', (response) => void response.end(gzipSync(Buffer.alloc(2 ** 25))), 'the answer is too large'],
  ['badly compressed', (response) => void response.end(gzipSync(GOOD).subarray(0, 20)), 'the answer was cut off'],
  ['a page', (response) => void response.end('<html>Hello'), 'the answer is not a tracker’s'],
  ['empty', (response) => void response.end(), 'the answer is not a tracker’s'],
  ['of a negative length', (response) => void response.end('d1:al-3:ee'), 'the answer is not a tracker’s'],
  [
    'nested without end',
    (response) => void response.end(`d1:a${'l'.repeat(100_000)}`),
    'the answer is not a tracker’s',
  ],
  [
    'a redirect to itself',
    (response) => void response.writeHead(302, { location: '/' }).end(),
    'it redirects too often',
  ],
  [
    'a redirect to a file',
    (response) => void response.writeHead(302, { location: 'file:///a' }).end(),
    'the address is not an HTTP one',
  ],
])('an answer that is %s fails that announce', async (_, script, status) => {
  const { search, statuses, heard } = await announceTo(script)
  expect([statuses(), search.problem, heard]).toEqual([[status], `No tracker works: ${status}`, []])
})

test('every whole dictionary passes the check before decoding, and no cut one', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.integer(),
      fc.uint8Array(),
      fc.array(tie('value')),
      fc.dictionary(fc.stringMatching(/^[a-z\d:]*$/), tie('value')),
    ),
  }))
  fc.assert(
    fc.property(value, fc.nat(), (content, cut) => {
      const data = Buffer.from(bencode.encode({ content }))
      expect([data, data.subarray(0, cut % data.length)].map(startsWithDictionary)).toEqual([true, false])
    }),
    { seed: 1 },
  )
})
