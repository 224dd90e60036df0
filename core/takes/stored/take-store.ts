import { join } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { isDealtWith, type Take, takeSchema } from '../../../shared/model/take'
import { groupBy } from '../../../shared/util/collections'
import { messageOf } from '../../../shared/util/errors'
import type { Stored } from '../../platform/storage/format'
import { Journal } from '../../platform/storage/journal'
import type { Storage } from '../../platform/storage/json-file'
import { historyMigrations } from '../history-format'
import { isOpen } from './brief'
import { TakeTable } from './take-table'

export interface Sizes {
  /** Takes in a segment. It is part of the format. */
  segment: number
  /** Lines by which the journal grows before it is folded into the segments. */
  journal: number
}

const SIZES: Sizes = { segment: 1000, journal: 1000 }

/** The first line of a journal that has been folded, by which a missing segment is noticed. */
const foldedSchema = z.object({ segments: z.int().min(0).max(99_999) })

/**
 * Stores the takes. Each line of the journal is a new take or changes to one, and is on the disk before it counts. A line
 * that a segment holds already changes nothing when it is read again, so compacting may be cut short at any point.
 */
export class TakeStore {
  readonly table: TakeTable
  readonly open = new Set<Take>()
  readonly #storage: Storage
  readonly #journal: Journal
  readonly #maxLines: number
  #lines = 0
  #compacting: Promise<void> | null = null

  constructor(storage: Storage, sizes = SIZES) {
    this.#storage = storage
    this.#maxLines = sizes.journal
    this.table = new TakeTable(storage, sizes.segment)
    this.#journal = new Journal(storage, join(storage.configDir, 'rss', 'history.jsonl'), historyMigrations)
    this.#journal.load((lines) => {
      const folded = foldedSchema.safeParse(lines[0]).data
      this.table.load(folded?.segments ?? 0)
      this.#lines = lines.length
      return [...groupBy(lines.slice(folded ? 1 : 0), ({ id }) => id).values()].flatMap((own) => this.#replay(own))
    })
    for (const batch of this.table.batches())
      for (const brief of batch.briefs()) {
        const take = brief.isOpen && this.table.at(brief.row)
        if (take) this.open.add(take)
      }
  }

  async add(take: Take): Promise<void> {
    await this.#journal.append(take)
    this.table.add(take)
    this.#written(take)
  }

  async change(take: Take, changes: Partial<Take>): Promise<void> {
    const line = { revision: (take.revision ?? 0) + 1, ...changes }
    await this.#journal.append({ id: take.id, ...line })
    this.table.change(take, line)
    this.#written(take)
  }

  /** Takes in another's takes. Of one that both have, the other's stands, unless ours has gone further. */
  async join(other: TakeStore): Promise<void> {
    const held = new Set(this.table.batches().map(({ digest }) => digest))
    for (const batch of other.table.batches()) {
      const takes = batch.digest !== null && held.has(batch.digest) ? batch.unfolded() : batch.copies()
      const writes = takes.map((theirs) => {
        const ours = this.table.find(theirs.id)
        if (!ours) return this.add(structuredClone(theirs))
        const isAhead = (ours.revision ?? 0) > (theirs.revision ?? 0) && (isDealtWith(ours) || !isDealtWith(theirs))
        return isAhead || isDeepStrictEqual(ours, theirs) ? null : this.change(ours, theirs)
      })
      await Promise.all(writes)
    }
    await this.idle()
  }

  /** Starts compacting in the background, if the journal has grown long. */
  compactIfDue(): void {
    if (this.#lines < this.#maxLines || this.#storage.readOnly) return
    this.#compacting ??= this.#compact()
      .catch((error) => this.#storage.alert(`The history is whole, but was not compacted. ${messageOf(error)}`))
      .finally(() => {
        this.#compacting = null
        this.compactIfDue()
      })
  }

  async idle(): Promise<void> {
    await this.#journal.idle()
    while (this.#compacting) await this.#compacting
  }

  async #compact(): Promise<void> {
    await setImmediate()
    this.#lines = 0
    await this.table.fold()
    await this.#journal.replace(() => [
      { segments: this.table.segmentCount },
      ...this.table.batches().flatMap((batch) => batch.unfolded()),
    ])
  }

  #written(take: Take): void {
    if (isOpen(take)) this.open.add(take)
    else this.open.delete(take)
    this.#lines++
    this.compactIfDue()
  }

  /** Makes a take from its lines, and gives those that do not read. One bad change does not cost the whole take. */
  #replay(lines: Stored[]): Stored[] {
    const folded = this.table.find(String(lines[0]?.id))
    let take = takeSchema.safeParse(Object.assign({}, folded, ...lines)).data
    const unreadable: Stored[] = []
    for (const line of take ? [] : lines) {
      const changed = takeSchema.safeParse({ ...(take ?? folded), ...line }).data
      if (changed) take = changed
      else unreadable.push(line)
    }
    if (take && folded) this.table.change(folded, take)
    else if (take) this.table.add(take)
    return unreadable
  }
}
