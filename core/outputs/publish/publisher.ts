import { isIPv6 } from 'node:net'
import { hostname } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '../../../shared/util/errors'
import type { EventLog } from '../../platform/event-log'
import type { Events } from '../../platform/events'
import { Serial } from '../../platform/serial'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { Documents } from './documents'
import { type Binding, FeedServer } from './feed-server'

interface Needs {
  settings: SettingsStore
  events: Events
  log: EventLog
}

/** Runs the feed server while the settings, or `weir serve --port`, ask for it. */
export class Publisher {
  readonly #with: Needs
  readonly #documents: Documents
  readonly #changes = new Serial()
  #forced: Partial<Binding> | null = null
  #isStarted = false
  #running: { binding: Binding; server: FeedServer } | null = null
  #problem: string | null = null

  constructor(needs: Needs, documents: Documents) {
    this.#with = needs
    this.#documents = documents
  }

  start(): void {
    this.#isStarted = true
    this.follow().catch((error) => this.#with.log.alert(messageOf(error)))
  }

  /** Starts the server even if publishing is off in the settings. Throws if it cannot start. */
  force(binding: Partial<Binding>): Promise<void> {
    this.#forced = binding
    this.#isStarted = true
    return this.follow()
  }

  close(): Promise<void> {
    this.#isStarted = false
    return this.follow()
  }

  /** Brings the server into line with the settings, and tries again if it had failed. Throws if it cannot start. */
  follow(): Promise<void> {
    return this.#changes.run(async () => {
      const { settings, events, log } = this.#with
      const binding = this.#isStarted && (this.#forced || settings.current.publish) ? this.#binding() : undefined
      this.#problem = null
      if (isDeepStrictEqual(binding, this.#running?.binding)) return
      await this.#running?.server.close()
      this.#running = null
      if (!binding) return
      try {
        this.#running = { binding, server: await FeedServer.start(binding, this.#documents) }
        log.info(`Publishing feeds at ${this.#origin()}/`)
      } catch (error) {
        this.#problem = messageOf(error)
        throw error
      } finally {
        events.changed('settings')
      }
    })
  }

  /** Why the server is wanted and does not run. */
  async problem(): Promise<string | null> {
    await this.#changes.idle()
    return this.#problem
  }

  /** Where a feed that Weir makes is, or would be, published. */
  async addressOf(feedId: string): Promise<{ url: string; isPublished: boolean }> {
    await this.#changes.idle()
    const { token } = this.#binding()
    const url = `${this.#origin()}/feeds/${feedId}.xml${token && `?token=${encodeURIComponent(token)}`}`
    return { url, isPublished: this.#running !== null }
  }

  #origin(): string {
    const { host, port } = this.#binding()
    const name = host === '0.0.0.0' || host === '::' ? hostname() : isIPv6(host) ? `[${host}]` : host
    return `http://${name}:${this.#running?.server.port ?? port}`
  }

  #binding(): Binding {
    const { publishHost, publishPort, publishToken } = this.#with.settings.current
    return { host: publishHost || '127.0.0.1', port: publishPort, token: publishToken, ...this.#forced }
  }
}
