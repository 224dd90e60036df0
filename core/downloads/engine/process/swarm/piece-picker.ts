import { PieceSet } from '../../pieces'

/** How many pieces one pick looks at, which keeps its cost the same for any size of torrent. */
const LOOKS = 64
const NOT_PICKABLE = -1

/** What one peer has. */
export class Holdings {
  /** Null for a seed. Seeds make no piece rarer than another, so they are not counted piece by piece. */
  readonly pieces: PieceSet | null
  /** How many of its pieces are still wanted. */
  wanted = 0
  /** The peer's pieces that could be picked when it got them. Those picked since are removed when they are met. */
  pool: number[] = []
  /** For picking in order: the peer has nothing to pick before this piece. */
  cursor = 0

  constructor(pieces: PieceSet | null) {
    this.pieces = pieces
  }

  has(piece: number): boolean {
    return this.pieces?.has(piece) ?? true
  }
}

/** Chooses the next piece to start: the rarest that a peer has, at random among equals, or the first in order. */
export class PiecePicker {
  inOrder = false
  readonly #count: number
  readonly #random: () => number
  readonly #peers = new Set<Holdings>()
  /** For each piece, the number of peers other than seeds that have it. */
  readonly #copies: Uint16Array
  /** The pieces that are wanted and not started, grouped by their number of copies, and each one's place there. */
  readonly #byCopies: number[][] = []
  readonly #places: Int32Array
  readonly #isWanted: PieceSet
  #wantedCount = 0

  constructor(pieceCount: number, random = Math.random) {
    this.#count = pieceCount
    this.#random = random
    this.#copies = new Uint16Array(pieceCount)
    this.#places = new Int32Array(pieceCount).fill(NOT_PICKABLE)
    this.#isWanted = new PieceSet(pieceCount)
  }

  get wantedCount(): number {
    return this.#wantedCount
  }

  want(pieces: number[]): void {
    for (const piece of pieces) {
      this.#isWanted.set(piece, true)
      this.#wantedCount++
      this.#enter(piece)
      for (const peer of this.#peers) if (peer.has(piece)) this.#offer(peer, piece)
    }
  }

  /** Called when a picked piece is on the disk. */
  finish(piece: number): void {
    this.#isWanted.set(piece, false)
    this.#wantedCount--
    for (const peer of this.#peers) if (peer.has(piece)) peer.wanted--
  }

  addPeer(isSeed: boolean): Holdings {
    const peer = new Holdings(isSeed ? null : new PieceSet(this.#count))
    if (isSeed) peer.wanted = this.#wantedCount
    this.#peers.add(peer)
    return peer
  }

  removePeer(peer: Holdings): void {
    this.#peers.delete(peer)
    for (let piece = 0; peer.pieces && piece < this.#count; piece++) this.setHas(peer, piece, false)
  }

  setHas(peer: Holdings, piece: number, has: boolean): void {
    if (!peer.pieces || peer.has(piece) === has) return
    peer.pieces.set(piece, has)
    const isPickable = this.#isPickable(piece)
    if (isPickable) this.#leave(piece)
    this.#copies[piece] = (this.#copies[piece] as number) + (has ? 1 : -1)
    if (isPickable) this.#enter(piece)
    if (!this.#isWanted.has(piece)) return
    if (has) this.#offer(peer, piece)
    else peer.wanted--
  }

  /** With `after`, the piece that follows it is preferred if it is as rare, since disks and web seeds like runs. */
  pick(peer: Holdings, after: number | null): number | null {
    if (peer.wanted === 0) return null
    let piece = this.inOrder ? this.#first(peer) : this.#rarest(peer)
    if (piece === null) return null
    const next = (after ?? this.#count) + 1
    const isAsRare = (this.#copies[next] ?? 0) <= (this.#copies[piece] as number)
    if (!this.inOrder && this.#isPickable(next) && peer.has(next) && isAsRare) piece = next
    this.#leave(piece)
    return piece
  }

  #offer(peer: Holdings, piece: number): void {
    peer.wanted++
    if (!this.#isPickable(piece)) return
    peer.cursor = Math.min(peer.cursor, piece)
    if (peer.pieces) peer.pool.push(piece)
    // Only a peer that keeps withdrawing and announcing the same pieces can make the pool this large.
    if (peer.pool.length > 2 * this.#count) peer.pool = [...new Set(peer.pool)]
  }

  #isPickable(piece: number): boolean {
    return (this.#places[piece] ?? NOT_PICKABLE) !== NOT_PICKABLE
  }

  #groupOf(piece: number): number[] {
    const copies = this.#copies[piece] as number
    while (this.#byCopies.length <= copies) this.#byCopies.push([])
    return this.#byCopies[copies] as number[]
  }

  #enter(piece: number): void {
    this.#places[piece] = this.#groupOf(piece).push(piece) - 1
  }

  #leave(piece: number): void {
    const [group, place] = [this.#groupOf(piece), this.#places[piece] as number]
    const last = group.pop() as number
    if (last !== piece) group[place] = last
    this.#places[last] = place
    this.#places[piece] = NOT_PICKABLE
  }

  #first(peer: Holdings): number | null {
    while (peer.cursor < this.#count && !(this.#isPickable(peer.cursor) && peer.has(peer.cursor))) peer.cursor++
    return peer.cursor < this.#count ? peer.cursor : null
  }

  #rarest(peer: Holdings): number | null {
    let looks = LOOKS
    for (let copies = peer.pieces ? 1 : 0; copies < this.#byCopies.length; copies++) {
      const group = this.#byCopies[copies] as number[]
      const start = Math.floor(this.#random() * group.length)
      for (let step = 0; step < group.length; step++) {
        const piece = group[(start + step) % group.length] as number
        if (peer.has(piece)) return piece
        if (--looks === 0) return this.#rarestOfSample(peer)
      }
    }
    return null
  }

  /** For a peer that has few of the rarest pieces: the rarest among some of its own. */
  #rarestOfSample(peer: Holdings): number | null {
    const { pool } = peer
    let rarest: number | null = null
    let at = Math.floor(this.#random() * pool.length)
    for (let looks = 0; looks < Math.min(LOOKS, pool.length) || (rarest === null && pool.length > 0); ) {
      at %= pool.length
      const piece = pool[at] as number
      if (this.#isPickable(piece) && peer.has(piece)) {
        if (rarest === null || (this.#copies[piece] as number) < (this.#copies[rarest] as number)) rarest = piece
        at++
        looks++
      } else {
        pool[at] = pool.at(-1) as number
        pool.pop()
      }
    }
    return rarest
  }
}
