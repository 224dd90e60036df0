import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { writeFile } from 'atomically'
import type { Feed } from '../../shared/model/feed'
import type { PipeFilter } from '../../shared/model/pipe-filter'
import { WeirError } from '../../shared/util/errors'
import type { EventLog } from '../platform/event-log'
import { digest } from '../platform/ids'
import { expandHome } from '../platform/paths'
import { diskCause } from '../platform/storage/disk-errors'
import type { Storage } from '../platform/storage/json-file'
import type { FilterRunner } from './filter-runner'
import { failureOf, Round } from './filter-runner'
import { signatureOf } from './locate'

interface Needs {
  storage: Storage
  filterRunner: FilterRunner
  log: EventLog
}

/** Puts a published feed's whole document through its output filters. */
export class OutputFilters {
  readonly #with: Needs
  /** The last result for each feed, so that a reader who asks again starts no program. */
  readonly #last = new Map<string, { of: string; result: Promise<string> }>()

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** The document after the feed's output filters. */
  apply(feed: Feed, document: string): Promise<string> {
    const filters = feed.pipes.output.filter(({ tee }) => !tee)
    return filters.length === 0 ? Promise.resolve(document) : this.#once(feed.id, feed, filters, document)
  }

  async writeTees(feed: Feed, document: string): Promise<void> {
    const { output } = feed.pipes
    const filters = output.slice(0, output.findLastIndex(({ tee }) => tee) + 1)
    const key = `${feed.id} tees`
    if (filters.some(({ tee }) => tee && !existsSync(this.#pathOf(tee)))) this.#last.delete(key)
    await this.#once(key, feed, filters, document)
  }

  #pathOf(tee: string): string {
    return resolve(join(this.#with.storage.configDir, 'output'), expandHome(tee))
  }

  #once(key: string, feed: Feed, filters: PipeFilter[], document: string): Promise<string> {
    const of = signatureOf(filters, this.#with.storage.configDir) + digest(document)
    const last = this.#last.get(key)
    if (last?.of === of) return last.result
    const result = this.#run(feed, filters, document)
    this.#last.set(key, { of, result })
    result.catch(() => this.#last.delete(key))
    return result
  }

  async #run({ name }: Feed, filters: PipeFilter[], input: string): Promise<string> {
    const { filterRunner, log } = this.#with
    const round = new Round()
    let document = input
    try {
      for (const filter of filters) {
        const output = await filterRunner.run(filter, document, 'document', round)
        if (!output) throw failureOf(filter, 'printed nothing')
        if (!filter.tee) document = output
        else await this.#save(this.#pathOf(filter.tee), output)
      }
      return document
    } finally {
      for (const message of round.stderr) log.error(`Feed ${name}, output filter ${message}`)
    }
  }

  #save(path: string, text: string): Promise<void> {
    return writeFile(path, text).catch((error) => {
      throw new WeirError(`cannot save ${path}: ${diskCause(error)}`)
    })
  }
}
