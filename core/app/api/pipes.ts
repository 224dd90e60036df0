import { InputError, WeirError } from '../../../shared/util/errors'
import type { Services } from '../parts'
import type { Area } from './area'

export function pipeHandlers({ pipes, entryRecords, sources, documents, feeds }: Services): Area<'pipes'> {
  return {
    async 'pipes.try'({ id, feed, entry }) {
      const stored = id ? entryRecords.originalsOf(id) : []
      const items = stored.length > 0 ? stored : await sources.of(feed).sample(feed)
      if (items.length === 0) throw new WeirError('The feed has no entries to try')
      const index =
        typeof entry === 'number'
          ? entry
          : items.findIndex(({ title }) => title.toLowerCase().includes(entry.toLowerCase()))
      const item = items[index]
      if (!item) throw new WeirError(`None of the feed’s ${items.length} entries is that one`)
      return { index, total: items.length, ...(await pipes.chainFor(feed).trial(item)) }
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
