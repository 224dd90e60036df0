import type { Article, Body } from '../../shared/model/article'
import { because } from '../../shared/model/reason'
import type { RunSummary } from '../../shared/model/rule'
import type { Take } from '../../shared/model/take'
import type { CompiledRule } from '../../shared/rules/compile'
import { type Decision, plan } from '../../shared/rules/plan'
import { groupBy } from '../../shared/util/collections'
import { messageOf } from '../../shared/util/errors'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import type { EventLog } from '../platform/event-log'
import type { Events } from '../platform/events'
import { Serial } from '../platform/serial'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { History } from '../takes/history'
import type { Taker } from '../takes/taker'
import { forecast } from './forecast'
import type { Matcher } from './matcher'
import { type FeedArticles, groupByFeed, type MatchOptions, oldestFirst, RUNAWAY } from './matcher'
import { Recorder } from './recorder'
import type { RuleStore } from './rule-store'

interface Needs {
  matcher: Matcher
  history: History
  rules: RuleStore
  taker: Taker
  articles: ArticleStore
  feeds: FeedStore
  settings: SettingsStore
  log: EventLog
  events: Events
}
type Wanted = Map<Article, CompiledRule[]>

/** Runs the rules. One run decides at a time, so each sees what the one before it reserved. */
export class Runner {
  readonly #with: Needs
  readonly #recorder: Recorder
  readonly #runs = new Serial()
  #nextReview: Promise<void> | null = null

  constructor(needs: Needs) {
    this.#with = needs
    this.#recorder = new Recorder(needs)
    needs.taker.onSettled(() => this.review())
  }

  /** Shows new articles to the rules, if auto-download is on. Resolves once what they take is written down. */
  async offer(fresh: Article[], bodies: ReadonlyMap<string, Body>): Promise<void> {
    const { settings, rules } = this.#with
    // The window shows the switch as changed at once, so a change that is still being saved must count here too.
    await settings.idle()
    if (!settings.current.autoDownload || fresh.length === 0 || rules.enabled.length === 0) return
    await this.#runs.run(async () => {
      const byFeed = groupByFeed(fresh)
      const wanted = await this.#match(this.#with.rules.enabled, byFeed, { bodies })
      const involved = new Set([...wanted.values()].flat().map(({ rule }) => rule.id))
      const held = this.#held().filter(({ ruleId }) => involved.has(ruleId ?? ''))
      await this.#recorder.record(await this.#planWith(held, wanted, byFeed, false), { logSkips: true, bodies })
    })
  }

  /** Run Rules Now. With a rule's id, takes just what that rule's preview shows. */
  async runNow(ruleId?: string): Promise<RunSummary> {
    const takes = await this.#runs.run(async () => {
      const { matcher, rules } = this.#with
      const only = ruleId === undefined ? null : rules.compiled(rules.get(ruleId))
      const byFeed = matcher.stored()
      const wanted = await this.#match(
        rules.enabled.filter((rule) => rule === (only ?? rule)),
        byFeed,
      )
      if (!only) return this.#recorder.record(await this.#planWith(this.#held(), wanted, byFeed, true))
      const rows = await forecast(this.#with, rules.enabled, [...wanted.keys()], byFeed, { complete: only })
      return this.#recorder.record(rows.map((row) => row.filter(({ compiled }) => compiled === only)))
    })
    await this.settled()
    const count = (...statuses: Take['status'][]): number =>
      takes.filter(({ status }) => statuses.includes(status)).length
    const waiting = takes.filter(({ status, dueAt }) => status === 'waiting' && dueAt !== null).length
    return { added: count('added'), failed: count('failed', 'refused'), waiting, notified: count('notified') }
  }

  /** Tries every failed take again now, however long its back-off has to run. */
  async retryFailed(since: number): Promise<void> {
    const { history } = this.#with
    const failed = history.open().filter(({ status, updatedAt }) => status === 'failed' && updatedAt < since)
    await Promise.all(failed.map((take) => history.update(take, { dueAt: Date.now() })))
    this.review()
  }

  reviewIfDue(): void {
    if (this.#with.history.open().some((take) => this.#with.taker.isDue(take))) this.review()
  }

  /** Asks the rules again about every take that waits or has failed, and finishes any that a crash cut short. */
  review(): void {
    if (this.#with.history.open().length === 0) return
    this.#nextReview ??= this.#runs
      .run(async () => {
        this.#nextReview = null
        this.#with.taker.resume()
        await this.#recorder.record(await this.#planWith(this.#held(), new Map(), [], false))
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

  #held(): Take[] {
    return this.#with.history.open().filter(({ status, ruleId }) => status !== 'intended' && ruleId !== null)
  }

  async #match(rules: CompiledRule[], byFeed: FeedArticles[], options?: MatchOptions): Promise<Wanted> {
    const { wanted, runaways } = await this.#with.matcher.match(rules, byFeed, options)
    for (const { rule } of runaways) await this.#with.rules.switchOff(rule.id, `Switched off. ${RUNAWAY}`)
    return wanted
  }

  /** Plans the held takes together with the wanted articles. A held take that its rule no longer wants stands down. */
  async #planWith(held: Take[], wanted: Wanted, byFeed: FeedArticles[], byHand: boolean): Promise<Decision[][]> {
    const { articles, history, rules } = this.#with
    const enabled = rules.enabled
    const known = new Map([...wanted.keys()].map((article) => [article.id, article]))
    const extra: Article[] = []
    for (const [ruleId, takes] of groupBy(held, (take) => take.ruleId)) {
      const compiled = enabled.find(({ rule }) => rule.id === ruleId)
      const subjects = takes.map((take) => {
        const id = take.articleId ?? ''
        return known.get(id) ?? articles.find(id) ?? { ...take.article, id, read: false }
      })
      // Time spent waiting does not make an article too old.
      const stillWanted = compiled ? await this.#match([compiled], groupByFeed(subjects), { now: 0 }) : null
      for (const [index, article] of subjects.entries()) {
        if (!compiled || !stillWanted?.has(article)) {
          await this.#recorder.standDown(takes[index] as Take, because('no-longer-wanted'))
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
    return plan([...candidates.values()], history, { now: Date.now(), byHand })
  }
}
