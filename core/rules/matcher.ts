import type { Article, Body } from '../../shared/model/article'
import { because, type Reason } from '../../shared/model/reason'
import type { RuleDraft } from '../../shared/model/rule'
import { requiredLiterals } from '../../shared/regex/literals'
import { type CompiledRule, readsFolder } from '../../shared/rules/compile'
import { type Circumstances, failedConditions } from '../../shared/rules/conditions'
import { describeReason } from '../../shared/rules/reason-words'
import { parseUnwanted, type Wanted } from '../../shared/rules/words'
import { remember } from '../../shared/util/collections'
import { fold } from '../../shared/util/fold'
import { maskNamedSecrets } from '../../shared/util/secrets'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { Titles } from '../articles/titles'
import { htmlToText } from '../platform/markup/html-text'
import type { SettingsStore } from '../platform/settings/settings-store'
import { TimeSlicer } from '../platform/time-slicer'
import { matchingTexts } from '../platform/workers/matching-texts'
import type { WorkerPool } from '../platform/workers/worker-pool'
import type { History } from '../takes/history'
import { type FeedArticles, groupByFeed } from './feed-articles'
import type { ShowStore } from './shows/show-store'
import { ShowStudy } from './shows/show-study'

export const RUNAWAY = describeReason(because('runaway-pattern'))

/** A draft's show is not stored, so the names that its preview has found are kept for the preview's next steps. */
const namesSeenBy = new WeakMap<CompiledRule, string[]>()
const literalsOf = new WeakMap<RegExp, string[]>()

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

/** A regular expression's plain words narrow the titles down, as a rule's own words do. */
function wordsOf({ wanted, wantedPattern }: CompiledRule): Pick<Wanted, 'needles' | 'literals' | 'test'> | null {
  const literals = wantedPattern ? remember(literalsOf, wantedPattern, () => requiredLiterals(wantedPattern)) : []
  if (literals.length === 0) return wanted
  return {
    needles: literals.slice(0, 1),
    literals,
    test: (title) => literals.every((literal) => title.includes(literal)),
  }
}

function hitsByWords(compiled: CompiledRule, byFeed: FeedArticles[]): Hit[] {
  const { unwanted } = compiled
  const words = wordsOf(compiled)
  const hits: Hit[] = []
  for (const { articles } of byFeed) {
    const titles = Titles.of(articles)
    for (const index of titles.having(words)) {
      hits.push({ article: articles[index] as Article, ruledOut: unwanted?.find(titles.foldedAt(index)) ?? null })
    }
  }
  return hits
}

/** Many rules search one list far sooner than a few articles from each of many feeds. Whole feeds stay apart. */
function asOneList(byFeed: FeedArticles[]): FeedArticles[] {
  const areFew = byFeed.length > 1 && byFeed.every(({ titlesKey }) => !titlesKey)
  return areFew ? [{ feedId: '', articles: byFeed.flatMap(({ articles }) => articles) }] : byFeed
}

interface Needs {
  workers: WorkerPool
  articles: ArticleStore
  settings: SettingsStore
  feeds: FeedStore
  showStore: ShowStore
  history: History
}

/** Finds the articles that meet rules' conditions. Users' regular expressions run on another thread. */
export class Matcher {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  stored(): FeedArticles[] {
    const { feeds, articles } = this.#with
    return feeds.all.map(({ id }) => articles.of(id))
  }

  /** The feeds that the rule reads, by name or through the folder that each is in now. */
  readBy(rule: RuleDraft, byFeed: FeedArticles[]): FeedArticles[] {
    const { feeds } = this.#with
    if (rule.feeds === 'all' && rule.folders.length === 0) return byFeed
    const named = new Set(rule.feeds === 'all' ? [] : rule.feeds)
    return byFeed.filter(
      ({ feedId, folder = feeds.find(feedId)?.folder ?? '' }) => named.has(feedId) || readsFolder(rule, folder),
    )
  }

  circumstances({ now = Date.now(), bodies }: MatchOptions = {}): Circumstances {
    return {
      now,
      exclusions: parseUnwanted(this.#with.settings.current.exclusions),
      descriptionOf: ({ id }) => {
        const body = bodies?.get(id) ?? this.#with.articles.bodyOf(id)
        // A rule that could match a passkey could also spell it out, letter by letter.
        return body ? maskNamedSecrets(htmlToText(body.html)) : null
      },
    }
  }

  /** Each rule's hits; null for a rule whose expression ran away. */
  async search(rules: CompiledRule[], byFeed: FeedArticles[]): Promise<Map<CompiledRule, Hit[] | null>> {
    const found = new Map<CompiledRule, Hit[] | null>()
    const slicer = new TimeSlicer()
    const together = rules.length > 1 ? asOneList(byFeed) : byFeed
    for (const compiled of rules) {
      const own = this.readBy(compiled.rule, byFeed)
      const read = own === byFeed ? together : own
      const hits = compiled.rule.show ? this.#hitsByShow(compiled, read) : hitsByWords(compiled, read)
      found.set(compiled, hits.length > 0 && compiled.rule.useRegex ? await this.#byPatterns(compiled, hits) : hits)
      await slicer.yieldIfDue()
    }
    return found
  }

  /** The show's name counts as part of each of its titles, so the rule's words find it under any spelling. */
  #hitsByShow(compiled: CompiledRule, byFeed: FeedArticles[]): Hit[] {
    const { rule, wanted, unwanted } = compiled
    return this.#ofShow(compiled, byFeed).flatMap((article) => {
      const title = fold(article.title)
      return wanted?.test(`${title} ${fold(rule.show)}`) === false
        ? []
        : { article, ruledOut: unwanted?.find(title) ?? null }
    })
  }

  #ofShow(compiled: CompiledRule, byFeed: FeedArticles[]): Article[] {
    const { show } = compiled.rule
    const study = new ShowStudy(this.#with.showStore.open(), this.#with.history)
    study.known.link(namesSeenBy.get(compiled) ?? [])
    const own = study.find(show, byFeed)
    namesSeenBy.set(compiled, study.known.of(show).names)
    return [...new Set([...own, ...this.namedInDoubt(compiled, byFeed, study)])]
  }

  /** The articles of other names that may be the followed show's, which its rule asks about. */
  namedInDoubt({ rule: { show, follow } }: CompiledRule, byFeed: FeedArticles[], study: ShowStudy): Article[] {
    if (!follow) return []
    const renamed = follow.group ? study.findRenamed(show, follow.group, byFeed, this.stored()) : []
    return [...new Set([...study.findLookAlikes(show, byFeed), ...renamed])]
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
    if (this.readBy(compiled.rule, groupByFeed([article])).length === 0) return because('other-feed')
    const hits = (await this.search([compiled], groupByFeed([article]))).get(compiled)
    if (!hits) return because('runaway-pattern')
    const [hit] = hits
    const { show } = compiled.rule
    if (!hit && show && this.#ofShow(compiled, groupByFeed([article])).length === 0)
      return because('other-show', { show })
    if (!hit) return compiled.wanted?.whyNot(fold(article.title)) ?? because('lacks-pattern')
    return hit.ruledOut ?? failedConditions(compiled, article, this.circumstances())[0] ?? null
  }
}
