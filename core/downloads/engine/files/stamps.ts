import type { BigIntStats } from 'node:fs'
import { exactStatsAt } from '../../../platform/disk'

/**
 * While a file's stamp stays the same it need not be hashed again. The time of change catches an editor that puts the
 * time of modification back. The inode is left out, because some file systems renumber files that have not changed.
 */
export function stampOf({ size, mtimeNs, ctimeNs }: BigIntStats): string {
  return `${size}:${mtimeNs}:${ctimeNs}`
}

/** A new hard link changes only a file's time of change, which is the last part of its stamp. */
export function isSameButForLinks(stamp: string, before: string | null): boolean {
  return before?.startsWith(stamp.slice(0, stamp.lastIndexOf(':') + 1)) ?? false
}

export function hasSize(stamp: string | null, size: number | bigint): boolean {
  return stamp?.startsWith(`${size}:`) ?? false
}

export async function stampAt(path: string): Promise<string | null> {
  const stats = await exactStatsAt(path)
  return stats && stampOf(stats)
}
