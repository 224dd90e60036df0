import { setMaxListeners } from 'node:events'
import { isIPv4, Socket } from 'node:net'
import type { Duplex } from 'node:stream'
import { WeirError } from '../../../../../shared/util/errors'
import { parseProxy, type SocksProxy } from '../../../../../shared/util/proxy'
import { MINUTE } from '../../../../../shared/util/units'
import { withDeadline } from '../../../../platform/abortable'
import type { NetworkOptions } from '../../protocol'
import { Exit, familyOf, plainAddress } from './exit'
import { HttpClient } from './http'
import { type Listeners, openListeners } from './listeners'
import type { HttpAnswer, Network, PeerConnection, Reach, Transport } from './network'
import { forwardPort } from './port-forwarding'
import { connectThrough } from './socks'
import { connectTcp } from './tcp'
import type { DatagramListener } from './udp'

/** UDP on the torrent port, for trackers and the DHT. */
export interface Datagrams {
  resolve: Exit['resolve']
  /** Sends nothing to an address that is not allowed. */
  send(data: Uint8Array, address: string, port: number): void
  onDatagram(listener: DatagramListener): void
}

export interface OpenNetwork extends Network {
  /** Null behind a proxy, which carries only TCP. */
  readonly datagrams: Datagrams | null
  /** No interface or proxy is chosen, so the local network may be spoken to. */
  readonly isDirect: boolean
}

const CLOSED = 'the network is closed'

type Log = (message: string) => void

function isPort(port: number): boolean {
  return Number.isInteger(port) && port > 0 && port < 65_536
}

class Sockets implements OpenNetwork {
  readonly isDirect: boolean
  datagrams: Datagrams | null = null
  readonly #exit: Exit
  readonly #proxy: SocksProxy | null
  readonly #http = new HttpClient((host, port, reach) => this.#connectTcp(host, port, reach))
  readonly #streams = new Set<Duplex>()
  readonly #datagramListeners: DatagramListener[] = []
  #onConnection = ({ stream }: PeerConnection): void => void stream.destroy()
  #listeners: Listeners | null = null
  #stopForwarding: (() => Promise<void>) | null = null
  readonly #closing = new AbortController()

  constructor({ binding, proxy }: NetworkOptions) {
    this.#exit = new Exit(binding)
    this.#proxy = parseProxy(proxy)
    if (proxy && !this.#proxy) throw new WeirError('The proxy’s address is not a SOCKS5 one')
    this.isDirect = !binding && !proxy
    setMaxListeners(0, this.#closing.signal)
  }

  get #isClosed(): boolean {
    return this.#closing.signal.aborted
  }

  get port(): number {
    return this.#listeners?.port ?? 0
  }

  async listen(options: NetworkOptions, log: Log): Promise<void> {
    if (this.#proxy) return
    const arrivals = {
      onSocket: (socket: Socket) => this.#accept('tcp', socket, socket.remoteAddress, socket.remotePort),
      onStream: (stream: Duplex, host: string, port: number) => this.#accept('utp', stream, host, port),
      onDatagram: (data: Buffer, address: string, port: number) => {
        for (const listener of this.#datagramListeners) listener(data, address, port)
      },
    }
    const listeners = await openListeners(this.#exit, options, arrivals, log)
    if (!listeners) return
    this.#listeners = listeners
    this.datagrams = {
      resolve: (host, publicOnly) => this.#exit.resolve(host, publicOnly),
      send: (data, address, port) => {
        if (this.#isClosed || !isPort(port) || !this.#exit.allows(address)) return
        listeners.udp[familyOf(address)]?.send(data, address, port)
      },
      onDatagram: (listener) => void this.#datagramListeners.push(listener),
    }
    if (options.portForwarding && this.isDirect) this.#stopForwarding = await forwardPort(listeners.port, log)
  }

  async connect(transport: Transport, host: string, port: number, reach: Reach): Promise<PeerConnection> {
    if (!isPort(port)) throw new WeirError(`${port} is not a port`)
    if (transport === 'tcp') {
      const socket = await this.#connectTcp(host, port, reach)
      const address = this.#proxy ? host : (socket.remoteAddress ?? host)
      return { stream: socket, transport, host: plainAddress(address), port }
    }
    const utp = this.#listeners?.utp
    const address = utp && (await this.#exit.resolve(host, reach.publicOnly)).find(isIPv4)
    if (!utp || !address || this.#isClosed) throw new WeirError('µTP cannot go this way')
    reach.signal.throwIfAborted()
    return { stream: this.#keep(await utp.connect(address, port, reach.signal)), transport, host: address, port }
  }

  onConnection(listener: (connection: PeerConnection) => void): void {
    this.#onConnection = listener
  }

  get(url: string, headers: Record<string, string>, reach: Reach): Promise<HttpAnswer> {
    return this.#http.get(url, headers, reach)
  }

  async close(): Promise<void> {
    if (this.#isClosed) return
    this.#closing.abort(new WeirError(CLOSED))
    for (const stream of this.#streams) drop(stream)
    this.#http.close()
    await Promise.all([this.#listeners?.close(), this.#stopForwarding?.()])
  }

  async #connectTcp(host: string, port: number, reach: Reach): Promise<Socket> {
    const connecting = withDeadline(MINUTE, this.#closing.signal, (closing) => {
      const limited = { ...reach, signal: AbortSignal.any([reach.signal, closing]) }
      return this.#proxy
        ? connectThrough(this.#exit, this.#proxy, host, port, limited)
        : connectTcp(this.#exit, host, port, limited)
    })
    return this.#keep(await connecting)
  }

  #accept(transport: Transport, stream: Duplex, address?: string, port?: number): void {
    stream.on('error', () => {})
    if (this.#isClosed || !address || !port || !this.#exit.allows(address)) drop(stream)
    else this.#onConnection({ stream: this.#keep(stream), transport, host: plainAddress(address), port })
  }

  #keep<Stream extends Duplex>(stream: Stream): Stream {
    if (this.#isClosed) {
      drop(stream)
      throw new WeirError(CLOSED)
    }
    this.#streams.add(stream)
    return stream.once('close', () => this.#streams.delete(stream))
  }
}

/** Resets a TCP connection. After an orderly close the system would resend unacknowledged data by any route left. */
function drop(stream: Duplex): void {
  if (stream instanceof Socket && !stream.destroyed && !stream.writableEnded) stream.resetAndDestroy()
  else stream.destroy()
}

/** `log` hears what the user should know, such as that the torrent port was taken. */
export async function openNetwork(options: NetworkOptions, log: Log = () => {}): Promise<OpenNetwork> {
  const sockets = new Sockets(options)
  await sockets.listen(options, log)
  return sockets
}
