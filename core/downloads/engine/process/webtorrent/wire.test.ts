import { Duplex } from 'node:stream'
import { expect, onTestFinished, test, vi } from 'vitest'
import { extended, MESSAGE, message } from '../../../../../e2e/support/scripted-peer'
import { MIB } from '../../../../../shared/util/units'
import { KeyExchange } from './key-exchange'
import { ENCRYPTION, SocketWire } from './wire'

const ID = 'ab'.repeat(20)
const FAST_HANDSHAKE = Buffer.concat([
  Buffer.from('\x13BitTorrent protocol'),
  Buffer.from(`0000000000100004${ID}${ID}`, 'hex'),
])

/** A wire to a peer that has the fast extension. */
function greeted({ isRead = true } = {}) {
  const sent = []
  const stream = new Duplex({
    read() {},
    writev(chunks, done) {
      sent.push(Buffer.concat(chunks.map(({ chunk }) => chunk)))
      if (isRead) done()
    },
  })
  const wire = new SocketWire(stream, 'tcpOutgoing', ENCRYPTION.off)
  wire.handshake(ID, ID, { dht: false, fast: true })
  wire.receive(FAST_HANDSHAKE)
  return { wire, stream, sent }
}

const written = () => new Promise(setImmediate)

test('the messages of one turn leave in one write', async () => {
  const { wire, sent } = greeted()
  await written()
  wire.have(1)
  wire.have(2)
  await written()
  expect(sent.slice(1)).toEqual([Buffer.concat([message(MESSAGE.have, [1]), message(MESSAGE.have, [2])])])
})

test('a peer that reads nothing is dropped before its answers fill the memory', () => {
  const { wire, stream } = greeted({ isRead: false })
  for (let piece = 0; piece < 10; piece++) wire.piece(piece, 0, Buffer.alloc(MIB))
  expect(stream.destroyed).toBe(true)
})

test('open requests stay in their order as they are answered', () => {
  const { wire } = greeted()
  wire.receive(message(MESSAGE.unchoke))
  for (const piece of [0, 1, 2, 3]) wire.request(piece, 0, 1, () => {})
  wire.receive(message(MESSAGE.piece, [0, 0], Buffer.of(7)))
  expect(wire.requests.map(({ piece }) => piece)).toEqual([1, 2, 3])
})

test('a request that is cancelled before its answer is rejected, once', async () => {
  const { wire, sent } = greeted()
  wire.unchoke()
  await written()
  wire.receive(Buffer.concat([MESSAGE.request, MESSAGE.cancel, MESSAGE.cancel].map((id) => message(id, [3, 0, 9]))))
  await written()
  expect(sent.slice(1)).toEqual([message(MESSAGE.reject, [3, 0, 9])])
})

test('a request that a choking peer neither answers nor rejects runs out of time', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const { wire } = greeted()
  const forgotten = vi.fn()
  wire.setTimeout(30_000)
  wire.receive(message(MESSAGE.unchoke))
  wire.request(0, 0, 9, () => {})
  wire.request(1, 0, 9, forgotten)
  wire.receive(Buffer.concat([message(MESSAGE.choke), message(MESSAGE.reject, [0, 0, 9])]))
  vi.advanceTimersByTime(60_000)
  expect(forgotten).toHaveBeenCalledWith(expect.any(Error), null)
})

test('extension handshakes cannot make the wire keep names without end', () => {
  const { wire } = greeted()
  wire.receive(extended(0, 'd1:m100000:', Buffer.alloc(100_000), 'e'))
  for (let name = 1000; name < 2000; name++) wire.receive(extended(0, `d1:md4:${name}i1eee`))
  expect(Object.keys(wire.peerExtendedMapping)).toHaveLength(20)
})

test('a chunk that ends an open message is not copied for the messages that follow', () => {
  const { wire } = greeted()
  const blocks = []
  wire.on('piece', (_piece, _offset, data) => blocks.push(data))
  const chunk = new Uint8Array(
    Buffer.concat([0, 1].map((piece) => message(MESSAGE.piece, [piece, 0], Buffer.alloc(99)))),
  )
  wire.receive(chunk.subarray(0, 50))
  wire.receive(chunk.subarray(50))
  expect(blocks.map(({ buffer }) => buffer === chunk.buffer)).toEqual([false, true])
})

test('an encrypted greeting does not use the key exchange that blocks', () => {
  const wire = new SocketWire(new Duplex(), 'tcpOutgoing', ENCRYPTION.offered)
  expect(wire._encryptor.dh).toBeInstanceOf(KeyExchange)
})
