import { createCipheriv, createHash } from 'node:crypto'
import bencode from 'bencode'

/** One file, or a folder's files by their paths within it. */
export type Content = Buffer | Record<string, Buffer>

export interface TorrentOptions {
  private?: boolean
  pieceLength?: number
  /** The announce URL. Without it the torrent names no tracker. */
  tracker?: string
  /** More fields beside `info`, such as `url-list`. */
  fields?: object
}

export interface Torrent {
  infoHash: string
  name: string
  torrent: Buffer
  magnet: string
}

const DEFAULT_PIECE_LENGTH = 64 * 1024

const sha1 = (data: Uint8Array): Buffer => createHash('sha1').update(data).digest()

/** Random-looking content that is the same for the same seed. */
export function bytes(size: number, seed: number | string = 0): Buffer {
  const key = createHash('sha256').update(String(seed)).digest()
  return createCipheriv('aes-256-ctr', key, Buffer.alloc(16)).update(Buffer.alloc(size))
}

function pieceHashes(content: Content, pieceLength: number): Buffer {
  const data = Buffer.isBuffer(content) ? content : Buffer.concat(Object.values(content))
  const count = Math.ceil(data.length / pieceLength)
  return Buffer.concat(
    Array.from({ length: count }, (_, index) => sha1(data.subarray(index * pieceLength, (index + 1) * pieceLength))),
  )
}

/** A v1 torrent. Names and paths go in exactly as given, so a test can make one that a client should refuse. */
export function makeTorrent(name: string, content: Content, options: TorrentOptions = {}): Torrent {
  const { pieceLength = DEFAULT_PIECE_LENGTH, tracker } = options
  const layout = Buffer.isBuffer(content)
    ? { length: content.length }
    : { files: Object.entries(content).map(([path, data]) => ({ path: path.split('/'), length: data.length })) }
  const info = {
    name,
    ...layout,
    'piece length': pieceLength,
    pieces: pieceHashes(content, pieceLength),
    ...(options.private && { private: 1 }),
  }
  const infoHash = sha1(bencode.encode(info)).toString('hex')
  const trackerParameter = tracker ? `&tr=${encodeURIComponent(tracker)}` : ''
  return {
    infoHash,
    name,
    torrent: Buffer.from(bencode.encode({ info, ...(tracker && { announce: tracker }), ...options.fields })),
    magnet: `magnet:?xt=urn:btih:${infoHash}&dn=${encodeURIComponent(name)}${trackerParameter}`,
  }
}
