import type { Head } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'
import { stricter } from '../../shared/model/seeding-duty'
import { isDownloaded, type Take } from '../../shared/model/take'
import { type TorrentFile, tickedSize } from '../../shared/model/transfer'
import { messageOf, WeirError } from '../../shared/util/errors'
import { MINUTE } from '../../shared/util/units'
import { NeedsUser, Refusal } from '../downloads/transfers/refusals'
import { type Gain, NO_GAIN } from '../downloads/transfers/second-source'
import type { TorrentSource } from '../downloads/transfers/torrent-source'
import type { Transfer } from '../downloads/transfers/transfer-store'
import type { TransferWatcher } from '../downloads/transfers/transfer-watcher'
import { KeyedSerial } from '../platform/serial'
import { type Needs as CheckNeeds, readPack, refusalOf } from './take-checks'
import { applyDutyOf, type Needs as OriginNeeds, originOf } from './take-origin'
import { confirm, confirmDuplicate, fail, holdIfOverBudget, type Needs as OutcomeNeeds, settle } from './take-outcomes'
import type { TorrentSources } from './torrent-sources'

interface Needs extends OriginNeeds, CheckNeeds, OutcomeNeeds {
  torrentSources: TorrentSources
  closing: AbortSignal
}

/** Carries takes out. Each is written down first and confirmed after, so one that a crash cuts short is finished once. */
export class Taker implements TransferWatcher {
  readonly #with: Needs
  readonly #running = new Map<Take, Promise<void>>()
  readonly #perTorrent = new KeyedSerial()
  #onSettled = (): void => {}

  constructor(needs: Needs) {
    this.#with = needs
    needs.transfers.watch(this)
  }

  get underWay(): number {
    return this.#running.size
  }

  onSettled(listener: () => void): void {
    this.#onSettled = listener
  }

  isDue(take: Take): boolean {
    if (take.status === 'intended') return !this.#running.has(take)
    // A take that changed in the future means that the clock was put back.
    return take.dueAt !== null && (take.dueAt <= Date.now() || take.updatedAt > Date.now() + MINUTE)
  }

