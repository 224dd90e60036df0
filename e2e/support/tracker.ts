import TrackerServer from 'bittorrent-tracker/server'
import { listenOnLoopback } from './loopback'

export interface Announce {
  infoHash: string
  /** 'started', 'completed', 'stopped', or 'update' for a regular one. */
  event: string
  uploaded: number
  downloaded: number
  left: number
  /** As text, e.g. starting with '-WW'. */
  peerId: string
}

export interface Tracker {
  url: string
  announces: Announce[]
  refuse(infoHash: string, reason: string): void
  listsSeeder(infoHash: string): boolean
  close(): Promise<void>
}

/** The seeder on `seederPort` is neither recorded nor refused, so `announces` is what the client under test said. */
export async function startTracker(seederPort: number): Promise<Tracker> {
  const announces: Announce[] = []
  const refusals = new Map<string, Error>()
  const tracker = new TrackerServer({
    http: false,
    udp: false,
    ws: false,
    filter(infoHash, params, done) {
      if (params.port === seederPort) return done()
      announces.push({
        infoHash,
        event: params.event || 'update',
        uploaded: Number(params.uploaded),
        downloaded: Number(params.downloaded),
        left: params.left,
        peerId: Buffer.from(params.peer_id, 'hex').toString('latin1'),
      })
      done(refusals.get(infoHash))
    },
  })
  const server = await listenOnLoopback((request, response) => tracker.onHttpRequest(request, response))
  return {
    url: `${server.origin}/announce`,
    announces,
    refuse: (infoHash, reason) => void refusals.set(infoHash, new Error(reason)),
    listsSeeder: (infoHash) => tracker.torrents[infoHash]?.peers.keys.includes(`127.0.0.1:${seederPort}`) ?? false,
    close: server.close,
  }
}
