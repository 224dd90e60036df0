import { mkdir, open, rm, truncate } from 'node:fs/promises'
import { dirname } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { writeFile, writeFileSync } from 'atomically'
import { WeirError } from '../../../shared/util/errors'
import { plural } from '../../../shared/util/units'
import { Serial } from '../serial'
import { backupPath, PRIVATE, readStored, setAside } from './damage'
import { diskCause } from './disk-errors'
import { isStored, type Migrations, migrate, type Stored, versionAfter, versionOf } from './format'
import { parseJson } from './json'
import type { Storage } from './json-file'

interface Copy {
  records: Stored[]
  /** Lines that are not records, besides a last one cut short by a crash. */
  broken: number
  /** True if the copy is in the current format and ends with a whole line, so it can be appended to. */
  isTidy: boolean
}

function toLine(record: object): string {
  return `${JSON.stringify(record)}\n`
}

function readCopy(path: string, text: string | null, migrations: Migrations<Stored[]>): Copy {
  if (text === null) return { records: [], broken: 0, isTidy: true }
  const lines = text.split('\n').filter((line) => line.trim())
  const endsWhole = text.endsWith('\n')
  const parsed = lines.map(parseJson)
  const records = parsed.filter(isStored)
  const isLastCut = !endsWhole && lines.length > 1 && !isStored(parsed.at(-1))
  const broken = parsed.length - records.length - Number(isLastCut)
  const header = records[0] && 'version' in records[0] ? records.shift() : undefined
  // Without its header the format is unknown. Today's is the likeliest, and a record that does not fit it is reported.
  const version = header ? versionOf(path, header, migrations) : versionAfter(migrations)
  return {
    records: migrate(records, version, migrations),
    broken,
    isTidy: endsWhole && header?.version === versionAfter(migrations),
  }
}

async function appendTo(path: string, header: string, text: string, sync: boolean): Promise<void> {
  const file = await open(path, 'a', PRIVATE.mode)
  const { size } = await file.stat()
  try {
    await file.appendFile(size === 0 ? header + text : text)
    if (sync) await file.datasync()
  } catch (error) {
    // Windows cannot shorten a file through a handle that appends.
    await truncate(path, size)
    throw error
  } finally {
    await file.close()
  }
}

/** An append-only file of JSON lines, with a mirror from which damage is repaired. */
export class Journal {
  readonly #path: string
  readonly #storage: Storage
  readonly #migrations: Migrations<Stored[]>
  readonly #header: string
  readonly #writes = new Serial()
  #queued: string[] = []
  #nextWrite: Promise<void> | null = null

  constructor(storage: Storage, path: string, migrations: Migrations<Stored[]> = []) {
    this.#storage = storage
    this.#path = path
    this.#migrations = migrations
    this.#header = toLine({ version: versionAfter(migrations) })
  }

  /** Hands every record to `read`, which returns those that it could not use. The user is told of them. */
  load(read: (records: Stored[]) => Stored[]): void {
    const [text, mirrorText] = [readStored(this.#path), readStored(backupPath(this.#path))]
    const main = readCopy(this.#path, text, this.#migrations)
    const mirror = text === mirrorText ? main : readCopy(this.#path, mirrorText, this.#migrations)
    const best = mirror.records.length > main.records.length ? mirror : main
    const unusable = new Set(read(best.records))
    const isDamaged = best !== main || main.broken > 0 || unusable.size > 0
    if (this.#storage.readOnly || (!isDamaged && main.isTidy && mirror === main)) return

    if (isDamaged) {
      const isMirrorWhole = mirror.broken === 0 && mirror.records.length >= main.records.length
      const lost = unusable.size + (isMirrorWhole ? 0 : best.broken)
      const outcome = lost > 0 ? `${plural(lost, 'line')} could not be read; the rest` : 'The last good copy'
      this.#storage.alert(`${setAside(this.#path)}. ${outcome} is restored.`)
    }
    this.rewrite(best.records.filter((record) => !unusable.has(record)))
  }

  /** Resolves once the record is on the disk. Records that arrive together share one write. */
  append(record: object): Promise<void> {
    if (this.#storage.readOnly) return Promise.resolve()
    this.#queued.push(toLine(record))
    this.#nextWrite ??= this.#writes.run(() => this.#write())
    return this.#nextWrite
  }

  /** Call only while loading. Each copy is atomic and names its format, so a crash between the two loses nothing. */
  rewrite(records: object[]): void {
    if (this.#storage.readOnly) return
    const whole = this.#header + records.map(toLine).join('')
    try {
      for (const path of [this.#path, backupPath(this.#path)]) writeFileSync(path, whole, PRIVATE)
    } catch (error) {
      throw new WeirError(`Cannot save ${this.#path}: ${diskCause(error)}`)
    }
  }

  /**
   * Puts fewer records in place of all that were appended so far. They are asked for once those appends have resolved.
   * The mirror goes first, so after a crash between the two the longer file is read, and nothing seems damaged.
   */
  replace(records: () => object[]): Promise<void> {
    if (this.#storage.readOnly) return Promise.resolve()
    return this.#writes.run(async () => {
      await setImmediate()
      const whole = this.#header + records().map(toLine).join('')
      try {
        for (const path of [backupPath(this.#path), this.#path]) await writeFile(path, whole, PRIVATE)
      } catch (error) {
        throw new WeirError(`Cannot save ${this.#path}: ${diskCause(error)}`)
      }
    })
  }

  /** The mirror goes first, so that a crash between the two cannot bring the records back. */
  remove(): Promise<void> {
    return this.#writes.run(async () => {
      for (const path of this.#storage.readOnly ? [] : [backupPath(this.#path), this.#path])
        await rm(path, { force: true })
    })
  }

  idle(): Promise<void> {
    return this.#writes.idle()
  }

  async #write(): Promise<void> {
    const text = this.#queued.join('')
    this.#queued = []
    this.#nextWrite = null
    try {
      await mkdir(dirname(this.#path), { recursive: true })
      await appendTo(this.#path, this.#header, text, true)
    } catch (error) {
      throw new WeirError(`Cannot save ${this.#path}: ${diskCause(error)}`)
    }
    // The record is safe by now, and a mirror that falls behind is made again at the next start.
    await appendTo(backupPath(this.#path), this.#header, text, false).catch(() => {})
  }
}
