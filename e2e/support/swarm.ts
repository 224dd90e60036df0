import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { type SeederKind, startSeeder } from './seeder'
import { type Content, makeTorrent, type Torrent, type TorrentOptions } from './torrent'
import { type Announce, startTracker } from './tracker'
import { until } from './until'

export { bytes, makeTorrent } from './torrent'

export interface Swarm {
  trackerUrl: string
  /** Resolves once the tracker lists the seeder. libtorrent will not serve a private torrent by magnet. */
  seed(name: string, content: Content, options?: Omit<TorrentOptions, 'tracker'>): Promise<Torrent>
  /** What everyone but the seeder told the tracker, refused or not. */
  announces: Announce[]
  refuse(infoHash: string, reason: string): void
  /** Has the libtorrent seeder call a peer. Transmission ignores the loopback addresses that a tracker gives. */
  dial(infoHash: string, peerPort: number): Promise<unknown>
  /** Across all torrents. 0 lifts the limit. */
  limitUpload(bytesPerSecond: number): Promise<void>
  /** Bytes that the seeder has sent: payload only for libtorrent, with protocol overhead for WebTorrent. */
  uploaded(infoHash: string): Promise<number>
  close(): Promise<void>
}

export async function writeContent(path: string, content: Content): Promise<void> {
  if (Buffer.isBuffer(content)) {
    await mkdir(dirname(path), { recursive: true })
    return writeFile(path, content)
  }
  for (const [name, data] of Object.entries(content)) await writeContent(join(path, name), data)
}

/** A tracker and a seeder on loopback. */
export async function startSwarm({
  seeder: kind = 'libtorrent',
  settings,
}: {
  seeder?: SeederKind
  settings?: object
} = {}): Promise<Swarm> {
  const seeder = startSeeder(kind, settings)
  const tracker = await startTracker(await seeder.call('port'))
  const dir = await mkdtemp(join(tmpdir(), 'weir-swarm-'))

  return {
    trackerUrl: tracker.url,
    async seed(name, content, options) {
      const made = makeTorrent(name, content, { ...options, tracker: tracker.url })
      if (tracker.listsSeeder(made.infoHash)) return made
      const dataDir = join(dir, made.infoHash)
      await writeContent(join(dataDir, name), content)
      await writeFile(`${dataDir}.torrent`, made.torrent)
      await seeder.call('seed', `${dataDir}.torrent`, dataDir)
      await until(() => tracker.listsSeeder(made.infoHash), `the seeder to announce ${name}`)
      return made
    },
    announces: tracker.announces,
    refuse: tracker.refuse,
    dial: (infoHash, peerPort) => seeder.call('dial', infoHash, peerPort),
    async limitUpload(bytesPerSecond) {
      await seeder.call('limitUpload', bytesPerSecond)
    },
    uploaded: (infoHash) => seeder.call('uploaded', infoHash),
    async close() {
      await seeder.close()
      await tracker.close()
      await rm(dir, { recursive: true, force: true })
    },
  }
}
