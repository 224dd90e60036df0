import { isUtf8 } from 'node:buffer'
import { createHash } from 'node:crypto'
import bencode from 'bencode'
import { decodeBuffer } from 'encoding-sniffer'
import * as z from 'zod'
import type { TorrentFile } from '../../../shared/model/transfer'
import { WeirError } from '../../../shared/util/errors'
import { isWebLink } from '../../../shared/util/magnet'
import { MIB } from '../../../shared/util/units'
import { splitTorrent } from './torrent-file'

const MAX_FILES = 100_000
const MAX_PIECE_LENGTH = 256 * MIB
const MAX_FOLDER_DEPTH = 64
export const HASH_LENGTH = 20
/** How padding was marked before BEP 47 gave it an attribute. */
const PADDING_NAME = /(^|\/)(_____padding_file_[^/]*|\.pad\/[^/]+|\.____padding_file\/[^/]+)$/

export interface MetaFile extends TorrentFile {
  /** The parts of the path as the torrent gives them, not yet safe to use. */
  parts: string[]
  /** Where it starts among the torrent's bytes. */
  offset: number
  /** Its position in the torrent's own list, where padding counts too. */
  index: number
}

/** What a .torrent file says. */
export interface Metainfo {
  infoHash: string
  /** The bytes that the hash is of. */
  info: Uint8Array
  name: string
  v2Only: boolean
  isPrivate: boolean
  /** Without padding files. */
  files: MetaFile[]
  /** With padding. */
  length: number
  pieceLength: number
  pieceHashes: Uint8Array
  tiers: string[][]
  webSeeds: string[]
  /** The character set that the maker says its names are in. */
  encoding?: string
}

export interface TorrentToRead {
  torrent: Uint8Array
  /** Counts padding that is marked only by its name as a file, as format 1 did for the transfers that it stored. */
  listsNamedPadding?: boolean
}

const bytes = z.instanceof(Uint8Array)
const text = bytes.transform((value) => Buffer.from(value).toString().trim())
const length = z.int().min(0)
const parts = z.array(bytes).max(MAX_FOLDER_DEPTH)
/** One address or a list of them, with whatever else is there left out. */
const addresses = z
  .union([text.transform((one) => [one]), z.array(text.catch(''))])
  .catch([])
  .transform((all) => all.filter((address) => URL.canParse(address)))

const fieldsSchema = z.object({
  announce: addresses,
  'announce-list': z.array(addresses).catch([]),
  'url-list': addresses,
  encoding: text.optional().catch(undefined),
})

// BEP 47 lets padding go without a path, and a symbolic link without a length.
const fileSchema = z.object({
  length: length.default(0),
  path: parts.default([]),
  'path.utf-8': parts.optional(),
  attr: text.optional(),
})

const infoSchema = z.object({
  name: bytes,
  'name.utf-8': bytes.optional(),
  'piece length': z.int().min(1).max(MAX_PIECE_LENGTH),
  pieces: bytes.optional(),
  private: z.unknown().optional(),
  length: length.optional(),
  files: z.array(fileSchema).max(MAX_FILES).optional(),
  'file tree': z.record(z.string(), z.unknown()).optional(),
})
type Info = z.output<typeof infoSchema>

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

/** Decodes names by `encoding` only if they are not UTF-8: makers write it from their locale regardless. */
function nameReader(info: Info, encoding: string | undefined): (name: Uint8Array) => string {
  const names = [
    info['name.utf-8'] ?? info.name,
    ...(info.files ?? []).flatMap((file) => file['path.utf-8'] ?? file.path),
  ]
  if (!encoding || names.every(isUtf8)) return (name) => Buffer.from(name).toString()
  return (name) => decodeBuffer(Buffer.from(name), { transportLayerEncodingLabel: encoding, defaultEncoding: 'utf-8' })
}

function listFiles(info: Info, name: string, readName: (name: Uint8Array) => string): Listed[] {
  if (!info.files) {
    return info.pieces
      ? [{ parts: [name], size: length.parse(info.length) }]
      : filesInTree(info['file tree'] ?? {}, [name])
  }
  return info.files.map((file) => {
    const path = file['path.utf-8']?.map((part) => Buffer.from(part).toString()) ?? file.path.map(readName)
    return { parts: [name, ...(path.length > 0 ? path : [''])], size: file.length, isPadding: file.attr?.includes('p') }
  })
}

function read({ torrent, listsNamedPadding }: TorrentToRead): Metainfo {
  const { info: written, fields } = splitTorrent(torrent)
  const info = infoSchema.parse(bencode.decode(written))
  const { announce, 'announce-list': listed, 'url-list': urls, encoding } = fieldsSchema.parse(fields)
  const readName = nameReader(info, encoding)
  const name = info['name.utf-8'] ? Buffer.from(info['name.utf-8']).toString() : readName(info.name)
  const { pieces, 'piece length': pieceLength } = info
  const files: MetaFile[] = []
  let offset = 0
  for (const [index, { parts, size, isPadding }] of listFiles(info, name, readName).entries()) {
    const path = parts.join('/')
    const isNamedPadding =
      !listsNamedPadding && PADDING_NAME.test(path) && size < pieceLength && (offset + size) % pieceLength === 0
    if (!isPadding && !isNamedPadding) files.push({ path, size, parts, offset, index })
    offset += size
  }
  const addsUp = !pieces || pieces.length === Math.ceil(offset / pieceLength) * HASH_LENGTH
  if (offset === 0 || files.length === 0 || !addsUp) throw new RangeError('its pieces do not add up')
  // BEP 12: with a list, `announce` is only for clients that do not know lists.
  const tiers = (listed.flat().length > 0 ? listed : [announce]).filter((tier) => tier.length > 0)
  return {
    infoHash: createHash(pieces ? 'sha1' : 'sha256')
      .update(written)
      .digest('hex')
      .slice(0, 40),
    info: new Uint8Array(written),
    name,
    v2Only: !pieces,
    isPrivate: Boolean(info.private instanceof Uint8Array ? Number(text.parse(info.private)) : info.private),
    files,
    length: offset,
    pieceLength,
    pieceHashes: pieces ?? new Uint8Array(),
    tiers,
    webSeeds: [...new Set(urls.filter(isWebLink))],
    encoding,
  }
}

export function readMetainfo(input: TorrentToRead): Metainfo {
  try {
    return read(input)
  } catch (cause) {
    throw new WeirError(`the .torrent file is damaged, or past the limit of ${MAX_FILES} files`, { cause })
  }
}

declare module '../../platform/workers/worker-pool' {
  interface WorkerTasks {
    readMetainfo: typeof readMetainfo
  }
}
