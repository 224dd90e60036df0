import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { PRIVATE } from '../platform/storage/damage'
import type { Storage } from '../platform/storage/json-file'
import { pathsOf } from './feed-files'

/** All that counting a feed's articles, and placing them in a list, needs. */
export interface Outline {
  dates: Float64Array
  unread: number
}

// An outline is cached as 64-bit numbers, so that a start reads 4 KB of each feed and parses nothing. It begins with
// the sizes and times of the feed's files, and counts only while those are the same.

function pathOf({ configDir }: Storage, feedId: string): string {
  return join(configDir, 'cache', 'outlines', feedId)
}

function stampOf(storage: Storage, feedId: string): number[] {
  const { columns, journal } = pathsOf(storage, feedId)
  return [columns, journal].flatMap((path) => {
    const { size = -1, mtimeMs = -1 } = statSync(path, { throwIfNoEntry: false }) ?? {}
    return [size, mtimeMs]
  })
}

/** `onLoss` runs if the journal has become shorter without being folded in, which the files alone cannot show. */
export function readOutline(storage: Storage, feedId: string, onLoss: () => void): Outline | null {
  try {
    const numbers = new Float64Array(new Uint8Array(readFileSync(pathOf(storage, feedId))).buffer)
    const stamp = stampOf(storage, feedId)
    const [columnsSize, columnsTime, journalSize = 0] = stamp
    if (columnsSize === numbers[0] && columnsTime === numbers[1] && journalSize < (numbers[2] ?? -1)) onLoss()
    const [unread = 0, size] = numbers.subarray(stamp.length)
    const dates = numbers.subarray(stamp.length + 2)
    return dates.length === size && stamp.every((part, at) => part === numbers[at]) ? { dates, unread } : null
  } catch {
    return null
  }
}

/** Call it only while the feed has nothing unsaved. */
export function cacheOutline(storage: Storage, feedId: string, { dates, unread }: Outline): void {
  if (storage.readOnly) return
  const path = pathOf(storage, feedId)
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, new Float64Array([...stampOf(storage, feedId), unread, dates.length, ...dates]), PRIVATE)
  } catch {
    // Without it, the feed is loaded at the next start.
  }
}

export function forgetOutline(storage: Storage, feedId: string): void {
  rmSync(pathOf(storage, feedId), { force: true })
}
