import { because } from '../../shared/model/reason'
import type { Take, TakeStatus } from '../../shared/model/take'
import { describeAsClause, describeReason } from '../../shared/rules/reason-words'
import type { ArticleStore } from '../articles/article-store'
import type { FeedStore } from '../articles/feed-store'
import { reasonOf } from '../downloads/transfers/refusals'
import type { Gain } from '../downloads/transfers/second-source'
import type { Transfer } from '../downloads/transfers/transfer-store'
import type { Transfers } from '../downloads/transfers/transfers'
import type { EventLog } from '../platform/event-log'
import type { Events } from '../platform/events'
import { Budgets } from './budgets'
import type { Changes, History } from './history'
import { afterFailure } from './retry-policy'
import { isSameReason, maskReason } from './stored-reason'

export interface Needs {
  history: History
  transfers: Transfers
  feeds: FeedStore
  articles: ArticleStore
  log: EventLog
  events: Events
}

export async function confirm(needs: Needs, take: Take, transfer: Transfer): Promise<void> {
  const { transfers, log, events } = needs
  const isFollowed = transfers.isFollowed(transfer)
  const unverified = transfer.size === null && isFollowed
  const [ending, size] = [isFollowed ? null : ('handed-over' as const), transfer.size ?? take.size]
  if (!(await settle(needs, take, 'added', { reason: null, unverified, ending, size }))) return
  log.info(`${subjectOf(take)} added ${objectOf(take)}`)
  if (take.ruleId) events.emit({ type: 'notice', notice: { kind: 'added', title: take.article.title } })
}

export async function confirmDuplicate(needs: Needs, take: Take, gain: Gain): Promise<void> {
  const reason = because('duplicate', gain)
  if (await settle(needs, take, 'duplicate', { reason }))
    needs.log.info(`${subjectOf(take)} did not add ${objectOf(take)}: ${describeAsClause(reason)}`)
}

/** Records how an attempt ended and marks the article read. False if the take was refused meanwhile. */
export async function settle(needs: Needs, take: Take, status: TakeStatus, changes: Changes): Promise<boolean> {
  const { history, articles } = needs
  const settled = { ...changes, attempts: take.attempts + 1, dueAt: null, failingSince: null }
  const hasMoved = await history.move(take, status, settled)
  if (hasMoved) articles.mark(articles.findAll([take.articleId ?? '']), true)
  return hasMoved
}

/** The planner went by the size that the feed stated, if any. True if the real one has sent the take back to wait. */
export async function holdIfOverBudget(needs: Needs, take: Take, size: number): Promise<boolean> {
  const { history, log } = needs
  if (take.size === size || new Budgets(needs).of(take.articleId, take.article).length === 0) return false
  // Written first, so that of two takes that learn their sizes together, at least one sees the other's.
  await history.update(take, { size })
  const over = new Budgets(needs).whyOver(take, size)
  if (!over) return false
  const { reason, dueAt = null } = over
  if (!(await history.move(take, 'waiting', { reason, dueAt, unverified: false, wasHeld: true }))) return false
  log.info(`${subjectOf(take)} holds ${objectOf(take)}: ${describeAsClause(reason)}`)
  return true
}

export async function fail(needs: Needs, take: Take, error: unknown): Promise<void> {
  const { history, log, events } = needs
  const reason = maskReason(reasonOf(error))
  const isNews = !isSameReason(take.reason, reason) || take.attempts === 0
  const { status, dueAt, failingSince } = afterFailure(take, error, Date.now())
  const isFirst = take.failingSince === null
  const changes = { reason, dueAt, failingSince, attempts: take.attempts + 1, unverified: false }
  if (!(await history.move(take, status, changes))) return

  const outlook = status === 'refused' ? '' : dueAt ? '. It will be tried again' : '. Given up; History has Retry'
  if (isNews || !dueAt)
    log.error(
      `${subjectOf(take)} ${status === 'refused' ? 'refused' : 'could not add'} ${objectOf(take)}: ${describeReason(reason)}${outlook}`,
    )
  if (isFirst || !dueAt) events.emit({ type: 'notice', notice: { kind: 'failed', title: take.article.title } })
}

function subjectOf({ ruleName }: Take): string {
  return ruleName === null ? 'Weir' : `Rule ‘${ruleName}’`
}

function objectOf({ article, feedName }: Take): string {
  return feedName === null ? article.title : `${article.title} from feed ${feedName}`
}
