// The servers that a scene with two networks runs in the world.
import { createSocket, type RemoteInfo } from 'node:dgram'
import { once } from 'node:events'
import { writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { connect, createServer as createTcpServer } from 'node:net'
import { join } from 'node:path'
import { pipeline } from 'node:stream'
import bencode from 'bencode'
import Dht from 'bittorrent-dht'
import { startSeeder } from './seeder'
import { bytes, makeTorrent } from './torrent'
import { ROUTER, runInWorld, WORLD } from './two-networks'

const SEEDER_PORT = 6881
const NEIGHBOUR_PORT = 6882

export interface World {
  torrentPath: string
  content: Buffer
  /** Each server's kind, with an address that it has heard from. */
  heard: Set<string>
  close(): Promise<void>
}

function packed(address: string): Buffer {
  return Buffer.of(...address.split('.').map(Number), SEEDER_PORT >> 8, SEEDER_PORT & 255)
}

/** Every name has the world's address, and no IPv6 one. */
function answerName(query: Buffer): Buffer {
  const end = query.indexOf(0, 12) + 5
  const isForIpv4 = query.readUInt16BE(end - 4) === 1
  const counts = Buffer.from(`81800001000${Number(isForIpv4)}00000000`, 'hex')
  const record = [Buffer.from('c00c000100010000003c0004', 'hex'), packed(WORLD).subarray(0, 4)]
  return Buffer.concat([query.subarray(0, 2), counts, query.subarray(12, end), ...(isForIpv4 ? record : [])])
}

/** As a connection id, or as an interval and counts, twelve bytes of 1 do. */
function answerAnnounce(request: Buffer): Buffer {
  return Buffer.concat([request.subarray(8, 16), Buffer.alloc(12, 1)])
}

/** Grants a NAT-PMP request as it was made. */
function answerMapping(request: Buffer): Buffer {
  return Buffer.concat([Buffer.of(0, 128 + request.readUInt8(1), 0, 0, 0, 0, 0, 1), request.subarray(4, 12)])
}

/** A peer beside the router. It answers a local announce with a cut one and then its own, and waits to be called. */
function startNeighbour(heard: Set<string>): { close(): void }[] {
  const listener = createTcpServer((caller) => {
    heard.add(`local peer ${caller.remoteAddress}`)
    caller.destroy()
  })
  const socket = createSocket('udp4').on('message', (data, from) => {
    heard.add(`local search ${from.address}`)
    const own = data
      .toString()
      .replace(/Port: \d+/, `Port: ${NEIGHBOUR_PORT}`)
      .replace(/cookie: \w+/, 'cookie: other')
    for (const text of ['BT-SEARCH * HTTP/1.1', own]) socket.send(text, from.port, from.address)
  })
  return [
    listener.listen(NEIGHBOUR_PORT, ROUTER),
    socket.bind(6771, () => socket.addMembership('239.192.152.143', ROUTER)),
  ]
}

/** A name server, trackers, a DHT node, a seeder and a web seed; and on the router a name server and NAT-PMP. */
export async function startWorld(dir: string): Promise<World> {
  const heard = new Set<string>()
  const serveUdp = (kind: string, host: string, port: number, answer: (data: Buffer) => Buffer): { close(): void } => {
    const socket = createSocket('udp4').on('message', (data: Buffer, from: RemoteInfo) => {
      heard.add(`${kind} ${from.address}`)
      socket.send(answer(data), from.port, from.address, () => {})
    })
    return socket.bind(port, host)
  }
  const sockets = [
    ...startNeighbour(heard),
    serveUdp('names', WORLD, 53, answerName),
    serveUdp('router names', ROUTER, 53, answerName),
    serveUdp('router mapping', ROUTER, 5351, answerMapping),
    serveUdp('udp tracker', WORLD, 6969, answerAnnounce),
  ]
  await writeFile(join(dir, 'resolv.conf'), `nameserver ${ROUTER}\nnameserver ${WORLD}\n`)
  runInWorld(`mount --bind '${join(dir, 'resolv.conf')}' /etc/resolv.conf`)

  const content = bytes(16 << 20)
  const http = createServer(({ url = '', headers, socket }, response) => {
    const [, from, to] = /(\d+)-(\d+)/.exec(headers.range ?? '') ?? []
    heard.add(`${url.startsWith('/announce') ? 'tracker' : 'web seed'} ${socket.remoteAddress}`)
    if (from) response.writeHead(206).end(content.subarray(Number(from), Number(to) + 1))
    else response.end(bencode.encode({ interval: 1800, peers: Buffer.concat([WORLD, ROUTER].map(packed)) }))
  }).listen(80, '0.0.0.0')
  await once(http, 'listening')

  // On the port of the first host that Weir joins the DHT through, whose name leads here like any other.
  const dht = new Dht({ bootstrap: false })
  dht.on('announce', ({ host }) => heard.add(`dht ${host}`)).listen(25_401, WORLD)

  const trackers = ['http://tracker.test/announce', 'udp://tracker.test:6969', `http://${ROUTER}/announce`]
  const fields = { 'announce-list': trackers.map((url) => [url]), 'url-list': ['http://files.test/film.mkv'] }
  const torrentPath = join(dir, 'film.torrent')
  await writeFile(torrentPath, makeTorrent('film.mkv', content, { fields }).torrent)
  await writeFile(join(dir, 'bare.torrent'), makeTorrent('film.mkv', content).torrent)
  await writeFile(join(dir, 'film.mkv'), content)
  const seeder = startSeeder('libtorrent')
  await seeder.call('seed', join(dir, 'bare.torrent'), dir)
  // libtorrent listens on one device only, and home's links come and go.
  const seederPort = await seeder.call('port')
  const relay = createTcpServer((peer) => pipeline(peer, connect(seederPort, '127.0.0.1'), peer, () => {}))
  relay.listen(SEEDER_PORT, WORLD)

  return {
    torrentPath,
    content,
    heard,
    async close() {
      for (const socket of sockets) socket.close()
      http.close().closeAllConnections()
      dht.destroy()
      relay.close()
      await seeder.close()
    },
  }
}
