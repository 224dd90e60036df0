import type { AddressInfo, Socket } from 'node:net'
import { messageOf } from '../../../../../shared/util/errors'
import { codeOf } from '../../../../platform/storage/disk-errors'
import type { NetworkOptions } from '../../protocol'
import type { Exit, Family } from './exit'
import { listenTcp } from './tcp'
import { openUdp, type UdpSocket } from './udp'
import { loadUtp, openUtp, type UtpListener, type UtpSocket } from './utp'

/** A port that the system finds free for TCP may be taken for UDP, or for the other family. */
const TRIES_AT_A_FREE_PORT = 10

/** The sockets on the torrent port: TCP and UDP, for each family that the computer or the interface has. */
export interface Listeners {
  port: number
  udp: Partial<Record<Family, UdpSocket>>
  utp: UtpSocket | null
  close(): Promise<void>
}

export type Arrivals = UtpListener & { onSocket(socket: Socket): void }

async function listenOn(exit: Exit, port: number, withUtp: boolean, arrivals: Arrivals): Promise<Listeners> {
  const opened: { close(): unknown }[] = []
  const close = async (): Promise<void> => void (await Promise.all(opened.map((one) => one.close())))
  const listeners: Listeners = { port, udp: {}, utp: null, close }
  const Utp = withUtp && (await loadUtp())
  for (const family of [4, 6] as const) {
    const host = exit.localAddress(family)
    if (!host) continue
    try {
      const server = await listenTcp(host, listeners.port, arrivals.onSocket)
      opened.push(server)
      listeners.port = (server.address() as AddressInfo).port
      const utp = family === 4 && Utp ? await openUtp(Utp, host, listeners.port, arrivals) : null
      const udp = utp ?? (await openUdp(host, listeners.port, arrivals.onDatagram))
      opened.push(udp)
      listeners.udp[family] = udp
      listeners.utp ??= utp
    } catch (error) {
      const isWithoutIpv6 = family === 6 && opened.length > 0 && codeOf(error) !== 'EADDRINUSE'
      if (isWithoutIpv6) continue
      await close()
      throw error
    }
  }
  return listeners
}

/** Listens on the wanted port, or else on a free one. Null if neither works: then only outgoing TCP is possible. */
export async function openListeners(
  exit: Exit,
  { torrentPort: wanted, utp }: NetworkOptions,
  arrivals: Arrivals,
  log: (message: string) => void,
): Promise<Listeners | null> {
  let firstFailure: string | undefined
  for (const port of [wanted, ...Array<number>(TRIES_AT_A_FREE_PORT).fill(0)]) {
    try {
      const listeners = await listenOn(exit, port, utp, arrivals)
      if (port !== wanted)
        log(`The torrent port ${wanted} cannot be used (${firstFailure}), so Weir listens on ${listeners.port}`)
      return listeners
    } catch (error) {
      firstFailure ??= codeOf(error) === 'EADDRINUSE' ? 'it is taken' : messageOf(error)
    }
  }
  log(`No port can be listened on (${firstFailure}), so peers cannot connect to Weir`)
  return null
}
