import { createHash } from 'node:crypto'
import { borrowBuffer } from '../../buffer-pool'
import { BLOCK_BYTES, type Block, type Source } from './source'

/**
 * How often a piece that failed its hash is restarted to get it from one source alone. There is a limit because peers
 * that choke in turn may never send a whole large piece.
 */
const SOLO_TRIES = 3

/** What a source sent for a block of a piece that failed its hash. */
interface Evidence {
  source: Source
  index: number
  hash: Buffer
}

function sha1(bytes: Uint8Array): Buffer {
  return createHash('sha1').update(bytes).digest()
}

/** One piece on its way, block by block, with who sent each. */
export class PieceDownload {
  readonly piece: number
  readonly size: number
  /** For each block, the sources that have been asked for it and have not answered. */
  readonly asked: Source[][]
  /** The source that is sending the piece. After a failed hash no other may help, so that the blame is clear. */
  owner: Source | null = null
  /** The sources that have refused a block of it although they were not choking. */
  readonly refusers = new WeakSet<Source>()
  progressAt = performance.now()
  readonly #senders: (Source | 'padding' | null)[]
  readonly #evidence: Evidence[] = []
  #data: Buffer | null = null
  #missing: number
  #soloTriesLeft = 0
  /** No block before this one is free. */
  #cursor = 0

  constructor(piece: number, size: number, isPadding: (block: Block) => boolean) {
    this.piece = piece
    this.size = size
    const count = Math.ceil(size / BLOCK_BYTES)
    this.asked = Array.from({ length: count }, () => [])
    this.#senders = this.asked.map((_, index) => (isPadding(this.block(index)) ? 'padding' : null))
    this.#missing = this.#senders.filter((sender) => sender === null).length
  }

  get isComplete(): boolean {
    return this.#missing === 0
  }

  get isExclusive(): boolean {
    return this.#soloTriesLeft > 0
  }

  get holdsData(): boolean {
    return this.#data !== null
  }

  get data(): Buffer {
    this.#data ??= this.#senders.includes('padding') ? Buffer.alloc(this.size) : borrowBuffer(this.size)
    return this.#data
  }

  block(index: number): Block {
    const offset = index * BLOCK_BYTES
    return { piece: this.piece, offset, length: Math.min(BLOCK_BYTES, this.size - offset) }
  }

  /** The first block that has not come and that nobody has been asked for. */
  freeBlock(): number | null {
    const { asked } = this
    while (this.#cursor < asked.length && (this.#senders[this.#cursor] || asked[this.#cursor]?.length)) this.#cursor++
    return this.#cursor < asked.length ? this.#cursor : null
  }

  /** For the end game: the last block that has been asked of others, and of fewer than `most`. */
  overdueBlock(source: Source, most: number): number | null {
    const index = this.asked.findLastIndex(
      (asked, at) => !this.#senders[at] && asked.length < most && !asked.includes(source),
    )
    return index < 0 ? null : index
  }

  noteAnswer(index: number, source: Source): void {
    this.asked[index] = (this.asked[index] as Source[]).filter((other) => other !== source)
    this.#cursor = Math.min(this.#cursor, index)
  }

  /** False if the block had come already. */
  receive(index: number, bytes: Uint8Array, source: Source): boolean {
    if (this.#senders[index]) return false
    this.data.set(bytes, index * BLOCK_BYTES)
    this.#senders[index] = source
    this.#missing--
    this.progressAt = performance.now()
    return true
  }

  /** Called when the owner stops sending. An exclusive piece starts afresh, up to `SOLO_TRIES` times. */
  disown(): void {
    this.owner = null
    if (this.isExclusive && this.holdsData && --this.#soloTriesLeft > 0) this.discard(null)
  }

  /** Forgets what this source sent, or with null what anyone did. */
  discard(source: Source | null): void {
    for (const [index, sender] of this.#senders.entries()) {
      if (sender === null || sender === 'padding' || sender !== (source ?? sender)) continue
      this.#senders[index] = null
      this.#missing++
    }
    this.#cursor = 0
    if (!source) this.#data = null
  }

  /**
   * Checks the complete piece, and starts it afresh if it is wrong. A source is blamed only on proof: it sent all of a
   * wrong piece, or one of its blocks differs from the piece that turned out right.
   */
  verify(expected: Uint8Array): { isRight: boolean; culprits: Set<Source> } {
    const blockHash = (index: number): Buffer =>
      sha1(this.data.subarray(index * BLOCK_BYTES, (index + 1) * BLOCK_BYTES))
    if (sha1(this.data).equals(expected)) {
      const wrong = this.#evidence.filter(({ index, hash }) => !hash.equals(blockHash(index)))
      return { isRight: true, culprits: new Set(wrong.map(({ source }) => source)) }
    }
    const sent = this.#senders.flatMap((source, index) => (source && source !== 'padding' ? { source, index } : []))
    const senders = new Set(sent.map(({ source }) => source))
    if (senders.size > 1) this.#evidence.push(...sent.map((one) => ({ ...one, hash: blockHash(one.index) })))
    if (this.#evidence.length > 0) this.#soloTriesLeft = SOLO_TRIES
    this.discard(null)
    this.owner = null
    return { isRight: false, culprits: senders.size === 1 ? senders : new Set() }
  }
}
