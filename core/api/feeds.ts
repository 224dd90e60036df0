import { isDeepStrictEqual } from 'node:util'
import { check } from '../../shared/contract'
import { InputError, messageOf, WeirError } from '../../shared/errors'
import { type Feed, type FeedDraft, type FeedView, feedDraftSchema } from '../../shared/feed'
import { plan } from '../../shared/rules/plan'
import { maskUrl } from '../../shared/secrets'
import { isoOrNull } from '../../shared/units'
import { mergeIntoNothing } from '../articles/merge'
import { itemView } from '../articles/views'
import { nameFromAddress, readAddress } from '../feeds/address'
import type { FullReading } from '../feeds/feed-reader'
import { oldestFirst } from '../rules/matcher'
import type { Services } from '../services'
import type { Area } from './area'

const PREVIEWED_ARTICLES = 5

export function feedHandlers(services: Services): Area<'feeds'> {
  const { feeds, articles, reader, refresher, runner, rules, matcher, history, log } = services

  function view({ id, name, url, refreshMinutes, enabled, error, checkedAt }: Feed): FeedView {
    const stored = articles.shelf(id).articles
    const unread = stored.reduce((count, { read }) => count + Number(!read), 0)
    const state = { articles: stored.length, refreshing: refresher.isRefreshing(id), checkedAt: isoOrNull(checkedAt) }
    return { id, name, url, unread, error, refreshMinutes, enabled, ...state }
  }

  async function read({ url: typed, access }: FeedDraft): Promise<FullReading> {
    const url = readAddress(typed)
    return reader.find({ url, access }).catch((error) => {
      throw error instanceof InputError ? error : new WeirError(`Cannot read ${maskUrl(url)}: ${messageOf(error)}`)
    })
  }

  return {
    'feeds.list': () => feeds.all.map(view),
    'feeds.draft': ({ id }) => feedDraftSchema.parse(feeds.get(id)),

    async 'feeds.preview'({ feed }) {
      const { url, content } = await read(feed)
      const { stack, bodies } = mergeIntoNothing(content.items)
      const { wanted } = await matcher.match(rules.enabled, [stack], { bodies })
      const decisions = plan(oldestFirst(wanted, [stack]), history, { now: Date.now(), byHand: false })
      return {
        url,
        title: content.title || nameFromAddress(url),
        total: content.items.length,
        first: content.items.slice(0, PREVIEWED_ARTICLES).map((item) => itemView(item, item.body)),
        wouldTake: decisions.flat().filter(({ outcome }) => outcome === 'add').length,
        subscribedAs: feeds.withAddress(url)?.name ?? null,
      }
    },

    async 'feeds.add'({ feed: draft }) {
      feeds.refuseDuplicate(readAddress(draft.url))
      const reading = await read(draft)
      const name = draft.name || reading.content.title || nameFromAddress(reading.url)
      const [feed] = (await feeds.add([{ ...draft, name, url: reading.url }])) as [Feed]
      log.info(`Added feed ${name}`)
      await refresher.refresh(feed, reading)
      return view(feeds.get(feed.id))
    },

    async 'feeds.edit'({ id, changes }) {
      const before = feeds.get(id)
      const draft = check(feedDraftSchema, { ...before, ...changes })
      const url = draft.url === before.url ? before.url : readAddress(draft.url)
      const isRepointed = url !== before.url || !isDeepStrictEqual(draft.access, before.access)
      const fresh = isRepointed && { validators: null, failures: 0, error: null, checkedAt: null }
      return view(await feeds.edit(id, { ...draft, url, name: draft.name || before.name, ...fresh }))
    },

    async 'feeds.remove'({ id }) {
      const { name } = feeds.get(id)
      await refresher.exclusively(id, async () => {
        await rules.forgetFeed(id)
        await feeds.remove(id)
        await articles.remove(id)
      })
      log.info(`Removed feed ${name}`)
    },

    async 'feeds.refresh'({ id }) {
      const startedAt = Date.now()
      const chosen = id === undefined ? feeds.all.filter(({ enabled }) => enabled) : [feeds.get(id)]
      const results = await Promise.all(chosen.map((feed) => refresher.refresh(feed)))
      await runner.retryFailed(startedAt)
      return results
    },
  }
}
