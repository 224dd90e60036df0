import { type Article, type Body, feedIdOf } from '../../shared/article'
import { groupBy, remember } from '../../shared/collections'
import { type CompiledRule, readsFeed } from '../../shared/rules/compile'
import { type Circumstances, failedConditions } from '../../shared/rules/conditions'
import { fold } from '../../shared/rules/fold'
import type { Candidate } from '../../shared/rules/plan'
import { parseUnwanted } from '../../shared/rules/words'
import { Titles } from '../articles/titles'
import { htmlToText } from '../parse/html-text'
import type { Services } from '../services'
import { Breather } from './breather'

export const RUNAWAY = 'Its regular expression ran too long and was stopped'

/** One feed's articles, newest first. */
export interface Stack {
  feedId: string
  articles: readonly Article[]
}

/** An article that has what a rule's Must contain asks for. */
export interface Hit {
  article: Article
  /** What Must not contain has against it. */
  ruledOut: string | null
}

export interface MatchOptions {
  now?: number
  /** The texts of articles that are not stored yet. */
  bodies?: ReadonlyMap<string, Body>
}

/** Articles in one order, as stacks. */
export function stacksOf(articles: Iterable<Article>): Stack[] {
  return [...groupBy(articles, ({ id }) => feedIdOf(id))].map(([feedId, ofFeed]) => ({ feedId, articles: ofFeed }))
}

/** The order in which rules see articles. Those of one date go from the end of their feed to its start. */
export function oldestFirst(wanted: ReadonlyMap<Article, CompiledRule[]>, stacks: Stack[]): Candidate[] {
  const feedIds = new Set(Array.from(wanted.keys(), ({ id }) => feedIdOf(id)))
  const found = stacks
    .filter(({ feedId }) => feedIds.has(feedId))
    .flatMap(({ articles }) => articles.filter((article) => wanted.has(article)).reverse())
  return found.sort((a, b) => a.date - b.date).map((article) => ({ article, rules: wanted.get(article) ?? [] }))
}

/** Finds the articles that meet rules' conditions. Users' regular expressions run on another thread. */
export class Matcher {
  readonly #with: Pick<Services, 'workers' | 'articles' | 'settings' | 'feeds'>

  constructor(needs: Pick<Services, 'workers' | 'articles' | 'settings' | 'feeds'>) {
    this.#with = needs
  }

  stored(): Stack[] {
    const { feeds, articles } = this.#with
    return feeds.all.map(({ id }) => ({ feedId: id, articles: articles.shelf(id).articles }))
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
  async search(rules: CompiledRule[], stacks: Stack[]): Promise<Map<CompiledRule, Hit[] | null>> {
    const read = stacks.filter(
      ({ feedId, articles }) => articles.length > 0 && rules.some(({ rule }) => readsFeed(rule, feedId)),
    )
    const titles = read.map(({ articles }) => Titles.of(articles))
    const patterns = rules.flatMap((rule) => [rule.wantedPattern ?? [], rule.unwantedPattern ?? []].flat())
    const groups = titles.map(({ joined }) => joined)
    const answers =
      patterns.length > 0 && read.length > 0 ? await this.#with.workers.run('testPatterns', { patterns, groups }) : []
    const matching = new Map(patterns.map((pattern, index) => [pattern, answers[index]]))

    const found = new Map<CompiledRule, Hit[] | null>()
    const breather = new Breather()
    for (const compiled of rules) {
      const { rule, wanted, unwanted, wantedPattern, unwantedPattern } = compiled
      const [included, excluded] = [wantedPattern, unwantedPattern].map((pattern) =>
        pattern ? matching.get(pattern) : undefined,
      )
      const feeds = rule.feeds === 'all' ? null : new Set(rule.feeds)
      const hits: Hit[] = []
      for (const [group, { feedId, articles }] of read.entries()) {
        const ofFeed = titles[group]
        if (!ofFeed || feeds?.has(feedId) === false) continue
        const barred = excluded && new Set(excluded[group])
        for (const index of included?.[group] ?? ofFeed.having(wanted)) {
          const ruledOut = barred?.has(index) ? 'Matches Must not contain' : unwanted?.find(ofFeed.foldedAt(index))
          hits.push({ article: articles[index] as Article, ruledOut: ruledOut ?? null })
        }
      }
      found.set(compiled, included === null || excluded === null ? null : hits)
      await breather.breathe()
    }
    return found
  }

  /** For each article that any rule wants, the rules that do, in order. */
  async match(
    rules: CompiledRule[],
    stacks: Stack[],
    options?: MatchOptions,
  ): Promise<{ wanted: Map<Article, CompiledRule[]>; runaways: CompiledRule[] }> {
    const given = this.circumstances(options)
    const wanted = new Map<Article, CompiledRule[]>()
    const runaways: CompiledRule[] = []
    const breather = new Breather()
    for (const [compiled, hits] of await this.search(rules, stacks)) {
      if (!hits) runaways.push(compiled)
      for (const { article, ruledOut } of hits ?? []) {
        if (!ruledOut && failedConditions(compiled, article, given).length === 0)
          remember(wanted, article, () => []).push(compiled)
        if (breather.isDue) await breather.breathe()
      }
    }
    return { wanted, runaways }
  }

  /** The first condition that the article fails, or null. */
  async whyNot(compiled: CompiledRule, article: Article): Promise<string | null> {
    if (!readsFeed(compiled.rule, feedIdOf(article.id))) return 'It does not read this feed'
    const hits = (await this.search([compiled], stacksOf([article]))).get(compiled)
    if (!hits) return RUNAWAY
    const [hit] = hits
    if (!hit) return compiled.wanted?.whyNot(fold(article.title)) ?? 'Does not match Must contain'
    return hit.ruledOut ?? failedConditions(compiled, article, this.circumstances())[0] ?? null
  }
}
