import { existsSync, readFileSync } from 'node:fs'
import { crc32 } from 'node:zlib'
import { type Take, takeSchema } from '../../../shared/model/take'
import { WeirError } from '../../../shared/util/errors'
import { digest } from '../../platform/ids'
import { diskCause } from '../../platform/storage/disk-errors'
import { isStored, migrate, versionAfter, versionOf } from '../../platform/storage/format'
import { parseJson } from '../../platform/storage/json'
import { historyMigrations } from '../history-format'

/** A segment as it is stored: a header with the digest of the rest, then a line of `[place, take]` for each take. */
export interface SegmentText {
  bytes: Buffer
  digest: string
  lines: ({ start: number; length: number; sum: number } | undefined)[]
}

export interface SegmentCopy {
  isWhole: boolean
  /** How many takes its header says that it has. */
  count: number
  /** Those that read, each in its place. */
  takes: (Take | undefined)[]
}

export function textOf(takes: (Take | undefined)[]): SegmentText {
  const parts = Array.from(takes, (take, at) => Buffer.from(take ? `${JSON.stringify([at, take])}\n` : ''))
  const body = Buffer.concat(parts)
  const about = { version: versionAfter(historyMigrations), count: takes.filter(Boolean).length, digest: digest(body) }
  const header = Buffer.from(`${JSON.stringify(about)}\n`)
  let end = header.length
  const lines = parts.map((part) => {
    end += part.length
    return part.length > 0 ? { start: end - part.length, length: part.length, sum: crc32(part) } : undefined
  })
  return { bytes: Buffer.concat([header, body]), digest: about.digest, lines }
}

/** Empty if the file is not there. */
export function readBytes(path: string): Buffer {
  try {
    return existsSync(path) ? readFileSync(path) : Buffer.alloc(0)
  } catch (error) {
    throw new WeirError(`Cannot read ${path}: ${diskCause(error)}`)
  }
}

export function bodyDigestOf(bytes: Buffer): string {
  return digest(bytes.subarray(bytes.indexOf('\n') + 1))
}

export function parseCopy(path: string, bytes: Buffer, size: number): SegmentCopy {
  const lines = bytes.toString().split('\n').map(parseJson)
  const header = isStored(lines[0]) && 'version' in lines[0] ? lines[0] : null
  const version = header ? versionOf(path, header, historyMigrations) : versionAfter(historyMigrations)
  const takes: SegmentCopy['takes'] = []
  for (const line of lines) {
    const [at, stored] = Array.isArray(line) ? line : []
    if (!Number.isInteger(at) || at < 0 || at >= size || !isStored(stored)) continue
    const take = takeSchema.safeParse(migrate([stored], version, historyMigrations)[0]).data
    if (take) takes[at] = take
  }
  const count = Number(header?.count) || 0
  return { isWhole: header?.digest === bodyDigestOf(bytes) && takes.filter(Boolean).length === count, count, takes }
}
