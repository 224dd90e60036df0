import { setMaxListeners } from 'node:events'
import { WeirError } from '../../shared/util/errors'

/** The calls under way that their callers may abandon. */
export class Tickets {
  readonly #open = new Map<string | undefined, AbortController>()

  async run<Result>(ticket: string | undefined, work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
    const controller = new AbortController()
    // A search has a request under way for each feed.
    setMaxListeners(0, controller.signal)
    if (ticket !== undefined) this.#open.set(ticket, controller)
    return work(controller.signal).finally(() => this.#open.delete(ticket))
  }

  abandon(ticket: string): void {
    this.#open.get(ticket)?.abort(new WeirError('the request was abandoned'))
  }
}
