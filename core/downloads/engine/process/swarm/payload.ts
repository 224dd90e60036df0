import { SECOND } from '../../../../../shared/util/units'
import type { Metainfo } from '../../../transfers/metainfo'
import { pieceCount, pieceSize } from '../../files/layout'
import { type Checkpoint, PieceFiles } from '../../files/piece-files'
import { PieceSet } from '../../pieces'
import type { Job } from '../../protocol'
import type { Network } from '../network/network'
import type { SwarmPeer } from '../webtorrent/peer'
import { UPLOAD_SLOTS } from '../webtorrent/torrent'
import type { Bans } from './bans'
import { blockReader } from './block-reader'
import { Downloader } from './downloader'
import { paddingPieces } from './padding'
import { PeerSource } from './peer-source'
import type { Peers } from './peers'
import type { RateLimit } from './rate-limit'
import { SpeedMeter } from './speed-meter'
import { type Stock, serveRequests } from './uploader'
import { WebSeed } from './web-seed'

const MAX_WEB_SEEDS = 16

export interface PayloadOptions {
  job: Job
  meta: Metainfo
  network: Network
  limits: { download: RateLimit; upload: RateLimit }
  peers: Peers
  bans: Bans
  /** Everything wanted is on the disk, and has been flushed. `isWhole` if that is all of the torrent. */
  onDone(isWhole: boolean): void
  onChange(): void
  onFailure(error: unknown): void
}

/** Downloads and uploads one torrent's data. */
export class Payload {
  /** The bytes transferred since the torrent was started. */
  readonly moved = { uploaded: 0, downloaded: 0 }
  readonly meters = { upload: new SpeedMeter(2 * SECOND), download: new SpeedMeter(2 * SECOND) }
  readonly downloader: Downloader
  readonly webSeeds: WebSeed[] = []
  readonly #options: PayloadOptions
  readonly #files: PieceFiles
  readonly #held: PieceSet
  readonly #stock: Stock
  #checkpoint: Checkpoint | null = null
  #flushes = 0
  #left: number
  #downloadedAtTick = 0
  #isResting = true

  constructor(options: PayloadOptions) {
    const { job, meta, limits, network, bans, onFailure } = options
    const { layout, publicOnly } = job
    this.#options = options
    this.#files = new PieceFiles(layout, job.bitfield)
    this.#held = new PieceSet(pieceCount(layout), job.bitfield)
    for (const piece of paddingPieces(layout)) this.#held.set(piece, true)
    this.#left = layout.length - this.#held.bytesOf({ offset: 0, size: layout.length }, layout.pieceLength)
    this.#stock = {
      holds: ({ piece, offset, length }) => this.#held.has(piece) && offset + length <= pieceSize(layout, piece),
      read: blockReader(this.#files, layout),
      limit: limits.upload,
      onSent: (bytes) => {
        this.moved.uploaded += bytes
        this.meters.upload.add(bytes)
      },
      onFailure,
    }
    this.downloader = new Downloader({
      layout,
      pieceHashes: meta.pieceHashes,
      rounds: job.rounds,
      limit: limits.download,
      write: (piece, data) => this.#files.write(piece, data),
      onBytes: (bytes) => this.#onBytes(bytes),
      onPiece: (piece) => this.#onPiece(piece),
      onRoundEnd: () => void (this.downloader.isDone && this.#finish()),
      onFailure,
    })
    this.downloader.inOrder = job.inOrder
    const onBan = (seed: WebSeed): void => {
      bans.addWebSeed(seed.url, seed.name)
      options.onChange()
    }
    const urls = this.downloader.isDone ? [] : meta.webSeeds.filter((url) => !bans.has(url)).slice(0, MAX_WEB_SEEDS)
    for (const url of urls)
      this.webSeeds.push(
        new WebSeed(url, { files: meta.files, layout, network, publicOnly, downloader: this.downloader, onBan }),
      )
  }

  /** The bytes of the whole torrent that are not on the disk. */
  get left(): number {
    return this.#left
  }

  /** Tells a new peer which pieces Weir has, and trades with it from then on. */
  trade(peer: SwarmPeer): void {
    const { job, bans, onChange } = this.#options
    const wire = peer.socketWire
    if (wire.hasFast && this.#left === 0) wire.haveAll()
    else if (wire.hasFast && this.#left === job.layout.length) wire.haveNone()
    else wire.bitfield(Buffer.from(this.#held.bytes))
    serveRequests(peer, this.#stock)
    wire.on('interested', () => this.#unchokeIfRoom(peer))
    if (wire.peerInterested) this.#unchokeIfRoom(peer)
    new PeerSource(peer, pieceCount(job.layout), this.downloader, {
      onSeed: () => this.downloader.isDone && peer.destroy(),
      onBan() {
        bans.addPeer(peer)
        peer.destroy()
        onChange()
      },
    })
  }

  tick(): void {
    this.#isResting = this.moved.downloaded === this.#downloadedAtTick
    this.#downloadedAtTick = this.moved.downloaded
    if (!this.downloader.isDone) this.downloader.tick()
    // A slow disk is not asked to flush twice at once.
    if (!this.downloader.isDone && this.#flushes === 0) void this.#flush()
  }

  /** What has reached the disk since this was last asked. */
  takeCheckpoint(): Checkpoint | null {
    const checkpoint = this.#checkpoint
    this.#checkpoint = null
    return checkpoint
  }

  /** Resolves once nothing more will be written. */
  async stop(): Promise<void> {
    this.downloader.stop()
    for (const seed of this.webSeeds) seed.stop()
    await this.#flush()
  }

  #unchokeIfRoom({ socketWire }: SwarmPeer): void {
    const served = this.#options.peers
      .all()
      .filter(({ socketWire: { amChoking, peerInterested } }) => !amChoking && peerInterested)
    if (served.length < UPLOAD_SLOTS) socketWire.unchoke()
  }

  /**
   * Data after an idle tick is reported at once. Otherwise core would take the next write for another program's, and
   * stop the transfer.
   */
  #onBytes(bytes: number): void {
    this.moved.downloaded += bytes
    this.meters.download.add(bytes)
    if (this.#isResting) this.#options.onChange()
    this.#isResting = false
  }

  #onPiece(piece: number): void {
    this.#held.set(piece, true)
    this.#left -= pieceSize(this.#options.job.layout, piece)
    for (const { socketWire } of this.#options.peers.all()) if (!socketWire.isSeeder) socketWire.have(piece)
  }

  async #finish(): Promise<void> {
    for (const peer of this.#options.peers.all()) if (peer.socketWire.isSeeder) peer.destroy()
    for (const seed of this.webSeeds) seed.stop()
    await this.#flush()
    this.#options.onDone(this.#left === 0)
  }

  async #flush(): Promise<void> {
    this.#flushes++
    const taken = await this.#files.checkpoint().catch(this.#options.onFailure)
    if (taken) this.#checkpoint = { ...taken, stamps: [...(this.#checkpoint?.stamps ?? []), ...taken.stamps] }
    this.#flushes--
  }
}
