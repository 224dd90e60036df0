import { constants } from 'node:fs'
import { type FileHandle, open } from 'node:fs/promises'
import { bisect } from '../../shared/collections'
import { WeirError } from '../../shared/errors'
import { diskCause } from '../storage/disk-errors'
import { piecesOf } from './pieces'
import type { Job, Span } from './protocol'

type Layout = Pick<Job, 'spans' | 'pieceLength' | 'partsPath'>

interface Segment {
  span: Span
  path: string
  position: number
  bytes: Uint8Array
}

async function withFile(path: string, flags: number, use: (file: FileHandle) => Promise<void>): Promise<void> {
  const file = await open(path, flags, 0o600)
  await use(file).finally(() => file.close())
}

/**
 * Reads and writes a torrent's bytes in the files that it has claimed. It creates none of them, so one that has gone
 * is noticed, and it keeps none open, so there is no limit to how many transfers seed.
 */
export class PieceFiles {
  readonly #layout: Layout
  /** Where each piece shared with an unticked file is in the parts file. */
  readonly #partSlots = new Map<number, number>()

  constructor(layout: Layout) {
    this.#layout = layout
    for (const span of layout.spans.filter(({ path, size }) => path !== null && size > 0)) {
      for (const piece of piecesOf(span, layout.pieceLength)) {
        if (!this.#partSlots.has(piece)) this.#partSlots.set(piece, this.#partSlots.size)
      }
    }
  }

  async read(piece: number, start: number, length: number): Promise<Buffer> {
    const buffer = Buffer.alloc(length)
    for (const segment of this.#segments(piece, start, buffer)) await this.#readInto(segment)
    return buffer
  }

  async write(piece: number, data: Uint8Array): Promise<void> {
    for (const segment of this.#segments(piece, 0, data)) {
      const { span, path, position, bytes } = segment
      if (span.readOnly) {
        const found = Buffer.alloc(bytes.length)
        await this.#readInto({ ...segment, bytes: found })
        if (!found.equals(bytes)) throw new WeirError(`${path} differs from this torrent’s file, and was left as it is`)
        continue
      }
      await withFile(path, constants.O_WRONLY | (span.path ? 0 : constants.O_CREAT), async (file) => {
        // A full disk first shows as a short write.
        for (let done = 0; done < bytes.length; ) {
          done += (await file.write(bytes, done, bytes.length - done, position + done)).bytesWritten
        }
      }).catch((error) => Promise.reject(new WeirError(`Cannot write ${path}: ${diskCause(error)}`)))
    }
  }

  #readInto({ path, position, bytes }: Segment): Promise<void> {
    return withFile(path, constants.O_RDONLY, async (file) => {
      const { bytesRead } = await file.read(bytes, 0, bytes.length, position)
      if (bytesRead < bytes.length) throw new Error('it is shorter than it was')
    }).catch((error) => Promise.reject(new WeirError(`Cannot read ${path}: ${diskCause(error)}`)))
  }

  #segments(piece: number, start: number, buffer: Uint8Array): Segment[] {
    const { spans, pieceLength, partsPath } = this.#layout
    const from = piece * pieceLength + start
    const to = from + buffer.length
    const segments: Segment[] = []
    for (let index = this.#firstSpanPast(from); index < spans.length; index++) {
      const span = spans[index] as Span
      if (span.offset >= to) break
      const [begin, end] = [Math.max(span.offset, from), Math.min(span.offset + span.size, to)]
      if (begin >= end) continue
      const slot = this.#partSlots.get(piece)
      if (span.path === null && slot === undefined) throw new WeirError('That piece was not asked for')
      const position = span.path === null ? (slot ?? 0) * pieceLength + (begin % pieceLength) : begin - span.offset
      segments.push({ span, path: span.path ?? partsPath, position, bytes: buffer.subarray(begin - from, end - from) })
    }
    return segments
  }

  #firstSpanPast(offset: number): number {
    const { spans } = this.#layout
    return bisect(0, spans.length, (index) => {
      const span = spans[index] as Span
      return span.offset + span.size <= offset
    })
  }
}
