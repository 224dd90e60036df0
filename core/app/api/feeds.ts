import { isDeepStrictEqual } from 'node:util'
import type { Item } from '../../../shared/model/article'
import { type Feed, type FeedDraft, type FeedView, feedDraftSchema } from '../../../shared/model/feed'
import { isoOrNull, MINUTE, plural } from '../../../shared/util/units'
import { nameFromAddress, readAddress } from '../../articles/address'
import { mergeIntoNothing } from '../../articles/merge'
import { itemView } from '../../articles/views'
import { countCaught } from '../../rules/caught'
import { oldestFirst } from '../../rules/feed-articles'
import type { FullReading } from '../../sources/source'
import { traitsOf } from '../../sources/traits'
import type { Services } from '../parts'
import type { Area } from './area'

const PREVIEWED_ARTICLES = 5
const PREVIEW_LASTS_MS = 2 * MINUTE

export function feedHandlers(services: Services): Area<'feeds' | 'search'> {
  const { searcher, tickets } = services
  const { feeds, articles, subscriptions, filtered, pageFeeds, publisher, refresher, runner, rules, matcher } = services

  function view(feed: Feed, searched = new Set(searcher.searchable())): FeedView {
    const { id, name, folder, url, refreshMinutes, enabled, error, checkedAt, source } = feed
    // Finding the copies brings their read marks together, so it comes before counting.
    const unreadCopies = articles.copies.unreadIn(id)
    const { size, unread } = articles.of(id)
    const state = { articles: size, refreshing: refresher.isRefreshing(id), checkedAt: isoOrNull(checkedAt) }
    return {
      id,
      name,
      folder,
      url,
      kind: source.kind,
      unread,
      unreadCopies,
      error,
      refreshMinutes,
      enabled,
      searchable: searched.has(feed),
      ...state,
    }
  }

  // Add feed shows a preview first, and that one fetch serves for adding it too.
  let previewed: { of: string; reading: FullReading } | null = null
  const keyOf = ({ url, access }: FeedDraft): string => JSON.stringify([url, access])

  async function countTakes(items: Item[], folder = ''): Promise<number> {
    const { ofFeed, bodies } = mergeIntoNothing(items)
    const { wanted } = await matcher.match(rules.enabled, [{ ...ofFeed, folder }], { bodies })
    const decisions = await services.planning.plan(
      oldestFirst(wanted, [ofFeed]),
      { byHand: false, news: new Set(ofFeed.articles) },
      { unstored: [ofFeed] },
    )
    return decisions.flat().filter(({ outcome }) => outcome === 'add').length
  }

  return {
    'feeds.icon': ({ id }) => services.feedIcons.of(feeds.get(id)),
    'feeds.list'() {
      const searched = new Set(searcher.searchable())
      return feeds.all.map((feed) => view(feed, searched))
    },
    'feeds.draft': ({ id }) => feedDraftSchema.parse(feeds.get(id)),

    async 'feeds.preview'({ feed, ticket }) {
      const shown = {
        of: keyOf(feed),
        reading: await tickets.run(ticket, (signal) => services.plainFeeds.find(feed, signal)),
      }
      previewed = shown
      setTimeout(() => {
        if (previewed === shown) previewed = null
      }, PREVIEW_LASTS_MS).unref()
      const { url, content } = shown.reading
      return {
        url,
        title: content.title || nameFromAddress(url),
        total: content.items.length,
        first: content.items.slice(0, PREVIEWED_ARTICLES).map((item) => itemView(item, item.body)),
        wouldTake: await countTakes(content.items, feed.folder),
        subscribedAs: feeds.withAddress(url)?.name ?? null,
      }
    },

    async 'feeds.add'({ feed, ticket }) {
      const found = previewed?.of === keyOf(feed) ? previewed.reading : undefined
      previewed = null
      return view(await tickets.run(ticket, (signal) => subscriptions.add(feed, { found, signal })))
    },
    async 'feeds.edit'({ id, changes, ticket }) {
      const { duty, weeklyBudget, folder } = feeds.get(id)
      const feed = await tickets.run(ticket, (signal) => subscriptions.edit(id, changes, signal))
      if (!isDeepStrictEqual(duty, feed.duty)) await services.taker.applyDutyOf(feed)
      if (weeklyBudget !== feed.weeklyBudget || folder !== feed.folder) runner.review()
      return view(feed)
    },
    async 'feeds.editMany'({ ids, changes }) {
      const given = Object.fromEntries(Object.entries(changes).filter(([, value]) => value !== undefined))
      await subscriptions.editMany(ids, () => given)
      runner.review()
    },
    async 'feeds.caught'({ ids, folder }) {
      const chosen = new Set(ids)
      const moved = feeds.all.map((feed) => (folder !== undefined && chosen.has(feed.id) ? { ...feed, folder } : feed))
      return { count: await countCaught(services, moved, chosen) }
    },
    'feeds.removalNotes'({ ids }) {
      const gone = new Set(ids)
      const [subject, object] = gone.size > 1 ? ['They', 'these feeds'] : ['It', 'this feed']
      const orphans = rules.all.filter(
        ({ feeds, folders }) =>
          feeds !== 'all' && feeds.length > 0 && folders.length === 0 && feeds.every((id) => gone.has(id)),
      )
      const followers = feeds.all.flatMap((feed) => {
        const { drawsOn, fetches } = traitsOf(feed)
        const isLast = !fetches && drawsOn.every((id) => gone.has(id))
        const note = `${subject} will be dropped from the filtered feed “${feed.name}”${isLast ? ', which has no other source' : ''}.`
        return !gone.has(feed.id) && drawsOn.some((id) => gone.has(id)) ? note : []
      })
      const switchedOff = `${plural(orphans.length, 'rule')} reading only ${object} will be switched off.`
      return orphans.length > 0 ? [...followers, switchedOff] : followers
    },
    'feeds.remove': ({ id }) => services.undo.removeFeeds([id]),
    'feeds.removeMany': ({ ids }) => services.undo.removeFeeds(ids),

    'feeds.propose': ({ url, access, ticket }) =>
      tickets.run(ticket, (signal) => pageFeeds.propose({ url: readAddress(url), access, signal })),
    'feeds.previewPage': ({ source, access, ticket }) =>
      tickets.run(ticket, (signal) => pageFeeds.preview(source, { access, signal }, countTakes)),
    'feeds.previewFilter': ({ sets }) => filtered.preview(sets),
    'feeds.address'({ id }) {
      const feed = feeds.get(id)
      return traitsOf(feed).isMadeByWeir ? publisher.addressOf(id) : { url: feed.url, isPublished: true }
    },

    async 'feeds.refresh'({ id, ids }) {
      const startedAt = Date.now()
      const asked = id === undefined ? ids : [id]
      const wanted = asked && new Set(asked.flatMap((one) => [one, ...traitsOf(feeds.get(one)).drawsOn]))
      const chosen = feeds.all.filter((feed) => feed.id === id || (feed.enabled && (wanted?.has(feed.id) ?? true)))
      const results = await refresher.refreshAll(chosen)
      await services.clients.catchUp()
      services.showUpkeep.catchUp()
      await runner.retryFailed(startedAt)
      return results
    },

    'search.run': ({ words, ticket }) => tickets.run(ticket, (signal) => searcher.run(words, signal)),
    'search.progress': ({ words }) => searcher.progressOf(words),
  }
}
