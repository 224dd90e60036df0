import { join } from 'node:path'
import * as z from 'zod'
import { DAY, HOUR } from '../../shared/util/units'
import type { Storage } from '../platform/storage/json-file'
import { ListFile } from '../platform/storage/list-file'

const LONGEST_WAIT_MS = 16 * DAY
/** A daily refresh that comes a little early still finds the day's search due. */
const SLACK_MS = HOUR
/** When every feed failed, the search is tried again this soon. */
const AFTER_FAILURE_MS = HOUR

const recordSchema = z.object({
  showId: z.string(),
  at: z.number(),
  /** The episodes that it was for. */
  wanted: z.array(z.string()),
  /** How many searches in a row have been for none but those. */
  tries: z.int(),
  hasFailed: z.boolean(),
  /** The ids of the feeds that were asked. */
  feeds: z.array(z.string()),
})
export type SearchRecord = z.infer<typeof recordSchema>

/** When each followed show was last searched for, and so when it is next due. */
export class SearchSchedule {
  readonly #file: ListFile<SearchRecord>

  constructor(storage: Storage) {
    this.#file = new ListFile(storage, join(storage.configDir, 'rss', 'searches.json'), recordSchema)
  }

  lastOf(showId: string): SearchRecord | undefined {
    return this.#file.entries.find((record) => record.showId === showId)
  }

  /** After a day, then after two, four and so on. */
  nextAfter({ at, tries, hasFailed }: SearchRecord): number {
    return at + (hasFailed ? AFTER_FAILURE_MS : Math.min(DAY * 2 ** (tries - 1), LONGEST_WAIT_MS) - SLACK_MS)
  }

  /** A gap or a feed that was not there last time makes it due at once. So does a clock that was put back. */
  isDue(showId: string, wanted: string[], feeds: string[], now: number): boolean {
    const last = this.lastOf(showId)
    if (!last || last.at > now + SLACK_MS) return true
    const known = new Set([...last.wanted, ...last.feeds])
    return [...wanted, ...feeds].some((key) => !known.has(key)) || now >= this.nextAfter(last)
  }

  /** `followed` are the ids of all the shows whose records are still of use. */
  note(record: Omit<SearchRecord, 'at' | 'tries'>, followed: ReadonlySet<string>): Promise<void> {
    const last = this.lastOf(record.showId)
    const before = new Set(last?.wanted)
    const tries = last && record.wanted.every((key) => before.has(key)) ? last.tries + Number(!record.hasFailed) : 1
    return this.#file.change((records) => [
      ...records.filter(({ showId }) => showId !== record.showId && followed.has(showId)),
      { ...record, at: Date.now(), tries },
    ])
  }
}
