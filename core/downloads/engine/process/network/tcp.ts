import { once } from 'node:events'
import { connect, createServer, type Server, type Socket } from 'node:net'
import { SECOND } from '../../../../../shared/util/units'
import { withDeadline } from '../../../../platform/abortable'
import { type Exit, familyOf } from './exit'
import type { Reach } from './network'

const CONNECT_MS = 15 * SECOND
/** How long one of a host's addresses is tried, while there is another to try. */
const SHORT_CONNECT_MS = 3 * SECOND

async function connectTo(exit: Exit, address: string, port: number, signal: AbortSignal): Promise<Socket> {
  signal.throwIfAborted()
  const localAddress = (exit.binding && exit.localAddress(familyOf(address))) ?? undefined
  const socket = connect({ host: address, port, localAddress, noDelay: true }).on('error', () => {})
  try {
    await once(socket, 'connect', { signal })
    return socket
  } catch (error) {
    socket.destroy()
    throw signal.aborted ? signal.reason : error
  }
}

/** Tries the host's addresses in turn. The signal has no effect once it has connected. */
export async function connectTcp(exit: Exit, host: string, port: number, reach: Reach): Promise<Socket> {
  const addresses = await withDeadline(CONNECT_MS, reach.signal, () => exit.resolve(host, reach.publicOnly))
  let firstFailure: unknown
  for (const address of addresses) {
    const limit = address === addresses.at(-1) ? CONNECT_MS : SHORT_CONNECT_MS
    try {
      return await withDeadline(limit, reach.signal, (signal) => connectTo(exit, address, port, signal))
    } catch (error) {
      firstFailure ??= error
    }
  }
  throw firstFailure
}

export async function listenTcp(host: string, port: number, onSocket: (socket: Socket) => void): Promise<Server> {
  const server = createServer({ noDelay: true }, onSocket).listen({ host, port, ipv6Only: familyOf(host) === 6 })
  await once(server, 'listening')
  // Accepting fails while the process is out of file descriptors, and works again afterwards.
  return server.on('error', () => {})
}
