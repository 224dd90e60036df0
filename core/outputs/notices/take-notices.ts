import { dirname, join, sep } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import { type NoticeEvent, noticeSchema, type SentNotice } from '../../../shared/model/notice'
import type { Take } from '../../../shared/model/take'
import { describeReason } from '../../../shared/rules/reason-words'
import { remember } from '../../../shared/util/collections'
import { MINUTE } from '../../../shared/util/units'
import type { TransferStore } from '../../downloads/transfers/transfer-store'
import type { Transfers } from '../../downloads/transfers/transfers'
import type { Storage } from '../../platform/storage/json-file'
import type { History } from '../../takes/history'
import type { Library } from '../library/library'
import { keysOfTake } from './feed-keys'
import { Marks } from './marks'
import { plainText } from './messages'

/** How long a finish waits for the library, which may be copying to another disk. */
const LIBRARY_PATIENCE_MS = 5 * MINUTE

interface Needs {
  storage: Storage
  history: History
  transferStore: TransferStore
  transfers: Transfers
  library: Library
}

export interface News {
  notice: SentNotice
  /** The passkeys in its torrent's links, which are to be hidden. */
  ownKeys: string[]
}

type Happening = [id: string, event: NoticeEvent]

/** What a take's state shows to have happened. A run of failures is told at its start, and when it is given up. */
function happeningsOf({ id, status, finishedAt, failingSince, dueAt }: Take): Happening[] {
  if (status === 'notified') return [[`${id}-matched`, 'matched']]
  if (status === 'failed' || status === 'refused')
    return [[`${id}-${dueAt === null ? 'given-up' : 'failed'}-${failingSince ?? 0}`, 'failed']]
  if (status !== 'added') return []
  const added: Happening = [`${id}-added`, 'added']
  return finishedAt === null ? [added] : [added, [`${id}-finished`, 'finished']]
}

function describeFailure({ status, reason, dueAt }: Take): string {
  if (status === 'refused') return `Refused: ${describeReason(reason)}`
  return `Could not be added: ${describeReason(reason)}. ${dueAt === null ? 'Given up.' : 'It will be tried again.'}`
}

/** The one path, or the deepest folder that holds them all. */
function commonPath([first, ...others]: string[]): string | null {
  if (first === undefined) return null
  let common = first
  for (const path of others)
    while (!path.startsWith(common + sep) && common !== dirname(common)) common = dirname(common)
  return common
}

/**
 * Reads what there is to tell from the history, and stores which of it has been dealt with. The marks are ids and not
 * a time, since a take may be written long after it happened, and the clock may be put back.
 */
export class TakeNotices {
  readonly #with: Needs
  readonly #marks: Marks
  /** Since when each finish has been waiting for the library. */
  readonly #heldSince = new Map<string, number>()

  constructor(needs: Needs) {
    this.#with = needs
    this.#marks = new Marks(needs.storage)
  }

  /** Whether the last `handOver` kept a finish back. */
  get isHolding(): boolean {
    return this.#heldSince.size > 0
  }

  /**
   * Gives what is new to `queue`, oldest first, then marks it. Without `queue`, or any earlier marks, it is only marked.
   * If `isPatient`, a finish is kept back while the library sorts its files.
   */
  async handOver(queue: ((news: News[]) => Promise<void>) | null, isPatient: boolean): Promise<void> {
    const tells = !this.#marks.isNew && queue !== null
    const { unmarked, digests } = await this.#findUnmarked()
    const mayHold = isPatient && tells
    const held = new Set(unmarked.flatMap(({ take, one }) => (mayHold && this.#awaitsLibrary(take, one) ? one[0] : [])))
    for (const id of this.#heldSince.keys()) if (!held.has(id)) this.#heldSince.delete(id)
    const fresh = unmarked.filter(({ one }) => !held.has(one[0]))
    const cleared = held.size > 0 ? [] : digests
    if (!this.#marks.isNew && fresh.length + cleared.length === 0) return this.#marks.compactIfDue()
    if (tells && fresh.length > 0)
      await queue(fresh.map(({ take, one }) => ({ notice: this.#noticeOf(take, one), ownKeys: keysOfTake(take) })))
    await this.#marks.add([...fresh.map(({ one }) => one[0]), ...cleared])
  }

  /** A segment of the history is read once. Its digest is then marked, and only its takes that change are looked at. */
  async #findUnmarked(): Promise<{ unmarked: { take: Take; one: Happening }[]; digests: string[] }> {
    const unmarked: { take: Take; one: Happening }[] = []
    const digests: string[] = []
    for (const batch of this.#with.history.batches()) {
      const { digest } = batch
      const isMarked = digest !== null && this.#marks.has(digest)
      for (const take of isMarked ? batch.unfolded() : batch.copies())
        for (const one of happeningsOf(take)) if (!this.#marks.has(one[0])) unmarked.push({ take: { ...take }, one })
      if (digest === null || isMarked) continue
      digests.push(digest)
      await setImmediate()
    }
    return { unmarked, digests }
  }

  #awaitsLibrary(take: Take, [id, event]: Happening): boolean {
    if (event !== 'finished' || !this.#with.library.isSorting(take.id)) return false
    return Math.abs(Date.now() - remember(this.#heldSince, id, Date.now)) < LIBRARY_PATIENCE_MS
  }

  #noticeOf(take: Take, [id, event]: Happening): SentNotice {
    return noticeSchema.parse({
      id,
      event,
      title: plainText(take.article.title),
      detail: event === 'failed' ? plainText(describeFailure(take)) : null,
      time: new Date(event === 'finished' ? (take.finishedAt ?? take.updatedAt) : take.updatedAt).toISOString(),
      rule: take.ruleName && plainText(take.ruleName),
      feed: take.feedName && plainText(take.feedName),
      infoHash: take.infoHash,
      path: event === 'finished' ? this.#pathOf(take) : null,
      libraryPath: event === 'finished' ? commonPath(this.#with.library.videosOf(take.id)) : null,
    })
  }

  /** The engine may have given a file another name than the torrent's, to keep clear of one that was there. */
  #pathOf({ infoHash }: Take): string | null {
    const transfer = this.#with.transferStore.find(infoHash ?? '')
    const savePath = transfer && this.#with.transfers.viewOf(transfer).savePath
    if (!transfer || !savePath) return null
    const first = transfer.files?.find((file) => file !== null)?.path.replaceAll(sep, '/')
    const name = first?.split('/')[0] ?? transfer.name
    return /^\.*$|[/\\]/.test(name) ? savePath : join(savePath, name)
  }
}
