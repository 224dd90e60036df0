import type { Api } from '../shared/api/api'
import { TOPICS, type WeirEvent } from '../shared/api/events'
import { WeirError } from '../shared/util/errors'
import { MINUTE } from '../shared/util/units'
import { CoreGone, CoreLink } from './core-link'
import { describeStop } from './core-process/protocol'
import { bundleDir, downloadsDir } from './paths'

/** Core is not started again after dying this often within `DEATHS_WINDOW_MS`. */
const MAX_DEATHS = 5
const DEATHS_WINDOW_MS = 5 * MINUTE

/** Runs core in a utility process, so that the menus and the window never wait for it, and restarts it if it dies. */
export class CoreSupervisor implements Api {
  readonly #configDir: string
  readonly #listeners = new Set<(event: WeirEvent) => void>()
  /** Calls wait on this while core starts, and fail with its reason if core cannot. */
  #link: Promise<CoreLink> | null = null
  #starting: CoreLink | null = null
  #latest: CoreLink | null = null
  #deaths: number[] = []
  #isClosing = false

  constructor(configDir: string) {
    this.#configDir = configDir
  }

  readonly call: Api['call'] = async (name, input) => {
    this.#link ??= this.#start()
    return (await this.#link).channel.call('call', { name, input }) as Promise<never>
  }

  subscribe(listener: (event: WeirEvent) => void): () => void {
    this.#listeners.add(listener)
    return () => this.#listeners.delete(listener)
  }

  /** Core saves what is unsaved before its process is ended. One that is still starting has nothing to save. */
  async close(): Promise<void> {
    this.#isClosing = true
    await this.#starting?.end()
    const link = await this.#link?.catch(() => null)
    await link?.channel.call('close', null).finally(() => link.end())
  }

  /** Ends core and its engines at once, without waiting for them. */
  kill(): void {
    this.#isClosing = true
    void this.#latest?.end()
  }

  async #start(): Promise<CoreLink> {
    if (this.#isClosing) throw new WeirError('Weir is closing')
    const link = new CoreLink((event) => this.#emit(event))
    const setup = { configDir: this.#configDir, bundleDir, downloadsDir: downloadsDir(), appPid: process.pid }
    this.#starting = link
    this.#latest = link
    try {
      await link.channel.call('open', setup).finally(() => (this.#starting = null))
    } catch (error) {
      await link.end()
      if (error instanceof CoreGone) return this.#startAfterDeath()
      throw error
    }
    void link.ended.then(() => this.#recover())
    return link
  }

  async #startAfterDeath(): Promise<CoreLink> {
    const now = performance.now()
    this.#deaths = [...this.#deaths.filter((time) => now - time < DEATHS_WINDOW_MS), now]
    if (this.#deaths.length >= MAX_DEATHS) throw new WeirError('Weir keeps stopping unexpectedly')
    return this.#start()
  }

  async #recover(): Promise<void> {
    if (this.#isClosing) return
    this.#link = this.#startAfterDeath()
    try {
      await this.#link
      this.#emit({ type: 'alert', message: 'Weir stopped unexpectedly and has started again.' })
      this.#emit({ type: 'changed', topics: [...TOPICS] })
    } catch (error) {
      this.#emit({ type: 'alert', message: describeStop(error) })
    }
  }

  #emit(event: WeirEvent): void {
    for (const listener of this.#listeners) listener(event)
  }
}
