import { MINUTE, SECOND } from '../../../../../shared/util/units'
import type { SwarmPeer } from '../webtorrent/peer'
import type { Bans } from './bans'

const MAX_PEERS = 60
const ALL_MAX_PEERS = 500
/** Each torrent may have this many peers, however many the other torrents have. */
const ASSURED_PEERS = 8
/** Peers send a keep-alive at least every two minutes. */
const SILENT_MS = 150 * SECOND
const USELESS_MS = MINUTE

let allPeers = 0

interface Traffic {
  bytes: number
  movedAt: number
}

/** One torrent's connected peers: who may join, and who has to make room. */
export class Peers {
  readonly #ownId: string
  readonly #bans: Bans
  readonly #traffic = new Map<SwarmPeer, Traffic>()

  constructor(ownId: string, bans: Bans) {
    this.#ownId = ownId
    this.#bans = bans
  }

  get size(): number {
    return this.#traffic.size
  }

  get room(): number {
    return Math.min(MAX_PEERS - this.size, Math.max(ALL_MAX_PEERS - allPeers, ASSURED_PEERS - this.size))
  }

  all(): SwarmPeer[] {
    return [...this.#traffic.keys()]
  }

  admit(peer: SwarmPeer): boolean {
    if (this.#bans.refuses(peer) || !this.#settleDuplicate(peer)) return false
    if (this.room <= 0 && !this.dropUseless()) return false
    this.#traffic.set(peer, { bytes: 0, movedAt: performance.now() })
    allPeers++
    peer.once('disconnect', () => {
      this.#traffic.delete(peer)
      allPeers--
    })
    return true
  }

  /** Drops the silent peers, and notes which are trading. */
  tick(): void {
    const now = performance.now()
    for (const [peer, traffic] of this.#traffic) {
      const bytes = peer.socketWire.downloaded + peer.socketWire.uploaded
      if (bytes > traffic.bytes) Object.assign(traffic, { bytes, movedAt: now })
      if (now - peer.heardAt > SILENT_MS) peer.destroy()
    }
  }

  /** Drops one peer that has long traded nothing. False if there is none. */
  dropUseless(): boolean {
    const now = performance.now()
    const [useless] = [...this.#traffic].find(([, { movedAt }]) => now - movedAt > USELESS_MS) ?? []
    useless?.destroy()
    return useless !== undefined
  }

  /**
   * When two peers call each other, both must keep the same connection: as in libtorrent, the one that the greater id
   * opened. False if the new one is to go.
   */
  #settleDuplicate(peer: SwarmPeer): boolean {
    const { peerId } = peer.socketWire
    const twin = this.all().find(
      (other) => other.socketWire.peerId === peerId && other.connection.host === peer.connection.host,
    )
    if (!twin) return true
    // A peer that calls again has lost the old connection, even if no word of that has come.
    const isKept =
      twin.isOutgoing === peer.isOutgoing ? !peer.isOutgoing : peer.isOutgoing === this.#ownId > (peerId ?? '')
    if (isKept) twin.destroy()
    return isKept
  }
}
