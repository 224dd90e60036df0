import { type Body, feedIdOf } from '../../shared/model/article'
import { isLimit, type Reason } from '../../shared/model/reason'
import type { Take } from '../../shared/model/take'
import { WEEK } from '../../shared/rules/budget'
import { episodeFor } from '../../shared/rules/conditions'
import { type Decision, isClaim } from '../../shared/rules/decision'
import { describeAsClause } from '../../shared/rules/reason-words'
import { DAY, HOUR } from '../../shared/util/units'
import type { FeedStore } from '../articles/feed-store'
import type { EventLog } from '../platform/event-log'
import type { Events } from '../platform/events'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { History } from '../takes/history'
import { placeByRule } from '../takes/placement'
import { isSameReason } from '../takes/stored-reason'
import type { Taker } from '../takes/taker'

/** How long a release stands by for another, or for seeders. */
const MAX_STANDBY_MS = 30 * DAY
/** The share of its wait by which a distant turn's stored time may be off. */
const TURN_LEEWAY = 1 / 5
const LIMIT_SPANS: Partial<Record<Reason['code'], number>> = { 'daily-limit': DAY, 'weekly-budget': WEEK }

interface Needs {
  history: History
  taker: Taker
  feeds: FeedStore
  settings: SettingsStore
  log: EventLog
  events: Events
}

interface Recording {
  logSkips?: boolean
  /** The texts of articles that are not stored yet. */
  bodies?: ReadonlyMap<string, Body>
}

/**
 * A limit's queue shifts with every take, and must not be rewritten whole each time. Being looked at early does no harm.
 * A turn beyond the limit's span may be off either way, since the turns before it have the whole queue looked at.
 */
function isDueAlike({ dueAt: stored }: Take, { dueAt, reason }: Decision): boolean {
  if (stored === null || dueAt === undefined) return stored === (dueAt ?? null)
  const distance = Math.min(stored, dueAt) - Date.now()
  if (distance > (LIMIT_SPANS[reason.code] ?? Infinity) && Math.abs(dueAt - stored) < distance * TURN_LEEWAY)
    return true
  return stored === dueAt || (isLimit(reason) && stored > Date.now() && stored < dueAt && dueAt - stored < HOUR)
}

/** Writes a plan's decisions into the history, and starts the takes that add a torrent. */
export class Recorder {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** Gives the takes that were made or changed. */
  async record(rows: Decision[][], { logSkips = false, bodies }: Recording = {}): Promise<Take[]> {
    const writes = rows.flatMap((row) => {
      const isClaimed = row.some(isClaim)
      const [first] = row
      const isLeft = first && !isClaimed && !first.earlier
      if (logSkips && isLeft) this.#logSkip(first.compiled.rule.name, first.article.title, first.reason)
      return row.map((decision) => this.#write(decision, isClaimed, bodies?.get(decision.article.id)))
    })
    const takes = (await Promise.all(writes)).filter((take) => take !== null)
    for (const take of takes) if (take.status === 'intended') this.#with.taker.start(take)
    return takes
  }

  async standDown(take: Take, reason: Reason): Promise<null> {
    const hasMoved = await this.#with.history.move(take, 'skipped', { reason, dueAt: null })
    if (hasMoved && take.attempts > 0) this.#logSkip(take.ruleName, take.article.title, reason)
    return null
  }

  async #write(decision: Decision, isClaimed: boolean, body?: Body): Promise<Take | null> {
    const { outcome, reason, earlier, article, compiled, dueAt = null } = decision
    const magnet = body?.magnet ?? earlier?.magnet
    if (outcome === 'add') return this.#save(decision, { status: 'intended', reason: null, dueAt: null, magnet })
    if (outcome === 'notify') {
      this.#with.log.info(`Rule ‘${compiled.rule.name}’ matched ${article.title}`)
      this.#with.events.emit({ type: 'notice', notice: { kind: 'matched', title: article.title } })
      return this.#save(decision, { status: 'notified', reason: null, dueAt: null })
    }
    const isStale = earlier !== null && Date.now() - earlier.createdAt > MAX_STANDBY_MS
    if (outcome === 'wait' || (outcome === 'standby' && !isClaimed && !isStale)) {
      const isRecorded =
        earlier !== null &&
        (earlier.status === 'failed' || (isDueAlike(earlier, decision) && isSameReason(earlier.reason, reason)))
      if (isRecorded) return null
      if (!earlier && dueAt && reason.code !== 'awaiting-size')
        this.#with.log.info(`Rule ‘${compiled.rule.name}’ holds ${article.title}: ${describeAsClause(reason)}`)
      return this.#save(decision, { status: 'waiting', reason, dueAt, magnet })
    }
    const isOpen = earlier && (earlier.status === 'waiting' || earlier.dueAt !== null)
    return isOpen ? this.standDown(earlier, reason) : null
  }

  async #save(
    { article, compiled, earlier, part, place }: Decision,
    { status, ...state }: Pick<Take, 'status' | 'reason' | 'dueAt' | 'magnet'>,
  ): Promise<Take | null> {
    const { history, feeds, settings } = this.#with
    const { rule } = compiled
    const feedName = feeds.find(feedIdOf(article.id))?.name ?? earlier?.feedName ?? null
    const placement = placeByRule(settings.current, rule, article, feedName ?? '', place?.season)
    const wasHeld = earlier?.wasHeld || state.dueAt !== null || undefined
    const fields = { ...state, ...part, article, placement, wasHeld, episode: episodeFor(compiled, article) }
    if (earlier) return (await history.move(earlier, status, fields)) ? earlier : null
    return history.add({ ...fields, status, articleId: article.id, feedName, ruleId: rule.id, ruleName: rule.name })
  }

  #logSkip(rule: string | null, title: string, reason: Reason): void {
    this.#with.log.info(`Rule ‘${rule}’ skipped ${title}: ${describeAsClause(reason)}`)
  }
}
