import type { Article } from '../../shared/model/article'
import { takesOnce } from '../../shared/model/rule'
import type { Take } from '../../shared/model/take'
import type { CompiledRule } from '../../shared/rules/compile'
import { failedConditions, releaseOf } from '../../shared/rules/conditions'
import type { Candidate, Decision, Occasion, Past } from '../../shared/rules/decision'
import { plan } from '../../shared/rules/plan'
import { remember } from '../../shared/util/collections'
import type { FeedStore } from '../articles/feed-store'
import type { Transfers } from '../downloads/transfers/transfers'
import type { SettingsStore } from '../platform/settings/settings-store'
import { Budgets } from '../takes/budgets'
import type { History } from '../takes/history'
import { place } from '../takes/placement'
import type { FeedArticles } from './feed-articles'
import type { LibraryEpisodes } from './library/library-episodes'
import type { Matcher } from './matcher'
import type { RuleStore } from './rule-store'
import type { ShowStore } from './shows/show-store'
import { ShowStudy } from './shows/show-study'

interface Needs {
  history: History
  feeds: FeedStore
  showStore: ShowStore
  libraryEpisodes: LibraryEpisodes
  matcher: Matcher
  rules: RuleStore
  settings: SettingsStore
  transfers: Pick<Transfers, 'isFollowed'>
}

/** A take's article, as the rules can be asked about it. */
export function articleOf({ article, articleId, id }: Take): Article {
  return { ...article, id: articleId ?? id, read: false }
}

/** Gathers what the planner must know of the history and the shows, and asks it. */
export class Planning {
  readonly #with: Needs
  /** Whether a rule matches the releases that other rules took. */
  readonly #matches = new WeakMap<CompiledRule, WeakMap<Take, boolean>>()

  constructor(needs: Needs) {
    this.#with = needs
  }

  newStudy(): ShowStudy {
    return new ShowStudy(this.#with.showStore.open(), this.#with.history)
  }

  /**
   * `unstored` are the other articles at hand that no feed holds. Whatever is learnt of the shows goes into `study`,
   * and is stored only if the caller saves it.
   */
  async plan(
    candidates: Candidate[],
    occasion: Omit<Occasion, 'now'>,
    { unstored = [], study = this.newStudy() }: { unstored?: FeedArticles[]; study?: ShowStudy } = {},
  ): Promise<Decision[][]> {
    const shows = new Map<CompiledRule, Set<string>>()
    const episodes = candidates.filter(({ article, rules }) => {
      const once = rules.filter(({ rule }) => takesOnce(rule))
      for (const compiled of once)
        remember(shows, compiled, () => new Set()).add(
          compiled.rule.follow ? compiled.rule.show : releaseOf(article).show,
        )
      return once.length > 0
    })
    const followed = [...shows.keys()].filter(({ rule }) => rule.follow)
    const everywhere = followed.length > 0 ? [...this.#with.matcher.stored(), ...unstored] : []
    for (const { rule } of followed) study.find(rule.show, everywhere)
    study.read(episodes.map(({ article }) => article))
    return plan(candidates, await this.pastOf(shows, study), { ...occasion, now: Date.now() })
  }

  /** `shows` has the names of the shows that each rule will be asked about. A recent look at the library may serve. */
  async pastOf(shows: ReadonlyMap<CompiledRule, Iterable<string>>, study: ShowStudy, lookAgeMs = 0): Promise<Past> {
    const { history, settings, transfers, rules, libraryEpisodes } = this.#with
    const sought = [...shows].flatMap(([{ rule }, names]) =>
      Array.from(names, (name) => ({ rule, names: study.known.of(name).names })),
    )
    await libraryEpisodes.look(sought, lookAgeMs)
    for (const [compiled, names] of shows) {
      const takes = Array.from(names, (name) => study.factsOf(name).takes).flat()
      await this.#compare(
        compiled,
        takes.filter(({ ruleId }) => ruleId !== null && ruleId !== compiled.rule.id),
      )
    }
    const budgets = new Budgets(this.#with)
    return {
      budgetsOf: (article) => budgets.of(article.id, article),
      takesOf: (article) => history.takesOf(article),
      takesBy: (ruleId, since) => history.takesBy(ruleId, since),
      lastMatchOf: (rule) => history.lastMatchOf(rule),
      deliveryOf: (take) => history.deliveryOf(take),
      holdingOf: (take) => history.holdingOf(take),
      factsOf: (name) => study.factsOf(name),
      inLibrary: ({ rule }, { show }) => libraryEpisodes.of({ rule, names: show.names }),
      canTick: ({ rule }) => transfers.isFollowed(place(settings.current, { client: rule.client ?? undefined })),
      wouldMatch: (compiled, take) => {
        const { follow } = compiled.rule
        // To a follow, whatever was had before it began is had, and so is what a rule took that is gone since.
        const isInherited = follow !== null && (take.createdAt < follow.since || !rules.find(take.ruleId))
        return isInherited || (this.#matches.get(compiled)?.get(take) ?? false)
      },
    }
  }

  /** Which feed a release came from, and how long ago, makes no difference to whether it is had. */
  async #compare(compiled: CompiledRule, takes: Take[]): Promise<void> {
    const { matcher } = this.#with
    const known = remember(this.#matches, compiled, () => new WeakMap())
    const asked = new Map(takes.filter((take) => !known.has(take)).map((take) => [articleOf(take), take]))
    if (asked.size === 0) return
    const anywhere = { ...compiled, rule: { ...compiled.rule, feeds: 'all' as const, folders: [] } }
    const hits = (await matcher.search([anywhere], [{ feedId: '', articles: [...asked.keys()] }])).get(anywhere) ?? []
    const given = { now: 0, exclusions: null, descriptionOf: () => null }
    const matching = new Set(
      hits.flatMap(({ article, ruledOut }) =>
        ruledOut || failedConditions(compiled, article, given).length > 0 ? [] : article,
      ),
    )
    for (const [article, take] of asked) known.set(take, matching.has(article))
  }
}
