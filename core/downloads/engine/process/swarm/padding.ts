import { type Layout, pieceCount } from '../../files/layout'
import { PieceSet, piecesOf } from '../../pieces'

/** The pieces that are nothing but padding. They are zeros, so they are held without being fetched. */
export function paddingPieces(layout: Layout): number[] {
  const count = pieceCount(layout)
  const inFiles = new PieceSet(count)
  for (const span of layout.spans) for (const piece of piecesOf(span, layout.pieceLength)) inFiles.set(piece, true)
  return [...Array(count).keys()].filter((piece) => !inFiles.has(piece))
}
