import type { Article, Body } from '../../shared/model/article'
import { because } from '../../shared/model/reason'
import type { RunSummary } from '../../shared/model/rule'
import type { Take } from '../../shared/model/take'
import type { CompiledRule } from '../../shared/rules/compile'
import type { Decision, Occasion } from '../../shared/rules/decision'
import type { KnownShows } from '../../shared/rules/shows/known-shows'
import { groupBy } from '../../shared/util/collections'
import { messageOf } from '../../shared/util/errors'
import { HOUR } from '../../shared/util/units'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import type { EventLog } from '../platform/event-log'
import type { Events } from '../platform/events'
import { Serial } from '../platform/serial'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { History } from '../takes/history'
import type { Taker } from '../takes/taker'
import { type FeedArticles, groupByFeed, oldestFirst } from './feed-articles'
import { forecast, RUN_NOW } from './forecast'
import { type Matcher, type MatchOptions, RUNAWAY } from './matcher'
import { articleOf, type Planning } from './planning'
import { Recorder } from './recorder'
import type { RuleStore } from './rule-store'
import type { ShowStore } from './shows/show-store'

interface Needs {
  matcher: Matcher
  planning: Planning
  history: History
  rules: RuleStore
  showStore: ShowStore
  taker: Taker
  articles: ArticleStore
  feeds: FeedStore
  settings: SettingsStore
  log: EventLog
  events: Events
}
type Wanted = Map<Article, CompiledRule[]>

/** A feed that is being read. */
export interface Expected {
  /** Shows its new articles to the rules, if auto-download is on. Resolves once what they take is written down. */
  offer(fresh: Article[], bodies: ReadonlyMap<string, Body>): Promise<void>
  /** It has nothing more to offer. */
  end(): void
}

const isTaking = ({ outcome }: Decision): boolean => outcome === 'add' || outcome === 'notify'

export function summarise(takes: Take[]): RunSummary {
  const count = (...statuses: Take['status'][]): number =>
    takes.filter(({ status }) => statuses.includes(status)).length
  const waiting = takes.filter(({ status, dueAt }) => status === 'waiting' && dueAt !== null).length
  return { added: count('added'), failed: count('failed', 'refused'), waiting, notified: count('notified') }
}

/** Runs the rules. One run decides at a time, so each sees what the one before it reserved. */
export class Runner {
  readonly #with: Needs
  readonly #recorder: Recorder
  readonly #runs = new Serial()
  readonly #expected = new Set<Expected>()
  #nextReview: Promise<void> | null = null

  constructor(needs: Needs) {
    this.#with = needs
    this.#recorder = new Recorder(needs)
    needs.taker.onSettled(() => this.review())
    needs.settings.onChange(() => this.review())
  }

