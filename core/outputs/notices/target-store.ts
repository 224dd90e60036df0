import { join } from 'node:path'
import * as z from 'zod'
import { NOTICE_EVENTS, type TargetDraft, targetDraftSchema, usualEvents } from '../../../shared/model/notice'
import { InputError } from '../../../shared/util/errors'
import type { Events } from '../../platform/events'
import { newId } from '../../platform/ids'
import type { Storage } from '../../platform/storage/json-file'
import { ListFile } from '../../platform/storage/list-file'

const failureSchema = z.object({
  reason: z.string(),
  /** How many tries in a row have failed, and when the last did. */
  count: z.int(),
  at: z.number(),
  /** How long the server asked Weir to wait after that. */
  askedMs: z.number(),
  /** As in `SendFailure`. */
  next: z.enum(['retry', 'drop', 'stop']),
})
export type Failure = z.infer<typeof failureSchema>

const targetSchema = targetDraftSchema.extend({
  id: z.string(),
  events: z.array(z.enum(NOTICE_EVENTS)),
  failure: failureSchema.nullable().default(null),
})
export type Target = z.infer<typeof targetSchema>

export function newTarget(draft: TargetDraft, id = newId()): Target {
  return { ...draft, id, events: [...new Set(draft.events ?? usualEvents(draft.type))], failure: null }
}

/** Where notices go, in a file of its own that is never synced or exported. */
export class TargetStore {
  readonly #file: ListFile<Target>
  readonly #events: Events

  constructor({ storage, events }: { storage: Storage; events: Events }) {
    this.#file = new ListFile(storage, join(storage.configDir, 'notices', 'targets.json'), targetSchema)
    this.#events = events
  }

  get all(): readonly Target[] {
    return this.#file.entries
  }

  find(id: string): Target | undefined {
    return this.all.find((target) => target.id === id)
  }

  get(id: string): Target {
    const target = this.find(id)
    if (!target) throw new InputError('There is no such target for notices')
    return target
  }

  /** Adds the target, or replaces the one with its id. */
  put(target: Target): Promise<void> {
    const { id, name } = target
    return this.#change((targets) => {
      if (!name) throw new InputError('A target needs a name')
      if (targets.some((other) => other.id !== id && other.name.toLowerCase() === name.toLowerCase()))
        throw new InputError(`There is already a target named “${name}”`)
      return this.find(id) ? targets.map((other) => (other.id === id ? target : other)) : [...targets, target]
    })
  }

  /** Does nothing if the target has changed since it was tried, since the outcome is then about another address. */
  async noteOutcome(tried: Target, failure: Failure | null): Promise<void> {
    if (failure || tried.failure)
      await this.#change((targets) => targets.map((target) => (target === tried ? { ...target, failure } : target)))
  }

  remove(id: string): Promise<void> {
    return this.#change((targets) => targets.filter((target) => target.id !== id))
  }

  async #change(rewrite: (targets: readonly Target[]) => Target[]): Promise<void> {
    await this.#file.change(rewrite)
    this.#events.changed('notices')
  }
}
