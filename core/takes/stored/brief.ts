import { titleWithoutCounts } from '../../../shared/model/identity'
import type { Delivery, Take, TakeStatus } from '../../../shared/model/take'
import { showKey } from '../../../shared/release/show-key'
import { isRegular } from '../../../shared/rules/episode'
import { episodesLeftBy } from '../../../shared/rules/episode-memory'
import { SECOND } from '../../../shared/util/units'

const AT_ONCE_MS = 5 * SECOND

/** What is known of every take without reading it. Briefs and keys are cached: a change to either raises `INDEX_VERSION`. */
export interface Brief {
  /** Its place in the history, from the oldest. */
  row: number
  status: TakeStatus
  /** Of its own transfer, whatever its status. */
  delivery: Delivery
  ruleId: string | null
  client: string | null
  /** The show, if it is of a regular episode. */
  show: string | null
  createdAt: number
  updatedAt: number
  time: number
  /** What History sorts by. */
  order: number
  /** How many episodes its rule remembers by it, if it counts for the rule. */
  episodes: number
  isOpen: boolean
  isShown: boolean
}

export function isOpen({ status, dueAt }: Take): boolean {
  return status === 'intended' || status === 'waiting' || (status === 'failed' && dueAt !== null)
}

/** A release that only stood by for another, or that another client handled, is not something that was taken. */
export function isWorthShowing({ status, attempts, dueAt, wasHeld = false }: Take): boolean {
  return (
    attempts > 0 || wasHeld || (status === 'waiting' ? dueAt !== null : status !== 'skipped' && status !== 'handled')
  )
}

/** When it was last decided on, which is what History shows and sorts by. */
export function timeOf({ decidedAt, updatedAt }: Take): number {
  return decidedAt ?? updatedAt
}

/** An older take has only the time of its last change. If that came within moments, it keeps its place among its own. */
function orderOf(take: Take): number {
  return take.decidedAt === undefined && take.updatedAt - take.createdAt < AT_ONCE_MS ? take.createdAt : timeOf(take)
}

export function ownDeliveryOf({ finishedAt, ending }: Take): Delivery {
  return finishedAt === null ? (ending ?? 'unfinished') : 'finished'
}

export function briefOf(take: Take, row: number): Brief {
  return {
    row,
    status: take.status,
    delivery: ownDeliveryOf(take),
    ruleId: take.ruleId,
    client: take.placement.client,
    show: take.episode && isRegular(take.episode) ? take.episode.show : null,
    createdAt: take.createdAt,
    updatedAt: take.updatedAt,
    time: timeOf(take),
    order: orderOf(take),
    episodes: episodesLeftBy(take).length,
    isOpen: isOpen(take),
    isShown: isWorthShowing(take),
  }
}

/** What History's filter reads, besides the status. */
export function wordsOf({ article, ruleName, feedName }: Take): string {
  return [article.title, ruleName, feedName].join(' ')
}

/** The article's id, the info-hashes and the title, which cannot be mistaken for one another in practice. */
export function articleKeysOf({ articleId, infoHash, article }: Take): string[] {
  return [articleId, infoHash, article.torrent?.infoHash, titleWithoutCounts(article.title)].flatMap((key) => key || [])
}

/** The key of each name that its title gives the show. */
export function showKeysOf({ episode }: Take): string[] {
  return episode ? [episode.show ?? '', ...episode.aliases].map(showKey) : []
}

export const KEY = {
  id: (id: string): string => `id ${id}`,
  rule: (ruleId: string): string => `rule ${ruleId}`,
  show: (key: string): string => `show ${key}`,
}

/** Everything that a take is looked up by. */
export function keysOf(take: Take): Set<string> {
  const keys = new Set([KEY.id(take.id), ...articleKeysOf(take), ...showKeysOf(take).map(KEY.show)])
  return take.ruleId === null ? keys : keys.add(KEY.rule(take.ruleId))
}