  /** Releases that come in one round of refreshes count as arriving together, whichever feed answers first. */
  expectNews(): Expected {
    const expected: Expected = {
      offer: (fresh, bodies) => this.#offer(fresh, bodies, expected),
      end: () => {
        this.#expected.delete(expected)
        if (this.#expected.size === 0 && this.#isAwaitingFeeds()) this.review()
      },
    }
    this.#expected.add(expected)
    return expected
  }

  /** Run Rules Now. With a rule's id, takes just what that rule's preview shows. */
  async runNow(ruleId?: string, chosenId?: string): Promise<RunSummary> {
    const takes = await this.#runs.run(async () => {
      const { matcher, rules, planning, showStore } = this.#with
      const only = ruleId === undefined ? null : rules.compiled(rules.get(ruleId))
      const byFeed = matcher.stored()
      const wanted = await this.#match(
        rules.enabled.filter((rule) => rule === (only ?? rule)),
        byFeed,
      )
      if (!only) return this.#recorder.record(await this.#planWith(this.#held(), wanted, byFeed, RUN_NOW))
      const study = planning.newStudy()
      const rows = await forecast(this.#with, rules.enabled, [...wanted.keys()], byFeed, {
        complete: only,
        occasion: { chosenId },
        study,
      })
      await showStore.save(study.known)
      return this.#recorder.record(rows.map((row) => row.filter(({ compiled }) => compiled === only)))
    })
    await this.settled()
    return summarise(takes)
  }

  /** Puts articles that are no news to some rules: what is stored of a missing episode, or what a search found. */
  lookThrough(
    ruleIds: string[],
    articles: Article[],
    { bodies, ...occasion }: Omit<Occasion, 'now'> & Pick<MatchOptions, 'bodies'>,
  ): Promise<Take[]> {
    return this.#runs.run(async () => {
      if (!occasion.byHand && !(await this.#isOn())) return []
      const byFeed = groupByFeed(articles.toSorted((a, b) => b.date - a.date))
      const rules = this.#with.rules.enabled.filter(({ rule }) => ruleIds.includes(rule.id))
      const wanted = await this.#match(rules, byFeed, { bodies })
      const held = this.#held().filter(({ ruleId }) => ruleIds.includes(ruleId ?? ''))
      return this.#recorder.record(await this.#planWith(held, wanted, byFeed, occasion), { bodies })
    })
  }

  /** Changes what is known of shows, between two runs, and asks the rules again about what waits. */
  async changeShows(change: (known: KnownShows) => void): Promise<void> {
    const { showStore } = this.#with
    await this.#runs.run(() => {
      const known = showStore.open()
      change(known)
      return showStore.save(known)
    })
    this.review()
  }

  /** Tries every failed take again now, however long its back-off has to run. */
  async retryFailed(since: number): Promise<void> {
    const { history } = this.#with
    const failed = history.open().filter(({ status, updatedAt }) => status === 'failed' && updatedAt < since)
    await Promise.all(failed.map((take) => history.update(take, { dueAt: Date.now() })))
    this.review()
  }

  reviewIfDue(): void {
    if (this.#isAwaitingFeeds() || this.#with.history.open().some((take) => this.#with.taker.isDue(take))) this.review()
  }

  /**
   * Asks the rules again about every take that waits or has failed, and finishes any that a crash cut short. While
   * auto-download is off, what the rules would add goes on waiting.
   */
  review(): void {
    if (this.#with.history.open().length === 0) return
    this.#nextReview ??= this.#runs
      .run(async () => {
        this.#nextReview = null
        this.#with.taker.resume()
        const isOn = await this.#isOn()
        const rows = await this.#planWith(this.#held(), new Map(), [], { byHand: false })
        await this.#recorder.record(rows.filter((row) => isOn || !row.some(isTaking)))
      })
      .catch((error) => this.#with.log.error(`The rules could not run: ${messageOf(error)}`))
  }

  /** Resolves when no take is under way and none is about to be. */
  async settled(): Promise<void> {
    do {
      await this.#with.taker.idle()
      await this.#runs.idle()
    } while (this.#nextReview || this.#with.taker.underWay > 0)
  }

  async #offer(fresh: Article[], bodies: ReadonlyMap<string, Body>, from: Expected): Promise<void> {
    const { rules, planning, showStore } = this.#with
    if (fresh.length === 0 || rules.enabled.length === 0) return
    await this.#runs.run(async () => {
      this.#expected.delete(from)
      const byFeed = groupByFeed(fresh)
      // A name is learnt from any title of a followed show, also one that is not taken and soon leaves its feed.
      const study = planning.newStudy()
      for (const { rule } of rules.enabled) if (rule.follow) study.find(rule.show, byFeed)
      await showStore.save(study.known)
      if (!(await this.#isOn())) return
      const wanted = await this.#match(rules.enabled, byFeed, { bodies })
      const involved = new Set([...wanted.values()].flat().map(({ rule }) => rule.id))
      const held = this.#held().filter(({ ruleId }) => involved.has(ruleId ?? ''))
      const rows = await this.#planWith(held, wanted, byFeed, { byHand: false, news: new Set(fresh) })
      await this.#recorder.record(rows, { logSkips: true, bodies })
    })
  }

  /** The window shows the switch as changed at once, so a change that is still being saved must count here too. */
  async #isOn(): Promise<boolean> {
    await this.#with.settings.idle()
    return this.#with.settings.current.autoDownload
  }

  #isAwaitingFeeds(): boolean {
    return this.#with.history.open().some(({ reason }) => reason?.code === 'awaiting-feeds')
  }

  /** Nothing more is heard of an article that its feed has dropped. A new one is stored only after its take. */
  #cannotBecomeFree({ reason, articleId, createdAt }: Take): boolean {
    return (
      reason?.code === 'not-freeleech' && Date.now() - createdAt > HOUR && !this.#with.articles.find(articleId ?? '')
    )
  }

  #held(): Take[] {
    return this.#with.history.open().filter(({ status, ruleId }) => status !== 'intended' && ruleId !== null)
  }

  async #match(rules: CompiledRule[], byFeed: FeedArticles[], options?: MatchOptions): Promise<Wanted> {
    const { wanted, runaways } = await this.#with.matcher.match(rules, byFeed, options)
    for (const { rule } of runaways) await this.#with.rules.switchOff(rule.id, `Switched off. ${RUNAWAY}`)
    return wanted
  }

  /**
   * Plans the held takes together with the wanted articles. A held take that its rule no longer wants stands down, and
   * one whose rule is switched off stays as it is.
   */
  async #planWith(
    held: Take[],
    wanted: Wanted,
    byFeed: FeedArticles[],
    occasion: Omit<Occasion, 'now'>,
  ): Promise<Decision[][]> {
    const { articles, rules, planning, showStore } = this.#with
    const enabled = rules.enabled
    const known = new Map([...wanted.keys()].map((article) => [article.id, article]))
    const extra: Article[] = []
    for (const [ruleId, takes] of groupBy(held, (take) => take.ruleId)) {
      const compiled = enabled.find(({ rule }) => rule.id === ruleId)
      if (!compiled && rules.find(ruleId)) continue
      const subjects = takes.map(
        (take) => known.get(take.articleId ?? '') ?? articles.find(take.articleId ?? '') ?? articleOf(take),
      )
      // Time spent waiting does not make an article too old.
      const stillWanted = compiled ? await this.#match([compiled], groupByFeed(subjects), { now: 0 }) : null
      for (const [index, article] of subjects.entries()) {
        if (!compiled || !stillWanted?.has(article)) {
          await this.#recorder.standDown(takes[index] as Take, because('no-longer-wanted'))
          continue
        }
        if (!known.has(article.id) && this.#cannotBecomeFree(takes[index] as Take)) {
          await this.#recorder.standDown(takes[index] as Take, because('never-freeleech'))
          continue
        }
        if (!known.has(article.id)) extra.push(article)
        known.set(article.id, article)
        const wanting = [...(wanted.get(article) ?? []), compiled]
        wanted.set(
          article,
          enabled.filter((rule) => wanting.includes(rule)),
        )
      }
    }
    // Takes were made oldest first, and a feed's articles are newest first.
    const candidates = new Map(
      oldestFirst(wanted, [...groupByFeed(extra.reverse()), ...byFeed]).map((one) => [one.article, one]),
    )
    const study = planning.newStudy()
    const isMoreComing = !occasion.byHand && this.#expected.size > 0
    const rows = await planning.plan(
      [...candidates.values()],
      { ...occasion, isMoreComing },
      { unstored: byFeed, study },
    )
    await showStore.save(study.known)
    return rows
  }
}
