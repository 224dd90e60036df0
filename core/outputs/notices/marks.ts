import { join } from 'node:path'
import * as z from 'zod'
import { Journal } from '../../platform/storage/journal'
import type { Storage } from '../../platform/storage/json-file'

const MAX_LINES = 500
const PREFIX_LENGTH = 3

/** A line adds some ids, or holds all that came before it, as the groups that `Marks` keeps in memory. */
const lineSchema = z.object({ ids: z.array(z.string()), groups: z.array(z.string()).default([]) })

/** The ids of what has been dealt with. They have no spaces, and those that begin alike share one string to save memory. */
export class Marks {
  readonly #journal: Journal
  readonly #groups = new Map<string, string>()
  #lines = 0
  #looseIds = 0

  constructor(storage: Storage) {
    // Format 2 has groups, which an older Weir would pass over.
    this.#journal = new Journal(storage, join(storage.configDir, 'notices', 'marks.jsonl'), [(lines) => lines])
    this.#journal.load((lines) =>
      lines.filter((stored) => {
        const line = lineSchema.safeParse(stored).data
        for (const group of line?.groups ?? []) {
          const prefix = group.slice(1, 1 + PREFIX_LENGTH)
          if (this.#groups.has(prefix)) for (const id of group.trim().split(' ')) this.#insert(id)
          else this.#groups.set(prefix, group)
        }
        if (line) this.#note(line.ids)
        return !line
      }),
    )
  }

  /** True until the first `add`, even of nothing. */
  get isNew(): boolean {
    return this.#lines === 0
  }

  has(id: string): boolean {
    return this.#groups.get(id.slice(0, PREFIX_LENGTH))?.includes(` ${id} `) ?? false
  }

  async add(ids: string[]): Promise<void> {
    await this.#journal.append({ ids })
    this.#note(ids)
    await this.compactIfDue()
  }

  async compactIfDue(): Promise<void> {
    if (this.#lines < MAX_LINES && this.#looseIds < 10 * MAX_LINES) return
    this.#lines = 1
    this.#looseIds = 0
    await this.#journal.replace(() => [{ ids: [], groups: [...this.#groups.values()] }])
  }

  #note(ids: string[]): void {
    for (const id of ids) this.#insert(id)
    this.#lines++
    this.#looseIds += ids.length
  }

  #insert(id: string): void {
    const prefix = id.slice(0, PREFIX_LENGTH)
    if (!this.has(id)) this.#groups.set(prefix, `${this.#groups.get(prefix) ?? ' '}${id} `)
  }
}
