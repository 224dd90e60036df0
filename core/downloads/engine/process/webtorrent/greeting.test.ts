import { randomBytes } from 'node:crypto'
import { once } from 'node:events'
import { connect } from 'node:net'
import bencode from 'bencode'
import { expect, onTestFinished, test } from 'vitest'
import { startEngine } from '../../../../../e2e/support/engine'
import { startFixedTracker } from '../../../../../e2e/support/fixed-tracker'
import { MESSAGE, message } from '../../../../../e2e/support/scripted-peer'
import { bytes, makeTorrent } from '../../../../../e2e/support/torrent'
import { until } from '../../../../../e2e/support/until'

const HANDSHAKE_BYTES = 68
const PIECE = 16 * 1024

/** Weir with a download that has no peers, and ways to call it. */
async function scene() {
  const [engine, tracker] = await Promise.all([startEngine(), startFixedTracker()])
  onTestFinished(tracker.close)
  const torrent = makeTorrent('film.mkv', bytes(PIECE), { tracker: tracker.url })
  await engine.add(torrent)
  const port = await until(tracker.weirPort, 'the announce')
  async function open() {
    const socket = connect(port, '127.0.0.1').on('error', () => {})
    onTestFinished(() => void socket.destroy())
    const caller = { socket, heard: Buffer.alloc(0) }
    socket.on('data', (chunk) => {
      caller.heard = Buffer.concat([caller.heard, chunk])
    })
    await once(socket, 'connect')
    return caller
  }
  /** Resolves once Weir has answered or hung up. */
  async function greet({ peerId = randomBytes(20), infoHash = torrent.infoHash } = {}) {
    const caller = await open()
    const start = Buffer.from('\x13BitTorrent protocol\0\0\0\0\0\x10\0\0')
    caller.socket.write(Buffer.concat([start, Buffer.from(infoHash, 'hex'), peerId]))
    await until(() => caller.heard.length > HANDSHAKE_BYTES || caller.socket.destroyed, 'an answer')
    return caller
  }
  return { ...engine, torrent, port, open, greet }
}

test('a caller is told Weir’s name, its port and how much it may ask for', async () => {
  const { greet, port } = await scene()
  const { heard } = await greet()
  const { v, p, reqq } = bencode.decode(heard.subarray(HANDSHAKE_BYTES + 6))
  expect(heard.toString('latin1', 48, 56)).toMatch(/^-WR\w{4}-$/)
  expect([Buffer.from(v).toString(), p, reqq]).toEqual([expect.stringMatching(/^Weir \d/), port, 1000])
})

test('a caller with Weir’s own id, or for another torrent, is told nothing', async () => {
  const { greet } = await scene()
  const peerId = (await greet()).heard.subarray(48, HANDSHAKE_BYTES)
  const refused = [await greet({ peerId }), await greet({ infoHash: 'ab'.repeat(20) })]
  expect(refused.map(({ heard }) => heard.length)).toEqual([0, 0])
})

test('callers that say nothing make room for a real one, and are all dropped in the end', async () => {
  const { open, greet } = await scene()
  const silent = []
  while (silent.length < 200) silent.push(await open())
  expect((await greet()).heard.length).toBeGreaterThan(HANDSHAKE_BYTES)
  await until(() => silent[0].socket.destroyed, 'the oldest to be dropped')
  expect(silent.at(-1).socket.destroyed).toBe(false)
  await until(() => silent.every(({ socket }) => socket.destroyed), 'the others to be dropped')
})

test('a host that keeps calling with damaged data under new ids is shut out', async () => {
  const { greet, reaches, torrent } = await scene()
  for (let call = 0; call < 3; call++) {
    const caller = await greet()
    caller.socket.write(Buffer.concat([message(MESSAGE.bitfield, [], Buffer.of(128)), message(MESSAGE.unchoke)]))
    await until(() => caller.heard.includes(message(MESSAGE.request, [0, 0, PIECE])), 'the request')
    caller.socket.write(message(MESSAGE.piece, [0, 0], Buffer.alloc(PIECE)))
    await until(() => caller.socket.destroyed, 'the ban')
  }
  expect((await greet()).heard).toHaveLength(0)
  await reaches(torrent, ({ message }) => /Banned 3 sources/.test(message))
})
