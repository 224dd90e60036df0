import { rmSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { writeFile, writeFileSync } from 'atomically'
import type * as z from 'zod'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { Serial } from '../serial'
import { backupPath, PRIVATE, readStored, setAside } from './damage'
import { diskCause } from './disk-errors'
import { describeMismatch, isStored, type Migrations, migrate, type Stored, versionAfter, versionOf } from './format'
import { parseJson } from './json'

export interface Storage {
  configDir: string
  /** Another process may own the folder: repair nothing and write nothing. */
  readOnly: boolean
  alert(message: string): void
}

interface Options<Content> {
  schema: z.ZodType<Content>
  migrations?: Migrations
  /** The part that does read, of content that does not fit the schema. It is used when no good copy is left. */
  salvage?(content: Stored): Content | null
  /** Large files that only Weir reads are not indented. */
  compact?: boolean | ((content: Content) => boolean)
  /** Replaces the atomic write of the file itself. */
  write?(content: Record<string, unknown>): Promise<void>
}

/** Why a copy cannot be used, and what it holds if it is JSON at all. */
interface Unreadable {
  fault: string
  stored?: Stored
}

/**
 * A versioned JSON file, checked on load and replaced atomically, with a second copy to restore it from. An older
 * format is migrated in memory, so the old file stays until the next save has safely replaced it.
 */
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
    const main = this.#read(text)
    if ('content' in main) return main.content

    const backupText = readStored(backupPath(this.#path))
    if (text === null && backupText === null) return null
    const backup = this.#read(backupText)
    const isRestored = 'content' in backup
    const content = isRestored ? backup.content : this.#salvage(main.stored ?? backup.stored)
    if (this.#storage.readOnly) return content

    const damage = setAside(this.#path, main.fault)
    if (!isRestored && backupText !== text) setAside(backupPath(this.#path))
    for (const path of this.#copies()) {
      if (content) writeFileSync(path, this.#textOf(content), PRIVATE)
      else rmSync(path, { force: true })
    }
    const outcome = isRestored ? 'The last good copy is restored' : 'All that could be read is restored'
    this.#storage.alert(`${damage}. ${content ? outcome : 'No good copy is left'}.`)
    onDamage?.()
    return content
  }

  save(content: Content): Promise<void> {
    if (this.#storage.readOnly) return Promise.resolve()
    const versioned = this.#versioned(content)
    const bytes = Buffer.from(this.#textOf(content))
    return this.#writes.run(async () => {
      try {
        await (this.#options.write?.(versioned) ?? writeFile(this.#path, bytes, PRIVATE))
        await writeFile(backupPath(this.#path), bytes, { ...PRIVATE, fsync: false })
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

  #versioned(content: Content): Stored {
    return { version: versionAfter(this.#options.migrations), ...content }
  }

  #textOf(content: Content): string {
    const { compact } = this.#options
    const isCompact = typeof compact === 'function' ? compact(content) : compact
    return JSON.stringify(this.#versioned(content), null, isCompact ? 0 : 2)
  }

  #salvage(stored: Stored | undefined): Content | null {
    return (stored && this.#options.salvage?.(stored)) ?? null
  }

  #read(text: string | null): { content: Content } | Unreadable {
    const { schema, migrations } = this.#options
    const parsed = parseJson(text ?? '')
    if (!isStored(parsed)) return { fault: 'was damaged' }
    const version = versionOf(this.#path, parsed, migrations)
    try {
      const stored = migrate(parsed, version, migrations)
      const { data, error } = schema.safeParse(stored)
      return error ? { fault: `does not read (${describeMismatch(error)})`, stored } : { content: data }
    } catch (error) {
      return { fault: `does not read as format ${version} (${messageOf(error)})` }
    }
  }
}
