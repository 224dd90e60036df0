import type { Socket } from 'node:net'
import type { SocksProxy } from '../../../../../shared/util/proxy'
import { isLoopbackName, isPrivateName, privateAddressError } from '../../../../platform/fetch/addresses'
import { tunnel } from '../../../../platform/fetch/socks'
import { Exit } from './exit'
import type { Reach } from './network'
import { connectTcp } from './tcp'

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
  return tunnel(proxy, () => connectToProxy(exit, proxy, reach.signal), { host, port }, reach.signal)
}
