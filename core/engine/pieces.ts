export interface Stretch {
  offset: number
  size: number
}

/** The first and last piece that a stretch of bytes touches. An empty stretch touches none. */
export function piecesOf({ offset, size }: Stretch, pieceLength: number): [first: number, last: number] {
  return size === 0 ? [0, -1] : [Math.floor(offset / pieceLength), Math.floor((offset + size - 1) / pieceLength)]
}

export function hasPiece(bitfield: Uint8Array, piece: number): boolean {
  return ((bitfield[piece >> 3] ?? 0) & (0x80 >> (piece & 7))) !== 0
}

export function dropPiece(bitfield: Uint8Array, piece: number): void {
  bitfield[piece >> 3] = (bitfield[piece >> 3] ?? 0) & ~(0x80 >> (piece & 7))
}

/** The share of these stretches' bytes that lie in verified pieces, from 0 to 1. */
export function shareHeld(stretches: Stretch[], bitfield: Uint8Array, pieceLength: number): number {
  let [held, total] = [0, 0]
  for (const { offset, size } of stretches) {
    total += size
    const [first, last] = piecesOf({ offset, size }, pieceLength)
    for (let piece = first; piece <= last; piece++) {
      if (!hasPiece(bitfield, piece)) continue
      held += Math.min(offset + size, (piece + 1) * pieceLength) - Math.max(offset, piece * pieceLength)
    }
  }
  return total === 0 ? 1 : held / total
}
