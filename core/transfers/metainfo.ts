import { createHash } from 'node:crypto'
import bencode from 'bencode'
import * as z from 'zod'
import { WeirError } from '../../shared/errors'
import type { TorrentFile } from '../../shared/transfer'
import { MIB } from '../../shared/units'

const MAX_FILES = 100_000
const MAX_PIECE_LENGTH = 256 * MIB
const MAX_FOLDER_DEPTH = 64
export const HASH_LENGTH = 20

export interface MetaFile extends TorrentFile {
  /** As the torrent gives them, not yet safe to use as a path. */
  parts: string[]
  /** Where it starts among the torrent's bytes. */
  offset: number
  /** Its position in the torrent's own list, where padding counts too. */
  index: number
}

/** What a .torrent file says. */
export interface Metainfo {
  infoHash: string
  name: string
  v2Only: boolean
  /** Without padding files. */
  files: MetaFile[]
  /** With padding. */
  length: number
  pieceLength: number
  pieceHashes: Uint8Array
}

const bytes = z.instanceof(Uint8Array)
const text = bytes.transform((value) => Buffer.from(value).toString())
const length = z.int().min(0)
const parts = z.array(text).min(1).max(MAX_FOLDER_DEPTH)

const infoSchema = z.object({
  name: text,
  'name.utf-8': text.optional(),
  'piece length': z.int().min(1).max(MAX_PIECE_LENGTH),
  pieces: bytes.optional(),
  length: length.optional(),
  files: z
    .array(z.object({ length, path: parts, 'path.utf-8': parts.optional(), attr: text.optional() }))
    .max(MAX_FILES)
    .optional(),
  'file tree': z.record(z.string(), z.unknown()).optional(),
})

interface Listed {
  parts: string[]
  size: number
  isPadding?: boolean
}

function filesInTree(tree: object, above: string[]): Listed[] {
  if (above.length > MAX_FOLDER_DEPTH) throw new RangeError('too deep')
  return Object.entries(tree).flatMap(([name, below]) =>
    name === '' ? { parts: above, size: length.parse(below.length) } : filesInTree(below, [...above, name]),
  )
}

function listFiles(info: z.output<typeof infoSchema>, name: string): Listed[] {
  if (info.files) {
    return info.files.map((file) => ({
      parts: [name, ...(file['path.utf-8'] ?? file.path)],
      size: file.length,
      isPadding: file.attr?.includes('p'),
    }))
  }
  return info.pieces
    ? [{ parts: [name], size: length.parse(info.length) }]
    : filesInTree(info['file tree'] ?? {}, [name])
}

function read(torrent: Uint8Array): Metainfo {
  const { info: raw } = z.object({ info: z.unknown() }).parse(bencode.decode(torrent))
  const info = infoSchema.parse(raw)
  const name = info['name.utf-8'] ?? info.name
  const files: MetaFile[] = []
  let offset = 0
  for (const [index, { parts, size, isPadding }] of listFiles(info, name).entries()) {
    if (!isPadding) files.push({ path: parts.join('/'), size, parts, offset, index })
    offset += size
  }
  const { pieces, 'piece length': pieceLength } = info
  const addsUp = !pieces || pieces.length === Math.ceil(offset / pieceLength) * HASH_LENGTH
  if (offset === 0 || files.length === 0 || !addsUp) throw new RangeError('its pieces do not add up')
  const infoHash = createHash(pieces ? 'sha1' : 'sha256')
    .update(bencode.encode(raw))
    .digest('hex')
    .slice(0, 40)
  return {
    infoHash,
    name,
    v2Only: !pieces,
    files,
    length: offset,
    pieceLength,
    pieceHashes: Uint8Array.from(pieces ?? []),
  }
}

export function readMetainfo(torrent: Uint8Array): Metainfo {
  try {
    return read(torrent)
  } catch (cause) {
    throw new WeirError(`the .torrent file is damaged, or past the limit of ${MAX_FILES} files`, { cause })
  }
}
