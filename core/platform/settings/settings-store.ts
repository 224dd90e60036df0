import { stat } from 'node:fs/promises'
import { isAbsolute, join, resolve } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { check } from '../../../shared/api/contract'
import { type MachineSettings, machineSchema, portableSchema, type Settings } from '../../../shared/model/settings'
import { parseUnwanted } from '../../../shared/rules/words'
import { InputError } from '../../../shared/util/errors'
import { parseProxy } from '../../../shared/util/proxy'
import type { Events } from '../events'
import type { Host } from '../host'
import { expandHome } from '../paths'
import { Serial } from '../serial'
import type { Migrations, Stored } from '../storage/format'
import { JsonFile, type Storage } from '../storage/json-file'

/** The portable settings, and when each was last chosen: between two machines the later choice wins. */
export const stampedSchema = portableSchema.extend({ chosenAt: z.record(z.string(), z.number()).default({}) })
export type Stamped = z.infer<typeof stampedSchema>

/** For settings.json and for its copy in the sync folder. */
export const PORTABLE_MIGRATIONS: Migrations = []

/** One value that does not read must not put every other setting back to its default. */
function readableSettings<Schema extends z.ZodObject>(schema: Schema, stored: Stored): z.output<Schema> {
  return schema.parse(
    Object.fromEntries(Object.entries(stored).filter(([key, value]) => schema.safeParse({ [key]: value }).success)),
  )
}

export function checkFolder(key: string, folder: string): void {
  if (folder && !isAbsolute(expandHome(folder))) throw new InputError(`${key}: must be a full path`)
}

/** A folder need not exist yet, and its drive may be away. But no file may stand where it would be. */
async function checkNotFile(key: string, folder: string): Promise<void> {
  const isFile = await stat(folder).then(
    (found) => !found.isDirectory(),
    ({ code }) => code === 'ENOTDIR',
  )
  if (isFile) throw new InputError(`${key}: must be a folder, but a file is in the way of ${folder}`)
}

/** Checked apart from the schema, so that an invalid stored proxy stops the engine instead of being reset to none. */
function checkProxy(address: string): void {
  if (address && !parseProxy(address))
    throw new InputError('torrentProxy: must look like socks5://host:1080 or socks5://user:password@host:1080')
}

export class SettingsStore {
  readonly #host: Host
  readonly #events: Events
  readonly #portableFile: JsonFile<Stamped>
  readonly #machineFile: JsonFile<MachineSettings>
  readonly #changes = new Serial()
  readonly #listeners: ((before: Settings) => void)[] = []
  #portable: Stamped
  #machine: MachineSettings
  #current: Settings

  constructor({ storage, host, events }: { storage: Storage; host: Host; events: Events }) {
    this.#host = host
    this.#events = events
    this.#portableFile = new JsonFile(storage, join(storage.configDir, 'settings.json'), {
      schema: stampedSchema,
      migrations: PORTABLE_MIGRATIONS,
      salvage: (stored) => readableSettings(stampedSchema, stored),
      async write(content) {
        const settings = await host.openSettingsStore(storage.configDir)
        settings.store = content
      },
    })
    this.#machineFile = new JsonFile(storage, join(storage.configDir, 'machine.json'), {
      schema: machineSchema,
      salvage: (stored) => readableSettings(machineSchema, stored),
    })
    this.#portable = this.#portableFile.load() ?? stampedSchema.parse({})
    this.#machine = this.#machineFile.load() ?? machineSchema.parse({})
    this.#current = this.#combine()
  }

  get current(): Settings {
    return this.#current
  }

  get stamped(): Stamped {
    return this.#portable
  }

  onChange(listener: (before: Settings) => void): void {
    this.#listeners.push(listener)
  }

  /** `chosenAt` is given for choices that were made on another machine. */
  set(changes: Partial<Settings>, chosenAt?: Stamped['chosenAt']): Promise<Settings> {
    return this.#changes.run(async () => {
      const unknown = Object.keys(changes).find((key) => !Object.hasOwn(this.#current, key))
      if (unknown) throw new InputError(`There is no setting named ${unknown}`)
      const stamps = { ...this.#portable.chosenAt, ...(chosenAt ?? this.#stamp(changes)) }
      const portable = check(stampedSchema, { ...this.#portable, ...changes, chosenAt: stamps })
      const machine = check(machineSchema, { ...this.#machine, ...changes })
      await this.#checkFolders(machine)
      if (changes.torrentProxy !== undefined) checkProxy(machine.torrentProxy)
      parseUnwanted(machine.exclusions)

      if (!isDeepStrictEqual(portable, this.#portable)) await this.#portableFile.save(portable)
      if (!isDeepStrictEqual(machine, this.#machine)) await this.#machineFile.save(machine)
      const before = this.#current
      this.#portable = portable
      this.#machine = machine
      this.#current = this.#combine()
      for (const listener of this.#listeners) listener(before)
      this.#events.changed('settings')
      return this.#current
    })
  }

  idle(): Promise<void> {
    return this.#changes.idle()
  }

  /** Only a folder that changes is looked at on disk, so that a broken one does not block every other setting. */
  async #checkFolders(machine: MachineSettings): Promise<void> {
    for (const key of ['downloadDir', 'libraryDir', 'filmLibraryDir', 'syncFolder'] as const) {
      checkFolder(key, machine[key])
      if (machine[key] && machine[key] !== this.#machine[key]) await checkNotFile(key, expandHome(machine[key]))
    }
    for (const folder of machine.webFolders) checkFolder('webFolders', folder)
    const known = new Set(this.#machine.categories.map(({ folder }) => folder))
    const base = expandHome(machine.downloadDir) || this.#host.downloadsDir
    for (const { folder } of machine.categories)
      if (folder && !known.has(folder)) await checkNotFile('categoryFolder', resolve(base, expandHome(folder)))
  }

  /** A choice outranks the one it replaces, even if that came from a machine whose clock is ahead. */
  #stamp(changes: Partial<Settings>): Stamped['chosenAt'] {
    const keys = Object.keys(changes).filter((key) => key in portableSchema.shape)
    return Object.fromEntries(keys.map((key) => [key, Math.max(Date.now(), (this.#portable.chosenAt[key] ?? 0) + 1)]))
  }

  #combine(): Settings {
    const downloadDir = expandHome(this.#machine.downloadDir) || this.#host.downloadsDir
    return { ...portableSchema.parse(this.#portable), ...this.#machine, downloadDir }
  }
}
