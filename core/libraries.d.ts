// The parts that Weir uses of libraries that ship no types.

declare module 'parse-torrent' {
  export interface ParsedTorrent {
    infoHash: string
    name: string
    announce: string[]
    urlList: string[]
    peerAddresses?: string[]
  }
  export default function parseTorrent(source: Uint8Array): Promise<ParsedTorrent>
}

declare module 'bencode' {
  const bencode: { decode(data: Uint8Array): unknown; encode(value: unknown): Uint8Array }
  export default bencode
}

declare module 'webtorrent' {
  import type { EventEmitter } from 'node:events'

  export interface Wire {
    remoteAddress?: string
    remotePort?: number
    peerExtendedHandshake?: { v?: Uint8Array | string }
    downloadSpeed(): number
    uploadSpeed(): number
    on(event: 'download' | 'upload', listener: (bytes: number) => void): void
  }

  export interface TrackerClient extends EventEmitter {
    _trackers: { announceUrl: string; client: TrackerClient }[]
    complete(): void
    _getAnnounceOpts(): object
  }

  export interface Torrent extends EventEmitter {
    client: WebTorrent
    private?: boolean
    ready: boolean
    destroyed: boolean
    torrentFile: Uint8Array
    announce: string[]
    wires: Wire[]
    downloadSpeed: number
    uploadSpeed: number
    bitfield?: { buffer: Uint8Array }
    discovery?: { tracker: TrackerClient | null } | null
    select(start: number, end: number): void
    destroy(done?: () => void): void
    _verifyPieces(done: (error: Error | null) => void): void
    _startDiscovery(...args: unknown[]): void
    _onWire(...args: unknown[]): void
    _onWireWithMetadata(...args: unknown[]): void
  }

  export default class WebTorrent extends EventEmitter {
    constructor(options: object)
    dht: unknown
    lsd: boolean
    torrentPort: number
    add(source: object, options: object): Torrent
    throttleDownload(bytesPerSecond: number): void
    throttleUpload(bytesPerSecond: number): void
    destroy(done?: () => void): void
  }
}

declare module '@mixmark-io/domino' {
  export function createDocument(html: string, force: boolean): Document
}
