import { LRUCache } from 'lru-cache'
import type { Item } from '../../../shared/model/article'
import { accessSchema, type Validators } from '../../../shared/model/feed'
import type { FilterSource, RuleSet } from '../../../shared/model/filtered-feed'
import { WeirError } from '../../../shared/util/errors'
import { SECOND } from '../../../shared/util/units'
import type { Site } from '../../platform/fetch/credentials'
import { KeyedSerial } from '../../platform/serial'
import type { FeedReader } from '../feed/feed-reader'
import type { SourceReader } from './apply-sets'

const MAX_REMEMBERED = 100

export function siteOfSource(url: string, { userAgent }: RuleSet): Site {
  return { url, access: accessSchema.parse({ userAgent }) }
}

/** Fetches the sources that are addresses. The last answers are kept, so an unchanged source costs a 304. */
export class AddressSources {
  readonly #reader: FeedReader
  readonly #turns = new KeyedSerial()
  readonly #last = new LRUCache<string, { items: Item[] | Error; validators: Validators | null; at: number }>({
    max: MAX_REMEMBERED,
  })

  constructor(reader: FeedReader) {
    this.#reader = reader
  }

  /** An answer younger than `maxAgeMs`, a failure too, is used without asking. */
  reader(maxAgeMs = 0): SourceReader {
    return {
      nameOf: (source) => ('url' in source ? source.url : ''),
      itemsOf: (source, set) => this.itemsOf(source, set, maxAgeMs),
    }
  }

  async itemsOf(source: FilterSource, set: RuleSet, maxAgeMs: number): Promise<Item[]> {
    if (!('url' in source)) throw new WeirError('it is not an address')
    const key = `${source.url} ${set.userAgent}`
    const items = await this.#turns.run(key, async () => {
      const last = this.#last.get(key)
      if (last && performance.now() - last.at < maxAgeMs) return last.items
      const timeoutMs = set.timeoutSeconds === null ? undefined : set.timeoutSeconds * SECOND
      const answer = await this.#reader
        .read(siteOfSource(source.url, set), last?.validators ?? null, { timeoutMs })
        .then(
          ({ content, validators }) => ({ items: content?.items ?? last?.items ?? [], validators }),
          (error: Error) => ({ items: error, validators: null }),
        )
      this.#last.set(key, { ...answer, at: performance.now() })
      return answer.items
    })
    if (items instanceof Error) throw items
    return items
  }
}
