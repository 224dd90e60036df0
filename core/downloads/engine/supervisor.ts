import type { Settings } from '../../../shared/model/settings'
import { MINUTE, SECOND } from '../../../shared/util/units'
import type { EventLog } from '../../platform/event-log'
import type { Events } from '../../platform/events'
import type { Host } from '../../platform/host'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { Storage } from '../../platform/storage/json-file'
import { EngineLink } from './engine-link'
import { networkOptions } from './network-options'
import type { EngineEvent } from './protocol'
import { RouteWatch } from './route/route-watch'

const IDLE_MS = 10 * SECOND
const NETWORK_KEYS = ['dht', 'lsd', 'portForwarding', 'torrentPort', 'requireEncryption', 'engineEnabled'] as const
const ROUTE_KEYS = ['networkInterface', 'torrentProxy'] as const
/** A process that dies without last words has died in native code, and µTP is all the native code that it has. */
const MAX_SILENT_DEATHS = 3

interface Needs {
  host: Host
  settings: SettingsStore
  storage: Storage
  log: EventLog
  events: Events
}

export interface SupervisorListener {
  onEvent(event: Exclude<EngineEvent, { type: 'warning' | 'crashed' }>): void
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
  /** It may be on its way out, and still saying its goodbyes. */
  #lastLink: EngineLink | null = null
  /** The last process is still on its way out, or died too recently. */
  #isHeld = false
  #quitting: Promise<void> = Promise.resolve()
  #idleTimer: NodeJS.Timeout | null = null
  #route: RouteWatch | null = null
  #deaths: { time: number; isSilent: boolean }[] = []
  #usesUtp = true
  #lastWords = ''

  constructor(needs: Needs, listener: SupervisorListener) {
    this.#with = needs
    this.#listener = listener
    needs.settings.onChange((before) => {
      const now = needs.settings.current
      if (ROUTE_KEYS.some((key) => before[key] !== now[key])) {
        this.#stopWatching()
        this.#cutOff()
      } else if (NETWORK_KEYS.some((key) => before[key] !== now[key])) void this.#quit()
      else this.#limit(now)
    })
  }

  get running(): EngineLink | null {
    return this.#link
  }

  /** Why the chosen interface or proxy keeps it from running. */
  get routeProblem(): string | null {
    const route = this.#route?.current
    return route && !route.isOpen && this.#with.settings.current.engineEnabled ? route.problem : null
  }

  /** Null while it may not run. */
  link(): EngineLink | null {
    const { host, settings, storage } = this.#with
    if (this.#link || this.#isHeld || !settings.current.engineEnabled) return this.#link
    const route = this.#watchRoute().current
    if (!route.isOpen) return null
    const options = {
      ...networkOptions(settings.current, storage.configDir),
      binding: route.binding,
      utp: this.#usesUtp,
    }
    this.#link = new EngineLink(host, options, {
      onEvent: (event) => {
        if (event.type === 'crashed') this.#lastWords = event.reason
        else if (event.type === 'warning') this.#with.log.warn(event.message)
        else this.#listener.onEvent(event)
      },
      onDeath: () => this.#onDeath(),
    })
    this.#lastLink = this.#link
    this.#limit(settings.current)
    return this.#link
  }

  setIdle(isIdle: boolean): void {
    if (this.#with.settings.current.engineEnabled) this.#watchRoute().isIdle = isIdle
    if (isIdle && this.#link) this.#idleTimer ??= setTimeout(() => void this.#quit(), IDLE_MS).unref()
    else this.#clearIdleTimer()
  }

  /** The route is watched until the process has gone, since its goodbyes must not go another way either. */
  async close(): Promise<void> {
    await this.#quit()
    this.#stopWatching()
  }

  #watchRoute(): RouteWatch {
    this.#route ??= new RouteWatch(this.#with.settings.current, () => {
      this.#cutOff()
      if (this.routeProblem) this.#with.log.warn(this.routeProblem)
      this.#with.events.changed('transfers')
      this.#listener.onReady()
    })
    return this.#route
  }

  #stopWatching(): void {
    this.#route?.close()
    this.#route = null
  }

  #cutOff(): void {
    this.#lastLink?.cutOff()
    void this.#quit()
  }

  #quit(): Promise<void> {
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
    this.#deaths = [
      ...this.#deaths.filter(({ time }) => now - time < 5 * MINUTE),
      { time: now, isSilent: !this.#lastWords },
    ]
    this.#with.log.error(
      `The torrent engine stopped${this.#lastWords && ` (${this.#lastWords})`} and will be restarted`,
    )
    if (this.#usesUtp && this.#deaths.filter(({ isSilent }) => isSilent).length >= MAX_SILENT_DEATHS) {
      this.#usesUtp = false
      this.#with.log.warn('The torrent engine keeps stopping, so it goes without µTP until Weir is restarted')
    }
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
