import { mkdir, open } from 'node:fs/promises'
import { dirname } from 'node:path'
import { writeFileSync } from 'atomically'
import { WeirError } from '../../shared/errors'
import { Serial } from '../serial'
import { backupPath, FORMAT_VERSION, PRIVATE, readStored, refuseNewer, setAside } from './damage'
import { diskCause } from './disk-errors'
import { parseJson } from './json'
import type { Storage } from './json-file'

const HEADER = `${JSON.stringify({ version: FORMAT_VERSION })}\n`

interface Copy {
  lines: string[]
  records: unknown[]
  /** Holds something unreadable besides a last line cut short by a crash. */
  damaged: boolean
}

function readCopy(path: string, text: string | null): Copy {
  const [header = '', ...all] = (text ?? '').split('\n')
  refuseNewer(path, parseJson(header))
  const copy: Copy = { lines: [], records: [], damaged: text !== null && parseJson(header) === undefined }
  for (const [index, line] of all.entries()) {
    const record = line.trim() && parseJson(line)
    if (record) {
      copy.lines.push(line.trim())
      copy.records.push(record)
    } else if (record === undefined && index < all.length - 1) copy.damaged = true
  }
  return copy
}

async function appendTo(path: string, text: string, sync: boolean): Promise<void> {
  const file = await open(path, 'a', PRIVATE.mode)
  const { size } = await file.stat()
  try {
    await file.appendFile(size === 0 ? HEADER + text : text)
    if (sync) await file.datasync()
  } catch (error) {
    await file.truncate(size)
    throw error
  } finally {
    await file.close()
  }
}

/** An append-only file of JSON lines, with a mirror from which damage is repaired. */
export class Journal {
  readonly #path: string
  readonly #storage: Storage
  readonly #writes = new Serial()
  #queued: string[] = []
  #nextWrite: Promise<void> | null = null

  constructor(storage: Storage, path: string) {
    this.#storage = storage
    this.#path = path
  }

  load(): unknown[] {
    const [text, mirrorText] = [readStored(this.#path), readStored(backupPath(this.#path))]
    const main = readCopy(this.#path, text)
    if (text === mirrorText && !main.damaged && (text === null || text.endsWith('\n'))) return main.records

    const mirror = readCopy(this.#path, mirrorText)
    const useMirror = mirror.records.length > main.records.length
    const { lines, records } = useMirror ? mirror : main
    if (this.#storage.readOnly) return records
    if (useMirror || main.damaged) {
      const outcome = mirror.records.length >= main.records.length ? 'The last good copy' : 'All that could be read'
      this.#storage.alert(`${setAside(this.#path)}. ${outcome} is restored.`)
    }
    const whole = HEADER + lines.map((line) => `${line}\n`).join('')
    for (const path of [this.#path, backupPath(this.#path)]) writeFileSync(path, whole, PRIVATE)
    return records
  }

  /** Resolves once the record is on the disk. Records that arrive together share one write. */
  append(record: object): Promise<void> {
    if (this.#storage.readOnly) return Promise.resolve()
    this.#queued.push(`${JSON.stringify(record)}\n`)
    this.#nextWrite ??= this.#writes.run(() => this.#write())
    return this.#nextWrite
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
      await appendTo(this.#path, text, true)
    } catch (error) {
      throw new WeirError(`Cannot save ${this.#path}: ${diskCause(error)}`)
    }
    // The record is safe by now, and a mirror that falls behind is made again at the next start.
    await appendTo(backupPath(this.#path), text, false).catch(() => {})
  }
}
