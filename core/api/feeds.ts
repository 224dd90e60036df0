import { isDeepStrictEqual } from 'node:util'
import type { Item } from '../../shared/article'
import { check } from '../../shared/contract'
import { InputError, messageOf, WeirError } from '../../shared/errors'
import { type Feed, type FeedDraft, type FeedView, feedDraftSchema } from '../../shared/feed'
import type { PageSource } from '../../shared/page-feed'
import { plan } from '../../shared/rules/plan'
import { maskUrl } from '../../shared/secrets'
import { isoOrNull, MINUTE } from '../../shared/units'
import { mergeIntoNothing } from '../articles/merge'
import { itemView } from '../articles/views'
import { madeAddress, nameFromAddress, readAddress } from '../feeds/address'
import type { FullReading, Reading } from '../feeds/feed-reader'
import { sourceIdsOf } from '../filtered/filtered-feeds'
import { newId } from '../ids'
import { oldestFirst } from '../rules/matcher'
import { listingKey } from '../scrape/page-feeds'
import type { Services } from '../services'
import type { Area } from './area'

const PREVIEWED_ARTICLES = 5
const PREVIEW_LASTS_MS = 2 * MINUTE

const isRefiltered = (before: Feed, after: Feed): boolean => !isDeepStrictEqual(before.pipes, after.pipes)

function checkOutputFilters({ source, pipes }: FeedDraft): void {
  if (source.kind === 'feed' && pipes.output.length > 0)
    throw new InputError('Output filters are for a feed that Weir publishes. Make a filtered feed of this one.')
}

