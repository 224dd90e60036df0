import { bisect } from '../../../../shared/util/collections'

/** One of the torrent's files: its stretch of the torrent's bytes, and where they are kept. Padding has no span. */
export interface Span {
  offset: number
  size: number
  /** Null for a file that has no place on disk. Its share of a neighbour's piece goes into the parts file. */
  path: string | null
  stamp: string | null
  readOnly: boolean
}

/** Where each byte of a torrent is on disk. */
export interface Layout {
  length: number
  pieceLength: number
  spans: Span[]
  partsPath: string
  partSlots: number[]
}

/** The part of a piece that lies in one file. */
export interface Segment {
  /** The file's index in `spans`. */
  index: number
  /** Null when these bytes are kept nowhere. */
  path: string | null
  inParts: boolean
  position: number
  bytes: Uint8Array
}

export function pieceCount({ length, pieceLength }: Pick<Layout, 'length' | 'pieceLength'>): number {
  return Math.ceil(length / pieceLength)
}

export function pieceSize({ length, pieceLength }: Pick<Layout, 'length' | 'pieceLength'>, piece: number): number {
  return Math.min(pieceLength, length - piece * pieceLength)
}

/** Gives the function that cuts `buffer`, which stands at `start` in a piece, into the files that it belongs to. */
export function segmenter(layout: Layout): (piece: number, start: number, buffer: Uint8Array) => Segment[] {
  const { spans, pieceLength, partsPath, partSlots } = layout
  const slots = new Map(partSlots.map((piece, slot) => [piece, slot]))
  const endOf = (index: number): number => (spans[index]?.offset ?? 0) + (spans[index]?.size ?? 0)

  return (piece, start, buffer) => {
    const from = piece * pieceLength + start
    const to = from + buffer.length
    const slot = slots.get(piece)
    const segments: Segment[] = []
    for (let index = bisect(0, spans.length, (index) => endOf(index) <= from); index < spans.length; index++) {
      const { offset, path } = spans[index] as Span
      if (offset >= to) break
      const [begin, end] = [Math.max(offset, from), Math.min(endOf(index), to)]
      if (begin >= end) continue
      const inParts = path === null && slot !== undefined
      const position = inParts ? slot * pieceLength + (begin % pieceLength) : begin - offset
      const bytes = buffer.subarray(begin - from, end - from)
      segments.push({ index, path: inParts ? partsPath : path, inParts, position, bytes })
    }
    return segments
  }
}
