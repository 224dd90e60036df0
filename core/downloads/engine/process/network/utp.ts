import { once } from 'node:events'
import type { Duplex } from 'node:stream'
import type { Connection, default as Utp } from 'utp-native'
import { MIB, SECOND } from '../../../../../shared/util/units'
import { withDeadline } from '../../../../platform/abortable'
import type { DatagramListener, UdpSocket } from './udp'
import { type Internals, repairUtp } from './utp-repairs'
import { utpStream } from './utp-stream'

const CONNECT_MS = 10 * SECOND
/** Connections are limited because each takes 128 KiB as soon as one datagram asks for it. */
const MAX_CONNECTIONS = 1000
/** The default receive buffer overflows in a burst while a piece is being hashed. */
const RECEIVE_BUFFER = 4 * MIB

/** An IPv4 socket that carries µTP, and hands on the datagrams that are not µTP. */
export interface UtpSocket extends UdpSocket {
  connect(address: string, port: number, signal: AbortSignal): Promise<Duplex>
}

export interface UtpListener {
  onDatagram: DatagramListener
  onStream(stream: Duplex, address: string, port: number): void
}

let loading: Promise<typeof Utp | null> | undefined

async function load(): Promise<typeof Utp | null> {
  try {
    repairUtp((await import('utp-native/lib/connection.js')).default.prototype as Internals)
    return (await import('utp-native')).default
  } catch {
    return null
  }
}

/** Null on a platform for which no binary is shipped. */
export function loadUtp(): Promise<typeof Utp | null> {
  loading ??= load()
  return loading
}

async function established(connection: Connection, outer: AbortSignal): Promise<Duplex> {
  const stream = utpStream(connection)
  try {
    await withDeadline(CONNECT_MS, outer, (signal) => once(connection, 'connect', { signal }))
    return stream
  } catch (error) {
    stream.destroy()
    throw error
  }
}

export async function openUtp(
  Socket: typeof Utp,
  host: string,
  port: number,
  listener: UtpListener,
): Promise<UtpSocket> {
  const socket = new Socket({ allowHalfOpen: false })
  socket.maxConnections = MAX_CONNECTIONS
  socket.on('error', () => {})
  socket.on('message', (data, from) => listener.onDatagram(data, from.address, from.port))
  // An incoming connection counts once it has sent data, which one from a forged address cannot.
  socket.on('connection', (connection: Connection) =>
    established(connection, new AbortController().signal).then(
      (stream) => listener.onStream(stream, connection.remoteAddress, connection.remotePort),
      () => {},
    ),
  )
  socket.listen(port, host)
  await once(socket, 'listening').catch((error) => {
    socket.close()
    throw error
  })
  try {
    socket.setRecvBufferSize(RECEIVE_BUFFER)
  } catch {
    // Some systems refuse a size above their limit, where Linux lowers it.
  }
  return {
    connect: (address, to, signal) => established(socket.connect(to, address), signal),
    send: (data, address, to) => socket.send(data, 0, data.length, to, address),
    async close() {
      // Connections are destroyed first, or the library would keep resending its close until each peer answered.
      for (const connection of socket.connections.splice(0)) connection.destroy()
      await new Promise<void>((done) => socket.close(done))
    },
  }
}
