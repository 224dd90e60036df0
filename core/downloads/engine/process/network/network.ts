import type { Duplex } from 'node:stream'

export type Transport = 'tcp' | 'utp'

/** An open stream to a peer. Whoever receives it must handle its errors. */
export interface PeerConnection {
  stream: Duplex
  transport: Transport
  /** An IPv4 address is never given in its IPv6 form. */
  host: string
  port: number
}

export interface Reach {
  /** The address came from a public feed's torrent, so neither it, its name nor a redirect may lead to a private one. */
  publicOnly: boolean
  signal: AbortSignal
}

export interface HttpAnswer {
  status: number
  headers: Record<string, string | string[] | undefined>
  /** Aborting the request's signal ends it. */
  body: AsyncIterable<Uint8Array>
}

/** The engine's only way in and out, so that a chosen interface or proxy holds for all of its traffic. */
export interface Network {
  /** Where peers can reach Weir. 0 if they cannot. */
  readonly port: number
  /** Rejects at once if the transport is unavailable, as µTP is behind a proxy. `host` may be a name. */
  connect(transport: Transport, host: string, port: number, reach: Reach): Promise<PeerConnection>
  onConnection(listener: (connection: PeerConnection) => void): void
  /** A GET with a torrent client's headers and the given ones, which follows redirects. */
  get(url: string, headers: Record<string, string>, reach: Reach): Promise<HttpAnswer>
  close(): Promise<void>
}
