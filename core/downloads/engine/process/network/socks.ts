import type { Socket } from 'node:net'
import { SocksClient } from 'socks'
import { messageOf, WeirError } from '../../../../../shared/util/errors'
import type { SocksProxy } from '../../../../../shared/util/proxy'
import { SECOND } from '../../../../../shared/util/units'
import { isLoopbackName, isPrivateName, privateAddressError } from '../../../../platform/fetch/addresses'
import { explain } from '../../../../platform/fetch/failures'
import { withDeadline } from '../deadline'
import { Exit } from './exit'
import type { Reach } from './network'
import { connectTcp } from './tcp'

const HANDSHAKE_MS = 20 * SECOND
/** SOCKS5 gives a name one byte for its length, and the library counts its characters. */
const SENDABLE_HOST = /^[\x21-\x7e]{1,255}$/

/** A proxy on this computer is reached without the chosen interface, since that traffic never leaves the computer. */
export function connectToProxy(exit: Exit, { host, port }: SocksProxy, signal: AbortSignal): Promise<Socket> {
  return connectTcp(isLoopbackName(host) ? new Exit(null) : exit, host, port, { publicOnly: false, signal })
}

/** The proxy looks names up, so `publicOnly` can judge a host only by how it is written. */
export async function connectThrough(
  exit: Exit,
  proxy: SocksProxy,
  host: string,
  port: number,
  reach: Reach,
): Promise<Socket> {
  if (reach.publicOnly && isPrivateName(host)) throw privateAddressError(host)
  if (!SENDABLE_HOST.test(host)) throw new WeirError('the host was not found')
  const socket = await connectToProxy(exit, proxy, reach.signal).catch((error) => {
    throw new WeirError(`the proxy cannot be reached: ${explain(error).message}`)
  })
  try {
    await withDeadline(HANDSHAKE_MS, reach.signal, () =>
      SocksClient.createConnection({
        command: 'connect',
        proxy: { type: 5, host: proxy.host, port: proxy.port, userId: proxy.user, password: proxy.password },
        destination: { host, port },
        existing_socket: socket,
      }),
    )
    return socket
  } catch (error) {
    socket.destroy()
    throw new WeirError(`the proxy did not connect (${messageOf(error)})`)
  }
}
