import { join } from 'node:path'
import type { Article } from '../../shared/model/article'
import { conflict, offerSameTorrent, titleWithoutCounts } from '../../shared/model/identity'
import {
  type Delivery,
  type Holding,
  holdingOf,
  isDealtWith,
  isDownloaded,
  type Take,
  type TakeStatus,
  type TakeView,
  takeSchema,
} from '../../shared/model/take'
import { showKey } from '../../shared/release/show-key'
import { describeReason } from '../../shared/rules/reason-words'
import { addTo, groupBy } from '../../shared/util/collections'
import { WeirError } from '../../shared/util/errors'
import { isoOrNull, SECOND } from '../../shared/util/units'
import type { Events } from '../platform/events'
import { newId } from '../platform/ids'
import type { Stored } from '../platform/storage/format'
import { Journal } from '../platform/storage/journal'
import type { Storage } from '../platform/storage/json-file'
import { historyMigrations } from './history-format'
import { LEGAL_MOVES } from './moves'

export type NewTake = Pick<
  Take,
  'status' | 'articleId' | 'article' | 'feedName' | 'ruleId' | 'ruleName' | 'episode' | 'placement'
> &
  Partial<Take>

/** What may change in a take without a move to another status. */
export type Changes = Partial<Omit<Take, 'id'>> & { status?: never }

const AT_ONCE_MS = 5 * SECOND
const NONE: readonly Take[] = []

function isOpen({ status, dueAt }: Take): boolean {
  return status === 'intended' || status === 'waiting' || (status === 'failed' && dueAt !== null)
}

