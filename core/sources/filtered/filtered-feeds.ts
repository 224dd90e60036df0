import type { Head, Item } from '../../../shared/model/article'
import type { Feed } from '../../../shared/model/feed'
import type { FilterPreview, FilterSource, RuleSet } from '../../../shared/model/filtered-feed'
import { InputError, WeirError } from '../../../shared/util/errors'
import { isoOrNull, MINUTE } from '../../../shared/util/units'
import { readAddress } from '../../articles/address'
import type { ArticleStore } from '../../articles/article-store'
import type { FeedStore } from '../../articles/feed-store'
import type { Pipes } from '../../filters/pipes'
import type { Site } from '../../platform/fetch/credentials'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import type { FeedReader, Reading } from '../feed/feed-reader'
import { AddressSources, siteOfSource } from './address-sources'
import { applySets, type SetsOutcome, viaOf } from './apply-sets'
import { checkCondition } from './blocks'

/** While someone types, or a neighbouring source changes, an address is not asked again. */
export const RECENT_MS = 5 * MINUTE
const PREVIEWED = 100

interface Needs {
  feeds: FeedStore
  articles: ArticleStore
  reader: FeedReader
  workers: WorkerPool
  pipes: Pipes
}

export function setsOf({ source }: Pick<Feed, 'source'>): RuleSet[] {
  return source.kind === 'filtered' ? source.sets : []
}

/** The ids of the user's own feeds that it draws on. */
export function sourceIdsOf(feed: Pick<Feed, 'source'>): string[] {
  return setsOf(feed).flatMap(({ sources }) => sources.flatMap((source) => ('feedId' in source ? source.feedId : [])))
}

/** The source stage for feeds that are made of other feeds. */
export class FilteredFeeds {
  readonly addresses: AddressSources
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
    this.addresses = new AddressSources(needs.reader)
  }

  /** The sets with their addresses made whole. Throws if anything in them does not read. */
  check(sets: RuleSet[]): RuleSet[] {
    for (const condition of sets.flatMap(({ blocks }) => blocks.flat())) checkCondition(condition)
    const checkSource = (source: FilterSource): FilterSource => {
      if ('url' in source) return { url: readAddress(source.url) }
      if (this.#with.feeds.find(source.feedId)?.source.kind === 'filtered')
        throw new InputError('A filtered feed cannot be a source')
      return source
    }
    return sets.map((set) => ({ ...set, sources: set.sources.map(checkSource) }))
  }

  async read(feed: Feed, maxAgeMs: number): Promise<Reading> {
    const { kept, rejected, answered, problems } = await this.#applySets(setsOf(feed), maxAgeMs)
    if (answered.length === 0 && problems.length > 0) throw new WeirError(problems.join('; '))
    // A source that was imported and not yet fetched has its backlog still to come.
    const settled = answered.filter((via) => !this.#with.feeds.find(via)?.skipBacklog)
    const backlog = new Set(
      sourceIdsOf(feed)
        .filter((id) => this.#with.feeds.find(id))
        .flatMap((id) =>
          this.#with.articles.of(id).articles.flatMap(({ backlog, guid }) => (backlog ? `${id} ${guid}` : [])),
        ),
    )
    return {
      isBacklog: ({ via, guid }) => backlog.has(`${via} ${guid}`),
      content: { title: feed.name, items: kept },
      // The first reading after a change of filter also clears out what only the old filter let in.
      rejected:
        feed.knownSources.length === 0 && problems.length === 0
          ? 'unlisted'
          : [...rejected, ...this.#droppedAtSource(feed)],
      knownSources: [...new Set([...feed.knownSources, ...settled])],
      problem: problems.join('; ') || undefined,
      validators: null,
      url: feed.url,
    }
  }

  async itemsOf(sets: RuleSet[]): Promise<Item[]> {
    return (await this.#applySets(this.check(sets), RECENT_MS)).kept
  }

  async preview(sets: RuleSet[]): Promise<FilterPreview> {
    const { kept, rejected, problems } = await this.#applySets(this.check(sets), RECENT_MS)
    const first = kept.slice(0, PREVIEWED).map(({ title, published }) => ({ title, published: isoOrNull(published) }))
    return { total: kept.length + rejected.length, kept: kept.length, first, problems }
  }

  /** An article's torrent is fetched as its source would fetch it: with that one's secrets, and that one's trust. */
  siteOf(feed: Feed, { via }: Head): Site | undefined {
    for (const set of setsOf(feed)) {
      const source = set.sources.find((candidate) => viaOf(candidate) === via)
      if (source) return 'url' in source ? siteOfSource(source.url, set) : this.#with.feeds.find(source.feedId)
    }
    return undefined
  }

  /** What a source's pipe filters have dropped goes from here too. */
  #droppedAtSource(feed: Feed): Head[] {
    return [...new Set(sourceIdsOf(feed))].flatMap((via) =>
      this.#with.pipes.droppedFrom(via).map((head) => ({ ...head, via })),
    )
  }

  #applySets(sets: RuleSet[], maxAgeMs: number): Promise<SetsOutcome> {
    const { feeds, articles, workers } = this.#with
    const stored = (feedId: string): Item[] =>
      articles.withBodies(articles.of(feeds.get(feedId).id).articles, (article, body) => ({ ...article, body }))
    return applySets(workers, sets, {
      nameOf: (source) => ('url' in source ? source.url : (feeds.find(source.feedId)?.name ?? 'A source')),
      itemsOf: async (source, set) =>
        'url' in source ? this.addresses.itemsOf(source, set, maxAgeMs) : stored(source.feedId),
    })
  }
}
