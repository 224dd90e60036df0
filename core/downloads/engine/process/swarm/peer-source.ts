import type { SwarmPeer } from '../webtorrent/peer'
import type { Downloader } from './downloader'
import type { Block, Source } from './source'

/** Open requests: how many a peer accepts if it does not say, and the most that Weir sends to any. */
const USUAL_QUEUE = 250
const LONGEST_QUEUE = 1000

export interface PeerListener {
  onSeed(): void
  onBan(): void
}

/** A peer as a source of blocks. It follows which pieces the peer has. */
export class PeerSource implements Source {
  readonly fewestRequests = 4
  readonly #peer: SwarmPeer
  readonly #pieceCount: number
  readonly #downloader: Downloader
  readonly #listener: PeerListener
  #held = 0
  #hasListed = false

  constructor(peer: SwarmPeer, pieceCount: number, downloader: Downloader, listener: PeerListener) {
    this.#peer = peer
    this.#pieceCount = pieceCount
    this.#downloader = downloader
    this.#listener = listener
    const wire = peer.socketWire
    for (const event of ['bitfield', 'have-all']) wire.on(event, () => this.#onList())
    for (const event of ['choke', 'unchoke']) wire.on(event, () => downloader.wake(this))
    wire.on('have', (piece: number) => this.#onHave(piece, true))
    wire.lt_donthave.on('donthave', (piece: number) => this.#onHave(piece, false))
    peer.once('disconnect', () => downloader.removeSource(this))
    // The peer's list of pieces may have come in one packet with its handshake.
    this.#readList()
  }

  get isReady(): boolean {
    return !this.#peer.destroyed && !this.#peer.socketWire.peerChoking
  }

  get mostRequests(): number {
    const { reqq } = this.#peer.socketWire.peerExtendedHandshake
    return typeof reqq === 'number' && reqq >= 1 ? Math.min(reqq, LONGEST_QUEUE) : USUAL_QUEUE
  }

  request({ piece, offset, length }: Block, done: (data: Uint8Array | null) => void): void {
    this.#peer.socketWire.request(piece, offset, length, (_error, data) => done(data ?? null))
  }

  cancel({ piece, offset, length }: Block): void {
    this.#peer.socketWire.cancel(piece, offset, length)
  }

  setInterested(isInterested: boolean): void {
    if (isInterested) this.#peer.socketWire.interested()
    else this.#peer.socketWire.uninterested()
  }

  ban(): void {
    this.#listener.onBan()
  }

  /** A peer that sends a second list of its pieces is dropped, since reading one costs a look at every piece. */
  #onList(): void {
    if (this.#hasListed) this.#peer.destroy()
    this.#hasListed = true
    if (!this.#peer.destroyed) this.#readList()
  }

  #readList(): void {
    const { peerPieces } = this.#peer.socketWire
    const pieces = [...Array(this.#pieceCount).keys()].filter((piece) => peerPieces.get(piece))
    this.#downloader.addSource(this, pieces.length === this.#pieceCount ? 'all' : pieces)
    this.#setHeld(pieces.length)
  }

  #onHave(piece: number, has: boolean): void {
    if (piece < 0 || piece >= this.#pieceCount) this.#peer.destroy()
    else {
      this.#downloader.setHas(this, piece, has)
      this.#setHeld(this.#held + (has ? 1 : -1))
    }
  }

  #setHeld(count: number): void {
    this.#held = count
    this.#peer.socketWire.isSeeder = count >= this.#pieceCount
    if (this.#peer.socketWire.isSeeder) this.#listener.onSeed()
  }
}