/** Another client's record often lacks the hash, so the title has to do for whatever was published by then. */
function wasHandledAs({ status, infoHash, createdAt }: Take, { torrent, published }: Article): boolean {
  return status === 'handled' && !conflict(infoHash, torrent?.infoHash) && (published ?? 0) <= createdAt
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
export function byTime(a: Take, b: Take): number {
  const orderOf = (take: Take): number =>
    take.decidedAt === undefined && take.updatedAt - take.createdAt < AT_ONCE_MS ? take.createdAt : timeOf(take)
  return orderOf(a) - orderOf(b)
}

/** Every take. Each line of its file is a new take or changes to one, and is on the disk before it counts. */
export class History {
  readonly #journal: Journal
  readonly #events: Events
  readonly #byId = new Map<string, Take>()
  /** By article id, by info-hash and by title, which cannot be mistaken for one another in practice. */
  readonly #byKey = new Map<string, Take[]>()
  readonly #byRule = new Map<string | null, Take[]>()
  readonly #open = new Set<Take>()
  /** By the key of each name that its title gives the show. It is made when a rule first asks. */
  #byShow: Map<string, Take[]> | null = null
  /** Each take's latest move that is still being written. The next move starts from its status. */
  readonly #moving = new Map<Take, { status: TakeStatus; written: Promise<void> }>()

  constructor({ storage, events }: { storage: Storage; events: Events }) {
    this.#journal = new Journal(storage, join(storage.configDir, 'rss', 'history.jsonl'), historyMigrations)
    this.#events = events
    this.#journal.load((lines) => [...groupBy(lines, ({ id }) => id).values()].flatMap((own) => this.#replay(own)))
  }

  /** Oldest first. */
  all(): Take[] {
    return [...this.#byId.values()]
  }

  /** The takes that are under way, waiting, or due for another try. */
  open(): Take[] {
    return [...this.#open]
  }

  find(id: string): Take | undefined {
    return this.#byId.get(id)
  }

  get(id: string): Take {
    const take = this.find(id)
    if (!take) throw new WeirError('There is no such entry in the history')
    return take
  }

  takesBy(ruleId: string): readonly Take[] {
    return this.#byRule.get(ruleId) ?? NONE
  }

  /** Oldest first. */
  takesOfShow(key: string): readonly Take[] {
    if (!this.#byShow) {
      this.#byShow = new Map()
      for (const take of this.#byId.values()) this.#indexByShow(take)
    }
    return this.#byShow.get(key) ?? NONE
  }

  holdingOf(take: Take): Holding | null {
    return take.episode && holdingOf(take, this.adderOf(take))
  }

  withHash(infoHash: string | null | undefined): readonly Take[] {
    return (infoHash && this.#byKey.get(infoHash)) || NONE
  }

  takesOf(article: Article): Take[] {
    if (this.#byKey.size === 0) return []
    const own = this.#byKey.get(article.id) ?? NONE
    const namesakes = this.#byKey.get(titleWithoutCounts(article.title)) ?? NONE
    const byHash = this.withHash(article.torrent?.infoHash)
    if (own.length + namesakes.length + byHash.length === 0) return []
    const twins = namesakes.filter((take) => offerSameTorrent(take.article, article) || wasHandledAs(take, article))
    return [...new Set([...own, ...byHash, ...twins])]
  }

  isDealtWith(article: Article): boolean {
    return this.takesOf(article).some(isDealtWith)
  }

  /** The take that best tells what became of the article. */
  fateOf(article: Article): Take | null {
    const takes = this.takesOf(article)
    const own = takes.filter(({ articleId }) => articleId === article.id)
    return (
      takes.findLast(({ status }) => status === 'added') ??
      takes.find(isDownloaded) ??
      own.at(-1) ??
      takes.find(isDealtWith) ??
      null
    )
  }

  deliveryOf(take: Take): Delivery | null {
    if (!isDownloaded(take)) return null
    const { finishedAt, ending } = this.adderOf(take)
    return finishedAt === null ? (ending ?? 'unfinished') : 'finished'
  }

  view(take: Take): TakeView {
    const { id, status, reason, articleId, ruleId, infoHash } = take
    return {
      id,
      status,
      reason: describeReason(reason),
      reasonCode: reason?.code ?? null,
      articleId,
      ruleId,
      infoHash,
      time: new Date(timeOf(take)).toISOString(),
      title: take.article.title,
      rule: take.ruleName,
      feed: take.feedName,
      savePath: take.placement.savePath,
      dueAt: isoOrNull(take.dueAt),
      finishedAt: isoOrNull(this.adderOf(take).finishedAt),
      delivery: this.deliveryOf(take),
      setAside: this.holdingOf(take) === 'had' ? null : (this.adderOf(take).setAside?.why ?? null),
    }
  }

  async add(fields: NewTake): Promise<Take> {
    const now = Date.now()
    const infoHash = fields.article.torrent?.infoHash ?? null
    const take = takeSchema.parse({ id: newId(6), createdAt: now, updatedAt: now, infoHash, ...fields, decidedAt: now })
    await this.#journal.append(take)
    this.#insert(take)
    this.#events.changed('history', 'articles', 'rules')
    return take
  }

  update(take: Take, changes: Changes): Promise<void> {
    return this.#write(take, changes)
  }

  /** The only way to change a status. False, with nothing changed, if the move is not legal after those before it. */
  async move(take: Take, status: TakeStatus, changes: Changes = {}): Promise<boolean> {
    const earlier = this.#moving.get(take)
    if (!LEGAL_MOVES[earlier?.status ?? take.status].includes(status)) {
      // The caller goes on to read the take, which must then show the move that won.
      await earlier?.written.catch(() => {})
      return false
    }
    const updatedAt = Date.now()
    // Attempts that began in order may end in any, so how a take ends leaves its time alone.
    const time =
      (earlier?.status ?? take.status) === 'intended' || status === 'skipped'
        ? { updatedAt }
        : { updatedAt, decidedAt: updatedAt }
    const move = { status, written: this.#write(take, { ...changes, status, ...time }) }
    this.#moving.set(take, move)
    await move.written.finally(() => this.#moving.get(take) === move && this.#moving.delete(take))
    return true
  }

  idle(): Promise<void> {
    return this.#journal.idle()
  }

  async #write(take: Take, changes: Partial<Take>): Promise<void> {
    const line = { ...changes, ...(changes.article && { article: takeSchema.shape.article.parse(changes.article) }) }
    await this.#journal.append({ id: take.id, ...line })
    if (line.episode && line.episode.show !== take.episode?.show) this.#byShow = null
    this.#index(Object.assign(take, line))
    this.#events.changed('history', 'articles', 'rules')
  }

  /** The take that hears what becomes of this one's torrent: for a duplicate, the last to have added it. */
  adderOf(take: Take): Take {
    const addsIt = ({ status, infoHash }: Take): boolean => status === 'added' && infoHash === take.infoHash
    return (take.status === 'duplicate' && this.withHash(take.infoHash).findLast(addsIt)) || take
  }

  /** Makes a take from its lines, and gives those that do not read. One bad change does not cost the whole take. */
  #replay(lines: Stored[]): Stored[] {
    let take = takeSchema.safeParse(Object.assign({}, ...lines)).data
    const unreadable: Stored[] = []
    for (const line of take ? [] : lines) {
      const changed = takeSchema.safeParse({ ...take, ...line }).data
      if (changed) take = changed
      else unreadable.push(line)
    }
    if (take) this.#insert(take)
    return unreadable
  }

  #insert(take: Take): void {
    this.#byId.set(take.id, take)
    addTo(this.#byRule, take.ruleId, take)
    this.#indexByShow(take)
    this.#index(take)
  }

  #indexByShow(take: Take): void {
    if (!this.#byShow || !take.episode) return
    for (const key of new Set([take.episode.show ?? '', ...take.episode.aliases].map(showKey)))
      addTo(this.#byShow, key, take)
  }

  #index(take: Take): void {
    for (const key of [
      take.articleId,
      take.infoHash,
      take.article.torrent?.infoHash,
      titleWithoutCounts(take.article.title),
    ]) {
      if (key && !this.#byKey.get(key)?.includes(take)) addTo(this.#byKey, key, take)
    }
    if (isOpen(take)) this.#open.add(take)
    else this.#open.delete(take)
  }
}
