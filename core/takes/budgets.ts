import { feedIdOf, type Head } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'
import type { Take } from '../../shared/model/take'
import { type Budget, isOfThisWeek, type Overspending, spendingOf, WEEK, whyOver } from '../../shared/rules/budget'
import { addTo, remember } from '../../shared/util/collections'
import type { FeedStore } from '../articles/feed-store'
import { type Origin, originsOf } from '../articles/origins'
import type { History } from './history'

interface Needs {
  history: History
  feeds: FeedStore
}

const NONE: Budget[] = []

/** The feeds' weekly budgets as they stand now. What each has spent is read from the history. */
export class Budgets {
  readonly #with: Needs
  readonly #hasAny: boolean
  readonly #budgets = new Map<Feed, Budget>()
  readonly #ofArticle = new Map<string, Budget[]>()
  #origins: Map<string, Map<string, Origin>> | null = null
  #takes: Map<Feed, Take[]> | null = null

  constructor(needs: Needs) {
    this.#with = needs
    this.#hasAny = needs.feeds.all.some(({ weeklyBudget }) => weeklyBudget > 0)
  }

  /** The budgets that an article spends. Each feed's is always the same object. */
  of(articleId: string | null, head: Head): Budget[] {
    if (!this.#hasAny || articleId === null) return NONE
    return remember(this.#ofArticle, articleId, () =>
      this.#payersOf(feedIdOf(articleId), head).map((feed) =>
        remember(this.#budgets, feed, () => ({
          feed: feed.name,
          bytes: feed.weeklyBudget,
          takes: this.#takesOf(feed),
        })),
      ),
    )
  }

  /** Why a rule's take must wait after all, now that its torrent has shown its size. */
  whyOver(take: Take, size: number): Overspending | null {
    if (take.ruleId === null || take.ignoresLimits) return null
    for (const budget of this.of(take.articleId, take.article)) {
      const others = budget.takes.filter((other) => other !== take)
      const over = whyOver(budget, spendingOf(others, Date.now()), size)
      if (over) return over
    }
    return null
  }

  /** Those with a budget among the article's feed and, if that is a filtered feed, the one that it came from. */
  #payersOf(feedId: string, { via = '' }: Head): Feed[] {
    const { feeds } = this.#with
    this.#origins ??= originsOf(feeds.all)
    // `via` is itself the source's id, unless the source was given by its address.
    const ids = new Set([feedId, this.#origins.get(feedId)?.get(via)?.feedId ?? via])
    return [...ids].flatMap((id) => feeds.find(id) ?? []).filter(({ weeklyBudget }) => weeklyBudget > 0)
  }

  #takesOf(feed: Feed): Take[] {
    if (!this.#takes) {
      const now = Date.now()
      this.#takes = new Map()
      for (const take of this.#with.history.where(() => true, now - WEEK)) {
        if (take.articleId === null || !isOfThisWeek(take, now)) continue
        for (const payer of this.#payersOf(feedIdOf(take.articleId), take.article)) addTo(this.#takes, payer, take)
      }
    }
    return this.#takes.get(feed) ?? []
  }
}
