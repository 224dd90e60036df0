import { createHash } from 'node:crypto'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import bencode from 'bencode'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startEngine } from '../../../../../e2e/support/engine'
import { startFixedTracker } from '../../../../../e2e/support/fixed-tracker'
import { LIBTORRENT, startLibtorrent } from '../../../../../e2e/support/libtorrent'
import { extended, MESSAGE, message, startScriptedPeer } from '../../../../../e2e/support/scripted-peer'
import { bytes, makeTorrent } from '../../../../../e2e/support/torrent'
import { until } from '../../../../../e2e/support/until'
import { MIB } from '../../../../../shared/util/units'

const PIECE = 64 * 1024
const FILM = bytes(2 * MIB + 1234, 'film')
const complete = ({ progress }) => progress === 1
const damage = (right) => right.fill(right[0] ^ 1, 0, 1)

async function closing(starting) {
  const part = await starting
  onTestFinished(part.close)
  return part
}

async function scene({ content = FILM, pieceLength = PIECE, settings } = {}) {
  const [engine, tracker] = await Promise.all([startEngine({ settings }), closing(startFixedTracker())])
  const torrent = makeTorrent('film.mkv', content, { pieceLength, tracker: tracker.url })
  const listed = (peer) => tracker.ports.push(peer.port) && peer
  return {
    ...engine,
    tracker,
    torrent,
    scripted: async (script = {}) => listed(await closing(startScriptedPeer({ content, pieceLength, ...script }))),
    async libtorrent(settings, data = content) {
      const peer = await closing(startLibtorrent(settings))
      await peer.seed(torrent, data)
      return listed(peer)
    },
    async download() {
      await engine.add(torrent)
      const transfer = await engine.reaches(torrent, complete)
      expect((await readFile(engine.saved('film.mkv'))).equals(content)).toBe(true)
      return transfer
    },
    logged: async (pattern) =>
      (await engine.call('log.list', {})).map(({ message }) => message).filter((line) => pattern.test(line)),
  }
}

describe('damaged data', () => {
  test('one corrupt seeder among four is banned, and the transfer says so', async () => {
    const content = bytes(8 * MIB, 'film')
    const { libtorrent, download, torrent, logged } = await scene({ content })
    const good = await Promise.all([libtorrent(), libtorrent(), libtorrent()])
    const bad = await libtorrent(LIBTORRENT.unchecked, bytes(content.length, 'rubbish'))
    for (const peer of good) await peer.call('limitUpload', MIB)
    expect((await download()).message).toBe(`Banned 127.0.0.1:${bad.port} for sending damaged data`)
    expect(await logged(/Banned/)).toHaveLength(1)
    expect(await bad.call('uploaded', torrent.infoHash)).toBeLessThan(2 * MIB)
  })

  test('of those who shared a piece, only the one whose block was wrong is banned', async () => {
    const { scripted, download, logged } = await scene({ content: bytes(MIB, 'one piece'), pieceLength: MIB })
    const slowly = (change) => ({ answer: (_, right) => sleep(20).then(() => change(right)) })
    await scripted(slowly((right) => right))
    await scripted(slowly((right) => right))
    let isFirst = true
    const bad = await scripted(
      slowly((right) => {
        const sent = isFirst ? damage(right) : right
        isFirst = false
        return sent
      }),
    )
    await download()
    expect(await logged(/Banned/)).toEqual([expect.stringContaining(`:${bad.port} `)])
  })

  test('a damaged piece is fetched again from peers that choke before they have sent it all', async () => {
    const { scripted, download, logged } = await scene({ content: bytes(MIB, 'one piece'), pieceLength: MIB })
    const choking = (isDamaged) => {
      let [sent, isChoking] = [0, false]
      return scripted({
        async answer(block, right, socket) {
          await sleep(20)
          if (isChoking) return null
          const data = isDamaged && sent === 0 ? damage(right) : right
          socket.write(message(MESSAGE.piece, [block.piece, block.offset], data))
          if (++sent % 8 > 0) return null
          isChoking = true
          socket.write(message(MESSAGE.choke))
          await sleep(100)
          isChoking = false
          socket.write(message(MESSAGE.unchoke))
          return null
        },
      })
    }
    const [bad] = await Promise.all([choking(true), choking(false)])
    await download()
    expect(await logged(/Banned/)).toEqual([expect.stringContaining(`:${bad.port} `)])
  })

  test('a banned peer is not called again after a pause', async () => {
    const { scripted, add, call, torrent, reaches, tracker } = await scene()
    const bad = await scripted({ answer: (_, right) => damage(right) })
    await add(torrent)
    await reaches(torrent, ({ message }) => /Banned/.test(message))
    await call('transfers.pause', torrent)
    await scripted()
    await call('transfers.resume', torrent)
    await reaches(torrent, complete)
    expect([bad.handshakes, tracker.ports.length]).toEqual([1, 2])
  })
})

