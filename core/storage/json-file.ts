import { rmSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { writeFile, writeFileSync } from 'atomically'
import type * as z from 'zod'
import { WeirError } from '../../shared/errors'
import { Serial } from '../serial'
import { backupPath, FORMAT_VERSION, PRIVATE, readStored, refuseNewer, setAside } from './damage'
import { diskCause } from './disk-errors'
import { parseJson } from './json'

export interface Storage {
  configDir: string
  /** Another process may own the folder: repair nothing and write nothing. */
  readOnly: boolean
  alert(message: string): void
}

interface Options<Content> {
  schema: z.ZodType<Content>
  /** Large files that only Weir reads are not indented. */
  compact?: boolean
  /** Replaces the atomic write of the file itself. */
  write?(content: Record<string, unknown>): Promise<void>
}

/** A versioned JSON file, checked on load and replaced atomically, with a second copy to restore it from. */
export class JsonFile<Content extends object> {
  readonly #path: string
  readonly #storage: Storage
  readonly #options: Options<Content>
  readonly #writes = new Serial()

  constructor(storage: Storage, path: string, options: Options<Content>) {
    this.#path = path
    this.#storage = storage
    this.#options = options
  }

  /** Null when there is nothing to load. `onDamage` runs when what is returned may be out of date. */
  load(onDamage?: () => void): Content | null {
    const text = readStored(this.#path)
    const content = this.#read(text)
    if (content) return content

    const backupText = readStored(backupPath(this.#path))
    if (text === null && backupText === null) return null
    const backup = this.#read(backupText)
    if (this.#storage.readOnly) return backup

    const damage = setAside(this.#path)
    if (backup && backupText) writeFileSync(this.#path, backupText, PRIVATE)
    else for (const path of this.#copies()) rmSync(path, { force: true })
    this.#storage.alert(`${damage}. ${backup ? 'The last good copy is restored.' : 'No good copy is left.'}`)
    onDamage?.()
    return backup
  }

  save(content: Content): Promise<void> {
    if (this.#storage.readOnly) return Promise.resolve()
    const versioned = { version: FORMAT_VERSION, ...content }
    const text = JSON.stringify(versioned, null, this.#options.compact ? 0 : 2)
    return this.#writes.run(async () => {
      try {
        await (this.#options.write?.(versioned) ?? writeFile(this.#path, text, PRIVATE))
        await writeFile(backupPath(this.#path), text, { ...PRIVATE, fsync: false })
      } catch (error) {
        throw new WeirError(`Cannot save ${this.#path}: ${diskCause(error)}`)
      }
    })
  }

  remove(): Promise<void> {
    return this.#writes.run(async () => {
      for (const path of this.#copies()) await rm(path, { force: true })
    })
  }

  /** The backup comes first, so that a crash while removing both cannot bring the file back. */
  #copies(): string[] {
    return [backupPath(this.#path), this.#path]
  }

  #read(text: string | null): Content | null {
    const content = parseJson(text ?? '')
    refuseNewer(this.#path, content)
    return this.#options.schema.safeParse(content).data ?? null
  }
}
