import type { FileHandle } from 'node:fs/promises'
import type { Segment } from './layout'

/** Bytes that follow one another in a file, and so take one read or write. */
export interface Extent {
  position: number
  length: number
  parts: Uint8Array[]
}

export function extentsOf(segments: Segment[]): Extent[] {
  const extents: Extent[] = []
  for (const { position, bytes } of segments.toSorted((a, b) => a.position - b.position)) {
    const last = extents.at(-1)
    if (last && last.position + last.length === position) {
      last.length += bytes.length
      last.parts.push(bytes)
    } else extents.push({ position, length: bytes.length, parts: [bytes] })
  }
  return extents
}

export async function writeExtents(file: FileHandle, extents: Extent[]): Promise<void> {
  for (const { position, length, parts } of extents) {
    let { bytesWritten: done } = await file.writev(parts, position)
    // A full disk first shows as a short write.
    while (done < length)
      done += (await file.writev([Buffer.concat(parts).subarray(done)], position + done)).bytesWritten
  }
}
