import type { Connection } from '../core/app/owner/connection'
import { openOrConnect, type Weir } from '../core/app/weir'
import { type Api, TOPICS, type WeirEvent } from '../shared/api/api'
import { messageOf } from '../shared/util/errors'
import { electronHost } from './host'

/** The Weir behind the window: this process's own or, for as long as that runs, a `weir serve` that was there first. */
export class Backend implements Api {
  readonly #configDir: string
  readonly #listeners = new Set<(event: WeirEvent) => void>()
  #weir: Promise<Weir | Connection> | null = null
  #isClosing = false

  constructor(configDir: string) {
    this.#configDir = configDir
  }

  readonly call: Api['call'] = async (name, input) => (await this.#current()).call(name, input)

  subscribe(listener: (event: WeirEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  async close(): Promise<void> {
    this.#isClosing = true
    await (await this.#weir)?.close()
  }

  #current(): Promise<Weir | Connection> {
    this.#weir ??= this.#open()
    return this.#weir
  }

  async #open(): Promise<Weir | Connection> {
    const onAlert = (message: string): void => this.#emit({ type: 'alert', message })
    const weir = await openOrConnect({ configDir: this.#configDir, host: electronHost(), onAlert }, 'app')
    if ('owner' in weir) {
      weir.subscribe((event) => this.#emit(event))
      void weir.closed.then(() => this.#takeOver()).catch((error) => onAlert(messageOf(error)))
    } else {
      weir.subscribe((event) => event.type !== 'alert' && this.#emit(event))
      weir.start()
    }
    return weir
  }

  async #takeOver(): Promise<void> {
    if (this.#isClosing) return
    this.#weir = this.#open()
    await this.#weir
    this.#emit({ type: 'alert', message: '“weir serve” has stopped, so the app now runs your feeds and transfers.' })
    this.#emit({ type: 'changed', topics: [...TOPICS] })
  }

  #emit(event: WeirEvent): void {
    for (const listener of this.#listeners) listener(event)
  }
}