describe('peers that misbehave cost only their own connection', () => {
  test('whatever they send', async () => {
    const { scripted, add, torrent, reaches, logged } = await scene()
    const offences = [
      Buffer.from([0x7f, 0xff, 0xff, 0xff, 7]),
      Buffer.from([0xff, 0xff, 0xff, 0xff, 7]),
      message(MESSAGE.have, [2 ** 30]),
      Buffer.concat(Array(3).fill(message(MESSAGE.bitfield, [], Buffer.alloc(5, 0xff)))),
      extended(0, 'd1:mdi1ei1eee').subarray(0, 6).fill(0xff, 1, 2),
      Buffer.concat([
        extended(0, 'd1:md11:ut_metadatai1ee13:metadata_sizei-5ee'),
        extended(2, 'd5:addedi7ee'),
        message(MESSAGE.have, [2 ** 31]),
      ]),
    ]
    // In a packet of its own, so that it is not read together with the handshake.
    const peers = await Promise.all(
      offences.map((offence) => scripted({ greet: (socket) => setTimeout(() => socket.write(offence), 50) })),
    )
    await add(torrent)
    for (const peer of peers)
      await until(() => peer.handshakes > peer.open, `offender ${peers.indexOf(peer)} to be dropped`, 15_000)
    await reaches(torrent, ({ state }) => state === 'downloading')
    expect(await logged(/engine/)).toEqual([])
  })

  test('one that takes requests and never answers does not hold up the last pieces', async () => {
    const { scripted, download } = await scene()
    const silent = await scripted({ answer: () => null })
    await scripted({
      answer: (_, right) => until(() => silent.requests.length, 'the silent peer to be asked').then(() => right),
    })
    await download()
    await until(() => silent.cancels.length === silent.requests.length, 'its requests to be cancelled')
    expect(silent.cancels).toEqual(expect.arrayContaining(silent.requests))
  })
})

describe('the order of pieces', () => {
  const firstPieces = ({ requests }, count) => [...new Set(requests.map(({ piece }) => piece))].slice(0, count)

  test('a seeder is first asked for what no other peer has', async () => {
    const { scripted, download } = await scene()
    const isCommon = (piece) => piece < 24
    const partial = await scripted({ has: isCommon, answer: () => null })
    const seeder = await scripted({
      async greet(socket) {
        await until(() => partial.requests.length, 'the other peer to be known')
        socket.write(
          Buffer.concat([
            message(MESSAGE.bitfield, [], Buffer.from([255, 255, 255, 255, 128])),
            message(MESSAGE.unchoke),
          ]),
        )
      },
    })
    await download()
    expect(firstPieces(seeder, 9).filter(isCommon)).toEqual([])
  })

  test('one transfer can be fetched in order', async () => {
    const { scripted, add, call, torrent, reaches } = await scene()
    const seeder = await scripted()
    await add(torrent, { paused: true })
    await call('transfers.setInOrder', { ...torrent, inOrder: true })
    await call('transfers.resume', torrent)
    expect(await reaches(torrent, complete)).toMatchObject({ inOrder: true })
    expect(firstPieces(seeder, 33)).toEqual([...Array(33).keys()])
  })
})

describe('ways to connect', () => {
  test.each(['plaintextOnly', 'encryptedOnly', 'utpOnly'])('a seeder that is %s is downloaded from', async (kind) => {
    const { libtorrent, download } = await scene()
    await libtorrent(LIBTORRENT[kind])
    await download()
  })

  test.each(['plaintextOnly', 'encryptedOnly', 'utpOnly'])(
    'a client that is %s can call and download',
    async (kind) => {
      const { add, torrent, tracker, saved, reaches } = await scene()
      await writeFile(saved('film.mkv'), FILM)
      await add(torrent)
      const leech = await closing(startLibtorrent(LIBTORRENT[kind]))
      await leech.fetch(torrent)
      await leech.call('dial', torrent.infoHash, await until(tracker.weirPort, 'the announce'))
      await until(() => leech.call('isWhole', torrent.infoHash), 'the download from Weir')
      await reaches(torrent, ({ ratio }) => ratio >= 1)
    },
  )

  test('with encryption required, no plaintext goes out or is let in', async () => {
    const { scripted, libtorrent, add, call, torrent, tracker, reaches } = await scene({
      settings: { requireEncryption: true },
    })
    const plain = await scripted()
    const willing = await libtorrent()
    await willing.call('limitUpload', MIB / 2)
    await add(torrent)
    const caller = await closing(startLibtorrent(LIBTORRENT.plaintextOnly))
    await caller.seed(torrent, FILM)
    await caller.call('dial', torrent.infoHash, await until(tracker.weirPort, 'the announce'))
    await reaches(torrent, ({ progress }) => progress > 0)
    expect((await call('transfers.details', torrent)).peers).toMatchObject([
      { client: expect.stringMatching(/encrypted/) },
    ])
    await reaches(torrent, complete)
    expect([plain.handshakes, await caller.call('uploaded', torrent.infoHash)]).toEqual([0, 0])
  })
})

test('a magnet whose info has its keys out of order is fetched, and served on, under its own hash', async () => {
  const { add, tracker, reaches, saved } = await scene()
  const { info: fields } = bencode.decode(makeTorrent('film.mkv', FILM).torrent)
  const entries = Object.entries(fields)
    .reverse()
    .flat()
    .map((value) => bencode.encode(value))
  const info = Buffer.concat([Buffer.from('d'), ...entries, Buffer.from('e')])
  const infoHash = createHash('sha1').update(info).digest('hex')
  const torrent = {
    infoHash,
    name: 'film.mkv',
    torrent: Buffer.concat([Buffer.from('d4:info'), info, Buffer.from('e')]),
  }
  const magnet = `magnet:?xt=urn:btih:${infoHash}`
  const [seeder, leech] = await Promise.all([closing(startLibtorrent()), closing(startLibtorrent())])
  await seeder.seed(torrent, FILM)
  tracker.ports.push(seeder.port)
  await add({ magnet: `${magnet}&tr=${tracker.url}` })
  await reaches(torrent, complete)
  expect((await readFile(saved('film.mkv'))).equals(FILM)).toBe(true)

  await leech.call('fetchMagnet', magnet, leech.dir)
  await leech.call('dial', infoHash, tracker.weirPort())
  await until(async () => (await readFile(join(leech.dir, 'film.mkv'))).equals(FILM), 'the download from Weir')
})
