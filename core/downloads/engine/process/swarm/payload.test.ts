import { expect, test, vi } from 'vitest'
import { PieceSet } from '../../pieces'
import { Payload } from './payload'
import { RateLimit } from './rate-limit'
import { BLOCK_BYTES } from './source'

const PIECE = 4 * BLOCK_BYTES

/** Four pieces: a short file, padding that fills the next two, and another file. */
function payloadWith(held) {
  const bitfield = new PieceSet(4)
  for (const piece of held) bitfield.set(piece, true)
  const spans = [
    { offset: 0, size: 1000 },
    { offset: 3 * PIECE, size: PIECE },
  ]
  const onChange = vi.fn()
  const payload = new Payload({
    job: {
      layout: { length: 4 * PIECE, pieceLength: PIECE, spans, partSlots: [] },
      bitfield: bitfield.toString(),
      rounds: [[0, 3].filter((piece) => !held.includes(piece))],
    },
    meta: { webSeeds: [] },
    limits: { download: new RateLimit(), upload: new RateLimit() },
    onChange,
  })
  return { payload, onChange }
}

test('pieces of nothing but padding do not keep a seed from telling trackers that it is one', () => {
  expect([payloadWith([0]).payload.left, payloadWith([0, 3]).payload.left]).toEqual([PIECE, 0])
})

test('data that comes after a rest is reported before any of it is written, and other data is not', async () => {
  const { payload, onChange } = payloadWith([0])
  const answers = []
  const request = ({ length }, done) => answers.push(() => done(Buffer.alloc(length)))
  payload.downloader.addSource(
    { isReady: true, fewestRequests: 4, mostRequests: 4, request, setInterested() {} },
    'all',
  )
  await vi.waitUntil(() => answers.length === 4)
  const reportsAfter = (ticks) => {
    for (let tick = 0; tick < ticks; tick++) payload.tick()
    answers.shift()()
    return onChange.mock.calls.length
  }
  expect([reportsAfter(0), reportsAfter(1), reportsAfter(2)]).toEqual([1, 1, 2])
})
