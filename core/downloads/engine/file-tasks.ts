import { WeirError } from '../../../shared/util/errors'
import { formatPercent } from '../../../shared/util/units'
import { type Activity, AT_REST } from '../transfers/destination'
import type { Task } from './files/hashing'

type TaskState = 'checking' | 'moving'

/** A check or a move that was stopped because its transfer is being removed, or Weir is closing. */
export class Interrupted extends WeirError {}

export function taskActivity(state: TaskState, share: number): Activity {
  const message = share > 0 ? `${state === 'moving' ? 'Moving' : 'Checking'} ${formatPercent(share)}` : null
  return { ...AT_REST, state, message }
}

interface Pending {
  state: TaskState
  share: number
  controller: AbortController
}

/** The checks and moves that are waiting or under way, by info-hash. A transfer does not run while it has one. */
export class FileTasks {
  readonly #pending = new Map<string, Pending[]>()
  readonly #onChange: () => void

  constructor(onChange: () => void) {
    this.#onChange = onChange
  }

  get count(): number {
    return this.#pending.size
  }

  activityOf(infoHash: string): Activity | null {
    const [first] = this.#pending.get(infoHash) ?? []
    return first ? taskActivity(first.state, first.share) : null
  }

  async track<Result>(infoHash: string, state: TaskState, work: (task: Task) => Promise<Result>): Promise<Result> {
    const pending: Pending = { state, share: 0, controller: new AbortController() }
    const { signal } = pending.controller
    this.#pending.set(infoHash, [...(this.#pending.get(infoHash) ?? []), pending])
    this.#onChange()
    const onProgress = (share: number): void => {
      if (formatPercent(share) !== formatPercent(pending.share)) this.#onChange()
      pending.share = share
    }
    try {
      return await work({ signal, onProgress })
    } catch (error) {
      throw signal.aborted ? signal.reason : error
    } finally {
      const others = this.#pending.get(infoHash)?.filter((other) => other !== pending) ?? []
      if (others.length > 0) this.#pending.set(infoHash, others)
      else this.#pending.delete(infoHash)
      this.#onChange()
    }
  }

  /** Aborts one transfer's tasks, or without an info-hash every transfer's. */
  interrupt(why: string, infoHash?: string): void {
    const chosen = infoHash ? (this.#pending.get(infoHash) ?? []) : [...this.#pending.values()].flat()
    for (const { controller } of chosen) controller.abort(new Interrupted(why))
  }
}
