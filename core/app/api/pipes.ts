import { LRUCache } from 'lru-cache'
import type { Item } from '../../../shared/model/article'
import type { FeedDraft } from '../../../shared/model/feed'
import { InputError, messageOf, WeirError } from '../../../shared/util/errors'
import { maskSecrets } from '../../../shared/util/secrets'
import { MINUTE } from '../../../shared/util/units'
import { type Fingerprint, fingerprintOf, recognise } from '../../articles/fingerprint'
import { checkFilters } from '../../filters/filter-check'
import type { Services } from '../parts'
import type { Area } from './area'

/** How long one fetch of a feed serves for stepping through its entries. */
const LISTING_LASTS_MS = 2 * MINUTE

export function pipeHandlers(services: Services): Area<'pipes'> {
  const { pipes, entryRecords, sources, documents, feeds } = services
  const listings = new LRUCache<string, Fingerprint[]>({ max: 4, ttl: LISTING_LASTS_MS })

  /** Why saving the filters would leave a stored entry as it is, if it would. */
  async function whyUntouched(id: string, feed: FeedDraft, item: Item): Promise<string | null> {
    if (!entryRecords.keepsRecordsOf(id)) {
      const key = JSON.stringify([id, feeds.get(id).checkedAt, feed.url, feed.access, feed.source])
      try {
        const listed = listings.get(key) ?? (await sources.of(feed).sample(feed)).map(fingerprintOf)
        listings.set(key, listed, { noUpdateTTL: true })
        if (recognise([fingerprintOf(item)], listed)[0] === -1)
          return 'saving will not change this article: it has left the feed, and a feed’s first filters get only what it still lists'
      } catch (error) {
        return `saving changes this article only if the feed still lists it, and the feed cannot be read: ${maskSecrets(messageOf(error))}`
      }
    }
    return feed.enabled ? null : 'saving changes nothing until the feed is refreshed, since it is switched off'
  }

  return {
    async 'pipes.try'({ id, feed, entry }) {
      await checkFilters(services, feed.pipes.filters, feeds.find(id ?? '')?.pipes.filters)
      const stored = id ? entryRecords.originalsOf(id) : []
      const items = stored.length > 0 ? stored : await sources.of(feed).sample(feed)
      if (items.length === 0) throw new WeirError('The feed has no entries to try')
      const index =
        typeof entry === 'number'
          ? entry
          : items.findIndex(({ title }) => title.toLowerCase().includes(entry.toLowerCase()))
      const item = items[index]
      if (!item) throw new WeirError(`None of the feed’s ${items.length} entries is that one`)
      const { isSame, ...trial } = await pipes.chainFor(feed).trial(item)
      const caveat = id && stored.length > 0 && !isSame ? await whyUntouched(id, feed, item) : null
      return { index, total: items.length, ...trial, reason: caveat ? `${trial.reason}. But ${caveat}` : trial.reason }
    },

    async 'pipes.output'({ id }) {
      const feed = feeds.get(id)
      const document = await documents.ofFeed(id, documents.usualLinkOf(id))
      if (document === null) throw new InputError(`Weir does not publish ${feed.name}. Make a filtered feed of it.`)
      await documents.write(feed)
      return { document }
    },
  }
}
