import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { InvalidArgumentError } from 'commander'
import { expandHome } from '../core/paths'
import { parseSize } from '../shared/units'

export function asNumber(text: string): number {
  if (!/^\d+(\.\d+)?$/.test(text.trim())) throw new InvalidArgumentError('It must be a number, 0 or more.')
  return Number(text)
}

export function asCount(text: string): number {
  if (!/^\d{1,9}$/.test(text.trim())) throw new InvalidArgumentError('It must be a whole number, 0 or more.')
  return Number(text)
}

export function asSize(text: string): number {
  const size = parseSize(text)
  if (size === null) throw new InvalidArgumentError('It must be a size such as 700MB or 1.5GB.')
  return size
}

export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text]
}

/** The process that does the work may have another working folder, so paths are made absolute here. */
export function asPath(text: string): string {
  return text && resolve(expandHome(text))
}

/** A file's path if there is such a file or it looks like one; otherwise left for Weir to read as an address. */
export function asAddress(text: string): string {
  const looksLikeFile = /^\.\.?[\\/]|^[^:/]+\.(xml|rss|atom|rdf|json|opml|torrent)$/i.test(text)
  return looksLikeFile || existsSync(text) ? resolve(text) : text
}

/** Without the options that were not given, so that they change nothing. */
export function given<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>
}
