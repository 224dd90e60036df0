import { dirname, join, sep } from 'node:path'
import * as z from 'zod'
import { type NoticeEvent, noticeSchema, type SentNotice } from '../../../shared/model/notice'
import type { Take } from '../../../shared/model/take'
import { describeReason } from '../../../shared/rules/reason-words'
import { remember } from '../../../shared/util/collections'
import { MINUTE } from '../../../shared/util/units'
import type { TransferStore } from '../../downloads/transfers/transfer-store'
import type { Transfers } from '../../downloads/transfers/transfers'
import { Journal } from '../../platform/storage/journal'
import type { Storage } from '../../platform/storage/json-file'
import type { History } from '../../takes/history'
import type { Library } from '../library/library'
import { keysOfTake } from './feed-keys'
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

const lineSchema = z.object({ ids: z.array(z.string()) })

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
  readonly #journal: Journal
  readonly #marked = new Set<string>()
  /** Since when each finish has been waiting for the library. */
  readonly #heldSince = new Map<string, number>()
  #hasMarks = false

  constructor(needs: Needs) {
    this.#with = needs
    this.#journal = new Journal(needs.storage, join(needs.storage.configDir, 'notices', 'marks.jsonl'))
    this.#journal.load((lines) =>
      lines.filter((stored) => {
        const line = lineSchema.safeParse(stored).data
        for (const id of line?.ids ?? []) this.#marked.add(id)
        this.#hasMarks ||= line !== undefined
        return !line
      }),
    )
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
    const unmarked = this.#with.history
      .all()
      .flatMap((take) => happeningsOf(take).flatMap((one) => (this.#marked.has(one[0]) ? [] : { take, one })))
    const mayHold = isPatient && this.#hasMarks && queue !== null
    const held = new Set(unmarked.flatMap(({ take, one }) => (mayHold && this.#awaitsLibrary(take, one) ? one[0] : [])))
    for (const id of this.#heldSince.keys()) if (!held.has(id)) this.#heldSince.delete(id)
    const fresh = unmarked.filter(({ one }) => !held.has(one[0]))
    if (this.#hasMarks && fresh.length === 0) return
    if (this.#hasMarks && queue)
      await queue(fresh.map(({ take, one }) => ({ notice: this.#noticeOf(take, one), ownKeys: keysOfTake(take) })))
    const ids = fresh.map(({ one }) => one[0])
    await this.#journal.append({ ids })
    for (const id of ids) this.#marked.add(id)
    this.#hasMarks = true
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
