/** Counts work that has piled up, so that whatever produces it can wait. */
export class Backlog {
  readonly #limit: number
  readonly #waiting: (() => void)[] = []
  #size = 0

  constructor(limit: number) {
    this.#limit = limit
  }

  async count<Result>(work: Promise<Result>): Promise<Result> {
    this.#size++
    try {
      return await work
    } finally {
      this.#size--
      this.#letIn()
    }
  }

  async hasRoom(): Promise<void> {
    if (this.#size >= this.#limit) await new Promise<void>((resolve) => this.#waiting.push(resolve))
  }

  /** Each free place lets one in. All go once it is empty, since those let in may have brought no work. */
  #letIn(): void {
    const room = this.#size === 0 ? this.#waiting.length : this.#limit - this.#size
    for (const resolve of this.#waiting.splice(0, Math.max(room, 0))) resolve()
  }
}
