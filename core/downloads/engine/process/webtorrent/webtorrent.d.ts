// The parts of the pinned WebTorrent and its wire protocol that Weir uses or overrides. They ship no types.

declare module 'bittorrent-protocol' {
  import { EventEmitter } from 'node:events'

  export type Respond = (error: Error | null, data?: Uint8Array) => void

  export interface Request {
    piece: number
    offset: number
    length: number
    callback: Respond
  }

  export default class Wire extends EventEmitter {
    constructor(type: string, encryption: number)
    peerId: string | null
    hasFast: boolean
    isSeeder?: boolean
    amChoking: boolean
    peerChoking: boolean
    peerInterested: boolean
    peerPieces: { buffer: Uint8Array; get(piece: number): boolean }
    peerRequests: Request[]
    peerExtensions: { dht?: boolean }
    extendedHandshake: Record<string, unknown>
    peerExtendedHandshake: Record<string, unknown>
    lt_donthave: EventEmitter
    peerExtendedMapping: Record<string, number>
    ut_metadata: EventEmitter & {
      _metadataSize: number | null
      _remainingRejects: number | null
      setMetadata(info: Uint8Array): boolean
      cancel(): void
    }
    /** A private torrent's wires have none. */
    ut_pex?: { onMessage(message: Uint8Array): void }
    downloaded: number
    uploaded: number
    downloadSpeed(): number
    uploadSpeed(): number
    startEncryption(infoHash: string): void
    setInfoHash(infoHash: string): void
    handshake(infoHash: string, peerId: string, extensions: { dht: boolean; fast: boolean }): void
    bitfield(bits: Uint8Array): void
    have(piece: number): void
    haveAll(): void
    haveNone(): void
    port(port: number): void
    choke(): void
    unchoke(): void
    interested(): void
    uninterested(): void
    request(piece: number, offset: number, length: number, done: Respond): void
    cancel(piece: number, offset: number, length: number): void
    reject(piece: number, offset: number, length: number): void
    destroy(): void
    _finished: boolean
    _bufferSize: number
    _parserSize: number
    _encryptor: { _dh: unknown; encrypt(data: Uint8Array): Uint8Array } | null
    get _encryptionMethod(): number | null | undefined
    _push(data: Uint8Array): void
    _write(data: Uint8Array, done: () => void): void
    _pull(requests: Request[], piece: number, offset: number, length: number): Request | null
    _onMessageLength(buffer: Uint8Array): void
    _onExtended(id: number, body: Uint8Array): void
    _onCancel(piece: number, offset: number, length: number): void
    _resetTimeout(setAgain: boolean): void
  }
}

declare module 'webtorrent/lib/peer.js' {
  import { EventEmitter } from 'node:events'
  import type { Duplex } from 'node:stream'
  import type Wire from 'bittorrent-protocol'
  import type Torrent from 'webtorrent/lib/torrent.js'

  export default class Peer extends EventEmitter {
    constructor(id: string, type: string, encryption: number)
    addr: string | null
    conn: Duplex | null
    wire: Wire | null
    swarm: Torrent | null
    connected: boolean
    destroyed: boolean
    sentHandshake: boolean
    onHandshake(infoHash: string, peerId: string): void
    handshake(): void
    destroy(error?: unknown): void
  }
}

declare module 'webtorrent/lib/torrent.js' {
  import { EventEmitter } from 'node:events'
  import type Wire from 'bittorrent-protocol'
  import type WebTorrent from 'webtorrent'
  import type Peer from 'webtorrent/lib/peer.js'

  export default class Torrent extends EventEmitter {
    constructor(source: null, client: WebTorrent, options: { private: boolean; uploads: number })
    infoHash: string
    private: boolean
    ready: boolean
    destroyed: boolean
    metadata: unknown
    wires: Wire[]
    destroy(): void
    _registerPeer(peer: Peer): void
    _drain(): void
    _rechoke(): void
    _onWire(wire: Wire, address: string): void
    _onWireWithMetadata(wire: Wire): void
  }
}

declare module 'webtorrent' {
  import { EventEmitter } from 'node:events'
  import type Torrent from 'webtorrent/lib/torrent.js'

  export default class WebTorrent extends EventEmitter {
    constructor(options: object)
    peerId: string
    peerIdBuffer: Uint8Array
    torrents: Torrent[]
  }
}
