import { closeSync, openSync, readSync, renameSync, statSync } from 'node:fs'
import { mkdir, readFile, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { crc32 } from 'node:zlib'
import { writeFileSync } from 'atomically'
import type { Take } from '../../../shared/model/take'
import { WeirError } from '../../../shared/util/errors'
import { plural } from '../../../shared/util/units'
import { backupPath, PRIVATE, setAside } from '../../platform/storage/damage'
import { diskCause } from '../../platform/storage/disk-errors'
import type { Storage } from '../../platform/storage/json-file'
import { wordsOf } from './brief'
import { bodyDigestOf, parseCopy, readBytes, textOf } from './segment-file'
import { type Columns, countOf, indexOf, lineAt, readIndex, type SegmentIndex, writeIndex } from './segment-index'

export function segmentsIn(configDir: string): string {
  return join(configDir, 'rss', 'history')
}

/** A run of consecutive takes, in a file that is only ever replaced whole, with a second copy and a cached index. */
export class Segment {
  readonly #storage: Storage
  readonly #path: string
  readonly #indexPath: string
  readonly #first: number
  readonly #size: number
  columns: Columns
  /** Its takes, if the file does not hold them as indexed and may not be repaired. */
  #held: (Take | undefined)[] | null = null
  #descriptor: number | null = null

  constructor(storage: Storage, number: number, size: number) {
    const name = String(number).padStart(5, '0')
    this.#storage = storage
    this.#path = join(segmentsIn(storage.configDir), `${name}.jsonl`)
    this.#indexPath = join(storage.configDir, 'cache', 'history', `${name}.index`)
    this.#first = number * size
    this.#size = size
    this.columns = indexOf([], textOf([]), 0).columns
  }

  /** Gives its keys. Only the index is read, unless either copy has changed since that was made. */
  load(): Int32Array {
    const { columns, keys } = readIndex(this.#indexPath, this.#stamp()) ?? this.#repair()
    this.columns = columns
    return keys
  }

  /** Undefined if no take is in that place, or it is lost. */
  read(at: number): Take | undefined {
    const take = this.#readLine(at)
    if (take !== null) return take
    this.#repair()
    return this.#readLine(at) ?? undefined
  }

  words(): string[] {
    const index = readIndex(this.#indexPath, this.#stamp())
    if (index?.columns.digest === this.columns.digest) return JSON.parse(index.words.toString())
    const takes = Array.from({ length: countOf(this.columns) }, (_, at) => this.read(at))
    return takes.map((take) => (take ? wordsOf(take) : ''))
  }

  /** Finds and repairs damage in lines that nothing has asked for. */
  async check(): Promise<void> {
    for (const path of this.#copies()) {
      const bytes = await readFile(path).catch(() => Buffer.alloc(0))
      if (bodyDigestOf(bytes) !== this.columns.digest) this.#repair()
    }
  }

  /** The takes are put into text at once, so they may change while it is written. */
  async save(takes: (Take | undefined)[]): Promise<void> {
    const text = textOf(takes)
    const index = indexOf(takes, text, this.#first)
    const draftOf = (path: string): string => `${path}.tmp-new`
    try {
      await mkdir(dirname(this.#path), { recursive: true })
      for (const path of this.#copies()) await writeFile(draftOf(path), text.bytes, { ...PRIVATE, flush: true })
      // In one step with the columns, so that no read finds the new file by the old offsets.
      this.#close()
      renameSync(draftOf(this.#path), this.#path)
      this.columns = index.columns
      this.#held = null
      renameSync(draftOf(backupPath(this.#path)), backupPath(this.#path))
    } catch (error) {
      await Promise.allSettled(this.#copies().map((path) => rm(draftOf(path))))
      throw new WeirError(`Cannot save ${this.#path}: ${diskCause(error)}`)
    }
    writeIndex(this.#indexPath, this.#stamp(), index)
  }

  #copies(): string[] {
    return [this.#path, backupPath(this.#path)]
  }

  #stamp(): string {
    const stats = this.#copies().map((path) => statSync(path, { throwIfNoEntry: false }))
    return stats.map((one) => `${one?.ino} ${one?.size} ${one?.mtimeMs}`).join()
  }

  /** Null if the line is not as it was written. */
  #readLine(at: number): Take | undefined | null {
    if (this.#held) return this.#held[at]
    const line = lineAt(this.columns, at)
    if (!line) return undefined
    const bytes = Buffer.allocUnsafe(line.length)
    try {
      if (this.#descriptor === null) {
        this.#descriptor = openSync(this.#path, 'r')
        queueMicrotask(() => this.#close())
      }
      readSync(this.#descriptor, bytes, 0, line.length, line.start)
    } catch {
      return null
    }
    return crc32(bytes) === line.sum ? JSON.parse(bytes.toString())[1] : null
  }

  #close(): void {
    if (this.#descriptor !== null) closeSync(this.#descriptor)
    this.#descriptor = null
  }

  /** Reads both copies in full, makes them alike and whole, and indexes them again. */
  #repair(): SegmentIndex {
    this.#close()
    const stored = this.#copies().map(readBytes) as [Buffer, Buffer]
    const main = parseCopy(this.#path, stored[0], this.#size)
    const copy = main.isWhole ? main : parseCopy(this.#path, stored[1], this.#size)
    const length = Math.max(main.takes.length, copy.takes.length)
    const takes = copy.isWhole ? copy.takes : Array.from({ length }, (_, at) => main.takes[at] ?? copy.takes[at])
    const text = textOf(takes)
    const index = indexOf(takes, text, this.#first)
    this.columns = index.columns
    this.#held = takes
    if (this.#storage.readOnly) return index

    if (!main.isWhole) {
      const lost = Math.max(main.count, copy.count) - takes.filter(Boolean).length
      const salvaged = lost > 0 ? `${plural(lost, 'line')} could not be read; the rest` : 'All that could be read'
      if (!copy.isWhole && !stored[0].equals(stored[1])) setAside(backupPath(this.#path))
      this.#storage.alert(`${setAside(this.#path)}. ${copy.isWhole ? 'The last good copy' : salvaged} is restored.`)
    }
    for (const [at, path] of this.#copies().entries()) {
      try {
        if (!stored[at]?.equals(text.bytes)) writeFileSync(path, text.bytes, PRIVATE)
      } catch (error) {
        throw new WeirError(`Cannot save ${path}: ${diskCause(error)}`)
      }
    }
    this.#held = null
    writeIndex(this.#indexPath, this.#stamp(), index)
    return index
  }
}
