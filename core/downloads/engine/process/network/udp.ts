import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { familyOf } from './exit'

export type DatagramListener = (data: Buffer, address: string, port: number) => void

/** A bound UDP socket. A datagram that cannot be sent is lost like any other. */
export interface UdpSocket {
  send(data: Uint8Array, address: string, port: number): void
  close(): Promise<void>
}

export async function openUdp(host: string, port: number, onDatagram: DatagramListener): Promise<UdpSocket> {
  const socket = createSocket(familyOf(host) === 4 ? { type: 'udp4' } : { type: 'udp6', ipv6Only: true })
  socket.on('error', () => {}).on('message', (data, from) => onDatagram(data, from.address, from.port))
  try {
    await once(socket.bind(port, host), 'listening')
  } catch (error) {
    socket.close()
    throw error
  }
  return {
    send: (data, address, to) => socket.send(data, to, address, () => {}),
    close: () => new Promise((done) => socket.close(done)),
  }
}
