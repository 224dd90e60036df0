import { isStored, type Stored } from '../platform/storage/format'

/** A migration step for every file that holds heads: their size and seeders were once fields of their torrent. */
export function withSizeOutsideTorrent(head: Stored): Stored {
  const { size = null, seeders = null } = isStored(head.torrent) ? head.torrent : {}
  const unfiltered = isStored(head.unfiltered) ? withSizeOutsideTorrent(head.unfiltered) : head.unfiltered
  return { size, seeders, ...head, unfiltered }
}
