import type { Duplex } from 'node:stream'
import type { Respond } from 'bittorrent-protocol'
import type { SwarmPeer } from '../webtorrent/peer'
import { MAX_QUEUED_REQUESTS } from '../webtorrent/torrent'
import type { RateLimit } from './rate-limit'
import type { Block } from './source'

const LARGEST_BLOCK = 128 * 1024
const REFUSED = new Error('refused')

export interface Stock {
  /** Whether the block lies within a piece that is on the disk. */
  holds(block: Block): boolean
  read(block: Block): Promise<Uint8Array>
  limit: RateLimit
  onSent(bytes: number): void
  onFailure(error: unknown): void
}

function drained(stream: Duplex): Promise<void> {
  return new Promise((resolve) => {
    const done = (): void => {
      stream.off('drain', done).off('close', done)
      resolve()
    }
    stream.on('drain', done).on('close', done)
  })
}

/** Answers a peer's requests in order, no faster than the limit allows and than the peer reads. */
export function serveRequests(peer: SwarmPeer, stock: Stock): void {
  const wire = peer.socketWire
  const queue: { block: Block; respond: Respond }[] = []
  const isStillWanted = (respond: Respond): boolean =>
    !peer.destroyed && wire.peerRequests.some(({ callback }) => callback === respond)

  async function serve(): Promise<void> {
    for (let next = queue[0]; next; queue.shift(), next = queue[0]) {
      const { block, respond } = next
      if (!isStillWanted(respond)) continue
      await stock.limit.take(block.length)
      const data = await stock.read(block)
      if (!isStillWanted(respond)) continue
      respond(null, data)
      stock.onSent(data.length)
      if (wire.stream.writableLength > wire.stream.writableHighWaterMark + LARGEST_BLOCK) await drained(wire.stream)
    }
  }

  wire.on('request', (piece: number, offset: number, length: number, respond: Respond) => {
    const block = { piece, offset, length }
    if (length <= 0 || length > LARGEST_BLOCK || offset < 0 || queue.length > 4 * MAX_QUEUED_REQUESTS)
      return peer.destroy()
    if (!stock.holds(block)) return respond(REFUSED)
    if (queue.push({ block, respond }) === 1) serve().catch(stock.onFailure)
  })
}
