export interface Stretch {
  offset: number
  size: number
}

/** The first and last piece that a stretch of bytes touches. An empty stretch touches none. */
export function pieceRange({ offset, size }: Stretch, pieceLength: number): [first: number, last: number] {
  return size === 0 ? [0, -1] : [Math.floor(offset / pieceLength), Math.floor((offset + size - 1) / pieceLength)]
}

export function piecesOf(stretch: Stretch, pieceLength: number): number[] {
  const [first, last] = pieceRange(stretch, pieceLength)
  return Array.from({ length: last - first + 1 }, (_, step) => first + step)
}

/** A set of pieces, as the bitfield that peers exchange. */
export class PieceSet {
  readonly bytes: Buffer

  constructor(pieceCount: number, base64?: string | null) {
    this.bytes = Buffer.alloc(Math.ceil(pieceCount / 8))
    this.bytes.write(base64 ?? '', 'base64')
  }

  has(piece: number): boolean {
    return ((this.bytes[piece >> 3] ?? 0) & (0x80 >> (piece & 7))) !== 0
  }

  set(piece: number, isIn: boolean): void {
    const [byte, bit] = [this.bytes[piece >> 3] ?? 0, 0x80 >> (piece & 7)]
    this.bytes[piece >> 3] = isIn ? byte | bit : byte & ~bit
  }

  /** How many of the stretch's bytes lie in these pieces. */
  bytesOf({ offset, size }: Stretch, pieceLength: number): number {
    let bytes = 0
    const [first, last] = pieceRange({ offset, size }, pieceLength)
    for (let piece = first; piece <= last; piece++) {
      if (this.has(piece))
        bytes += Math.min(offset + size, (piece + 1) * pieceLength) - Math.max(offset, piece * pieceLength)
    }
    return bytes
  }

  toString(): string {
    return this.bytes.toString('base64')
  }
}
