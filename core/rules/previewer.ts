import { type Article, type Body, feedIdOf } from '../../shared/model/article'
import type { Reason } from '../../shared/model/reason'
import { type Rule, type RuleDraft, ruleSchema } from '../../shared/model/rule'
import type { Caught, Preview, PreviewRow, Verdict } from '../../shared/model/verdict'
import { type CompiledRule, compileRule } from '../../shared/rules/compile'
import { type Circumstances, failedConditions } from '../../shared/rules/conditions'
import { showReason } from '../../shared/rules/reason-words'
import { InputError } from '../../shared/util/errors'
import { SECOND } from '../../shared/util/units'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import type { SearchResults } from '../articles/search-results'
import { Titles } from '../articles/titles'
import type { WorkerPool } from '../platform/workers/worker-pool'
import type { Explainer } from './explainer'
import { type FeedArticles, groupByFeed } from './feed-articles'
import { forecast } from './forecast'
import type { Matcher } from './matcher'
import { type Hit, RUNAWAY } from './matcher'
import type { Planning } from './planning'
import { type Hits, newestFirst, QUICK_SAMPLE, quickHits } from './quick-hits'
import type { RuleStore } from './rule-store'
import { warnOfSilentFeeds } from './silent-feeds'

const MAX_NEAR_MISSES = 20
/** Long enough to span the pauses of someone who is writing a rule. */
const HOLD_MS = 30 * SECOND

interface Needs {
  matcher: Matcher
  planning: Planning
  rules: RuleStore
  feeds: FeedStore
  articles: ArticleStore
  searchResults: SearchResults
  explainer: Explainer
  workers: WorkerPool
}

export interface PreviewOptions {
  id?: string
  limit?: number
  quick?: boolean
  /** The article that the rule is being made from. */
  chosenId?: string
  /** Articles to judge in place of the stored ones. */
  instead?: { ofFeed: FeedArticles; bodies: ReadonlyMap<string, Body> }
}

/** Says what one rule would do, and why. It changes nothing. */
export class Previewer {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  async preview(draft: RuleDraft, { id, limit, quick, chosenId, instead }: PreviewOptions): Promise<Preview> {
    const { matcher, rules } = this.#with
    const saved = id === undefined ? undefined : rules.get(id)
    const compiled = compileRule(
      ruleSchema.parse({ id: 'draft', ...saved, ...draft, ...(instead && { feeds: 'all', folders: [] }) }),
    )
    if (!instead) await this.#loadAll()
    const byFeed = instead ? [instead.ofFeed] : this.#storedWith(chosenId)
    const { hits, sampleOf }: Partial<Hits> = quick
      ? { ...(await quickHits(matcher, compiled, byFeed)) }
      : { hits: (await matcher.search([compiled], byFeed)).get(compiled) ?? undefined }
    if (!hits) throw new InputError(RUNAWAY)

    const isSample = sampleOf !== undefined
    const given = matcher.circumstances({ bodies: instead?.bodies })
    const judged = hits.map(({ article, ruledOut }) => ({
      article,
      misses: [...(ruledOut ? [ruledOut] : []), ...failedConditions(compiled, article, given)],
    }))
    const subjects = judged.flatMap(({ article, misses }) => (misses.length === 0 ? article : []))
    // A file's articles are judged by this rule alone, as the others may not read that feed.
    const order = instead ? [compiled] : this.#orderWith(compiled)
    const plan = await forecast(this.#with, order, subjects, byFeed, {
      bodies: instead?.bodies,
      complete: compiled,
      occasion: { chosenId },
    })
    const decisions = plan.flatMap((row) => row.filter((decision) => decision.compiled === compiled)).reverse()
    const adds = decisions.filter(({ outcome }) => outcome === 'add')

