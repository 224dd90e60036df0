import type { Socket } from 'node:net'
import { messageOf, WeirError } from '../../../shared/util/errors'
import type { SocksProxy } from '../../../shared/util/proxy'
import { SECOND } from '../../../shared/util/units'
import { withDeadline } from '../abortable'
import { explain, UnreachableError } from './failures'

const HANDSHAKE_MS = 20 * SECOND
/** SOCKS5 gives a name one byte for its length, and the library counts its characters. */
const SENDABLE_HOST = /^[\x21-\x7e]{1,255}$/

/** A connection to the host, through the proxy that `dial` connects to. The proxy looks the name up. */
export async function tunnel(
  proxy: SocksProxy,
  dial: () => Promise<Socket>,
  destination: { host: string; port: number },
  signal: AbortSignal,
): Promise<Socket> {
  if (!SENDABLE_HOST.test(destination.host)) throw new WeirError('the host was not found')
  const { SocksClient } = (await import('socks')).default
  const socket = await dial().catch((error) => {
    throw new UnreachableError(`the proxy cannot be reached: ${explain(error).message}`)
  })
  try {
    await withDeadline(HANDSHAKE_MS, signal, () =>
      SocksClient.createConnection({
        command: 'connect',
        proxy: { type: 5, host: proxy.host, port: proxy.port, userId: proxy.user, password: proxy.password },
        destination,
        existing_socket: socket,
      }),
    )
    return socket
  } catch (error) {
    socket.destroy()
    throw new UnreachableError(`the proxy did not connect (${messageOf(error)})`)
  }
}
