import { isIPv6 } from 'node:net'
import { hostname } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '../../../shared/util/errors'
import type { EventLog } from '../../platform/event-log'
import { Serial } from '../../platform/serial'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { Documents } from './documents'
import { type Binding, FeedServer } from './feed-server'

interface Needs {
  settings: SettingsStore
  log: EventLog
}

/** Runs the feed server while the settings, or `weir serve --port`, ask for it. */
export class Publisher {
  readonly #with: Needs
  readonly #documents: Documents
  readonly #changes = new Serial()
  #forced: Partial<Binding> | null = null
  #isStarted = false
  #running: { binding: Binding; server: FeedServer | null } | null = null

  constructor(needs: Needs, documents: Documents) {
    this.#with = needs
    this.#documents = documents
    needs.settings.onChange(() => this.#followQuietly())
  }

  start(): void {
    this.#isStarted = true
    this.#followQuietly()
  }

  /** Starts the server even if publishing is off in the settings. Throws if it cannot start. */
  force(binding: Partial<Binding>): Promise<void> {
    this.#forced = binding
    this.#isStarted = true
    return this.#follow()
  }

  close(): Promise<void> {
    this.#isStarted = false
    return this.#follow()
  }

  /** Where a feed that Weir makes is, or would be, published. */
  async addressOf(feedId: string): Promise<{ url: string; isPublished: boolean }> {
    await this.#changes.idle()
    const { token } = this.#binding()
    const url = `${this.#origin()}/feeds/${feedId}.xml${token && `?token=${encodeURIComponent(token)}`}`
    return { url, isPublished: Boolean(this.#running?.server) }
  }

  #origin(): string {
    const { host, port } = this.#binding()
    const name = host === '0.0.0.0' || host === '::' ? hostname() : isIPv6(host) ? `[${host}]` : host
    return `http://${name}:${this.#running?.server?.port ?? port}`
  }

  #binding(): Binding {
    const { publishHost, publishPort, publishToken } = this.#with.settings.current
    return { host: publishHost || '127.0.0.1', port: publishPort, token: publishToken, ...this.#forced }
  }

  #followQuietly(): void {
    this.#follow().catch((error) => this.#with.log.alert(messageOf(error)))
  }

  #follow(): Promise<void> {
    return this.#changes.run(async () => {
      const isWanted = this.#isStarted && (this.#forced !== null || this.#with.settings.current.publish)
      const binding = isWanted ? this.#binding() : undefined
      if (isDeepStrictEqual(binding, this.#running?.binding)) return
      await this.#running?.server?.close()
      // Noted before it starts, so that a binding that fails is not tried again at every change of setting.
      this.#running = binding ? { binding, server: null } : null
      if (!this.#running) return
      this.#running.server = await FeedServer.start(this.#running.binding, this.#documents)
      this.#with.log.info(`Publishing feeds at ${this.#origin()}/`)
    })
  }
}
