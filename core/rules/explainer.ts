import { type Article, feedIdOf } from '../../shared/model/article'
import { because, isLimit, type Reason } from '../../shared/model/reason'
import type { Rule } from '../../shared/model/rule'
import type { Placement } from '../../shared/model/take'
import type { RuleVerdict, Verdict } from '../../shared/model/verdict'
import type { CompiledRule } from '../../shared/rules/compile'
import { type Decision, isClaim } from '../../shared/rules/decision'
import { describeAdd, showReason } from '../../shared/rules/reason-words'
import { describeUnchecked, uncheckedLimits } from '../../shared/rules/unchecked-limits'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import type { Search, SearchResults } from '../articles/search-results'
import type { SettingsStore } from '../platform/settings/settings-store'
import { placeByRule } from '../takes/placement'
import { groupByFeed, oldestFirst } from './feed-articles'
import { forecast } from './forecast'
import type { Matcher } from './matcher'
import type { Planning } from './planning'
import type { RuleStore } from './rule-store'

interface Needs {
  matcher: Matcher
  planning: Planning
  rules: RuleStore
  feeds: FeedStore
  articles: ArticleStore
  searchResults: SearchResults
  settings: SettingsStore
}

/** A decision's verdict, which names any limit that the article passed for want of a value. */
function verdictOf(decision: Decision, words = showReason(decision.reason)): Verdict {
  const { outcome, compiled, article } = decision
  const unchecked = isClaim(decision) ? uncheckedLimits(compiled.rule, article) : []
  if (unchecked.length === 0) return { outcome, ...words }
  return { outcome, ...words, reason: words.reason + describeUnchecked(unchecked), unchecked }
}

/** A wait begins only when a run writes it down. */
function unlessUnheld({ outcome, reason, earlier }: Decision): Reason {
  return outcome === 'wait' && !earlier ? because('wait-not-started', { cause: reason }) : reason
}

function onResult(decision: Decision): Verdict {
  return verdictOf(decision, showReason(decision.outcome === 'add' ? because('found-by-search') : decision.reason))
}

/** Says what the rules make of an article, and why. It changes nothing. */
export class Explainer {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** Every rule's verdict on one article, in the rules' order. Its read mark plays no part, as choosing it sets that. */
  async why(article: Article): Promise<RuleVerdict[]> {
    const { matcher, rules, articles, searchResults } = this.#with
    const search = articles.findStored(article.id) ? undefined : searchResults.holding(article.id)
    const plan = await (search
      ? this.#planResults([article], search)
      : forecast(this.#with, rules.enabled, [article], matcher.stored(), { occasion: { skipsRead: false } }))
    const decisions = plan.find(([first]) => first?.article === article) ?? []
    const verdicts: RuleVerdict[] = []
    for (const rule of rules.all) {
      const decision = decisions.find(({ compiled }) => compiled.rule === rule)
      const verdict = decision && (search ? onResult(decision) : this.#explainNow(decision))
      verdicts.push({ ruleId: rule.id, rule: rule.name, ...(verdict ?? (await this.#explainMiss(rule, article))) })
    }
    return verdicts
  }

  /** For each result of a search, the verdict of the rule that matters most. Null where none matches. */
  async verdictsOnResults(results: Article[], words: string): Promise<(RuleVerdict | null)[]> {
    const plan = await this.#planResults(results, this.#with.searchResults.of(words) ?? new Map())
    const rows = new Map(plan.map((row) => [row[0]?.article, row]))
    return results.map((result) => {
      const decision = rows.get(result)?.find(isClaim) ?? rows.get(result)?.[0]
      if (!decision) return null
      return { ruleId: decision.compiled.rule.id, rule: decision.compiled.rule.name, ...onResult(decision) }
    })
  }

  /** One rule's verdict on each of some releases, which need not be stored. */
  async verdictsBy(compiled: CompiledRule, releases: Article[]): Promise<Verdict[]> {
    const { matcher, planning } = this.#with
    const byFeed = groupByFeed(releases)
    const { wanted } = await matcher.match([compiled], byFeed)
    const rows = await planning.plan(
      oldestFirst(wanted, byFeed),
      { byHand: false, fillsGaps: true },
      { unstored: byFeed },
    )
    const decisions = new Map(rows.flat().map((decision) => [decision.article, decision]))
    const verdicts: Verdict[] = []
    for (const release of releases) {
      const decision = decisions.get(release)
      verdicts.push(decision ? this.#explainNow(decision) : await this.#explainMiss(compiled.rule, release))
    }
    return verdicts
  }

  /** For the preview: what a run would do. */
  explain(decision: Decision): Verdict {
    const { outcome, reason } = decision
    if (isLimit(reason)) return verdictOf(decision)
    if (outcome !== 'add') return verdictOf(decision, showReason(unlessUnheld(decision)))
    return verdictOf(decision, { reason: describeAdd(reason, this.#placementOf(decision)), reasonCode: reason.code })
  }

  /** Results are judged as if they had all just arrived. */
  #planResults(results: Article[], search: Search): Promise<Decision[][]> {
    const byFeed = Array.from(search, ([feedId, { articles }]) => ({ feedId, articles }))
    return forecast(this.#with, this.#with.rules.enabled, results, byFeed, {
      occasion: { byHand: false, skipsRead: false, fillsGaps: false },
    })
  }

  #placementOf({ article, compiled, place }: Decision): Placement {
    const feedName = this.#with.feeds.find(feedIdOf(article.id))?.name ?? 'Feed'
    return placeByRule(this.#with.settings.current, compiled.rule, article, feedName, place?.season)
  }

  /** For Why?: a decision to add means that the article has not been added, so this says what kept it. */
  #explainNow(decision: Decision): Verdict {
    return verdictOf(
      decision,
      showReason(decision.outcome === 'add' ? this.#whyNotYet(decision) : unlessUnheld(decision)),
    )
  }

  #whyNotYet(decision: Decision): Reason {
    const { reason, earlier } = decision
    if (earlier?.status === 'failed') return because('retry-by-hand', { cause: earlier.reason })
    const { client, savePath } = this.#placementOf(decision)
    const code = this.#with.settings.current.autoDownload ? 'before-rule' : 'auto-download-off'
    return because(code, { cause: reason, client, savePath })
  }

  /** For Why?: a rule that decided nothing is broken, does not match, or is switched off. */
  async #explainMiss(rule: Rule, article: Article): Promise<Verdict> {
    const { matcher, rules } = this.#with
    const message = rules.problemOf(rule)
    const miss = message ? because('rule-problem', { message }) : await matcher.whyNot(rules.compiled(rule), article)
    return { outcome: miss ? 'miss' : 'skip', ...showReason(miss ?? because('rule-off')) }
  }
}