  /** Writes into the history what a crash kept out of it: an add, a finish or a removal. Needs no network. */
  async recover(): Promise<void> {
    const { history, log, transferStore } = this.#with
    for (const take of history.open()) {
      const transfer = this.#transferOf(take)
      if (transfer && (await this.#begin(take))) await confirm(this.#with, take, transfer)
    }
    const running = new Set(transferStore.all().flatMap(({ takeId }) => history.find(takeId) ?? []))
    const unfinished = history.where(({ status, delivery }) => status === 'added' && delivery === 'unfinished')
    const added = [...new Set([...unfinished, ...running])].filter(({ status }) => status === 'added')
    await Promise.all(added.map((take) => this.#catchUp(take))).catch((error) => log.alert(messageOf(error)))
  }

  /** Starts the due takes that need no new decision from a rule: the interrupted ones, and the user's own. */
  resume(): void {
    for (const take of this.#with.history.open()) {
      if (this.isDue(take) && (take.status === 'intended' || take.ruleId === null)) void this.start(take)
    }
  }

  /** Never throws: the outcome is in the take. `source` is its torrent, if that has been fetched already. */
  start(take: Take, source?: TorrentSource): Promise<void> {
    if (this.#with.closing.aborted) return Promise.resolve()
    const attempt =
      this.#running.get(take) ??
      this.#attempt(take, source)
        // A take that closing cuts short stays intended, and is finished at the next start.
        .catch((error) => (this.#with.closing.aborted ? undefined : fail(this.#with, take, error)))
        .then(() => true)
        .catch((error) => this.#with.log.alert(messageOf(error)))
        .then((isRecorded) => {
          this.#running.delete(take)
          if (isRecorded) this.#onSettled()
        })
    this.#running.set(take, attempt)
    return attempt
  }

  async idle(): Promise<void> {
    while (this.#running.size > 0) await Promise.all(this.#running.values())
  }

  applyDutyOf(feed: Feed): Promise<void> {
    return applyDutyOf(this.#with, feed)
  }

  async approve(transfer: Transfer, files: TorrentFile[]): Promise<boolean> {
    const { history, transferStore } = this.#with
    const { takeId, infoHash } = transfer
    const take = history.find(takeId)
    if (!take) return true
    const refusal = take.status === 'refused' ? (take.reason ?? '') : refusalOf(this.#with, take, files)
    let isHeld = false
    if (refusal !== null) await this.#revoke(take, new Refusal(refusal))
    else {
      if (await readPack(this.#with, take, files))
        await transferStore.update(transfer, { skipFiles: take.placement.skipFiles })
      // The files may be known before the hand-over is confirmed, and the confirmation marks the take unverified.
      await this.#perTorrent.run(infoHash, async () => {
        const size = tickedSize(files, take.placement)
        // Another client has begun by now, and a duplicate counts on the transfer, so those only spend the budget.
        const mayHold = transfer.client === null && !history.withHash(infoHash).some(isDuplicate)
        isHeld = mayHold && (await holdIfOverBudget(this.#with, take, size))
        if (!isHeld && (take.unverified || take.size !== size)) await history.update(take, { unverified: false, size })
      })
    }
    this.#onSettled()
    return refusal === null && !isHeld
  }

  isRefused({ takeId }: Transfer): boolean {
    return this.#with.history.find(takeId)?.status === 'refused'
  }

  async abandoned({ takeId }: Transfer, reason: string): Promise<void> {
    const take = this.#with.history.find(takeId)
    if (take) await this.#revoke(take, new NeedsUser(reason))
    this.#onSettled()
  }

  async removed(transfer: Transfer): Promise<void> {
    const { history, transfers } = this.#with
    const take = history.find(transfer.takeId)
    const ending = transfers.isFollowed(transfer) ? 'removed' : 'handed-over'
    if (take)
      await this.#perTorrent.run(transfer.infoHash, () =>
        history.update(take, {
          ending,
          endedAt: Date.now(),
          unverified: false,
          finishedAt: take.finishedAt ?? transfer.finishedAt,
        }),
      )
    this.#onSettled()
  }

  async finished({ takeId, name, finishedAt }: Transfer): Promise<void> {
    const { history, log, events } = this.#with
    log.info(`Finished ${name}`)
    events.emit({ type: 'notice', notice: { kind: 'finished', title: name } })
    const take = history.find(takeId)
    if (take) await history.update(take, { finishedAt: finishedAt ?? Date.now() })
    this.#onSettled()
  }

  #transferOf({ id, infoHash }: Take): Transfer | undefined {
    const transfer = this.#with.transferStore.find(infoHash ?? '')
    return transfer?.takeId === id ? transfer : undefined
  }

  /** Makes an added take agree with its transfer, or with the lack of one. */
  async #catchUp(take: Take): Promise<void> {
    const { history, transfers } = this.#with
    const transfer = this.#transferOf(take)
    if (take.finishedAt !== null || (!transfer && take.ending !== null)) return
    const isFollowed = transfers.isFollowed(transfer ?? take.placement)
    const ending = isFollowed ? (transfer ? null : 'removed') : 'handed-over'
    const finishedAt = transfer?.finishedAt ?? null
    if (ending !== take.ending || finishedAt !== null)
      await history.update(take, { ending, finishedAt, unverified: take.unverified && transfer !== undefined })
  }

  /** Every attempt starts from `intended`. False if the take has been settled meanwhile. */
  async #begin(take: Take): Promise<boolean> {
    return take.status === 'intended' || this.#with.history.move(take, 'intended', { dueAt: null })
  }

  async #attempt(take: Take, inHand?: TorrentSource): Promise<void> {
    const { history, transfers, transferStore } = this.#with
    if (!(await this.#begin(take))) return
    const source = inHand ?? (await this.#sourceOf(take))
    const { infoHash } = source
    const refusal = source.meta && refusalOf(this.#with, take, source.meta.files)
    if (take.infoHash !== infoHash) await history.update(take, { infoHash })
    // Outside `#perTorrent`: supplementing may call `approve`, which queues there too and would wait for ever.
    const gain = await this.#supplement(take, source, Boolean(refusal))
    if (refusal) throw new Refusal(refusal)
    if (source.meta) await readPack(this.#with, take, source.meta.files)

    await this.#perTorrent.run(infoHash, async () => {
      const existing = transferStore.find(infoHash)
      const before = take.ruleId !== null && !take.insisted ? history.withHash(infoHash) : []
      const wasAdded = before.some(isDownloaded)
      const handled = before.find(({ status }) => status === 'handled')
      if (handled && !existing) return settle(this.#with, take, 'handled', { reason: handled.reason })
      if (existing && this.isRefused(existing))
        throw new WeirError('the same torrent was refused, and is still being removed')
      if (existing ? existing.takeId !== take.id : wasAdded) return confirmDuplicate(this.#with, take, gain)
      if (
        !existing &&
        source.meta &&
        (await holdIfOverBudget(this.#with, take, tickedSize(source.meta.files, take.placement)))
      )
        // The .torrent is kept for when its turn comes, since some links work only once.
        return source.bytes && transferStore.writeTorrent(infoHash, source.bytes)
      const transfer = existing ?? (await transfers.add(source, take, await originOf(this.#with, take)))
      await confirm(this.#with, take, transfer)
    })
  }

  /** Gives this source to the transfer that another take made. A refused source is given only to expose a fake magnet. */
  async #supplement(take: Take, source: TorrentSource, isRefused: boolean): Promise<Gain> {
    const { transferStore, transfers, history } = this.#with
    const existing = transferStore.find(source.infoHash)
    if (!existing || existing.takeId === take.id || this.isRefused(existing)) return NO_GAIN
    const first = history.find(existing.takeId)
    const exposes = first && source.meta && existing.size === null && refusalOf(this.#with, first, source.meta.files)
    if (isRefused && !exposes) return NO_GAIN
    const { publicOnly, statedDuty, feedDuty } = await originOf(this.#with, take)
    const gain = await transfers.supplement(existing, { source, publicOnly })
    // A private torrent that keeps its own trackers owes nothing to the other one's.
    if (!gain.whyNot && transferStore.find(source.infoHash) === existing)
      await transfers.setDuty(existing, {
        statedDuty: stricter(existing.statedDuty, statedDuty),
        feedDuty: stricter(existing.feedDuty, feedDuty),
      })
    return gain
  }

  /** A .torrent that was fetched for an earlier attempt is used again: some links work only once. */
  async #sourceOf(take: Take): Promise<TorrentSource> {
    const { torrentSources, transferStore, articles } = this.#with
    const isAnothers = transferStore.find(take.infoHash ?? '') && !this.#transferOf(take)
    const kept = take.infoHash && !isAnothers && (await transferStore.loadTorrent(take.infoHash))
    if (kept) return torrentSources.fromBytes(kept.bytes)
    const head: Head = articles.find(take.articleId ?? '') ?? take.article
    const magnet = (): string | undefined =>
      take.magnet ?? (take.articleId ? articles.bodyOf(take.articleId)?.magnet : undefined)
    return torrentSources.fetch(head, this.#with.sources.siteOf(take.articleId, take.article), magnet)
  }

  /** Takes back a magnet that was added, with every take that counted on it, which frees their episodes. */
  async #revoke(take: Take, error: Error): Promise<void> {
    await fail(this.#with, take, error)
    // In turn with the attempts, so that a duplicate which is being confirmed just now is not missed.
    await this.#perTorrent.run(take.infoHash ?? '', async () => {
      const duplicates = this.#with.history.withHash(take.infoHash).filter(isDuplicate)
      for (const duplicate of duplicates) await fail(this.#with, duplicate, error)
    })
  }
}

function isDuplicate({ status }: Take): boolean {
  return status === 'duplicate'
}
