import type { FileHandle } from 'node:fs/promises'
import { MIB } from '../../../shared/units'
import { borrowBuffer, returnBuffer } from '../buffer-pool'
import { isBlank } from './disk'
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

/** Whether the file holds nothing but zeros where the extent would go. */
export async function isUnwritten(file: FileHandle, { position, length }: Extent, fileSize: number): Promise<boolean> {
  const end = Math.min(position + length, fileSize)
  const scratch = borrowBuffer(MIB)
  try {
    for (let at = position; at < end; at += scratch.length) {
      const { bytesRead } = await file.read(scratch, 0, Math.min(scratch.length, end - at), at)
      if (!isBlank(scratch.subarray(0, bytesRead))) return false
    }
    return true
  } finally {
    returnBuffer(scratch)
  }
}

export async function writeExtents(file: FileHandle, extents: Extent[]): Promise<void> {
  for (const { position, length, parts } of extents) {
    let { bytesWritten: done } = await file.writev(parts, position)
    // A full disk first shows as a short write.
    while (done < length)
      done += (await file.writev([Buffer.concat(parts).subarray(done)], position + done)).bytesWritten
  }
}
