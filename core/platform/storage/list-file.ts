import * as z from 'zod'
import { Serial } from '../serial'
import type { Migrations } from './format'
import { JsonFile, type Storage } from './json-file'

/** Nobody reads a longer list by eye, and indenting would make each save half as large again. */
const MAX_INDENTED = 100

/** An ordered list in a file. A change shows only once it is saved, so a failed save changes nothing. */
export class ListFile<Entry> {
  readonly #file: JsonFile<{ entries: Entry[] }>
  readonly #changes = new Serial()
  #entries: Entry[]

  constructor(storage: Storage, path: string, entrySchema: z.ZodType<Entry>, migrations?: Migrations) {
    this.#file = new JsonFile(storage, path, {
      schema: z.object({ entries: z.array(entrySchema) }),
      migrations,
      compact: ({ entries }) => entries.length > MAX_INDENTED,
      salvage: ({ entries }) =>
        Array.isArray(entries)
          ? { entries: entries.flatMap((entry) => entrySchema.safeParse(entry).data ?? []) }
          : null,
    })
    this.#entries = this.#file.load()?.entries ?? []
  }

  get entries(): readonly Entry[] {
    return this.#entries
  }

  change(rewrite: (entries: readonly Entry[]) => Entry[]): Promise<void> {
    return this.#changes.run(async () => {
      const entries = rewrite(this.#entries)
      await this.#file.save({ entries })
      this.#entries = entries
    })
  }

  /** Writes the entries again, after fields were changed in place. */
  save(): Promise<void> {
    return this.change((entries) => [...entries])
  }
}
