import { SECOND } from '../../../shared/util/units'
import type { Transfer } from '../transfers/transfer-store'

/** Looking at this many files a second costs a few thousandths of a core, which is most of what idle seeds cost here. */
const FILES_PER_TURN = 20
const TURN_MS = SECOND
const LONGEST_REST_MS = 30 * SECOND

/** Looks at the transfers' files in turn, at a steady cost, so that what is shown keeps up with the disk. */
export class FileWatch {
  readonly #list: () => Transfer[]
  readonly #look: (transfer: Transfer) => Promise<void>
  #due: Transfer[] = []
  #timer: NodeJS.Timeout | undefined
  #phase: 'stopped' | 'first look' | 'watching' = 'stopped'

  /** `look` never throws. */
  constructor(list: () => Transfer[], look: (transfer: Transfer) => Promise<void>) {
    this.#list = list
    this.#look = look
  }

  /** True until every transfer has been looked at once. Until then, what is stored may be out of date. */
  get isCatchingUp(): boolean {
    return this.#phase === 'first look'
  }

  start(): void {
    this.#phase = 'first look'
    void this.#turn(Number.POSITIVE_INFINITY)
  }

  stop(): void {
    this.#phase = 'stopped'
    clearTimeout(this.#timer)
  }

  async #turn(allowance: number): Promise<void> {
    if (this.#due.length === 0) this.#due = this.#list()
    let looked = 0
    while (this.#due.length > 0 && looked < allowance && this.#phase !== 'stopped') {
      const transfer = this.#due.pop() as Transfer
      looked += transfer.files?.length ?? 0
      await this.#look(transfer)
    }
    if (this.#phase === 'stopped') return
    const rest = this.isCatchingUp ? TURN_MS : Math.min(Math.max(looked / FILES_PER_TURN, 1) * TURN_MS, LONGEST_REST_MS)
    this.#phase = 'watching'
    this.#timer = setTimeout(() => this.#turn(FILES_PER_TURN), rest).unref()
  }
}
