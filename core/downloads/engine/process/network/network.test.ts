import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createServer } from 'node:net'
import { expect, onTestFinished, test } from 'vitest'
import { anywhere, startNetwork } from '../../../../../e2e/support/discovery'
import { scriptedTracker, scriptedUdp } from '../../../../../e2e/support/scripted-trackers'
import { bytes } from '../../../../../e2e/support/torrent'
import { until } from '../../../../../e2e/support/until'
import type { Network, Transport } from './network'

const [DATA, FIN, STATE, RESET, SYN] = [0, 1, 2, 3, 4]

async function startEcho(): Promise<Network & { seen: string[] }> {
  const network = await startNetwork()
  const seen: string[] = []
  network.onConnection(({ stream, transport, host }) => {
    seen.push(`${transport} ${host}`)
    stream.pipe(stream)
  })
  return Object.assign(network, { seen })
}

async function echoes(from: Network, transport: Transport, host: string, port: number, size = 4 << 20) {
  const { stream } = await from.connect(transport, host, port, anywhere())
  const sent = bytes(size)
  for (let at = 0; at < size; at += 16_384) stream.write(sent.subarray(at, at + 16_384))
  const chunks: Buffer[] = []
  let received = 0
  for await (const chunk of stream) {
    chunks.push(chunk)
    received += chunk.length
    if (received >= size) break
  }
  return sent.equals(Buffer.concat(chunks))
}

function utpPacket(type: number, id: number, sequence: number, ack: number, rest: Buffer = Buffer.alloc(0)): Buffer {
  const header = Buffer.alloc(20)
  header[0] = (type << 4) | 1
  header.writeUInt32BE(1 << 20, 12)
  for (const [at, value] of [
    [2, id],
    [16, sequence],
    [18, ack],
  ])
    header.writeUInt16BE(value & 0xffff, at)
  return Buffer.concat([header, rest])
}

test.each([
  ['tcp', '127.0.0.1', '127.0.0.1'],
  ['tcp', '::1', '::1'],
  ['tcp', '::ffff:127.0.0.1', '127.0.0.1'],
  ['tcp', 'localhost', '127.0.0.1'],
  ['utp', '127.0.0.1', '127.0.0.1'],
] as const)('%s to %s carries data both ways', async (transport, host, seenAs) => {
  const [network, echo] = await Promise.all([startNetwork(), startEcho()])
  expect(await echoes(network, transport, host, echo.port)).toBe(true)
  expect(echo.seen).toEqual([`${transport} ${seenAs}`])
})

test('µTP refuses IPv6, and everything when it is off', async () => {
  const [network, without, echo] = await Promise.all([startNetwork(), startNetwork({ utp: false }), startEcho()])
  await expect(network.connect('utp', '::1', echo.port, anywhere())).rejects.toThrow('cannot go this way')
  await expect(without.connect('utp', '127.0.0.1', echo.port, anywhere())).rejects.toThrow('cannot go this way')
})

test.each(['tcp', 'utp'] as const)('%s keeps a public feed’s torrent off private addresses', async (transport) => {
  const [network, echo] = await Promise.all([startNetwork(), startEcho()])
  for (const host of ['127.0.0.1', 'localhost', '::ffff:7f00:1', '0x7f.1'])
    await expect(network.connect(transport, host, echo.port, { ...anywhere(), publicOnly: true })).rejects.toThrow(
      'private address',
    )
})

test('a connection is used again, but not for a request that may reach only public addresses', async () => {
  const ports = new Set<number>()
  const [network, server] = await Promise.all([
    startNetwork(),
    scriptedTracker(({ socket }) => ports.add(socket.remotePort) && {}),
  ])
  for (let count = 0; count < 3; count++) {
    for await (const _ of (await network.get(server.url, {}, anywhere())).body) break
    await new Promise(setImmediate)
  }
  expect(ports.size).toBe(1)
  await expect(network.get(server.url, {}, { ...anywhere(), publicOnly: true })).rejects.toThrow('private address')
})