export function feedHandlers(services: Services): Area<'feeds'> {
  const { feeds, articles, reader, filtered, pageFeeds, publisher, refresher, runner, rules, matcher, history, log } =
    services

  function view({ id, name, url, refreshMinutes, enabled, error, checkedAt, source }: Feed): FeedView {
    const stored = articles.shelf(id).articles
    const unread = stored.reduce((count, { read }) => count + Number(!read), 0)
    const state = { articles: stored.length, refreshing: refresher.isRefreshing(id), checkedAt: isoOrNull(checkedAt) }
    return { id, name, url, kind: source.kind, unread, error, refreshMinutes, enabled, ...state }
  }

  // Add feed shows a preview first, and that one fetch serves for adding it too.
  let previewed: { of: string; reading: FullReading } | null = null
  const keyOf = ({ url, access }: FeedDraft): string => JSON.stringify([url, access])

  async function read({ url: typed, access }: FeedDraft): Promise<FullReading> {
    const url = readAddress(typed)
    return reader.find({ url, access }).catch((error) => {
      throw error instanceof InputError ? error : new WeirError(`Cannot read ${maskUrl(url)}: ${messageOf(error)}`)
    })
  }

  async function countTakes(items: Item[]): Promise<number> {
    const { stack, bodies } = mergeIntoNothing(items)
    const { wanted } = await matcher.match(rules.enabled, [stack], { bodies })
    const decisions = plan(oldestFirst(wanted, [stack]), history, { now: Date.now(), byHand: false })
    return decisions.flat().filter(({ outcome }) => outcome === 'add').length
  }

  function checked(source: Feed['source']): Feed['source'] {
    return source.kind === 'filtered' ? { ...source, sets: filtered.check(source.sets) } : source
  }

  async function subscribe(draft: FeedDraft, read?: () => Promise<Reading>): Promise<FeedView> {
    const [feed] = (await feeds.add([draft])) as [Feed]
    log.info(`Added feed ${feed.name}`)
    await refresher.refresh(feed, read)
    return view(feeds.get(feed.id))
  }

  async function addPageFeed(draft: FeedDraft, typed: PageSource): Promise<FeedView> {
    const source = await pageFeeds.check(typed, draft.access)
    const url = pageFeeds.addressOf(source)
    feeds.refuseDuplicate(url)
    const reading = await pageFeeds.read({ url, access: draft.access }, source).catch((error) => {
      throw new WeirError(`Cannot read ${maskUrl(url)}: ${messageOf(error)}`)
    })
    const name = draft.name || reading.content.title || nameFromAddress(url)
    return subscribe({ ...draft, name, url, source }, async () => reading)
  }

  /** A listing that is unchanged stays known, so what it gained while a cookie was stale is still news. */
  async function editPageFeed(before: Feed, draft: FeedDraft, typed: PageSource): Promise<FeedView> {
    const { id } = before
    const isMoved = draft.url !== before.url
    const listings = typed.listings.map((listing, at) =>
      at === 0 && isMoved ? { ...listing, url: draft.url } : listing,
    )
    const source = await pageFeeds.check({ ...typed, listings }, draft.access)
    const isRepointed = !isDeepStrictEqual([draft.access, source], [before.access, before.source])
    const keys = source.listings.map((listing) => listingKey(listing, source))
    const edited = await refresher.exclusively(id, () =>
      feeds.edit(id, {
        ...draft,
        url: isRepointed ? pageFeeds.addressOf(source, id) : before.url,
        source,
        name: draft.name || before.name,
        knownSources: feeds.get(id).knownSources.filter((key) => keys.includes(key)),
      }),
    )
    if ((isRepointed || isRefiltered(before, edited)) && edited.enabled) await refresher.refresh(edited)
    return view(feeds.get(id))
  }

  return {
    'feeds.list': () => feeds.all.map(view),
    'feeds.draft': ({ id }) => feedDraftSchema.parse(feeds.get(id)),

    async 'feeds.preview'({ feed }) {
      const shown = { of: keyOf(feed), reading: await read(feed) }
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
        wouldTake: await countTakes(content.items),
        subscribedAs: feeds.withAddress(url)?.name ?? null,
      }
    },

    async 'feeds.add'({ feed: draft }) {
      checkOutputFilters(draft)
      if (draft.source.kind === 'page') return addPageFeed(draft, draft.source)
      if (draft.source.kind === 'filtered') {
        return subscribe({
          ...draft,
          url: madeAddress(newId()),
          name: draft.name || 'Filtered feed',
          source: checked(draft.source),
        })
      }
      feeds.refuseDuplicate(readAddress(draft.url))
      const reading = previewed?.of === keyOf(draft) ? previewed.reading : await read(draft)
      previewed = null
      const name = draft.name || reading.content.title || nameFromAddress(reading.url)
      return subscribe({ ...draft, name, url: reading.url }, async () => reading)
    },

    async 'feeds.edit'({ id, changes }) {
      const before = feeds.get(id)
      const draft = check(feedDraftSchema, { ...before, ...changes })
      checkOutputFilters(draft)
      if (draft.source.kind !== before.source.kind) throw new InputError('A feed cannot become another kind of feed')
      if (draft.source.kind === 'page') return editPageFeed(before, draft, draft.source)
      const source = checked(draft.source)
      const url = draft.url === before.url || source.kind === 'filtered' ? before.url : readAddress(draft.url)
      const isRepointed = !isDeepStrictEqual([url, draft.access, source], [before.url, before.access, before.source])
      const fresh = isRepointed && { validators: null, failures: 0, error: null, checkedAt: null, knownSources: [] }
      const edited = await feeds.edit(id, { ...draft, url, source, name: draft.name || before.name, ...fresh })
      if (((isRepointed && source.kind === 'filtered') || isRefiltered(before, edited)) && edited.enabled)
        await refresher.refresh(edited)
      return view(feeds.get(id))
    },

    'feeds.propose': ({ url, access }) => pageFeeds.propose({ url: readAddress(url), access }),
    'feeds.previewPage': ({ source, access }) => pageFeeds.preview(source, access, countTakes),
    'feeds.previewFilter': ({ sets }) => filtered.preview(sets),
    'feeds.address'({ id }) {
      const { source, url } = feeds.get(id)
      return source.kind === 'feed' ? { url, isPublished: true } : publisher.addressOf(id)
    },

    async 'feeds.remove'({ id }) {
      const { name } = feeds.get(id)
      await refresher.exclusively(id, async () => {
        await rules.forgetFeed(id)
        await feeds.remove(id)
        await articles.remove(id)
        await services.pipes.forget(id)
      })
      log.info(`Removed feed ${name}`)
    },

    async 'feeds.refresh'({ id }) {
      const startedAt = Date.now()
      const sourceIds = id === undefined ? null : sourceIdsOf(feeds.get(id))
      const chosen = feeds.all.filter(
        (feed) => feed.id === id || (feed.enabled && (sourceIds?.includes(feed.id) ?? true)),
      )
      // Filtered feeds go last, so that they find their sources under way and wait for them.
      const inOrder = chosen.toSorted(
        (a, b) => Number(a.source.kind === 'filtered') - Number(b.source.kind === 'filtered'),
      )
      const results = await Promise.all(inOrder.map((feed) => refresher.refresh(feed)))
      // So that one which drew on a feed just refreshed has caught up too.
      await Promise.all(
        feeds.all.flatMap((feed) =>
          feed.source.kind === 'filtered' && refresher.isRefreshing(feed.id) ? refresher.refresh(feed) : [],
        ),
      )
      await services.clients.catchUp()
      await runner.retryFailed(startedAt)
      return results
    },
  }
}
