import type { Settings } from '../../shared/settings'
import { MINUTE, SECOND } from '../../shared/units'
import type { Services } from '../services'
import { EngineLink } from './engine-link'
import { networkOptions } from './network-options'
import type { EngineEvent } from './protocol'

const IDLE_MS = 10 * SECOND
const NETWORK_KEYS = ['dht', 'lsd', 'portForwarding', 'torrentPort', 'requireEncryption', 'engineEnabled'] as const

type Needs = Pick<Services, 'host' | 'settings' | 'storage' | 'log'>

export interface SupervisorListener {
  onEvent(event: Exclude<EngineEvent, { type: 'reply' | 'warning' | 'crashed' }>): void
  /** Whatever ran in the process runs no more. */
  onLost(): void
  /** A new process may be started. */
  onReady(): void
}

/** Starts the engine's process when it is needed, again when it dies, and ends it when it has nothing to do. */
export class Supervisor {
  readonly #with: Needs
  readonly #listener: SupervisorListener
  #link: EngineLink | null = null
  /** The last process is still on its way out, or died too recently. */
  #isHeld = false
  #quitting: Promise<void> = Promise.resolve()
  #idleTimer: NodeJS.Timeout | null = null
  #deaths: number[] = []
  #lastWords = ''

  constructor(needs: Needs, listener: SupervisorListener) {
    this.#with = needs
    this.#listener = listener
    needs.settings.onChange((before) => {
      const now = needs.settings.current
      if (NETWORK_KEYS.some((key) => before[key] !== now[key])) void this.close()
      else this.#limit(now)
    })
  }

  get running(): EngineLink | null {
    return this.#link
  }

  /** Null while it may not run. */
  link(): EngineLink | null {
    const { host, settings } = this.#with
    if (this.#link || this.#isHeld || !settings.current.engineEnabled) return this.#link
    this.#link = new EngineLink(host, networkOptions(settings.current, null, this.#with.storage.configDir), {
      onEvent: (event) => {
        if (event.type === 'crashed') this.#lastWords = event.reason
        else if (event.type === 'warning') this.#with.log.warn(event.message)
        else this.#listener.onEvent(event)
      },
      onDeath: () => this.#onDeath(),
    })
    this.#limit(settings.current)
    return this.#link
  }

  setIdle(isIdle: boolean): void {
    if (isIdle && this.#link) this.#idleTimer ??= setTimeout(() => void this.close(), IDLE_MS).unref()
    else this.#clearIdleTimer()
  }

  close(): Promise<void> {
    const link = this.#link
    if (!link) return this.#quitting
    this.#hold()
    this.#quitting = link.quit().then(() => {
      this.#listener.onLost()
      this.#release()
    })
    return this.#quitting
  }

  #limit({ downloadLimit, uploadLimit }: Settings): void {
    this.#link?.tell('limit', { download: downloadLimit * 1024, upload: uploadLimit * 1024 })
  }

  #onDeath(): void {
    const now = performance.now()
    this.#deaths = [...this.#deaths.filter((time) => now - time < 5 * MINUTE), now]
    this.#with.log.error(
      `The torrent engine stopped${this.#lastWords && ` (${this.#lastWords})`} and will be restarted`,
    )
    this.#lastWords = ''
    this.#hold()
    this.#listener.onLost()
    setTimeout(() => this.#release(), Math.min(250 * 2 ** this.#deaths.length, MINUTE)).unref()
  }

  #hold(): void {
    this.#link = null
    this.#isHeld = true
    this.#clearIdleTimer()
  }

  #release(): void {
    this.#isHeld = false
    this.#listener.onReady()
  }

  #clearIdleTimer(): void {
    if (this.#idleTimer) clearTimeout(this.#idleTimer)
    this.#idleTimer = null
  }
}
