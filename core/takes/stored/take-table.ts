import { existsSync, readdirSync } from 'node:fs'
import { open } from 'node:fs/promises'
import type { Take } from '../../../shared/model/take'
import type { Storage } from '../../platform/storage/json-file'
import { type Brief, briefOf, KEY, keysOf, wordsOf } from './brief'
import { hashOf, KeyTable } from './key-table'
import { Segment, segmentsIn } from './segment'
import { briefAt, countOf } from './segment-index'
import { TakeCache } from './take-cache'

/** The takes of one segment's rows, whether or not they have been folded into it yet. */
export interface Batch {
  /** Names what the segment's file holds. Null if there is none. */
  digest: string | null
  briefs(): Brief[]
  /** Those that are new or changed since the file was written. */
  unfolded(): Take[]
  /** They are for reading only: they may be copies, which no later change reaches. */
  copies(): Take[]
  /** What History's filter reads of each. */
  words(): (row: number) => string
}

/** Every take by its row. Those that only the journal has are in memory, and the rest are read when asked for. */
export class TakeTable {
  readonly #storage: Storage
  readonly #size: number
  readonly #segments: Segment[] = []
  readonly #keys = new KeyTable()
  readonly #cache = new TakeCache()
  /** By segment, then by row. Each change makes a new entry. */
  readonly #unfolded: Map<number, { take: Take; brief: Brief }>[] = []
  #length = 0

  constructor(storage: Storage, segmentSize: number) {
    this.#storage = storage
    this.#size = segmentSize
  }

  get isEmpty(): boolean {
    return this.#length === 0
  }

  get segmentCount(): number {
    return this.#segments.length
  }

  /** Loads the segments that are there, and reports any of the first `expected` that is not. */
  load(expected: number): void {
    const folder = segmentsIn(this.#storage.configDir)
    const names = existsSync(folder) ? readdirSync(folder) : []
    const numbers = names.flatMap((name) => /^(\d{5})\.jsonl(\.bak)?$/.exec(name)?.[1] ?? []).map(Number)
    const count = Math.max(expected, ...numbers.map((number) => number + 1))
    for (let number = 0; number < count; number++) this.#segments.push(new Segment(this.#storage, number, this.#size))
    const keys = this.#segments.map((segment) => segment.load())
    this.#keys.reserve(keys.reduce((sum, { length }) => sum + length / 2, 0))
    for (const pairs of keys)
      for (let at = 0; at < pairs.length; at += 2) this.#keys.add(pairs[at] as number, pairs[at + 1] as number)
    const last = this.#segments.at(-1)
    this.#length = last ? (count - 1) * this.#size + countOf(last.columns) : 0
  }

  at(row: number): Take | undefined {
    const unfolded = this.#unfoldedAt(row)
    if (unfolded) return unfolded.take
    const cached = this.#cache.get(row)
    const take = cached ?? this.#read(row)
    if (take && !cached) this.#cache.add(row, take)
    if (take) this.#cache.keep(row, take)
    return take
  }

  /** Like `at`, for a walk through many that changes none and keeps none. */
  copyAt(row: number): Take | undefined {
    return this.#unfoldedAt(row)?.take ?? this.#read(row)
  }

  briefAt(row: number): Brief | undefined {
    const segment = this.#segments[Math.floor(row / this.#size)]
    return this.#unfoldedAt(row)?.brief ?? (segment && briefAt(segment.columns, row % this.#size, row))
  }

  /** The rows that may have the key, oldest first. */
  rowsOf(key: string): number[] {
    return this.#keys.rowsOf(key)
  }

  find(id: string): Take | undefined {
    return this.rowsOf(KEY.id(id))
      .map((row) => this.at(row))
      .find((take) => take?.id === id)
  }

  /** Oldest first. Those with no take as late as `since` may be left out. */
  batches(since = -Infinity): Batch[] {
    const numbers = Array.from({ length: Math.ceil(this.#length / this.#size) }, (_, number) => number)
    return numbers
      .filter((number) => this.#unfolded[number]?.size || (this.#segments[number]?.columns.latest ?? since) >= since)
      .map((number) => this.#batch(number))
  }

  add(take: Take): void {
    this.#note(this.#length++, take, new Set())
  }

  /** `take` must have come from this table. */
  change(take: Take, changes: Partial<Take>): void {
    const [row, known] = [this.#rowOf(take), keysOf(take)]
    this.#note(row, Object.assign(take, changes), known)
  }

  inOrder(takes: Take[]): Take[] {
    return takes.sort((a, b) => this.#rowOf(a) - this.#rowOf(b))
  }

  /** Writes each segment that has new or changed takes. They go in order, so a crash leaves no gap in the rows. */
  async fold(): Promise<void> {
    for (let number = 0; number < this.#unfolded.length; number++) {
      const unfolded = this.#unfolded[number]
      if (!unfolded?.size) continue
      const written = [...unfolded]
      const segment = this.#segments[number] ?? new Segment(this.#storage, number, this.#size)
      const rows = this.#rowsIn(number)
      await segment.save(rows.map((row) => this.copyAt(row)))
      this.#segments[number] = segment
      for (const [row, entry] of written) {
        if (unfolded.get(row) !== entry) continue
        if (!this.#cache.get(row)) this.#cache.add(row, entry.take)
        unfolded.delete(row)
      }
      // Takes that came while the last segment was written belong in it, before any later one.
      if (rows.length < this.#size) break
    }
    // The new names must outlast a power cut before the journal lets go of their takes. Windows cannot sync a folder.
    const folder = await open(segmentsIn(this.#storage.configDir)).catch(() => null)
    await folder?.sync().catch(() => {})
    await folder?.close()
  }

  async check(): Promise<void> {
    for (const segment of this.#segments) await segment.check()
  }

  #batch(number: number): Batch {
    const segment = this.#segments[number]
    const present = <Value>(read: (row: number) => Value | undefined): Value[] =>
      this.#rowsIn(number)
        .map(read)
        .filter((value) => value !== undefined)
    return {
      get digest() {
        return segment?.columns.digest ?? null
      },
      briefs: () => present((row) => this.briefAt(row)),
      copies: () => present((row) => this.copyAt(row)),
      unfolded: () => this.inOrder(Array.from(this.#unfolded[number]?.values() ?? [], ({ take }) => take)),
      words: () => {
        const folded = this.#segments[number]?.words() ?? []
        return (row) => {
          const unfolded = this.#unfoldedAt(row)
          return unfolded ? wordsOf(unfolded.take) : (folded[row % this.#size] ?? '')
        }
      },
    }
  }

  #rowsIn(number: number): number[] {
    const rows: number[] = []
    for (let row = number * this.#size; rows.length < this.#size && row < this.#length; row++) rows.push(row)
    return rows
  }

  #rowOf(take: Take): number {
    const row = this.#cache.rowOf(take)
    if (row === undefined) throw new Error(`Take ${take.id} is not the history’s own`)
    return row
  }

  #unfoldedAt(row: number): { take: Take; brief: Brief } | undefined {
    return this.#unfolded[Math.floor(row / this.#size)]?.get(row)
  }

  #read(row: number): Take | undefined {
    return this.#segments[Math.floor(row / this.#size)]?.read(row % this.#size)
  }

  #note(row: number, take: Take, knownKeys: Set<string>): void {
    const number = Math.floor(row / this.#size)
    this.#unfolded[number] ??= new Map()
    this.#unfolded[number].set(row, { take, brief: briefOf(take, row) })
    this.#cache.place(row, take)
    for (const key of keysOf(take)) if (!knownKeys.has(key)) this.#keys.add(hashOf(key), row)
  }
}
