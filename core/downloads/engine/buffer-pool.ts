import { addTo } from '../../../shared/util/collections'
import { MIB, SECOND } from '../../../shared/util/units'

// Buffers are reused: new ones at the speed of a download make the collector stop the process many times a second.

const MAX_KEPT_BYTES = 32 * MIB
const KEPT_MS = 5 * SECOND

const kept = new Map<number, Buffer[]>()
let keptBytes = 0
let isExpiryDue = false

/** The buffer is not cleared, and may hold old data. */
export function borrowBuffer(size: number): Buffer {
  const buffer = kept.get(size)?.pop()
  keptBytes -= buffer?.length ?? 0
  return buffer ?? Buffer.allocUnsafeSlow(size)
}

export function returnBuffer(buffer: Buffer): void {
  if (keptBytes + buffer.length > MAX_KEPT_BYTES) return
  addTo(kept, buffer.length, buffer)
  keptBytes += buffer.length
  if (isExpiryDue) return
  isExpiryDue = true
  setTimeout(() => {
    kept.clear()
    keptBytes = 0
    isExpiryDue = false
  }, KEPT_MS).unref()
}
