import { appendFileSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { writeFileSync } from 'atomically'
import * as z from 'zod'
import type { LogEntry } from '../../shared/api/events'
import { maskSecrets } from '../../shared/util/secrets'
import type { Events } from './events'
import { parseJson } from './storage/json'

const MAX_LOG_ENTRIES = 2000
const MAX_MESSAGE_LENGTH = 1000

const entrySchema = z.object({ time: z.string(), level: z.enum(['info', 'warning', 'error']), message: z.string() })

/** What Weir did and what went wrong, kept across restarts. */
export class EventLog {
  readonly #path: string | null
  readonly #events: Events
  #entries: LogEntry[]

  /** Without a config folder nothing is kept. */
  constructor(configDir: string | null, events: Events) {
    this.#path = configDir && join(configDir, 'log.jsonl')
    this.#events = events
    const lines = this.#path && existsSync(this.#path) ? readFileSync(this.#path, 'utf8').split('\n') : []
    this.#entries = lines.flatMap((line) => (line && entrySchema.safeParse(parseJson(line)).data) || [])
  }

  list(): LogEntry[] {
    // Lines from the file may have been written by a Weir that knew fewer kinds of key.
    return this.#entries.slice(-MAX_LOG_ENTRIES).map((entry) => ({ ...entry, message: maskSecrets(entry.message) }))
  }

  info(message: string): void {
    this.#add('info', message)
  }

  warn(message: string): void {
    this.#add('warning', message)
  }

  error(message: string): void {
    this.#add('error', message)
  }

  /** An error that is also put in front of the user. */
  alert(message: string): void {
    this.error(message)
    this.#events.emit({ type: 'alert', message: maskSecrets(message) })
  }

  #add(level: LogEntry['level'], message: string): void {
    const entry = { time: new Date().toISOString(), level, message: maskSecrets(message).slice(0, MAX_MESSAGE_LENGTH) }
    this.#entries.push(entry)
    this.#events.emit({ type: 'log', entry })
    this.#events.changed('log')
    const overgrown = this.#entries.length > 2 * MAX_LOG_ENTRIES
    if (overgrown) this.#entries = this.list()
    if (!this.#path) return
    // Each line starts with its break, so that one cut short by a crash does not spoil the next.
    const lines = (overgrown ? this.#entries : [entry]).map((kept) => `\n${JSON.stringify(kept)}`).join('')
    try {
      if (overgrown) writeFileSync(this.#path, lines, { mode: 0o600 })
      else appendFileSync(this.#path, lines, { mode: 0o600 })
    } catch {
      // A full disk must not stop Weir from saying that the disk is full.
    }
  }
}
