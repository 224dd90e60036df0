import type { Metainfo } from './metainfo'

/** A torrent in hand: a checked magnet, or the bytes of a .torrent file with what they say. */
export type TorrentSource = { infoHash: string; name: string; v2Only: boolean } & (
  | { magnet: string; bytes?: undefined; meta?: undefined }
  | { magnet?: undefined; bytes: Uint8Array; meta: Metainfo }
)
