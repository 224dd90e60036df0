import type { Item } from '../../../shared/model/article'
import type { FeedDraft } from '../../../shared/model/feed'
import { InputError, WeirError } from '../../../shared/util/errors'
import { readAddress } from '../../articles/address'
import type { Services } from '../parts'
import type { Area } from './area'

export function pipeHandlers({ pipes, reader, filtered, pageFeeds, documents, feeds }: Services): Area<'pipes'> {
  async function entriesOf({ url, access, source }: FeedDraft, id?: string): Promise<Item[]> {
    const stored = id ? pipes.originalsOf(id) : []
    if (stored.length > 0) return stored
    if (source.kind === 'filtered') return filtered.itemsOf(source.sets)
    if (source.kind === 'feed') return (await reader.find({ url: readAddress(url), access })).content.items
    const checked = await pageFeeds.check(source, access)
    return (await pageFeeds.read({ url: pageFeeds.addressOf(checked), access }, checked)).content.items
  }

  return {
    async 'pipes.try'({ id, feed, entry }) {
      const items = await entriesOf(feed, id)
      if (items.length === 0) throw new WeirError('The feed has no entries to try')
      const index =
        typeof entry === 'number'
          ? entry
          : items.findIndex(({ title }) => title.toLowerCase().includes(entry.toLowerCase()))
      const item = items[index]
      if (!item) throw new WeirError(`None of the feed’s ${items.length} entries is that one`)
      return { index, total: items.length, ...(await pipes.trial(feed, item)) }
    },

    async 'pipes.output'({ id }) {
      const feed = feeds.get(id)
      const document = await documents.ofFeed(id, documents.usualLinkOf(id))
      if (document === null) throw new InputError(`Weir does not publish ${feed.name}. Make a filtered feed of it.`)
      await documents.writeTees(feed)
      return { document }
    },
  }
}
