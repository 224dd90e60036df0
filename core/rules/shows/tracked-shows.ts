import type { Article } from '../../../shared/model/article'
import { conflict } from '../../../shared/model/identity'
import { takesOnce } from '../../../shared/model/rule'
import type { Take } from '../../../shared/model/take'
import { showKey } from '../../../shared/release/show-key'
import type { CompiledRule } from '../../../shared/rules/compile'
import { questionOf } from '../../../shared/rules/shows/show-words'
import { Standing } from '../../../shared/rules/shows/standing'
import { addTo } from '../../../shared/util/collections'
import { WeirError } from '../../../shared/util/errors'
import { MINUTE } from '../../../shared/util/units'
import { digest } from '../../platform/ids'
import type { History } from '../../takes/history'
import type { Brief } from '../../takes/stored/brief'
import { type FeedArticles, groupByFeed } from '../feed-articles'
import type { Matcher } from '../matcher'
import type { Planning } from '../planning'
import type { RuleStore } from '../rule-store'
import type { ShowStore } from './show-store'

/** The list of shows is asked for at every change, and a library may be on a slow drive. */
const LIST_LOOK_AGE_MS = MINUTE

interface Needs {
  rules: RuleStore
  history: History
  showStore: ShowStore
  matcher: Matcher
  planning: Planning
}

/** A show that is followed, or that a smart rule takes among others. */
export interface Tracked {
  id: string
  name: string
  compiled: CompiledRule
}

/** Finds the shows that the rules keep track of, and how each stands. */
export class TrackedShows {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  followed(): Tracked[] {
    const { rules } = this.#with
    return rules.all.flatMap((rule) =>
      rule.follow ? { id: rule.id, name: rule.show, compiled: rules.compiled(rule) } : [],
    )
  }

  /** The followed shows first. Any other belongs to the rule that took it last. */
  all(): Tracked[] {
    const { rules, history, showStore } = this.#with
    const known = showStore.open()
    const lastTakes = new Map<string, { take: Brief; compiled: CompiledRule }>()
    for (const rule of rules.all.filter((one) => takesOnce(one) && !one.follow && !one.notifyOnly)) {
      for (const take of history.matchesOf(rule)) {
        const name = take.show
        if (name && take.createdAt >= (lastTakes.get(name)?.take.createdAt ?? 0))
          lastTakes.set(name, { take, compiled: rules.compiled(rule) })
      }
    }
    const followed = this.followed()
    const listed = new Set(followed.map(({ name }) => known.of(name)))
    const others = [...lastTakes]
      .sort(([, a], [, b]) => b.take.createdAt - a.take.createdAt)
      .flatMap(([taken, { compiled }]) => {
        const show = known.of(taken)
        const [name = taken] = show.names
        return !listed.has(show) && listed.add(show) ? { id: digest(showKey(name)), name, compiled } : []
      })
    return [...followed, ...others]
  }

  /** Only a followed show can miss an episode. Any other needs the user only for a question of its rule's. */
  mayNeedUser(): Tracked[] {
    const asking = new Set(
      this.#with.history.open().flatMap(({ reason, ruleId }) => (questionOf(reason) ? ruleId : [])),
    )
    if (asking.size === 0) return this.followed()
    return this.all().filter(({ compiled: { rule } }) => rule.follow || asking.has(rule.id))
  }

  get(id: string): Tracked {
    const found = this.followed().find((one) => one.id === id) ?? this.all().find((one) => one.id === id)
    if (!found) throw new WeirError('That show is no longer there')
    return found
  }

  /**
   * The rule that tracks a take's show: its own if that takes each episode once, or else one that follows or has taken
   * the show, or else the first smart rule that matches a stored release of it.
   */
  async ofTake({ episode, ruleId }: Take): Promise<Tracked | undefined> {
    const { rules, planning, matcher } = this.#with
    const [study, name, rule] = [planning.newStudy(), episode?.show ?? '', rules.find(ruleId)]
    if (!episode) return undefined
    if (rule && takesOnce(rule))
      return { id: rule.follow ? rule.id : '', name: rule.follow ? rule.show : name, compiled: rules.compiled(rule) }
    const isIt = (one: Tracked): boolean =>
      study.known.of(one.name) === study.known.of(name) && !conflict(one.compiled.rule.follow?.year, episode.year)
    const listed = name ? this.all().find(isIt) : undefined
    if (listed || !name) return listed
    const smart = rules.enabled.filter(({ rule }) => takesOnce(rule) && !rule.follow && !rule.notifyOnly)
    const releases = smart.length > 0 ? study.find(name, matcher.stored()) : []
    const wanting = new Set([...(await matcher.match(smart, groupByFeed(releases))).wanted.values()].flat())
    const compiled = smart.find((one) => wanting.has(one))
    return compiled && { id: '', name, compiled }
  }

  /**
   * A followed show stands by all that its rule's feeds hold of it, and by `found`. Another show's stored articles are
   * looked for only `inFull`.
   */
  async standingsOf(
    shows: Tracked[],
    { inFull = false, isList = shows.length > 1, found = [] as FeedArticles[] } = {},
  ): Promise<Standing[]> {
    const { planning, matcher } = this.#with
    const study = planning.newStudy()
    const names = new Map<CompiledRule, string[]>()
    let everywhere: FeedArticles[] | undefined
    for (const { name, compiled } of shows) {
      const { follow } = compiled.rule
      if (follow || inFull) everywhere ??= [...matcher.stored(), ...found]
      const read = follow || inFull ? (everywhere ?? []) : []
      study.find(name, matcher.readBy(compiled.rule, read))
      addTo(names, compiled, name)
    }
    const past = await planning.pastOf(names, study, isList ? LIST_LOOK_AGE_MS : 0)
    return shows.map(({ name, compiled }) => new Standing(compiled, study.factsOf(name), past))
  }

  /** All that a follow is to judge: the show's articles, and those of a look-alike or new name, which it asks about. */
  articlesFor({ compiled, facts }: Standing, found: FeedArticles[] = []): Article[] {
    const { planning, matcher } = this.#with
    return [...facts.articles, ...matcher.namedInDoubt(compiled, [...matcher.stored(), ...found], planning.newStudy())]
  }

  async standingOf(show: Tracked, found: FeedArticles[] = []): Promise<Standing> {
    return (await this.standingsOf([show], { inFull: true, found }))[0] as Standing
  }
}
