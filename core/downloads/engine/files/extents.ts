import type { FileHandle } from 'node:fs/promises'
import { MIB } from '../../../../shared/util/units'
import { borrowBuffer, returnBuffer } from '../buffer-pool'
import type { Segment } from './layout'

const ZEROS = Buffer.alloc(2 ** 16)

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
async function isUnwritten(file: FileHandle, { position, length }: Extent, fileSize: number): Promise<boolean> {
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

/** Whether writing `wanted` over `found` would change nothing but zeros, as after a write that was cut short. */
function fills(found: Buffer, wanted: Uint8Array): boolean {
  return found.every((byte, at) => byte === 0 || byte === wanted[at])
}

/** The extents that the file does not hold yet. Null if it holds other data where one of them belongs. */
export async function findDue(
  file: FileHandle,
  fileSize: number,
  extents: Extent[],
  readOnly: boolean,
): Promise<Extent[] | null> {
  const due: Extent[] = []
  for (const extent of extents) {
    if (readOnly || !(await isUnwritten(file, extent, fileSize))) {
      const wanted = Buffer.concat(extent.parts)
      const { buffer, bytesRead } = await file.read(Buffer.alloc(wanted.length), 0, wanted.length, extent.position)
      if (bytesRead === wanted.length && buffer.equals(wanted)) continue
      if (readOnly || !fills(buffer, wanted)) return null
    }
    due.push(extent)
  }
  return due
}

export async function writeExtents(file: FileHandle, extents: Extent[]): Promise<void> {
  for (const { position, length, parts } of extents) {
    let { bytesWritten: done } = await file.writev(parts, position)
    // A full disk first shows as a short write.
    while (done < length)
      done += (await file.writev([Buffer.concat(parts).subarray(done)], position + done)).bytesWritten
  }
}

export function isBlank(bytes: Uint8Array): boolean {
  for (let start = 0; start < bytes.length; start += ZEROS.length) {
    const part = bytes.subarray(start, start + ZEROS.length)
    if (!ZEROS.subarray(0, part.length).equals(part)) return false
  }
  return true
}
