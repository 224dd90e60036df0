// The part of an untyped package that the test swarm uses.

declare module 'bittorrent-tracker/server' {
  import type { IncomingMessage, ServerResponse } from 'node:http'

  interface AnnounceParams {
    event?: string
    uploaded?: string
    downloaded?: string
    left: number
    /** In hex. */
    peer_id: string
    port: number
  }

  export default class Server {
    constructor(options: {
      http: false
      udp: false
      ws: false
      filter(infoHash: string, params: AnnounceParams, done: (refusal?: Error) => void): void
    })
    torrents: Record<string, { peers: { keys: string[] } } | undefined>
    onHttpRequest(request: IncomingMessage, response: ServerResponse): void
  }
}
