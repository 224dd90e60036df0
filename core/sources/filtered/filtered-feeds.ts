import type { Head, Item } from '../../../shared/model/article'
import type { Feed, FeedDraft } from '../../../shared/model/feed'
import type { FilterPreview, FilterSource, RuleSet } from '../../../shared/model/filtered-feed'
import { InputError, WeirError } from '../../../shared/util/errors'
import { isoOrNull, MINUTE } from '../../../shared/util/units'
import { madeAddress, readAddress } from '../../articles/address'
import type { ArticleStore } from '../../articles/article-store'
import type { FeedStore } from '../../articles/feed-store'
import { viaOf } from '../../articles/origins'
import type { Site } from '../../platform/fetch/credentials'
import { newId } from '../../platform/ids'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import type { FeedReader } from '../feed/feed-reader'
import { NEVER_FETCHED, type OfKind, type Reading, type ReadOptions, type Source, type Unfiltered } from '../source'
import { differ, traitsOf } from '../traits'
import { AddressSources, siteOfSource } from './address-sources'
import { applySets, type SetsOutcome } from './apply-sets'
import { checkCondition } from './blocks'

/** How long an address's last answer serves for previews, and for refreshes that only follow another feed. */
const RECENT_MS = 5 * MINUTE
const PREVIEWED = 100

interface Needs {
  feeds: FeedStore
  articles: ArticleStore
  reader: FeedReader
  workers: WorkerPool
  entryRecords: Unfiltered
}

type Settings = { kind: 'filtered'; sets: RuleSet[] }

/** Feeds that are made of other feeds. */
export class FilteredFeeds implements Source<Settings> {
  readonly addresses: AddressSources
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
    this.addresses = new AddressSources(needs.reader)
  }

  async read(feed: OfKind<Feed, Settings>, { isFollowUp }: ReadOptions): Promise<Reading> {
    const { feeds } = this.#with
    const { kept, rejected, answered, problems } = await this.#applySets(feed.source.sets, isFollowUp ? RECENT_MS : 0)
    if (answered.length === 0 && problems.length > 0) throw new WeirError(problems.join('; '))
    // An item is news only if its source has answered before, and does not hold it as backlog.
    for (const item of kept) item.isNews = item.isNews !== false && feed.knownSources.includes(item.via ?? '')
    // A source that was imported and not yet fetched has its backlog still to come.
    const known = answered.filter((via) => !feeds.find(via)?.skipBacklog)
    // The first reading after a change of filter also clears out what only the old filter let in.
    const isFirst = feed.knownSources.length === 0 && problems.length === 0
    return {
      content: { title: feed.name, items: kept },
      rejected: isFirst ? 'unlisted' : [...rejected, ...this.#droppedAtSource(feed)],
      knownSources: [...new Set([...feed.knownSources, ...known])],
      problem: problems.join('; ') || undefined,
      validators: null,
      url: feed.url,
    }
  }

  async sample({ source }: OfKind<FeedDraft, Settings>): Promise<Item[]> {
    return (await this.#applySets(this.#check(source.sets), RECENT_MS)).kept
  }

  async checkNew(draft: OfKind<FeedDraft, Settings>): Promise<{ draft: FeedDraft }> {
    const source = { ...draft.source, sets: this.#check(draft.source.sets) }
    return { draft: { ...draft, source, url: madeAddress(newId()), name: draft.name || 'Filtered feed' } }
  }

  async checkEdit(before: Feed, draft: OfKind<FeedDraft, Settings>): Promise<() => Partial<Feed>> {
    const edited = { ...draft, url: before.url, source: { ...draft.source, sets: this.#check(draft.source.sets) } }
    return () => ({ ...edited, ...(differ(before, edited, 'access', 'source') && NEVER_FETCHED) })
  }

  async preview(sets: RuleSet[]): Promise<FilterPreview> {
    const { kept, rejected, problems } = await this.#applySets(this.#check(sets), RECENT_MS)
    const first = kept.slice(0, PREVIEWED).map(({ title, published }) => ({ title, published: isoOrNull(published) }))
    return { total: kept.length + rejected.length, kept: kept.length, first, problems }
  }

  /** An article's links are fetched with the secrets of its source, and that source's access to the local network. */
  siteOf(feed: OfKind<Feed, Settings>, { via }: Head): Site | undefined {
    for (const set of feed.source.sets) {
      const source = set.sources.find((candidate) => viaOf(candidate) === via)
      if (source) return 'url' in source ? siteOfSource(source.url, set) : this.#with.feeds.find(source.feedId)
    }
    return undefined
  }

  /** The sets with their addresses completed. Throws if an address or a condition is invalid. */
  #check(sets: RuleSet[]): RuleSet[] {
    for (const condition of sets.flatMap(({ blocks }) => blocks.flat())) checkCondition(condition)
    const checkSource = (source: FilterSource): FilterSource | [] => {
      if ('url' in source) return { url: readAddress(source.url) }
      const feed = this.#with.feeds.find(source.feedId)
      if (feed && traitsOf(feed).isDerived) throw new InputError('A filtered feed cannot be a source')
      // The feed may have been removed while the dialog was open.
      return feed ? source : []
    }
    return sets.map((set) => ({ ...set, sources: set.sources.flatMap(checkSource) }))
  }

  /** The entries that a source's pipe filters dropped, which are removed from this feed too. */
  #droppedAtSource(feed: Feed): Head[] {
    return [...new Set(traitsOf(feed).drawsOn)].flatMap((via) =>
      this.#with.entryRecords.droppedFrom(via).map((head) => ({ ...head, via })),
    )
  }

  #applySets(sets: RuleSet[], maxAgeMs: number): Promise<SetsOutcome> {
    const { feeds, articles, workers } = this.#with
    const stored = (feedId: string): Item[] =>
      articles.itemsOf(feeds.get(feedId).id).map((item) => Object.assign(item, { isNews: !item.backlog }))
    return applySets(workers, sets, {
      nameOf: (source) => ('url' in source ? source.url : (feeds.find(source.feedId)?.name ?? 'A source')),
      itemsOf: async (source, set) =>
        'url' in source ? this.addresses.itemsOf(source, set, maxAgeMs) : stored(source.feedId),
    })
  }
}
