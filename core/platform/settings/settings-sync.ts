import { existsSync, unwatchFile, watchFile } from 'node:fs'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import { type PortableSettings, portableSchema } from '../../../shared/model/settings'
import { messageOf, WeirError } from '../../../shared/util/errors'
import type { EventLog } from '../event-log'
import { expandHome } from '../paths'
import { Serial } from '../serial'
import { readStored } from '../storage/damage'
import { isStored, migrate, versionAfter, versionOf } from '../storage/format'
import { parseJson } from '../storage/json'
import { PORTABLE_MIGRATIONS, type SettingsStore, type Stamped, stampedSchema } from './settings-store'

const FILE_NAME = 'weir-settings.json'
// Polled, because sync tools and network drives often give no change events.
const POLL_MS = 1000
const KEYS = Object.keys(portableSchema.shape) as (keyof PortableSettings)[]

function laterKeys(these: Stamped, those: Stamped | null): (keyof PortableSettings)[] {
  return KEYS.filter((key) => (these.chosenAt[key] ?? 0) > (those?.chosenAt[key] ?? 0))
}

function pick<Value>(values: Partial<Record<string, Value>>, keys: string[]): Record<string, Value> {
  return Object.fromEntries(keys.map((key) => [key, values[key] as Value]))
}

/** Keeps the portable settings in step with a file in a folder that a file-sync tool shares. */
export class SettingsSync {
  readonly #settings: SettingsStore
  readonly #log: EventLog
  readonly #rounds = new Serial()
  readonly #onFileChange = (): void => void this.exchange()
  #watched: string | null = null
  #watching = false
  #lastProblem = ''

  constructor({ settings, log }: { settings: SettingsStore; log: EventLog }) {
    this.#settings = settings
    this.#log = log
    settings.onChange(() => {
      this.#watch()
      void this.exchange()
    })
  }

  start(): void {
    this.#watching = true
    this.#watch()
  }

  async close(): Promise<void> {
    this.#watching = false
    this.#watch()
    await this.#rounds.idle()
  }

  /** Takes what is newer in the folder, and leaves there what is newer here. */
  exchange(): Promise<void> {
    return this.#rounds.run(async () => {
      const path = this.#path()
      if (!path) return
      try {
        await this.#exchangeWith(path)
        this.#lastProblem = ''
      } catch (error) {
        if (messageOf(error) !== this.#lastProblem) this.#log.alert(`Settings are not syncing: ${messageOf(error)}`)
        this.#lastProblem = messageOf(error)
      }
    })
  }

  async #exchangeWith(path: string): Promise<void> {
    if (!existsSync(join(path, '..'))) throw new WeirError(`the folder of ${path} is not there`)
    const text = readStored(path)
    const content = parseJson(text ?? '')
    const stored =
      isStored(content) && migrate(content, versionOf(path, content, PORTABLE_MIGRATIONS), PORTABLE_MIGRATIONS)
    const shared = stampedSchema.safeParse(stored).data ?? null
    // A file that does not read may be only half copied, so it is left for the next round and not overwritten.
    if (text !== null && !shared) throw new WeirError(`${path} does not read; delete it to start afresh`)

    const incoming = shared ? laterKeys(shared, this.#settings.stamped) : []
    if (shared && incoming.length > 0) await this.#settings.set(pick(shared, incoming), pick(shared.chosenAt, incoming))
    if (!shared || laterKeys(this.#settings.stamped, shared).length > 0) {
      const version = versionAfter(PORTABLE_MIGRATIONS)
      await writeFile(path, JSON.stringify({ version, ...this.#settings.stamped }, null, 2))
    }
  }

  #path(): string | null {
    const { syncFolder } = this.#settings.current
    return syncFolder ? join(expandHome(syncFolder), FILE_NAME) : null
  }

  #watch(): void {
    const path = this.#watching ? this.#path() : null
    if (path === this.#watched) return
    if (this.#watched) unwatchFile(this.#watched, this.#onFileChange)
    if (path) watchFile(path, { interval: POLL_MS, persistent: false }, this.#onFileChange)
    this.#watched = path
  }
}
