import type { Stats } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { obstacleSchema } from '../../../shared/model/library'
import { episodeSchema } from '../../../shared/model/rule'
import { addTo } from '../../../shared/util/collections'
import { SECOND } from '../../../shared/util/units'
import { Journal } from '../../platform/storage/journal'
import type { Storage } from '../../platform/storage/json-file'

/** FAT keeps times to two seconds. */
const TIME_SLACK_MS = 2 * SECOND

const placedSchema = z.object({
  takeId: z.string(),
  /** Its path within the download. */
  file: z.string(),
  library: z.string(),
  /** In full. */
  path: z.string(),
  /** The path of the video that a subtitle goes with. */
  video: z.string().nullable(),
  episode: episodeSchema,
  contents: z.array(z.string()),
  /** A link or a copy has its source's size and time, and is Weir's own for as long as it keeps them. */
  size: z.number(),
  modifiedAt: z.number(),
  /** Each state is written down before the disk is changed, except `placed` and `deleted`. */
  state: z.enum(['placing', 'placed', 'replaced', 'deleted']),
  /** Where a replaced file is kept. */
  keptAt: z.string().optional(),
  at: z.number(),
})
export type Placed = z.infer<typeof placedSchema>

const outcomeSchema = z.object({
  takeId: z.string(),
  /** The finish of the download that was sorted. It finishes again after a repair, or when more files are ticked. */
  finishedAt: z.number(),
  left: z.array(z.object({ file: z.string().nullable(), obstacle: obstacleSchema })),
  at: z.number(),
})
export type Outcome = z.infer<typeof outcomeSchema>

export function isUntouched({ size, modifiedAt }: Pick<Placed, 'size' | 'modifiedAt'>, stats: Stats | null): boolean {
  return stats?.size === size && stats.isFile() && Math.abs(stats.mtimeMs - modifiedAt) <= TIME_SLACK_MS
}

/** What Weir has put into libraries, and what it left out. A later line replaces the earlier one for the same thing. */
export class PlacedFiles {
  readonly #journal: Journal
  readonly #byTake = new Map<string, Placed[]>()
  readonly #byPath = new Map<string, Placed[]>()
  readonly #outcomes = new Map<string, Outcome>()

  constructor(storage: Storage) {
    const lineSchema = z.union([placedSchema, outcomeSchema])
    this.#journal = new Journal(storage, join(storage.configDir, 'library', 'placed.jsonl'))
    this.#journal.load((lines) =>
      lines.filter((stored) => {
        const line = lineSchema.safeParse(stored).data
        if (line) this.#apply(line)
        return !line
      }),
    )
  }

  get all(): Placed[] {
    return [...this.#byTake.values()].flat()
  }

  of(takeId: string): readonly Placed[] {
    return this.#byTake.get(takeId) ?? []
  }

  /** The record of the file that is at this path now, if Weir put it there. */
  ownerOf(path: string, stats: Stats | null): Placed | undefined {
    const candidates = this.#byPath.get(path)?.filter((placed) => placed.path === path && isUntouched(placed, stats))
    return candidates?.findLast(({ state }) => state === 'placed') ?? candidates?.at(-1)
  }

  outcomeOf(takeId: string): Outcome | undefined {
    return this.#outcomes.get(takeId)
  }

  async record(line: Omit<Placed, 'at'> | Omit<Outcome, 'at'>): Promise<void> {
    const timed = { ...line, at: Date.now() }
    await this.#journal.append(timed)
    this.#apply(timed)
  }

  #apply(line: Placed | Outcome): void {
    if ('left' in line) return void this.#outcomes.set(line.takeId, line)
    const known = this.of(line.takeId).find(({ file }) => file === line.file)
    const placed = known ? Object.assign(known, line) : line
    if (!known) addTo(this.#byTake, line.takeId, placed)
    if (!this.#byPath.get(line.path)?.includes(placed)) addTo(this.#byPath, line.path, placed)
  }
}
