import { messageOf } from '../../../shared/util/errors'
import { SECOND } from '../../../shared/util/units'
import { Serial } from '../serial'
import type { Storage } from './json-file'

const RETRY_MS = 30 * SECOND

/** Gathers frequent small changes into one write, and keeps trying while the disk refuses. */
export class DeferredSave {
  readonly #storage: Storage
  readonly #save: () => Promise<void>
  readonly #writes = new Serial()
  #timer: NodeJS.Timeout | null = null
  #dueAt = 0
  #failing = false
  #underWay = 0

  constructor(storage: Storage, save: () => Promise<void>) {
    this.#storage = storage
    this.#save = save
  }

  /** True while a save is due or has not ended. */
  get isPending(): boolean {
    return this.#timer !== null || this.#underWay > 0
  }

  soon(delay = 200): void {
    const dueAt = performance.now() + delay
    if (this.#timer && this.#dueAt <= dueAt) return
    this.cancel()
    this.#dueAt = dueAt
    this.#timer = setTimeout(() => this.#saveQuietly(), delay).unref()
  }

  /** Saves at once, and throws if that fails. */
  async now(): Promise<void> {
    this.cancel()
    this.#underWay++
    try {
      await this.#writes.run(this.#save)
      this.#failing = false
    } catch (error) {
      this.soon(RETRY_MS)
      throw error
    } finally {
      this.#underWay--
    }
  }

  /** Saves only if something is waiting. */
  flush(): Promise<void> {
    return this.#timer ? this.now() : this.#writes.idle()
  }

  cancel(): void {
    if (this.#timer) clearTimeout(this.#timer)
    this.#timer = null
  }

  #saveQuietly(): void {
    this.now().catch((error) => {
      if (!this.#failing) this.#storage.alert(messageOf(error))
      this.#failing = true
    })
  }
}
