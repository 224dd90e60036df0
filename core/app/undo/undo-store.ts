import { readdir, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { type Undoable, undoableSchema } from '../../../shared/model/undo'
import { WeirError } from '../../../shared/util/errors'
import { HOUR } from '../../../shared/util/units'
import type { Events } from '../../platform/events'
import { newId } from '../../platform/ids'
import { Serial } from '../../platform/serial'
import { JsonFile, type Storage } from '../../platform/storage/json-file'
import { ListFile } from '../../platform/storage/list-file'
import { type Loss, lossSchema } from './losses'

/** It is short because a removed feed's login is kept for as long. */
export const UNDO_LASTS_MS = HOUR
const MOST_KEPT = 50
const INDEX = 'index'
const fileSchema = z.object({ loss: lossSchema })

export const undoFolderIn = (configDir: string): string => join(configDir, 'undo')

/** The changes that can be undone. Each one's loss has a file of its own, since a feed's articles may be large. */
export class UndoStore {
  readonly #storage: Storage
  readonly #events: Events
  readonly #dir: string
  readonly #index: ListFile<Undoable>
  readonly #changes = new Serial()

  constructor({ storage, events }: { storage: Storage; events: Events }) {
    this.#storage = storage
    this.#events = events
    this.#dir = undoFolderIn(storage.configDir)
    this.#index = new ListFile(storage, join(this.#dir, `${INDEX}.json`), undoableSchema)
  }

  /** Newest first. A clock that was set back does not keep one for longer. */
  get all(): Undoable[] {
    return this.#index.entries.filter(({ time }) => Math.abs(Date.now() - Date.parse(time)) < UNDO_LASTS_MS)
  }

  get hasExpired(): boolean {
    return this.all.length < this.#index.entries.length
  }

  add(label: string, loss: Loss): Promise<Undoable> {
    return this.#changes.run(async () => {
      const added = { id: newId(), time: new Date().toISOString(), label }
      await this.#fileOf(added.id).save({ loss })
      await this.#keep([added, ...this.all].slice(0, MOST_KEPT))
      return added
    })
  }

  lossOf({ id }: Undoable): Loss {
    const loss = this.#fileOf(id).load()?.loss
    if (!loss) throw new WeirError('What was kept to undo that can no longer be read')
    return loss
  }

  /** Brings every loss up to date with a change that was made after it. */
  revise(revised: (loss: Loss) => Loss): Promise<void> {
    return this.#changes.run(async () => {
      for (const { id } of this.all) {
        const file = this.#fileOf(id)
        const before = file.load()?.loss
        const loss = before && revised(before)
        if (loss && !isDeepStrictEqual(loss, before)) await file.save({ loss })
      }
    })
  }

  /** Forgets one change, if given, and those that are too old. */
  sweep(id?: string): Promise<void> {
    return this.#changes.run(() => this.#keep(this.all.filter((entry) => entry.id !== id)))
  }

  /** Files go by their names, so that what a crash or damage left behind goes too. */
  async #keep(entries: Undoable[]): Promise<void> {
    if (this.#storage.readOnly) return
    if (entries.length !== this.#index.entries.length || entries[0] !== this.#index.entries[0]) {
      await this.#index.change(() => entries)
      this.#events.changed('undo')
    }
    const kept = new Set([INDEX, ...entries.map(({ id }) => id)])
    for (const name of await readdir(this.#dir).catch(() => []))
      if (!kept.has(name.split('.')[0] ?? '')) await rm(join(this.#dir, name), { force: true })
  }

  #fileOf(id: string): JsonFile<{ loss: Loss }> {
    return new JsonFile(this.#storage, join(this.#dir, `${id}.json`), { schema: fileSchema, compact: true })
  }
}
