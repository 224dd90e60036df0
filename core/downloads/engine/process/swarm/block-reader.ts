import { LRUCache } from 'lru-cache'
import { MIB, SECOND } from '../../../../../shared/util/units'
import { type Layout, pieceSize } from '../../files/layout'
import type { PieceFiles } from '../../files/piece-files'
import type { Block } from './source'

/** Peers ask for a piece's blocks in order, so one read serves many requests. */
const READ_AHEAD = MIB / 4

const cache = new LRUCache<string, Promise<Buffer>>({ max: 128, ttl: 5 * SECOND, ttlAutopurge: true })
let readers = 0

/** Gives the function that reads one torrent's blocks for its peers. */
export function blockReader(files: PieceFiles, layout: Layout): (block: Block) => Promise<Buffer> {
  const reader = ++readers
  return async ({ piece, offset, length }) => {
    const start = offset - (offset % READ_AHEAD)
    if (offset + length > start + READ_AHEAD) return files.read(piece, offset, length)
    const key = `${reader} ${piece} ${start}`
    const chunk = cache.get(key) ?? files.read(piece, start, Math.min(READ_AHEAD, pieceSize(layout, piece) - start))
    if (!cache.has(key)) cache.set(key, chunk)
    return (await chunk).subarray(offset - start, offset - start + length)
  }
}
