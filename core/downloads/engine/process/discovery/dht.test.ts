import { randomBytes } from 'node:crypto'
import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { mkdtemp, readFile, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import bencode from 'bencode'
import Dht from 'bittorrent-dht'
import { expect, onTestFinished, test } from 'vitest'
import { startDiscovery } from '../../../../../e2e/support/discovery'
import { until } from '../../../../../e2e/support/until'

/** A DHT of one node on loopback, and the options that join it. */
async function startNode() {
  const node = new Dht({ bootstrap: false })
  const told: string[] = []
  node.on('get_peers', (infoHash) => told.push(`lookup ${infoHash.toString('hex')}`))
  node.on('announce', ({ port }, infoHash, from) => told.push(`${infoHash.toString('hex')} ${port} from ${from.port}`))
  node.listen(0, '127.0.0.1')
  await once(node, 'listening')
  const dir = await mkdtemp(join(tmpdir(), 'weir-dht-'))
  onTestFinished(async () => {
    node.destroy()
    await rm(dir, { recursive: true })
  })
  const { port } = node.address()
  return { told, port, options: { dht: true, dhtBootstrap: [`localhost:${port}`], dhtNodesPath: join(dir, 'nodes') } }
}

test('two clients meet through the DHT, each on its torrent port, and a private torrent stays out', async () => {
  const { told, options } = await startNode()
  const [one, other] = await Promise.all([startDiscovery(options), startDiscovery(options)])
  const secret = one.seek([], { isPrivate: true, isStarved: true })
  const { infoHash } = one.seek([], { left: 0 })
  const { port } = one.network
  await until(() => told.includes(`${infoHash} ${port} from ${port}`), 'the announce')
  secret.search.announceNow()
  const { heard } = other.seek([], { infoHash })
  await until(() => heard.length, 'a peer')
  expect([heard[0], one.discovery.dhtPort]).toEqual([`127.0.0.1 ${port} dht`, port])
  expect(told.join()).not.toContain(secret.infoHash)
})

test('a torrent without peers looks again, and finds one that came later', async () => {
  const { told, options } = await startNode()
  const [early, late] = await Promise.all([startDiscovery(options), startDiscovery(options)])
  const { infoHash, heard } = early.seek([], { isStarved: true })
  await until(() => told.some((line) => line.startsWith(infoHash)), 'the first announce')
  late.seek([], { infoHash, left: 0 })
  await until(() => heard.includes(`127.0.0.1 ${late.network.port} dht`), 'the later peer')
  expect(heard).toContain(`127.0.0.1 ${late.network.port} dht`)
})

test('nodes are saved, and are enough to join by', async () => {
  const { told, port, options } = await startNode()
  const announces = async (dhtBootstrap: string[]) => {
    const { seek, discovery } = await startDiscovery({ ...options, dhtBootstrap })
    const { infoHash } = seek([])
    await until(() => told.some((line) => line.startsWith(infoHash)), 'the announce')
    await discovery.close()
    return readFile(options.dhtNodesPath, 'utf8')
  }
  expect(await announces(options.dhtBootstrap)).toBe(`127.0.0.1:${port}\n`)
  expect(await announces([])).toContain(`127.0.0.1:${port}\n`)
})

test('it still answers after messages that are cut, circular or of the wrong types', async () => {
  const { network } = await startDiscovery({ ...(await startNode()).options, dhtBootstrap: [] })
  const socket = createSocket('udp4')
  onTestFinished(() => void socket.close())
  const answers: string[] = []
  socket.on('message', (data) => answers.push(data.toString('latin1')))
  const id = randomBytes(20)
  const odd = [5, [], {}, 'x'].flatMap((value) =>
    ['find_node', 'get_peers', 'announce_peer', 'get', 'put'].map((q) =>
      bencode.encode({
        t: value,
        y: 'q',
        q,
        a: { id, target: value, info_hash: value, token: value, v: value, port: 1 },
      }),
    ),
  )
  const ping = bencode.encode({ t: 'last', y: 'q', q: 'ping', a: { id } })
  for (const data of ['d', 'd1:al-3:ee', 'd1:t9999:a', 'de', ...odd, ping]) socket.send(data, network.port, '127.0.0.1')
  expect(await until(() => answers.find((answer) => answer.includes('4:last')), 'the answer')).toContain('1:y1:r')
})
