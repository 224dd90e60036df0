import { readFile } from 'node:fs/promises'
import bencode from 'bencode'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startEngine } from '../../../../../e2e/support/engine'
import { startFixedTracker } from '../../../../../e2e/support/fixed-tracker'
import { extended, MESSAGE, message, startScriptedPeer } from '../../../../../e2e/support/scripted-peer'
import { bytes, makeTorrent } from '../../../../../e2e/support/torrent'

const PIECE = 64 * 1024
const FILM = bytes(8 * PIECE, 'film')
const OFFER = Buffer.concat([message(MESSAGE.bitfield, [], Buffer.of(255)), message(MESSAGE.unchoke)])
/** The ids under which Weir takes extension messages. */
const [METADATA, PEX] = [1, 2]
/** A string of minus three bytes ends where it began. */
const ENDLESS = 'd1:al-3:ee'

async function scene(options = {}) {
  const [engine, tracker] = await Promise.all([startEngine(), startFixedTracker()])
  onTestFinished(tracker.close)
  const torrent = makeTorrent('film.mkv', FILM, { tracker: tracker.url, ...options })
  async function unlisted(script = {}) {
    const peer = await startScriptedPeer({ content: FILM, pieceLength: PIECE, ...script })
    onTestFinished(peer.close)
    return peer
  }
  return {
    ...engine,
    torrent,
    info: Buffer.from(bencode.encode(bencode.decode(torrent.torrent).info)),
    unlisted,
    listed: (script) => unlisted(script).then((peer) => tracker.ports.push(peer.port) && peer),
    async download(source = torrent) {
      await engine.add(source)
      await engine.reaches(torrent, ({ progress }) => progress === 1)
      expect((await readFile(engine.saved('film.mkv'))).equals(FILM)).toBe(true)
      expect((await engine.call('log.list', {})).filter(({ message }) => /engine/.test(message))).toEqual([])
    },
  }
}

const pexOf = ({ port }) => extended(PEX, bencode.encode({ added: Buffer.of(127, 0, 0, 1, port >> 8, port & 255) }))
const greeting = (...messages) => ({ greet: (socket) => socket.write(Buffer.concat(messages)) })

test.each([
  ['a handshake with a negative length', extended(0, ENDLESS)],
  ['a metadata message with a negative length', extended(METADATA, ENDLESS)],
  ['a peer list with a negative length', extended(PEX, ENDLESS)],
  ['a peer list that only claims to be long', extended(PEX, 'd5:addedd6:lengthi1800000000eee')],
])('%s is passed over', async (_, garbage) => {
  const { listed, download } = await scene()
  await listed(greeting(garbage, OFFER))
  await download()
})

describe('peer exchange', () => {
  test('a peer that sends lists in quick succession is kept', async () => {
    const { listed, unlisted, download } = await scene()
    const isEven = (piece) => piece % 2 === 0
    const other = await unlisted({ has: (piece) => !isEven(piece) })
    const evens = message(MESSAGE.bitfield, [], Buffer.of(0xaa))
    const teller = await listed(greeting(evens, pexOf(other), pexOf(other), message(MESSAGE.unchoke)))
    await download()
    expect(teller.handshakes).toBe(1)
  })

  test('a private torrent takes no peers from it, and offers neither it nor its metadata', async () => {
    const { listed, unlisted, download } = await scene({ private: true })
    const outsider = await unlisted()
    const heard = []
    const asking = [extended(0, 'd1:md11:ut_metadatai7eee'), extended(METADATA, 'd8:msg_typei0e5:piecei0ee')]
    await listed({
      ...greeting(...asking, pexOf(outsider), OFFER),
      onExtended: (_, body) => heard.push(body.toString('latin1')),
    })
    await download()
    expect(outsider.handshakes).toBe(0)
    expect(heard.join()).toMatch(/Weir/)
    expect(heard.join()).not.toMatch(/ut_pex|metadata_size|film/)
  })
})

describe('a magnet gets its metadata', () => {
  const offering = (info) => extended(0, `d1:md11:ut_metadatai7ee13:metadata_sizei${info.length}ee`)
  const data = (info) => extended(METADATA, 'd8:msg_typei1e5:piecei0ee', info)
  const forged = (info) => Buffer.from(info.toString('latin1').replace('film', 'fake'), 'latin1')

  test.each([
    ['refuses it', () => extended(METADATA, 'd8:msg_typei2e5:piecei0ee')],
    ['sends another torrent’s', (info) => data(forged(info))],
    ['sends some with a negative length', () => data(Buffer.from(ENDLESS))],
    ['sends it and changes it in the same packet', (info) => Buffer.concat([data(info), data(forged(info))])],
  ])('from a peer that on its first connection %s', async (_, wrongly) => {
    const { listed, download, torrent, info } = await scene()
    const peer = await listed({
      ...greeting(offering(info), OFFER),
      onExtended: (id, _, socket) => id === 7 && socket.write(peer.handshakes === 1 ? wrongly(info) : data(info)),
    })
    await download({ magnet: torrent.magnet })
  })

  test('from a peer that had none when they met', async () => {
    const { listed, download, torrent, info } = await scene()
    const peer = await listed({
      greet: (socket) =>
        socket.write(
          peer.handshakes > 1 ? Buffer.concat([offering(info), OFFER]) : extended(0, 'd1:md11:ut_metadatai7eee'),
        ),
      onExtended(id, _, socket) {
        if (id === 7) socket.write(data(info))
        else if (peer.handshakes === 1) socket.write(message(MESSAGE.have, [0]))
      },
    })
    await download({ magnet: torrent.magnet })
  })
})
