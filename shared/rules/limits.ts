import type { Article } from '../model/article'
import { because } from '../model/reason'
import type { Rule } from '../model/rule'
import type { Take } from '../model/take'
import { showKey } from '../release/show-key'
import { groupBy, remember } from '../util/collections'
import { DAY } from '../util/units'
import {
  type Budget,
  countsAgainstLimits,
  isWithin,
  type Spending,
  spendingOf,
  timeTaken,
  WEEK,
  whyOver,
} from './budget'
import type { CompiledRule } from './compile'
import { episodeIn } from './conditions'
import { type Candidate, type Past, type Ruling, standby } from './decision'

export function whyNotFree({ freeleechOnly }: Rule, { freeleech }: Article): Ruling | null {
  return freeleechOnly && !freeleech ? standby(because('not-freeleech', { isStated: freeleech === false })) : null
}

/** What one rule has waiting for one feed's budget. */
interface BudgetQueue {
  bytes: number
  firstDueAt: number
  /** Of an episode's releases only one will be taken. */
  counted: Set<string>
}

/** Counts the rules' takes and the feeds' bytes: those in the history, and those that the plan has added so far. */
export class Limits {
  readonly #past: Past
  readonly #now: number
  /** For each rule, when it took what counts, oldest first, and when it will take what waits. */
  readonly #days = new Map<CompiledRule, { taken: number[]; queued: number[] }>()
  readonly #spent = new Map<Budget, Spending[]>()
  readonly #budgetQueues = new Map<string, BudgetQueue>()

  constructor(past: Past, now: number) {
    this.#past = past
    this.#now = now
  }

  /** `size` is null if it is not known before the torrent is read. */
  whyOverBudget({ rule }: CompiledRule, article: Article, size: number | null): Ruling | null {
    const budgets = rule.notifyOnly ? [] : this.#past.budgetsOf(article)
    const rulings = budgets.flatMap((budget) => whyOver(budget, this.#spentOf(budget), size) ?? [])
    const endOf = ({ outcome, dueAt = 0 }: Ruling): number => (outcome === 'standby' ? Number.MAX_VALUE : dueAt)
    const ruling = rulings.sort((a, b) => endOf(b) - endOf(a))[0] ?? null
    if (ruling?.reason.code !== 'weekly-budget' || !ruling.dueAt) return ruling
    // Each budget's worth that waits ahead of it adds a week. One that may pass them all keeps its own time.
    const { feed, budget } = ruling.reason.params
    const { bytes, firstDueAt } = this.#queueOf(rule, feed)
    return firstDueAt > ruling.dueAt ? ruling : { ...ruling, dueAt: ruling.dueAt + Math.floor(bytes / budget) * WEEK }
  }

  whyNotToday(compiled: CompiledRule): Ruling | null {
    const limit = compiled.rule.maxPerDay
    if (limit === 0) return null
    const { taken, queued } = this.#dayOf(compiled)
    if (taken.length < limit) return null
    // Its turn comes a day after that of the take which is `limit` places before it.
    const before = queued.length < limit ? taken.at(queued.length - limit) : queued.at(-limit)
    return { outcome: 'wait', reason: because('daily-limit', { limit }), dueAt: (before ?? this.#now) + DAY }
  }

  note(compiled: CompiledRule, article: Article, size: number | null, { outcome, reason, dueAt }: Ruling): void {
    if (reason.code === 'daily-limit' && dueAt) this.#dayOf(compiled).queued.push(dueAt)
    if (reason.code === 'weekly-budget' && dueAt) {
      const [queue, content] = [this.#queueOf(compiled.rule, reason.params.feed), contentOf(article)]
      if (!queue.counted.has(content)) queue.bytes += size ?? 0
      queue.counted.add(content)
      queue.firstDueAt = Math.min(queue.firstDueAt, dueAt)
    }
    if ((outcome !== 'add' && outcome !== 'notify') || reason.code === 'will-complete-magnet') return
    if (compiled.rule.maxPerDay > 0) this.#dayOf(compiled).taken.push(this.#now)
    for (const budget of outcome === 'add' ? this.#past.budgetsOf(article) : [])
      this.#spentOf(budget).push({ at: this.#now, bytes: size ?? 0, isPending: size === null })
  }

  #dayOf(compiled: CompiledRule): { taken: number[]; queued: number[] } {
    const { rule } = compiled
    const counts = (take: Take): boolean => countsAgainstLimits(take) || (rule.notifyOnly && take.status === 'notified')
    return remember(this.#days, compiled, () => {
      const times = this.#past
        .takesBy(rule.id, this.#now - DAY)
        .filter(counts)
        .map(timeTaken)
      return { taken: times.filter((at) => isWithin(DAY, at, this.#now)).sort((a, b) => a - b), queued: [] }
    })
  }

  #queueOf({ id }: Rule, feed: string): BudgetQueue {
    return remember(this.#budgetQueues, `${id} ${feed}`, () => ({ bytes: 0, firstDueAt: Infinity, counted: new Set() }))
  }

  #spentOf(budget: Budget): Spending[] {
    return remember(this.#spent, budget, () => spendingOf(budget.takes, this.#now))
  }
}

function contentOf(article: Article): string {
  const episode = episodeIn(article)
  if (!episode?.show) return article.id
  return [showKey(episode.show), episode.season, episode.numbers, episode.date, episode.pack].join('/')
}

function compareEpisodes(a: Article, b: Article): number {
  const [first, second] = [episodeIn(a), episodeIn(b)]
  return (
    (first?.season ?? 0) - (second?.season ?? 0) ||
    (first?.numbers[0] ?? 0) - (second?.numbers[0] ?? 0) ||
    (first?.date ?? '').localeCompare(second?.date ?? '')
  )
}

/** The candidates' indexes in the order of deciding. Under a limit, a show's episodes swap places to go oldest first. */
export function orderOfTurns(candidates: Candidate[], past: Past): number[] {
  const order = [...candidates.keys()]
  const limited = candidates.flatMap(({ article, rules }, index) => {
    const isLimited = rules.some(({ rule }) => rule.maxPerDay > 0) || past.budgetsOf(article).length > 0
    const episode = isLimited ? episodeIn(article) : null
    return episode?.show && episode.pack.length === 0 ? { index, article, show: showKey(episode.show) } : []
  })
  for (const episodes of groupBy(limited, ({ show }) => show).values()) {
    const sorted = episodes.toSorted((a, b) => compareEpisodes(a.article, b.article))
    for (const [at, { index }] of episodes.entries()) order[index] = sorted[at]?.index ?? index
  }
  return order
}
