import { isAbsolute } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { type Collecting, collectingSchema } from '../../shared/collect'
import { check } from '../../shared/contract'
import { InputError, messageOf } from '../../shared/errors'
import { workDirOf } from '../collect/collector'
import { compileRule } from '../collect/spiders'
import { markLinksToTry } from '../full-text/link-trying'
import { expandHome } from '../paths'
import type { Services } from '../services'
import type { Area } from './area'

/** The calls for full text and collecting, and what those two add to the calls that change a feed. */
export function withPageStages(
  services: Services,
  plain: Area<'feeds'>,
): Area<'feeds' | 'fullText' | 'collect' | 'pages'> {
  const { feeds, articles, fullTexts, collector, refresher, workers } = services

  async function checked(typed: Collecting): Promise<Collecting> {
    const read = check(collectingSchema, typed)
    const collect = { ...read, output: expandHome(read.output) }
    if (!isAbsolute(collect.output) || /[\\/]$/.test(collect.output))
      throw new InputError('Collecting needs the whole path of a file, such as ~/articles/news.jsonl')
    if (collect.rules.length === 0) throw new InputError('Collecting needs at least one rule')
    for (const [index, rule] of collect.rules.entries()) {
      await compileRule(rule, `Collecting rule ${index + 1}, `, workDirOf(collect), workers).catch((error) => {
        throw new InputError(messageOf(error))
      })
    }
    return collect
  }

  return {
    ...plain,
    'feeds.add': async ({ feed }) =>
      plain['feeds.add']({ feed: { ...feed, collect: feed.collect && (await checked(feed.collect)) } }),

    async 'feeds.edit'({ id, changes }) {
      const before = feeds.get(id)
      const collect =
        changes.collect && !isDeepStrictEqual(changes.collect, before.collect) && (await checked(changes.collect))
      const view = await plain['feeds.edit']({ id, changes: { ...changes, ...(collect && { collect }) } })
      await refresher.exclusively(id, async () => {
        const feed = feeds.get(id)
        if (feed.detailsPages !== before.detailsPages) await markLinksToTry(services, feed)
        if (collect)
          await collector.queue(
            feed,
            articles.shelf(id).articles.filter(({ read }) => !read),
          )
      })
      if (collect) void collector.run([id])
      if (!isDeepStrictEqual(feeds.get(id).fullText, before.fullText)) fullTexts.catchUp(id)
      return view
    },

    async 'feeds.remove'({ id }) {
      await plain['feeds.remove']({ id })
      fullTexts.catchUp(id)
    },

    'fullText.get': ({ id }) => fullTexts.find(articles.get(id).id),
    'fullText.fetch': ({ id, again }) => fullTexts.fetch(articles.get(id), again),
    'collect.status': ({ feedId }) => collector.status(feedId),
    'pages.settled': () => Promise.all([fullTexts.idle(), collector.idle()]).then(() => {}),
  }
}
