import type { Connection } from '../../core/app/owner/connection'
import type { Opening } from '../../core/app/parts'
import { openOrConnect, type Weir } from '../../core/app/weir'
import type { Api } from '../../shared/api/api'
import { TOPICS, type WeirEvent } from '../../shared/api/events'
import { describeStop } from './protocol'

/** The Weir behind the window: this process's own or, for as long as that runs, a `weir serve` that was there first. */
export class Backend {
  readonly #opening: Opening
  readonly #appPid: number
  readonly #emit: (event: WeirEvent) => void
  #weir: Promise<Weir | Connection> | null = null
  #isClosing = false

  constructor(opening: Opening, appPid: number, emit: (event: WeirEvent) => void) {
    this.#opening = opening
    this.#appPid = appPid
    this.#emit = emit
  }

  readonly call: Api['call'] = async (name, input) => (await this.#current()).call(name, input)

  async open(): Promise<void> {
    await this.#current()
  }

  async close(): Promise<void> {
    this.#isClosing = true
    await (await this.#weir?.catch(() => null))?.close()
  }

  #current(): Promise<Weir | Connection> {
    this.#weir ??= this.#openOrConnect()
    return this.#weir
  }

  async #openOrConnect(): Promise<Weir | Connection> {
    const onAlert = (message: string): void => this.#emit({ type: 'alert', message })
    const weir = await openOrConnect({ ...this.#opening, onAlert }, 'app', this.#appPid)
    if ('owner' in weir) {
      weir.subscribe(this.#emit)
      void weir.closed.then(() => this.#takeOver()).catch((error) => onAlert(describeStop(error)))
    } else {
      weir.subscribe((event) => event.type !== 'alert' && this.#emit(event))
      weir.start()
    }
    return weir
  }

  async #takeOver(): Promise<void> {
    if (this.#isClosing) return
    this.#weir = this.#openOrConnect()
    await this.#weir
    this.#emit({ type: 'alert', message: '“weir serve” has stopped, so the app now runs your feeds and transfers.' })
    this.#emit({ type: 'changed', topics: [...TOPICS] })
  }
}
