import type { Article } from '../../shared/model/article'
import { conflict, offerSameTorrent, titleWithoutCounts } from '../../shared/model/identity'
import { REMEMBERED_EPISODES, type Rule } from '../../shared/model/rule'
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
import { countsFor } from '../../shared/rules/episode-memory'
import { describeReason } from '../../shared/rules/reason-words'
import { WeirError } from '../../shared/util/errors'
import { isoOrNull } from '../../shared/util/units'
import type { Events } from '../platform/events'
import { newId } from '../platform/ids'
import type { Storage } from '../platform/storage/json-file'
import { LEGAL_MOVES } from './moves'
import { articleKeysOf, type Brief, KEY, ownDeliveryOf, showKeysOf, timeOf } from './stored/brief'
import { type Sizes, TakeStore } from './stored/take-store'
import type { Batch, TakeTable } from './stored/take-table'

export type NewTake = Pick<
  Take,
  'status' | 'articleId' | 'article' | 'feedName' | 'ruleId' | 'ruleName' | 'episode' | 'placement'
> &
  Partial<Take>

/** What may change in a take without a move to another status. */
export type Changes = Partial<Omit<Take, 'id'>> & { status?: never }

/** Another client's record often lacks the hash, so the title has to do for whatever was published by then. */
function wasHandledAs({ status, infoHash, createdAt }: Take, { torrent, published }: Article): boolean {
  return status === 'handled' && !conflict(infoHash, torrent?.infoHash) && (published ?? 0) <= createdAt
}

/** Every take. Most stay on the disk, so ask for the few that are needed, by a key or by their briefs. */
export class History {
  readonly #store: TakeStore
  readonly #table: TakeTable
  readonly #events: Events
  /** Each take's latest move that is still being written. The next move starts from its status. */
  readonly #moving = new Map<Take, { status: TakeStatus; written: Promise<void> }>()

  constructor({ storage, events }: { storage: Storage; events: Events }, sizes?: Sizes) {
    this.#store = new TakeStore(storage, sizes)
    this.#table = this.#store.table
    this.#events = events
  }

  get size(): number {
    return this.batches().reduce((sum, batch) => sum + batch.briefs().length, 0)
  }

  /** Oldest first. Only the takes whose briefs pass are read, and of those only the ones from the time `since` on. */
  where(passes: (brief: Brief) => boolean, since = -Infinity): Take[] {
    return this.#table
      .batches(since)
      .flatMap((batch) => this.takesFor(batch.briefs().filter((brief) => brief.time >= since && passes(brief))))
  }

  /** The whole history, oldest first, for going through it between other work. */
  batches(): Batch[] {
    return this.#table.batches()
  }

  takesFor(briefs: Brief[]): Take[] {
    return briefs.flatMap(({ row }) => this.#table.at(row) ?? [])
  }

  /** For reading only. */
  copyAt(row: number): Take | undefined {
    return this.#table.copyAt(row)
  }

  /** The takes that are under way, waiting, or due for another try. */
  open(): Take[] {
    return [...this.#store.open]
  }

  find(id: string): Take | undefined {
    return this.#table.find(id)
  }

  get(id: string): Take {
    const take = this.find(id)
    if (!take) throw new WeirError('There is no such entry in the history')
    return take
  }

  /** Oldest first. */
  briefsBy(ruleId: string): Brief[] {
    return this.#table
      .rowsOf(KEY.rule(ruleId))
      .map((row) => this.#table.briefAt(row))
      .filter((brief): brief is Brief => brief?.ruleId === ruleId)
  }

  /** Those from the time `since` on, oldest first. */
  takesBy(ruleId: string, since: number): Take[] {
    return this.takesFor(this.briefsBy(ruleId).filter(({ time }) => time >= since))
  }

  /** The rule's matches, oldest first. */
  matchesOf(rule: Rule): Brief[] {
    return this.briefsBy(rule.id).filter((brief) => countsFor(rule, brief))
  }

  lastMatchOf(rule: Rule): Take | undefined {
    return this.takesFor(this.matchesOf(rule).slice(-1))[0]
  }

  /** The takes by which the rule remembers its latest episodes, oldest first. */
  rememberedFor(rule: Rule): Take[] {
    const withEpisodes = this.matchesOf(rule).filter(({ episodes }) => episodes > 0)
    return this.takesFor(withEpisodes.slice(-REMEMBERED_EPISODES))
  }

  /** Oldest first. */
  takesOfShow(key: string): readonly Take[] {
    return this.#mayHave(KEY.show(key)).filter((take) => showKeysOf(take).includes(key))
  }

  /** Oldest first. */
  withArticleId(articleId: string): readonly Take[] {
    return this.#withKey(articleId).filter((take) => take.articleId === articleId)
  }

  holdingOf(take: Take): Holding | null {
    return take.episode && holdingOf(take, this.adderOf(take))
  }

  withHash(infoHash: string | null | undefined): readonly Take[] {
    return infoHash ? this.#withKey(infoHash) : []
  }

  takesOf(article: Article): Take[] {
    if (this.#table.isEmpty) return []
    const own = this.#withKey(article.id)
    const namesakes = this.#withKey(titleWithoutCounts(article.title))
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
    return isDownloaded(take) ? ownDeliveryOf(this.adderOf(take)) : null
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
    await this.#store.add(take)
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
    return this.#store.idle()
  }

  compactIfDue(): void {
    this.#store.compactIfDue()
  }

  /** Repairs any damage in the compacted takes. A backup leaves out their second copies, so this comes before one. */
  check(): Promise<void> {
    return this.#table.check()
  }

  /** Takes in all that another history has, and tells no listener. */
  join(other: History): Promise<void> {
    return this.#store.join(other.#store)
  }

  async #write(take: Take, changes: Partial<Take>): Promise<void> {
    const line = { ...changes, ...(changes.article && { article: takeSchema.shape.article.parse(changes.article) }) }
    await this.#store.change(take, line)
    this.#events.changed('history', 'articles', 'rules')
  }

  /** The take that hears what becomes of this one's torrent: for a duplicate, the last to have added it. */
  adderOf(take: Take): Take {
    const addsIt = ({ status, infoHash }: Take): boolean => status === 'added' && infoHash === take.infoHash
    return (take.status === 'duplicate' && this.withHash(take.infoHash).findLast(addsIt)) || take
  }

  #mayHave(key: string): Take[] {
    const rows = this.#table.rowsOf(key)
    return rows.length === 0 ? [] : rows.map((row) => this.#table.at(row)).filter((take) => take !== undefined)
  }

  #withKey(key: string): Take[] {
    return this.#mayHave(key).filter((take) => articleKeysOf(take).includes(key))
  }
}
