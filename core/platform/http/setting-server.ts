import { isIPv6 } from 'node:net'
import { hostname } from 'node:os'
import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '../../../shared/util/errors'
import type { EventLog } from '../event-log'
import type { Events } from '../events'
import { Serial } from '../serial'

export interface Binding {
  host: string
  port: number
}

export interface Listening {
  port: number
  close(): Promise<void>
}

/** An HTTP server that runs while the settings, or the flags of `weir serve`, ask for it. */
export abstract class SettingServer<Wanted extends Binding> {
  readonly #with: { events: Events; log: EventLog }
  readonly #changes = new Serial()
  #forced: Partial<Wanted> | null = null
  #isStarted = false
  #running: { binding: Wanted; server: Listening } | null = null
  #problem: string | null = null

  constructor(needs: { events: Events; log: EventLog }) {
    this.#with = needs
  }

  protected abstract fromSettings(): Wanted & { isOn: boolean }
  protected abstract open(binding: Wanted): Promise<Listening>
  /** The line for the log once it listens. */
  protected abstract describe(): string

  start(): void {
    this.#isStarted = true
    this.follow().catch((error) => this.#with.log.alert(messageOf(error)))
  }

  /** Starts the server even if it is off in the settings. Throws if it cannot start. */
  force(binding: Partial<Wanted>): Promise<void> {
    this.#forced = { ...binding, isOn: true }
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
      const binding = this.#isStarted && this.binding.isOn ? this.binding : undefined
      const hadProblem = this.#problem !== null
      this.#problem = null
      if (isDeepStrictEqual(binding, this.#running?.binding) && !hadProblem) return
      try {
        await this.#running?.server.close()
        this.#running = null
        if (!binding) return
        this.#running = { binding, server: await this.open(binding) }
        this.#with.log.info(this.describe())
      } catch (error) {
        this.#problem = messageOf(error)
        throw error
      } finally {
        this.#with.events.changed('settings')
      }
    })
  }

  /** `problem` says why the server is wanted and does not run. */
  async state(): Promise<{ isRunning: boolean; problem: string | null }> {
    await this.#changes.idle()
    return { isRunning: this.#running !== null, problem: this.#problem }
  }

  protected get binding(): Wanted & { isOn: boolean } {
    const binding = { ...this.fromSettings(), ...this.#forced }
    // An IPv6 address is often written as in a link.
    return { ...binding, host: binding.host.replace(/^\[(.*)\]$/, '$1') }
  }

  /** The port on which it listens, or would. */
  protected get port(): number {
    return this.#running?.server.port ?? this.binding.port
  }

  /** The name and port by which it is, or would be, reached. */
  protected get authority(): string {
    const { host } = this.binding
    const name = host === '0.0.0.0' || host === '::' ? hostname() : isIPv6(host) ? `[${host}]` : host
    return `${name}:${this.port}`
  }
}
