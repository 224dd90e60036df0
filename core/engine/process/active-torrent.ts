import type WebTorrent from 'webtorrent'
import type { Torrent, Wire } from 'webtorrent'
import { messageOf } from '../../../shared/errors'
import { maskSecrets, maskUrl } from '../../../shared/secrets'
import { hasPiece, piecesOf, shareHeld } from '../pieces'
import type { EngineCalls, Job, Progress } from '../protocol'
import { ChunkStore } from './chunk-store'
import { type Amounts, keepPrivate, superviseTrackers, type TrackerStatus } from './trackers'

/** What a client that has no metadata yet tells trackers is left, so that it is not taken for a seed. */
const UNKNOWN_LEFT = 16_384
const MAX_REMEMBERED_PEERS = 50

interface Listener {
  /** It has become ready or complete. */
  onChange(): void
  onFailure(reason: string): void
}

/** One torrent in WebTorrent. Without a job it only looks for metadata. */
export class ActiveTorrent {
  static readonly #leaving = new Set<Promise<void>>()
  readonly peerAddresses: string[] = []
  readonly #infoHash: string
  readonly #job: Job | null
  readonly #torrent: Torrent
  readonly #store: ChunkStore
  readonly #trackers: Map<string, TrackerStatus>
  /** Payload since it started, and as of the last report. */
  readonly #moved = { uploaded: 0, downloaded: 0 }
  #reported = { ...this.#moved }

  /** Resolves once the trackers of every destroyed torrent have been told. */
  static async goodbyes(): Promise<void> {
    await Promise.all(ActiveTorrent.#leaving)
  }

  constructor(
    client: WebTorrent,
    source: { infoHash: string; peerAddresses?: string[] },
    job: Job | null,
    listener: Listener,
  ) {
    this.#infoHash = source.infoHash
    this.#job = job
    this.peerAddresses.push(...(source.peerAddresses ?? []))
    // While it checks its files, a piece that cannot be read is merely one that it does not have.
    this.#store = new ChunkStore(job, (error) => this.#torrent.ready && listener.onFailure(error.message))
    const amounts = (): Amounts => ({ ...this.#moved, left: this.#left() })
    const torrent = client.add(source, {
      preloadedStore: this.#store,
      storeCacheSlots: 0,
      deselect: true,
      // Its rarest-first picker costs the square of the number of pieces, and made downloads five times slower.
      strategy: 'sequential',
      bitfield: job?.bitfield ? Buffer.from(job.bitfield, 'base64') : undefined,
      getAnnounceOpts: amounts,
    })
    this.#torrent = torrent
    keepPrivate(torrent)
    this.#trackers = superviseTrackers(torrent, amounts)

    torrent.on('error', (error) => listener.onFailure(messageOf(error)))
    torrent.on('peer', (peer) => {
      if (typeof peer === 'string' && this.peerAddresses.length < MAX_REMEMBERED_PEERS) this.peerAddresses.push(peer)
    })
    torrent.on('wire', (wire: Wire) => {
      wire.on('download', (bytes) => (this.#moved.downloaded += bytes))
      wire.on('upload', (bytes) => (this.#moved.uploaded += bytes))
    })
    if (job) torrent.once('ready', () => this.#fetchWanted(job, listener))
  }

  onMetadata(listener: (torrentFile: Uint8Array) => void): void {
    this.#torrent.once('metadata', () => listener(this.#torrent.torrentFile))
  }

  report(): Progress {
    const { ready, bitfield, wires, downloadSpeed, uploadSpeed } = this.#torrent
    const job = this.#job
    const bits = ready && job ? bitfield?.buffer : undefined
    const before = this.#reported
    this.#reported = { ...this.#moved }
    const statuses = [...this.#trackers.values()]
    const isWelcome = statuses.some(({ status }) => status === 'Working')
    return {
      infoHash: this.#infoHash,
      held:
        job && bits
          ? {
              bitfield: Buffer.from(bits).toString('base64'),
              progress: shareHeld(
                job.spans.filter(({ path }) => path),
                bits,
                job.pieceLength,
              ),
            }
          : null,
      uploaded: this.#moved.uploaded - before.uploaded,
      downloaded: this.#moved.downloaded - before.downloaded,
      downloadSpeed,
      uploadSpeed,
      peers: wires.length,
      refusal: (!isWelcome && statuses.find(({ refused }) => refused)?.status) || null,
    }
  }

  swarm(): ReturnType<EngineCalls['swarm']> {
    return {
      peers: this.#torrent.wires.map((wire) => ({
        address: wire.remoteAddress ? `${wire.remoteAddress.replace('::ffff:', '')}:${wire.remotePort}` : 'Web seed',
        client: Buffer.from(wire.peerExtendedHandshake?.v ?? '').toString(),
        downloadSpeed: wire.downloadSpeed(),
        uploadSpeed: wire.uploadSpeed(),
      })),
      trackers: [...this.#trackers].map(([url, { status }]) => ({ url: maskUrl(url), status: maskSecrets(status) })),
    }
  }

  /** Resolves once nothing more will be written. The trackers are told in the background. */
  async destroy(): Promise<void> {
    if (!this.#torrent.destroyed) {
      const leaving = new Promise<void>((done) => this.#torrent.destroy(() => done()))
      ActiveTorrent.#leaving.add(leaving)
      void leaving.then(() => ActiveTorrent.#leaving.delete(leaving))
    }
    await this.#store.idle()
  }

  #fetchWanted({ spans, pieceLength }: Job, listener: Listener): void {
    const torrent = this.#torrent
    const missing = new Set<number>()
    const ranges: [number, number][] = []
    for (const span of spans.filter(({ path, size }) => path && size > 0)) {
      const [first, last] = piecesOf(span, pieceLength)
      for (let piece = first; piece <= last; piece++)
        if (!hasPiece(torrent.bitfield?.buffer ?? new Uint8Array(), piece)) missing.add(piece)
      const previous = ranges.at(-1)
      if (previous && first <= previous[1] + 1) previous[1] = last
      else ranges.push([first, last])
    }
    if (missing.size > 0) for (const [first, last] of ranges) torrent.select(first, last)
    torrent.on('verified', (piece: number) => missing.delete(piece) && missing.size === 0 && listener.onChange())
    listener.onChange()
  }

  #left(): number {
    const bits = this.#torrent.bitfield?.buffer
    if (!this.#job || !bits) return UNKNOWN_LEFT
    const { length, pieceLength } = this.#job
    return Math.round(length * (1 - shareHeld([{ offset: 0, size: length }], bits, pieceLength)))
  }
}
