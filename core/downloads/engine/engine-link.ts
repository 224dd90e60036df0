import { join } from 'node:path'
import { fromReply, type Reply } from '../../../shared/api/reply'
import { SECOND } from '../../../shared/util/units'
import type { EngineProcess, Host } from '../../platform/host'
import type { EngineCalls, EngineEvent, NetworkOptions } from './protocol'

const QUIT_DEADLINE_MS = 5 * SECOND

export class EngineGone extends Error {}

export interface EngineListener {
  onEvent(event: Exclude<EngineEvent, { type: 'reply' }>): void
  /** It died unasked. */
  onDeath(): void
}

/** One life of the engine's process. */
export class EngineLink {
  readonly #process: EngineProcess
  readonly #waiting = new Map<number, (reply: Reply | null) => void>()
  readonly #exited: Promise<void>
  #nextId = 0
  #cuttingOff: Promise<unknown> = Promise.resolve()
  #state: 'running' | 'quitting' | 'gone' = 'running'

  constructor(host: Host, options: NetworkOptions, listener: EngineListener) {
    this.#process = host.startEngine(join(host.bundleDir, 'engine.js'))
    this.#process.onEvent((event) =>
      event.type === 'reply' ? this.#waiting.get(event.id)?.(event.reply) : listener.onEvent(event),
    )
    this.#exited = new Promise((resolve) => {
      this.#process.onExit(() => {
        const wasRunning = this.#state === 'running'
        this.#state = 'gone'
        if (wasRunning) listener.onDeath()
        for (const settle of this.#waiting.values()) settle(null)
        resolve()
      })
    })
    this.tell('configure', options)
  }

  async call<Name extends keyof EngineCalls>(
    name: Name,
    input: Parameters<EngineCalls[Name]>[0],
  ): Promise<ReturnType<EngineCalls[Name]>> {
    const id = this.#nextId++
    const reply = await new Promise<Reply | null>((settle) => {
      if (this.#state === 'gone') return settle(null)
      this.#waiting.set(id, settle)
      this.#process.send({ id, name, input })
    })
    this.#waiting.delete(id)
    if (!reply) throw new EngineGone('The torrent engine stopped')
    return fromReply(reply)
  }

  /** For requests that can fail only by the process dying, which the listener hears of. */
  tell<Name extends keyof EngineCalls>(name: Name, input: Parameters<EngineCalls[Name]>[0]): void {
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
