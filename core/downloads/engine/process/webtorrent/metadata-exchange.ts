import { createHash } from 'node:crypto'
import type Wire from 'bittorrent-protocol'

/** Given the bytes in its own way, ut_metadata would sort their keys, and so serve metadata with another hash. */
export function offerMetadata(wire: Wire, info: Uint8Array): void {
  Object.assign(wire.ut_metadata, { metadata: info, _metadataComplete: true, _metadataSize: info.length })
  wire.extendedHandshake.metadata_size = info.length
}

/** ut_metadata asks only as a connection begins, so one that has failed is ended, and the peer is called again later. */
export function awaitMetadata(wire: Wire, infoHash: string, onMetadata: (info: Uint8Array) => void): void {
  const exchange = wire.ut_metadata
  // The original hands on a re-encoding, and a turn after its check, when the peer may have changed the bytes.
  exchange.setMetadata = (info) => {
    exchange.cancel()
    if (createHash('sha1').update(info).digest('hex') === infoHash) onMetadata(info)
    else wire.destroy()
    return true
  }
  exchange.on('warning', () => exchange._remainingRejects === 0 && wire.destroy())
  // A peer that had no metadata to offer has it by the time it has a piece.
  wire.on('have', () => wire.peerExtendedMapping.ut_metadata && !exchange._metadataSize && wire.destroy())
}
