import { type Article, type Body, feedIdOf } from '../../shared/model/article'
import { because, type Reason } from '../../shared/model/reason'
import { requiredLiterals } from '../../shared/regex/literals'
import { type CompiledRule, readsFeed } from '../../shared/rules/compile'
import { type Circumstances, failedConditions } from '../../shared/rules/conditions'
import type { Candidate } from '../../shared/rules/plan'
import { describeReason } from '../../shared/rules/reason-words'
import { parseUnwanted, type Wanted } from '../../shared/rules/words'
import { groupBy, remember } from '../../shared/util/collections'
import { fold } from '../../shared/util/fold'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { Titles } from '../articles/titles'
import { htmlToText } from '../platform/markup/html-text'
import type { SettingsStore } from '../platform/settings/settings-store'
import { matchingTexts } from '../platform/workers/matching-texts'
import type { WorkerPool } from '../platform/workers/worker-pool'
import { TimeSlicer } from './time-slicer'

export const RUNAWAY = describeReason(because('runaway-pattern'))

const literalsOf = new WeakMap<RegExp, string[]>()

/** One feed's articles, newest first. */
export interface FeedArticles {
  feedId: string
  articles: readonly Article[]
}

/** An article that has what a rule's Must contain asks for. */
export interface Hit {
  article: Article
  /** Why Must not contain leaves the article out, if it does. */
  ruledOut: Reason | null
}

export interface MatchOptions {
  now?: number
  /** The texts of articles that are not stored yet. */
  bodies?: ReadonlyMap<string, Body>
}

/** Groups articles by their feed, keeping their order. */
export function groupByFeed(articles: Iterable<Article>): FeedArticles[] {
  return [...groupBy(articles, ({ id }) => feedIdOf(id))].map(([feedId, ofFeed]) => ({ feedId, articles: ofFeed }))
}

/** The order in which rules see articles. Those of one date go from the end of their feed to its start. */
export function oldestFirst(wanted: ReadonlyMap<Article, CompiledRule[]>, byFeed: FeedArticles[]): Candidate[] {
  const feedIds = new Set(Array.from(wanted.keys(), ({ id }) => feedIdOf(id)))
  const found = byFeed
    .filter(({ feedId }) => feedIds.has(feedId))
    .flatMap(({ articles }) => articles.filter((article) => wanted.has(article)).reverse())
  return found.sort((a, b) => a.date - b.date).map((article) => ({ article, rules: wanted.get(article) ?? [] }))
}

/** A regular expression's plain words narrow the titles down, as a rule's own words do. */
function wordsOf({ wanted, wantedPattern }: CompiledRule): Pick<Wanted, 'needles' | 'test'> | null {
  const literals = wantedPattern ? remember(literalsOf, wantedPattern, () => requiredLiterals(wantedPattern)) : []
  if (literals.length === 0) return wanted
  return { needles: literals.slice(0, 1), test: (title) => literals.every((literal) => title.includes(literal)) }
}

function hitsByWords(compiled: CompiledRule, byFeed: FeedArticles[]): Hit[] {
  const { rule, unwanted } = compiled
  const feeds = rule.feeds === 'all' ? null : new Set(rule.feeds)
  const words = wordsOf(compiled)
  const hits: Hit[] = []
  for (const { feedId, articles } of byFeed) {
    if (feeds?.has(feedId) === false) continue
    const titles = Titles.of(articles)
    for (const index of titles.having(words)) {
      hits.push({ article: articles[index] as Article, ruledOut: unwanted?.find(titles.foldedAt(index)) ?? null })
    }
  }
  return hits
}

interface Needs {
  workers: WorkerPool
  articles: ArticleStore
  settings: SettingsStore
  feeds: FeedStore
}

/** Finds the articles that meet rules' conditions. Users' regular expressions run on another thread. */
export class Matcher {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  stored(): FeedArticles[] {
    const { feeds, articles } = this.#with
    return feeds.all.map(({ id }) => ({ feedId: id, articles: articles.of(id).articles }))
  }

  circumstances({ now = Date.now(), bodies }: MatchOptions = {}): Circumstances {
    return {
      now,
      exclusions: parseUnwanted(this.#with.settings.current.exclusions),
      descriptionOf: ({ id }) => {
        const body = bodies?.get(id) ?? this.#with.articles.bodyOf(id)
        return body ? htmlToText(body.html) : null
      },
    }
  }

  /** Each rule's hits; null for a rule whose expression ran away. */
  async search(rules: CompiledRule[], byFeed: FeedArticles[]): Promise<Map<CompiledRule, Hit[] | null>> {
    const found = new Map<CompiledRule, Hit[] | null>()
    const slicer = new TimeSlicer()
    for (const compiled of rules) {
      const hits = hitsByWords(compiled, byFeed)
      found.set(compiled, hits.length > 0 && compiled.rule.useRegex ? await this.#byPatterns(compiled, hits) : hits)
      await slicer.yieldIfDue()
    }
    return found
  }

  async #byPatterns({ wantedPattern, unwantedPattern }: CompiledRule, hits: Hit[]): Promise<Hit[] | null> {
    const titles = hits.map(({ article }) => article.title)
    const [included, excluded] = await Promise.all(
      [wantedPattern, unwantedPattern].map(
        (pattern) => pattern && matchingTexts(this.#with.workers, [pattern], titles),
      ),
    )
    if (included?.[0] === null || excluded?.[0] === null) return null
    for (const index of excluded?.[0] ?? []) (hits[index] as Hit).ruledOut = because('has-unwanted-pattern')
    return included?.[0]?.map((index) => hits[index] as Hit) ?? hits
  }

  /** For each article that any rule wants, the rules that do, in order. */
  async match(
    rules: CompiledRule[],
    byFeed: FeedArticles[],
    options?: MatchOptions,
  ): Promise<{ wanted: Map<Article, CompiledRule[]>; runaways: CompiledRule[] }> {
    const given = this.circumstances(options)
    const wanted = new Map<Article, CompiledRule[]>()
    const runaways: CompiledRule[] = []
    const slicer = new TimeSlicer()
    for (const [compiled, hits] of await this.search(rules, byFeed)) {
      if (!hits) runaways.push(compiled)
      for (const { article, ruledOut } of hits ?? []) {
        if (!ruledOut && failedConditions(compiled, article, given).length === 0)
          remember(wanted, article, () => []).push(compiled)
        if (slicer.isDue) await slicer.yieldIfDue()
      }
    }
    return { wanted, runaways }
  }

  /** The first condition that the article fails, or null. */
  async whyNot(compiled: CompiledRule, article: Article): Promise<Reason | null> {
    if (!readsFeed(compiled.rule, feedIdOf(article.id))) return because('other-feed')
    const hits = (await this.search([compiled], groupByFeed([article]))).get(compiled)
    if (!hits) return because('runaway-pattern')
    const [hit] = hits
    if (!hit) return compiled.wanted?.whyNot(fold(article.title)) ?? because('lacks-pattern')
    return hit.ruledOut ?? failedConditions(compiled, article, this.circumstances())[0] ?? null
  }
}
