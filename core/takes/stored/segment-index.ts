import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { deserialize, serialize } from 'node:v8'
import { crc32 } from 'node:zlib'
import type { Delivery, Take, TakeStatus } from '../../../shared/model/take'
import { remember } from '../../../shared/util/collections'
import { PRIVATE } from '../../platform/storage/damage'
import { versionAfter } from '../../platform/storage/format'
import { historyMigrations } from '../history-format'
import { type Brief, briefOf, keysOf, wordsOf } from './brief'
import { hashOf } from './key-table'
import type { SegmentText } from './segment-file'

/** An index of another version is made again from its segment. */
const INDEX_VERSION = `1 ${versionAfter(historyMigrations)}`
const [START, LENGTH, SUM, STATUS, DELIVERY, RULE, CLIENT, SHOW, EPISODES, FLAGS, WIDTH] = [
  0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10,
]
const [CREATED, UPDATED, TIME, ORDER, TIMES] = [0, 1, 2, 3, 4]
const [OPEN, SHOWN] = [1, 2]

/** The part of an index that stays in memory: each take's brief, and where its line is. */
export interface Columns {
  digest: string
  /** The latest time of any of its takes. */
  latest: number
  names: (string | null)[]
  numbers: Uint32Array
  times: Float64Array
}

export interface SegmentIndex {
  columns: Columns
  /** Pairs of a key's hash and a row. */
  keys: Int32Array
  /** A JSON list of each take's words. */
  words: Buffer
}

/** `first` is the row of the segment's first take. */
export function indexOf(takes: (Take | undefined)[], { digest, lines }: SegmentText, first: number): SegmentIndex {
  const [numbers, times] = [new Uint32Array(takes.length * WIDTH), new Float64Array(takes.length * TIMES)]
  const names = new Map<string | null, number>()
  const named = (name: string | null): number => remember(names, name, () => names.size)
  const keys: number[] = []
  let latest = -Infinity
  for (const [at, take] of takes.entries()) {
    const line = lines[at]
    if (!take || !line) continue
    const brief = briefOf(take, first + at)
    const labels = [brief.status, brief.delivery, brief.ruleId, brief.client, brief.show].map(named)
    const flags = (brief.isOpen ? OPEN : 0) | (brief.isShown ? SHOWN : 0)
    numbers.set([line.start, line.length, line.sum, ...labels, brief.episodes, flags], at * WIDTH)
    times.set([brief.createdAt, brief.updatedAt, brief.time, brief.order], at * TIMES)
    latest = Math.max(latest, brief.time)
    for (const key of keysOf(take)) keys.push(hashOf(key), first + at)
  }
  return {
    columns: { digest, latest, names: [...names.keys()], numbers, times },
    keys: Int32Array.from(keys),
    words: Buffer.from(JSON.stringify(Array.from(takes, (take) => (take ? wordsOf(take) : '')))),
  }
}

export function countOf({ numbers }: Columns): number {
  return numbers.length / WIDTH
}

export function lineAt({ numbers }: Columns, at: number): SegmentText['lines'][number] {
  const length = numbers[at * WIDTH + LENGTH]
  if (length) return { start: numbers[at * WIDTH + START] as number, length, sum: numbers[at * WIDTH + SUM] as number }
}

export function briefAt({ names, numbers, times }: Columns, at: number, row: number): Brief | undefined {
  const base = at * WIDTH
  if (!numbers[base + LENGTH]) return undefined
  const flags = numbers[base + FLAGS] as number
  return {
    row,
    status: names[numbers[base + STATUS] as number] as TakeStatus,
    delivery: names[numbers[base + DELIVERY] as number] as Delivery,
    ruleId: names[numbers[base + RULE] as number] ?? null,
    client: names[numbers[base + CLIENT] as number] ?? null,
    show: names[numbers[base + SHOW] as number] ?? null,
    createdAt: times[at * TIMES + CREATED] as number,
    updatedAt: times[at * TIMES + UPDATED] as number,
    time: times[at * TIMES + TIME] as number,
    order: times[at * TIMES + ORDER] as number,
    episodes: numbers[base + EPISODES] as number,
    isOpen: (flags & OPEN) > 0,
    isShown: (flags & SHOWN) > 0,
  }
}

/** Null if it is missing or damaged, or was made when the segment's files had another `stamp`. */
export function readIndex(path: string, stamp: string): SegmentIndex | null {
  try {
    const bytes = readFileSync(path)
    const body = bytes.subarray(4)
    if (bytes.readUInt32LE() !== crc32(body, crc32(`${INDEX_VERSION} ${stamp}`))) return null
    const { columns, keys, words }: SegmentIndex = deserialize(body)
    // The arrays are views of the whole file, which they would keep in memory.
    return { columns: { ...columns, numbers: columns.numbers.slice(), times: columns.times.slice() }, keys, words }
  } catch {
    return null
  }
}

export function writeIndex(path: string, stamp: string, index: SegmentIndex): void {
  const [sum, body] = [Buffer.alloc(4), serialize(index)]
  sum.writeUInt32LE(crc32(body, crc32(`${INDEX_VERSION} ${stamp}`)))
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, Buffer.concat([sum, body]), PRIVATE)
  } catch {
    // An index only saves time, so a full disk must not stop Weir here.
  }
}
