/** Runs tasks one after another. A failed task does not stop the next. */
export class Serial {
  #last: Promise<unknown> = Promise.resolve()

  run<Result>(task: () => Result | Promise<Result>): Promise<Result> {
    const result = this.#last.then(task)
    this.#last = result.catch(() => {})
    return result
  }

  /** Resolves once every task given so far has ended. */
  async idle(): Promise<void> {
    await this.#last
  }
}

/** Runs tasks with the same key one after another, and others side by side. */
export class KeyedSerial {
  readonly #last = new Map<string, Promise<unknown>>()

  run<Result>(key: string, task: () => Promise<Result>): Promise<Result> {
    const result = (this.#last.get(key) ?? Promise.resolve()).then(task)
    const forget = (): void => {
      if (this.#last.get(key) === ended) this.#last.delete(key)
    }
    const ended = result.then(forget, forget)
    this.#last.set(key, ended)
    return result
  }

  async idle(): Promise<void> {
    while (this.#last.size > 0) await Promise.all(this.#last.values())
  }
}
