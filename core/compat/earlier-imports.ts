import { join } from 'node:path'
import * as z from 'zod'
import type { Settings } from '../../shared/model/settings'
import { digest } from '../platform/ids'
import { JsonFile, type Storage } from '../platform/storage/json-file'
import type { Bundle } from './bundle'

const schema = z.object({ brought: z.record(z.string(), z.string()) })

/** What came from this origin before, so that importing it again leaves alone what was since changed or removed. */
export class EarlierImports {
  readonly #file: JsonFile<z.infer<typeof schema>> | null
  readonly #origin: string
  readonly #before: Record<string, string>
  readonly #now: Record<string, string> = {}

  constructor(storage: Storage, origin: Bundle['origin']) {
    this.#file = origin ? new JsonFile(storage, join(storage.configDir, 'rss', 'imported.json'), { schema }) : null
    this.#origin = origin?.path ?? ''
    this.#before = this.#file?.load()?.brought ?? {}
  }

  /** Notes that `what` has come over, with its id if it has one. True if it had already. */
  repeats(what: string, id = ''): boolean {
    this.#now[this.#keyOf(what)] ??= id
    return this.idOf(what) !== undefined
  }

  idOf(what: string): string | undefined {
    return this.#before[this.#keyOf(what)]
  }

  unseenSettings({ categories = [], ...settings }: Partial<Settings>): Partial<Settings> {
    return {
      ...Object.fromEntries(Object.entries(settings).filter(([key]) => !this.repeats(`setting ${key}`))),
      categories: categories.filter(({ name }) => !this.repeats(`category ${name}`)),
    }
  }

  async save(): Promise<void> {
    await this.#file?.save({ brought: { ...this.#now, ...this.#before } })
  }

  #keyOf(what: string): string {
    return digest(`${this.#origin}\n${what}`)
  }
}
