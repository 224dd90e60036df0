import { createHash } from 'node:crypto'
import type Wire from 'bittorrent-protocol'

/** Sets ut_metadata's fields directly. Its `setMetadata` would sort the keys, which changes the metadata's hash. */
export function offerMetadata(wire: Wire, info: Uint8Array): void {
  Object.assign(wire.ut_metadata, { metadata: info, _metadataComplete: true, _metadataSize: info.length })
  wire.extendedHandshake.metadata_size = info.length
}

/** ut_metadata asks only as a connection begins, so after a failure the connection is ended, to be dialled again. */
export function awaitMetadata(wire: Wire, infoHash: string, onMetadata: (info: Uint8Array) => void): void {
  const exchange = wire.ut_metadata
  // The original passes on a re-encoding, and does so a turn after checking the hash, when the bytes may have changed.
  exchange.setMetadata = (info) => {
    exchange.cancel()
    if (createHash('sha1').update(info).digest('hex') === infoHash) onMetadata(info)
    else wire.destroy()
    return true
  }
  exchange.on('warning', () => exchange._remainingRejects === 0 && wire.destroy())
  // A peer that had no metadata must have it once it has a piece, so the connection is ended to ask afresh.
  wire.on('have', () => wire.peerExtendedMapping.ut_metadata && !exchange._metadataSize && wire.destroy())
}
