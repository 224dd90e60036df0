import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import { InvalidArgumentError } from 'commander'
import { expandHome } from '../core/platform/paths'
import { messageOf } from '../shared/util/errors'
import { readNumber, readSize } from '../shared/util/numbers'

/** Rethrows a failure as Commander's own kind of error, the only kind for which it names the option. */
function asArgument(read: () => number): number {
  try {
    return read()
  } catch (error) {
    throw new InvalidArgumentError(`${messageOf(error)}.`)
  }
}

/** Reads a number that seldom reaches a thousand: a ratio, days, hours or seconds. */
export function asNumber(text: string): number {
  return asArgument(() => readNumber(text, 'small'))
}

export function asMinutes(text: string): number {
  return asArgument(() => readNumber(text, 'large'))
}

export function asCount(text: string): number {
  const count = asArgument(() => readNumber(text, 'large'))
  if (!Number.isSafeInteger(count)) throw new InvalidArgumentError('Type a whole number, 0 or more.')
  return count
}

/** Files' numbers, counted from 1 and parted by commas, as indexes. The flag may be repeated. */
export function asFileIndexes(text: string, earlier: number[] = []): number[] {
  const numbers = text.split(',').map((part) => part.trim())
  if (!numbers.every((part) => /^[1-9]\d{0,8}$/.test(part)))
    throw new InvalidArgumentError('Type the numbers of files, counted from 1, such as 2,3.')
  return [...earlier, ...numbers.map((part) => Number(part) - 1)]
}

export function asSize(text: string): number {
  return asArgument(() => readSize(text))
}

/** For a limit, which "off" or "none" lifts, as 0 does. */
export function orOffWord(read: (text: string) => number): (text: string) => number {
  return (text) => (/^(off|none)$/i.test(text.trim()) ? 0 : read(text))
}

export function orDefaultWord(read: (text: string) => number): (text: string) => number | 'default' {
  return (text) => (text === 'default' ? text : read(text))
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

/** Drops the options that were not given, so that they change nothing. */
export function given<Fields extends object>(fields: Fields): Partial<Fields> {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined)) as Partial<Fields>
}
