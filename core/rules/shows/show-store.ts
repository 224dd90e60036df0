import { join } from 'node:path'
import { type Show, showSchema } from '../../../shared/model/show'
import { KnownShows } from '../../../shared/rules/shows/known-shows'
import type { Events } from '../../platform/events'
import type { Storage } from '../../platform/storage/json-file'
import { ListFile } from '../../platform/storage/list-file'

/** The shows of which more is known than one name. */
export class ShowStore {
  readonly #file: ListFile<Show>
  readonly #events: Events

  constructor({ storage, events }: { storage: Storage; events: Events }) {
    this.#file = new ListFile(storage, join(storage.configDir, 'rss', 'shows.json'), showSchema)
    this.#events = events
  }

  /** A copy to learn into. */
  open(): KnownShows {
    return new KnownShows(this.#file.entries)
  }

  /** Only within a run of the rules, so that no other copy is opened and saved meanwhile. */
  async save(known: KnownShows): Promise<void> {
    if (!known.hasChanged) return
    await this.#file.change(() => known.all)
    this.#events.changed('shows')
  }
}
