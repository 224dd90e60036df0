import { join } from 'node:path'
import { SECOND } from '../../../shared/util/units'
import { Channel, type InputOf, type OutputOf } from '../../platform/channel'
import type { EngineProcess, Host } from '../../platform/host'
import type { EngineCalls, EngineEvent, NetworkOptions } from './protocol'

const QUIT_DEADLINE_MS = 5 * SECOND

export class EngineGone extends Error {}

export interface EngineListener {
  onEvent(event: EngineEvent): void
  /** It died unasked. */
  onDeath(): void
}

/** One life of the engine's process. */
export class EngineLink {
  readonly #process: EngineProcess
  readonly #channel: Channel<EngineCalls, EngineEvent>
  readonly #exited: Promise<void>
  #cuttingOff: Promise<unknown> = Promise.resolve()
  #state: 'running' | 'quitting' | 'gone' = 'running'

  constructor(host: Host, options: NetworkOptions, listener: EngineListener) {
    this.#process = host.startEngine(join(host.bundleDir, 'engine.js'))
    this.#channel = new Channel({
      send: (message) => this.#process.send(message),
      onEvent: (event) => listener.onEvent(event),
    })
    this.#process.onMessage((message) => this.#channel.receive(message))
    this.#exited = new Promise((resolve) => {
      this.#process.onExit(() => {
        const wasRunning = this.#state === 'running'
        this.#state = 'gone'
        this.#channel.close(new EngineGone('The torrent engine stopped'))
        if (wasRunning) listener.onDeath()
        resolve()
      })
    })
    this.tell('configure', options)
  }

  call<Name extends keyof EngineCalls>(
    name: Name,
    input: InputOf<EngineCalls[Name]>,
  ): Promise<OutputOf<EngineCalls[Name]>> {
    return this.#channel.call(name, input)
  }

  /** For requests that can fail only by the process dying, which the listener hears of. */
  tell<Name extends keyof EngineCalls>(name: Name, input: InputOf<EngineCalls[Name]>): void {
    this.call(name, input).catch(() => {})
  }

  /** Closes its network. A quit waits for that, or it would close connections in the usual way first. */
  cutOff(): void {
    this.#cuttingOff = this.call('cutOff', null).catch(() => {})
  }

  /** Its transfers report their last progress and say goodbye to their trackers first. */
  async quit(): Promise<void> {
    if (this.#state === 'running') this.#state = 'quitting'
    void this.#cuttingOff.then(() => this.tell('quit', null))
    const overdue = setTimeout(() => this.#process.kill(), QUIT_DEADLINE_MS)
    await this.#exited
    clearTimeout(overdue)
  }
}