    const read = matcher.readBy(compiled.rule, byFeed)
    const nearMisses = judged
      .flatMap(({ article, misses }) => (misses.length === 1 ? misses.map((reason) => ({ article, reason })) : []))
      .sort(newestFirst)
      .slice(0, MAX_NEAR_MISSES)
      .concat(isSample ? [] : lackingOneWord(compiled, await this.#unmatchedOfShow(compiled, read, hits), given))
      .sort(newestFirst)
      .slice(0, MAX_NEAR_MISSES)

    return {
      searched: read.reduce((sum, { articles }) => sum + articles.length, 0),
      matches: sampleOf?.count ?? decisions.length,
      ...(sampleOf?.isExact === false && { hasMore: true }),
      wouldAdd: isSample
        ? null
        : { count: adds.length, size: adds.reduce((sum, { article }) => sum + (article.size ?? 0), 0) },
      wouldHold: isSample ? 0 : decisions.filter(({ outcome, earlier }) => outcome === 'wait' && !earlier).length,
      warnings: warnOfSilentFeeds(compiled.rule, subjects, read, (id) => this.#with.feeds.find(id)?.name ?? 'The feed'),
      rows: await this.#rows(
        compiled,
        decisions
          .slice(0, limit)
          .map((decision) => ({ article: decision.article, ...this.#with.explainer.explain(decision) })),
      ),
      nearMisses: await this.#rows(
        compiled,
        nearMisses.map(({ article, reason }) => ({ article, outcome: 'miss', ...showReason(reason) })),
      ),
    }
  }

  /** What these rules would catch, were they saved as given. One that is switched off catches nothing. */
  async countCaught(edited: Rule[]): Promise<Caught> {
    const { matcher, rules } = this.#with
    const running = new Map(rules.enabled.map((compiled) => [compiled.rule.id, compiled]))
    for (const rule of edited)
      if (rule.enabled) running.set(rule.id, compileRule(rule))
      else running.delete(rule.id)
    const counted = new Set(edited.flatMap(({ id }) => running.get(id) ?? []))
    const byFeed = matcher.stored()
    const { wanted } = await matcher.match([...counted], byFeed)
    const order = rules.all.flatMap(({ id }) => running.get(id) ?? [])
    const plan = await forecast(this.#with, order, [...wanted.keys()], byFeed)
    const adds = plan.flat().filter(({ compiled, outcome }) => outcome === 'add' && counted.has(compiled))
    return { matches: wanted.size, wouldAdd: adds.length }
  }

  /** The next key press will need them all again. */
  #loadAll(): Promise<void> {
    const { feeds, articles } = this.#with
    const feedIds = feeds.all.map(({ id }) => id)
    articles.hold(this, feedIds, HOLD_MS)
    return articles.load(feedIds)
  }

  /** A search result that the rule is being made from is stored only once the rule is saved. */
  #storedWith(chosenId: string | undefined): FeedArticles[] {
    const chosen = this.#with.searchResults.find(chosenId ?? '')?.article
    return this.#with.matcher.stored().map((feed) => {
      const { feedId, articles } = feed
      const isAdded = chosen && feedIdOf(chosen.id) === feedId && !articles.some(({ id }) => id === chosen.id)
      return isAdded ? { feedId, articles: [chosen, ...articles].sort((a, b) => b.date - a.date) } : feed
    })
  }

  /** Where a rule that names a show may have near misses: among that show's other articles. */
  async #unmatchedOfShow(compiled: CompiledRule, read: FeedArticles[], hits: Hit[]): Promise<FeedArticles[]> {
    if (!compiled.rule.show || !compiled.wanted) return read
    const wordless = { ...compiled, wanted: null }
    const matched = new Set(hits.map(({ article }) => article))
    const ofShow = (await this.#with.matcher.search([wordless], read)).get(wordless) ?? []
    return groupByFeed(ofShow.flatMap(({ article }) => (matched.has(article) ? [] : article)))
  }

  /** The enabled rules with this one in its place, or last if it is new. */
  #orderWith(compiled: CompiledRule): CompiledRule[] {
    const { rules } = this.#with
    const enabled = new Map(rules.enabled.map((other) => [other.rule.id, other])).set(compiled.rule.id, compiled)
    return [...new Set([...rules.all.map(({ id }) => id), compiled.rule.id])].flatMap((id) => enabled.get(id) ?? [])
  }

  async #rows(
    { wanted, wantedPattern }: CompiledRule,
    judged: (Verdict & { article: Article })[],
  ): Promise<PreviewRow[]> {
    const texts = judged.map(({ article }) => article.title)
    const spans =
      wantedPattern && texts.length > 0
        ? await this.#with.workers.run('locatePattern', { pattern: wantedPattern, texts })
        : []
    return judged.map(({ article, ...verdict }, index) => ({
      title: article.title,
      take: verdict.outcome === 'add',
      ...verdict,
      articleId: article.id,
      highlights: wanted?.highlights(article.title) ?? spans[index] ?? [],
    }))
  }
}

/** Titles that would be taken if they had one more word. */
function lackingOneWord(
  compiled: CompiledRule,
  byFeed: FeedArticles[],
  given: Circumstances,
): { article: Article; reason: Reason }[] {
  const { wanted, unwanted } = compiled
  const found: { article: Article; reason: Reason }[] = []
  // The other conditions cost more than the words, so only so many titles get that far.
  let budget = QUICK_SAMPLE
  if (!wanted) return found
  for (const { articles } of byFeed) {
    const titles = Titles.of(articles)
    for (const index of titles.holding(wanted.nearNeedles)) {
      const [title, article] = [titles.foldedAt(index), articles[index] as Article]
      const reason = wanted.nearMiss(title)
      if (!reason || wanted.test(title) || unwanted?.find(title)) continue
      if (budget-- === 0) return found
      if (failedConditions(compiled, article, given).length === 0) found.push({ article, reason })
    }
  }
  return found
}
