import bencode from 'bencode'
import type Wire from 'bittorrent-protocol'
import { SECOND } from '../../../../../shared/util/units'
import type { PeerAddress } from '../discovery/announce'
import { compactPeers, usablePeers } from '../discovery/peer-lists'

/** BEP 11 asks for a minute between lists, and for 50 peers in all but the first. */
const SHORTEST_GAP_MS = 30 * SECOND
const MOST_PEERS = 200

function addedPeers(message: Uint8Array): PeerAddress[] {
  try {
    const { added, added6 } = bencode.decode(message) as Record<string, unknown>
    return [
      ...(added instanceof Uint8Array ? compactPeers(added, 4) : []),
      ...(added6 instanceof Uint8Array ? compactPeers(added6, 6) : []),
    ]
  } catch {
    return []
  }
}

/** Replaces ut_pex's reader, which accepts a list of any length and drops a peer whose list is a moment early. */
export function readPeerLists({ ut_pex: exchange }: Wire, onPeer: (peer: PeerAddress) => void): void {
  if (!exchange) return
  let dueAt = 0
  exchange.onMessage = (message) => {
    if (performance.now() < dueAt) return
    dueAt = performance.now() + SHORTEST_GAP_MS
    for (const peer of usablePeers(addedPeers(message).slice(0, MOST_PEERS))) onPeer(peer)
  }
}
