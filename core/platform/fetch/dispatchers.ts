import { once } from 'node:events'
import { connect, type Socket } from 'node:net'
import type { TLSSocket } from 'node:tls'
import { Agent, buildConnector, type Dispatcher, Pool, ProxyAgent } from 'undici'
import { certificateHost } from '../../../shared/model/certificate'
import { WeirError } from '../../../shared/util/errors'
import { parseProxy, type SocksProxy, withEscapedLogin } from '../../../shared/util/proxy'
import { isPrivateName, lookupPublic, privateAddressError } from './addresses'
import { trustedAuthorities } from './authorities'
import type { Certificates } from './certificates'
import { UntrustedError } from './failures'
import { tunnel } from './socks'

type Connector = buildConnector.connector

export interface Route {
  isSecure: boolean
  proxy: string
  /** Only public addresses may be connected to. */
  publicOnly: boolean
}

/** `checked` refuses in Node's place. No session is resumed, because Node checks no name in one that is. */
function tlsOptions({ isSecure }: Route): buildConnector.BuildOptions {
  return isSecure ? { secureContext: trustedAuthorities(), rejectUnauthorized: false, maxCachedSessions: 0 } : {}
}

/** Lets a secure connection be used only if an authority vouches for its certificate, or the user does. */
function checked(connector: Connector, certificates: Pick<Certificates, 'admit'> | null): Connector {
  return (target, done) =>
    connector(target, (error, socket) => {
      if (error) return done(error, null)
      if (target.protocol !== 'https:' || (socket as TLSSocket).authorized) return done(null, socket)
      const host = certificateHost(target.host ?? '') ?? ''
      const certificate = { host, fingerprint: (socket as TLSSocket).getPeerCertificate().fingerprint256 }
      if (certificates?.admit(certificate)) return done(null, socket)
      socket.destroy()
      done(new UntrustedError(certificate), null)
    })
}

/** A literal address is never looked up, so it is checked apart. */
function toPublicAddresses(route: Route): Connector {
  const connector = buildConnector({ ...tlsOptions(route), lookup: lookupPublic })
  return (target, done) =>
    isPrivateName(target.hostname) ? done(privateAddressError(target.hostname), null) : connector(target, done)
}

function throughSocks(proxy: SocksProxy, route: Route, signal: AbortSignal): Connector {
  const secure = buildConnector(tlsOptions(route))
  const dial = async (): Promise<Socket> => {
    const socket = connect({ host: proxy.host, port: proxy.port })
    await once(socket, 'connect', { signal }).catch((error) => Promise.reject(socket.destroy() && error))
    return socket
  }
  return (target, done) =>
    void tunnel(
      proxy,
      dial,
      { host: target.hostname, port: Number(target.port) || (route.isSecure ? 443 : 80) },
      signal,
    ).then(
      (socket) => (route.isSecure ? secure({ ...target, httpSocket: socket }, done) : done(null, socket)),
      (error) => done(error, null),
    )
}

/** What makes the connections of one route. `closing` ends those that are still being made. */
export function makeDispatcher(
  route: Route,
  certificates: Pick<Certificates, 'admit'> | null,
  closing: AbortSignal,
): Dispatcher {
  const agentOf = (connector: Connector): Agent => new Agent({ connect: checked(connector, certificates) })
  if (!route.proxy) return agentOf(route.publicOnly ? toPublicAddresses(route) : buildConnector(tlsOptions(route)))
  if (/^socks/i.test(route.proxy)) {
    const proxy = parseProxy(route.proxy.replace(/^socks:/i, 'socks5:'))
    if (!proxy) throw new WeirError('the proxy is not written as socks5://host:port')
    return agentOf(throughSocks(proxy, route, closing))
  }
  return new ProxyAgent({
    uri: withEscapedLogin(route.proxy),
    proxyTunnel: false,
    requestTls: tlsOptions(route),
    factory: (origin, options: Pool.Options) =>
      new Pool(origin, { ...options, connect: checked(options.connect as Connector, certificates) }),
  })
}
