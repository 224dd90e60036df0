import bencode from 'bencode'
import { expect, test } from 'vitest'
import { bytes, makeTorrent } from '../../../../../e2e/support/torrent'
import { Downloader } from './downloader'
import { RateLimit } from './rate-limit'
import { BLOCK_BYTES } from './source'

const PIECE = 4 * BLOCK_BYTES
const FILM = bytes(4 * PIECE, 'film')

test('a peer that refuses one piece is asked for the others, and for that one again', async () => {
  const written = []
  const downloader = new Downloader({
    layout: { length: FILM.length, pieceLength: PIECE, spans: [{ offset: 0, size: FILM.length }], partSlots: [] },
    pieceHashes: bencode.decode(makeTorrent('film.mkv', FILM, { pieceLength: PIECE }).torrent).info.pieces,
    rounds: [[0, 1, 2, 3]],
    limit: new RateLimit(),
    write: async (piece) => void written.push(piece),
    onBytes() {},
    onPiece() {},
    onRoundEnd() {},
  })
  downloader.inOrder = true
  function request({ piece, offset, length }, done) {
    const start = piece * PIECE + offset
    setImmediate(done, piece === 0 && written.length < 3 ? null : FILM.subarray(start, start + length))
  }
  downloader.addSource({ isReady: true, fewestRequests: 4, mostRequests: 4, request, setInterested() {} }, 'all')
  for (let tick = 0; tick < 100 && !downloader.isDone; tick++) {
    await new Promise(setImmediate)
    downloader.tick()
  }
  expect(written).toEqual([1, 2, 3, 0])
})
