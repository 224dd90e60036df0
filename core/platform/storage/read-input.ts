import { createReadStream } from 'node:fs'
import { decodeBuffer } from 'encoding-sniffer'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { formatSize, MIB } from '../../../shared/util/units'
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

/** A file that a person saved. One whose letters cannot be known is refused, since a garbled pattern or path misleads. */
export async function readTextFile(path: string): Promise<string> {
  const text = decodeText(await readInputFile(path))
  const garbled = text.search(/[\ufffd\0]/)
  if (garbled < 0) return text
  throw new WeirError(`${path}, line ${lineAt(text, garbled)}: this is not UTF-8 text. Save it again as UTF-8.`)
}

export async function readJsonFile(path: string): Promise<unknown> {
  const text = await readTextFile(path)
  try {
    return JSON.parse(text)
  } catch (error) {
    const position = /position (\d+)/.exec(messageOf(error))?.[1]
    throw new WeirError(`${path}${position ? `, line ${lineAt(text, Number(position))}` : ''}: this is not valid JSON`)
  }
}

export function lineAt(text: string, index: number): number {
  return text.slice(0, index).split(/\r\n?|\n/).length
}