test.each(['TCP', 'UDP'])('a port that is taken for %s gives way to a free one', async (kind) => {
  const first = await startNetwork()
  const { port } = first
  await first.close()
  const holder =
    kind === 'TCP' ? createServer().listen(port, '127.0.0.1') : createSocket('udp4').bind(port, '127.0.0.1')
  await once(holder, 'listening')
  onTestFinished(() => void holder.close())
  const log: string[] = []
  const network = await startNetwork({ torrentPort: port }, (message) => log.push(message))
  expect(log).toEqual([`The torrent port ${port} cannot be used (it is taken), so Weir listens on ${network.port}`])
})

test('closing ends every connection and frees the port', async () => {
  const [network, echo] = await Promise.all([startNetwork(), startEcho()])
  const open = await Promise.all(
    (['tcp', 'utp'] as const).map((one) => network.connect(one, '127.0.0.1', echo.port, anywhere())),
  )
  await network.close()
  expect(open.map(({ stream }) => stream.destroyed)).toEqual([true, true])
  expect((await startNetwork({ torrentPort: network.port })).port).toBe(network.port)
})

test('µTP connects that are aborted, reset or never answered take no place from later ones', async () => {
  const [network, echo, silent] = await Promise.all([startNetwork(), startEcho(), scriptedUdp('127.0.0.1', () => [])])
  const resets: Buffer[] = []
  // Each connect is reset again after it has been closed.
  const resetting = await scriptedUdp('127.0.0.1', (syn) => {
    resets.push(utpPacket(RESET, syn.readUInt16BE(2), 0, 0))
    return resets.slice(-4)
  })
  const unanswered = network.connect('utp', '127.0.0.1', silent.port, anywhere()).catch(() => 'failed')
  // More than it takes at once, so that any that lingered would shut incoming ones out.
  for (let count = 0; count < 1500; count++) {
    const aborting = new AbortController()
    const connecting = network.connect('utp', '127.0.0.1', resetting.port, anywhere(aborting.signal))
    connecting.catch(() => {})
    await new Promise(setImmediate)
    await new Promise(setImmediate)
    aborting.abort()
    await expect(connecting).rejects.toThrow()
  }
  expect(await unanswered).toBe('failed')
  network.onConnection(({ stream }) => stream.pipe(stream))
  expect(await echoes(echo, 'utp', '127.0.0.1', network.port, 1000)).toBe(true)
})

test('µTP outlasts garbage, also inside connections', async () => {
  const [network, echo] = await Promise.all([startNetwork(), startEcho()])
  const socket = createSocket('udp4')
  onTestFinished(() => void socket.close())
  const acks = new Map<number, number>()
  socket.on('message', (data) => data.length >= 20 && acks.set(data.readUInt16BE(2), data.readUInt16BE(16)))
  const send = (data: Buffer) => new Promise((done) => socket.send(data, echo.port, '127.0.0.1', done))
  for (let round = 0; round < 20_000; round++) {
    const noise = bytes(1400, round)
    const id = 2 * (Math.floor(round / 400) * 8 + (noise[0] % 8))
    const type = [SYN, DATA, DATA, DATA, DATA, STATE, STATE, STATE][noise[1] % 8]
    const rare = noise[2] < 4 ? [FIN, RESET][noise[2] % 2] : type
    const packet = utpPacket(
      rare,
      rare === SYN ? id : id + 1,
      rare === SYN ? 0 : noise[3] % 12,
      (acks.get(id) ?? 0) - (noise[4] % 3),
      noise.subarray(20, 20 + 5 * noise[5]),
    )
    if (noise[6] < 128) noise.copy(packet, 4, 100, 112)
    if (noise[7] < 32) packet[1] = noise[7] % 3
    await send(noise[8] < 32 ? noise.subarray(0, noise[9]) : packet)
    await new Promise(setImmediate)
  }
  await until(() => echo.seen.length > 50, 'many of the forged connections to have opened')
  expect(await echoes(network, 'utp', '127.0.0.1', echo.port)).toBe(true)
})
