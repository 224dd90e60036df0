import { createReadStream } from 'node:fs'
import { decodeBuffer } from 'encoding-sniffer'
import { WeirError } from '../../shared/errors'
import { formatSize, MIB } from '../../shared/units'
import { diskCause } from './disk-errors'

/** The most that any feed, page, torrent or config may hold, once decompressed. */
export const MAX_INPUT_BYTES = 32 * MIB

export async function readLimited(stream: AsyncIterable<Uint8Array>, what: string): Promise<Buffer> {
  const chunks: Uint8Array[] = []
  let size = 0
  for await (const chunk of stream) {
    size += chunk.length
    if (size > MAX_INPUT_BYTES)
      throw new WeirError(`${what} is larger than the limit of ${formatSize(MAX_INPUT_BYTES)}`)
    chunks.push(chunk)
  }
  return Buffer.concat(chunks)
}

export async function readInputFile(path: string): Promise<Buffer> {
  try {
    return await readLimited(createReadStream(path), path)
  } catch (error) {
    throw error instanceof WeirError ? error : new WeirError(`cannot read ${path}: ${diskCause(error)}`)
  }
}

/** By byte order mark, then the server's charset, then the document's own declaration, else UTF-8. */
export function decodeText(bytes: Uint8Array, contentType = ''): string {
  const transportLayerEncodingLabel = /charset=["']?([\w.:-]+)/i.exec(contentType)?.[1]
  return decodeBuffer(bytes as Buffer, { transportLayerEncodingLabel, defaultEncoding: 'utf-8' })
}

export async function readTextFile(path: string): Promise<string> {
  return decodeText(await readInputFile(path))
}
