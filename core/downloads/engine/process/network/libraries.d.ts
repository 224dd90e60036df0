// The parts that Weir uses of network libraries that ship no types.

declare module 'utp-native' {
  import type { EventEmitter } from 'node:events'

  export interface Connection extends EventEmitter {
    remoteAddress: string
    remotePort: number
    destroyed: boolean
    write(data: Uint8Array, done: (error?: Error | null) => void): boolean
    end(): void
    destroy(error?: Error): void
  }

  export default class Utp extends EventEmitter {
    constructor(options: { allowHalfOpen: boolean })
    connections: Connection[]
    maxConnections: number
    listen(port: number, address: string): void
    setRecvBufferSize(bytes: number): void
    connect(port: number, address: string): Connection
    send(data: Uint8Array, offset: number, length: number, port: number, address: string): void
    close(done?: () => void): void
  }
}

declare module 'utp-native/lib/connection.js' {
  export default class Connection {}
}

declare module '@silentbot1/nat-api' {
  export default class NatApi {
    constructor(options: { enablePMP: boolean; enableUPNP: boolean; description: string })
    map(mapping: { publicPort: number; privatePort: number; protocol: 'TCP' | 'UDP' }): Promise<boolean>
    destroy(): Promise<boolean>
  }
}

declare module 'bittorrent-dht' {
  import type { EventEmitter } from 'node:events'

  export interface DhtNode {
    host: string
    port: number
  }

  export default class Dht extends EventEmitter {
    constructor(options: { bootstrap: false; socket?: EventEmitter; maxAge?: number })
    nodeId: Buffer
    nodes: { count(): number; toArray(): DhtNode[] }
    listen(port?: number, address?: string): void
    address(): { port: number }
    addNode(node: DhtNode): void
    lookup(infoHash: string | Buffer, done: (error: Error | null) => void): void
    announce(infoHash: string, port: number, done: (error: Error | null) => void): void
    destroy(done?: () => void): void
  }
}
