import type WebTorrent from 'webtorrent'
import type { Torrent, Wire } from 'webtorrent'
import { maskSecrets, maskUrl } from '../../../shared/secrets'
import { pieceCount } from '../files/layout'
import type { Checkpoint } from '../files/piece-files'
import { PieceSet } from '../pieces'
import type { EngineCalls, Job, Progress } from '../protocol'
import { ChunkStore } from './chunk-store'
import { type Amounts, keepPrivate, superviseTrackers, type TrackerStatus } from './trackers'

/** What a client that has no metadata yet tells trackers is left, so that it is not taken for a seed. */
const UNKNOWN_LEFT = 16_384
const MAX_REMEMBERED_PEERS = 50

interface Listener {
  /** It has become ready or complete. */
  onChange(): void
  onFailure(error: unknown): void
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
  readonly #listener: Listener
  #reported = { ...this.#moved }
  #checkpoint: Checkpoint | null = null
  #flushes = 0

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
    this.#listener = listener
    this.#store = new ChunkStore(job, listener.onFailure)
    const amounts = (): Amounts => ({ ...this.#moved, left: this.#left() })
    const torrent = client.add(source, {
      preloadedStore: this.#store,
      storeCacheSlots: 0,
      deselect: true,
      // Its rarest-first picker costs the square of the number of pieces, and made downloads five times slower.
      strategy: 'sequential',
      bitfield: job ? Buffer.from(job.bitfield, 'base64') : undefined,
      getAnnounceOpts: amounts,
    })
    this.#torrent = torrent
    // The files have just been judged, and the bitfield is the outcome.
    torrent._verifyPieces = (done) => done(null)
    keepPrivate(torrent)
    this.#trackers = superviseTrackers(torrent, amounts)

    torrent.on('error', listener.onFailure)
    torrent.on('peer', (peer) => {
      if (typeof peer === 'string' && this.peerAddresses.length < MAX_REMEMBERED_PEERS) this.peerAddresses.push(peer)
    })
    torrent.on('wire', (wire: Wire) => {
      wire.on('download', (bytes) => (this.#moved.downloaded += bytes))
      wire.on('upload', (bytes) => (this.#moved.uploaded += bytes))
    })
    if (job) {
      torrent.once('ready', () => {
        this.#fetch(job.rounds)
        listener.onChange()
      })
    }
  }

  onMetadata(listener: (torrentFile: Uint8Array) => void): void {
    this.#torrent.once('metadata', () => listener(this.#torrent.torrentFile))
  }

  /** Gets what has been written onto the disk, for the next report. A slow disk is not asked twice at once. */
  async flush(): Promise<void> {
    if (this.#flushes === 0) await this.#takeCheckpoint()
  }

  report(): Progress {
    const { wires, downloadSpeed, uploadSpeed } = this.#torrent
    const checkpoint = this.#checkpoint
    this.#checkpoint = null
    const before = this.#reported
    this.#reported = { ...this.#moved }
    const statuses = [...this.#trackers.values()]
    const isWelcome = statuses.some(({ status }) => status === 'Working')
    return {
      infoHash: this.#infoHash,
      checkpoint,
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
    await this.#takeCheckpoint()
  }

  async #takeCheckpoint(): Promise<void> {
    this.#flushes++
    const taken = await this.#store.checkpoint().catch(this.#listener.onFailure)
    if (taken) this.#checkpoint = { ...taken, stamps: [...(this.#checkpoint?.stamps ?? []), ...taken.stamps] }
    this.#flushes--
  }

  #fetch([round, ...later]: number[][]): void {
    if (!round) return
    const torrent = this.#torrent
    const missing = new Set(round)
    for (const first of round.filter((piece) => !missing.has(piece - 1))) {
      let last = first
      while (missing.has(last + 1)) last++
      torrent.select(first, last)
    }
    torrent.on('verified', (piece: number) => {
      if (!missing.delete(piece) || missing.size > 0) return
      this.#fetch(later)
      void this.#takeCheckpoint().then(this.#listener.onChange)
    })
  }

  #left(): number {
    const bits = this.#torrent.bitfield?.buffer
    if (!this.#job || !bits) return UNKNOWN_LEFT
    const { layout } = this.#job
    const held = new PieceSet(pieceCount(layout), Buffer.from(bits).toString('base64'))
    return layout.length - held.bytesOf({ offset: 0, size: layout.length }, layout.pieceLength)
  }
}
