export const SECOND = 1000
export const MINUTE = 60 * SECOND
export const HOUR = 60 * MINUTE
export const DAY = 24 * HOUR
export const MIB = 2 ** 20
export const GIB = 2 ** 30

export const UNITS = ['B', 'KB', 'MB', 'GB', 'TB']

export function formatSize(bytes: number, decimals?: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), UNITS.length - 1)
  const amount = bytes / 1024 ** power
  return `${amount.toFixed(decimals ?? (amount < 10 && power > 0 ? 1 : 0))} ${UNITS[power]}`
}

export function formatSpeed(bytesPerSecond: number): string {
  return `${formatSize(bytesPerSecond)}/s`
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < MINUTE) return `${Math.max(1, Math.round(milliseconds / SECOND))} s`
  if (milliseconds < 90 * MINUTE) return `${Math.round(milliseconds / MINUTE)} min`
  if (milliseconds < 2 * DAY) return `${Math.round(milliseconds / HOUR)} h`
  return `${Math.round(milliseconds / DAY)} days`
}

export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count.toLocaleString('en')} ${count === 1 ? noun : nouns}`
}

export function isoOrNull(time: number | null): string | null {
  return time === null ? null : new Date(time).toISOString()
}

/** Rounded down, so that only what is complete says 100%. */
export function formatPercent(share: number): string {
  return `${Math.floor(share * 100)}%`
}
