import { isDeepStrictEqual } from 'node:util'
import type { Shortage } from '../../../shared/model/transfer'
import { describeShortage } from '../../../shared/model/transfer-words'
import { remember } from '../../../shared/util/collections'
import { messageOf } from '../../../shared/util/errors'
import { MINUTE, SECOND } from '../../../shared/util/units'
import type { EventLog } from '../../platform/event-log'
import type { Events } from '../../platform/events'
import { Serial } from '../../platform/serial'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { Transfer } from '../transfers/transfer-store'
import { type Disk, diskOf, roomTakenBy } from './files/free-space'
import type { TransferFiles } from './files/transfer-files'
import { inQueueOrder } from './queue-order'

const REVIEW_EVERY_MS = 3 * SECOND
/** Looking at a waiting download's files means reading its .torrent, so what was found is trusted for this long. */
const TRUST_FILES_MS = 5 * MINUTE

interface Needs {
  settings: SettingsStore
  log: EventLog
  events: Events
}

/** What the guard needs of whatever runs the transfers. */
interface Queue {
  files: Pick<TransferFiles, 'stateOf' | 'findAbsentFolder'>
  willing(): Transfer[]
  isWriting(transfer: Transfer): boolean
  arrange(): void
}

interface Verdict {
  basis: string
  shortage: Shortage | null
}

/** A verdict on a download holds while this stays the same. */
function basisOf({ size, savePath, ignoresFreeSpace }: Transfer): string {
  return `${size} ${ignoresFreeSpace} ${savePath}`
}

/** Keeps a download out of the queue while it would leave its disk with less than `minFreeSpace`. */
export class SpaceGuard {
  readonly #with: Needs
  readonly #queue: Queue
  readonly #reviews = new Serial()
  readonly #found = new WeakMap<Transfer, { basis: string; at: number; bytes: number }>()
  #verdicts = new Map<Transfer, Verdict>()
  /** The setting and the downloads that the verdicts are about. */
  #reviewed = ''
  #nextReview: Promise<void> | null = null
  #timer: NodeJS.Timeout | undefined

  constructor(needs: Needs, queue: Queue) {
    this.#with = needs
    this.#queue = queue
  }

  /** False while something has changed that may let a waiting download start. */
  get isCurrent(): boolean {
    return this.#reviewed === this.#describe(this.#downloads())
  }

  start(): void {
    this.#verdicts.clear()
    this.#reviewed = ''
    this.#timer = setInterval(() => this.#verdicts.size > 0 && this.review(), REVIEW_EVERY_MS).unref()
  }

  close(): Promise<void> {
    clearInterval(this.#timer)
    return this.#reviews.idle()
  }

  shortageOf(transfer: Transfer): Shortage | null {
    const verdict = this.#isGuarded(transfer) ? this.#verdicts.get(transfer) : undefined
    return verdict?.basis === basisOf(transfer) ? verdict.shortage : null
  }

  /** A download that has not been measured yet may not run either. */
  allows(transfer: Transfer): boolean {
    if (!this.#isGuarded(transfer)) return true
    const verdict = this.#verdicts.get(transfer)
    return verdict ? verdict.basis === basisOf(transfer) && !verdict.shortage : this.#queue.isWriting(transfer)
  }

  /** Measures the disks and judges every download again. It never throws. */
  review(): Promise<void> {
    this.#nextReview ??= this.#reviews
      .run(() => {
        this.#nextReview = null
        return this.#judgeAll()
      })
      .catch((error) => this.#with.log.error(`Cannot measure the free space: ${messageOf(error)}`))
    return this.#nextReview
  }

  /** Forgets what was found of the download's files, since they have been placed or may have been brought in. */
  lookAgain(transfer: Transfer): Promise<void> {
    this.#found.delete(transfer)
    return this.#isGuarded(transfer) ? this.review() : Promise.resolve()
  }

  #isGuarded({ size, finishedAt }: Transfer): boolean {
    return this.#with.settings.current.minFreeSpace > 0 && size !== null && finishedAt === null
  }

  #downloads(): Transfer[] {
    const willing = this.#with.settings.current.engineEnabled ? this.#queue.willing() : []
    return inQueueOrder(willing.filter((transfer) => this.#isGuarded(transfer)))
  }

  #describe(downloads: Transfer[]): string {
    const { minFreeSpace } = this.#with.settings.current
    return downloads.map((transfer) => `${minFreeSpace} ${transfer.infoHash} ${basisOf(transfer)}`).join('\n')
  }

  /** Room goes first to the downloads that are under way, and then in the queue's order to each that fits. */
  async #judgeAll(): Promise<void> {
    const { minFreeSpace: minimum } = this.#with.settings.current
    const downloads = this.#downloads()
    const reviewed = this.#describe(downloads)
    const claims = downloads.map((transfer) => ({
      transfer,
      basis: basisOf(transfer),
      isWriting: this.#queue.isWriting(transfer),
      needed: Math.round((transfer.size ?? 0) * (1 - transfer.progress)),
    }))
    const isFirst = ({ transfer, isWriting }: (typeof claims)[number]): boolean =>
      isWriting || transfer.ignoresFreeSpace
    const disks = new Map<string, Promise<Disk | null>>()
    const absences = new Map<string, Promise<string | null>>()
    const promised = new Map<bigint, number>()
    const verdicts = new Map<Transfer, Verdict>()
    for (const claim of claims.sort((a, b) => Number(isFirst(b)) - Number(isFirst(a)))) {
      const { transfer, basis, isWriting } = claim
      const folder = transfer.savePath ?? ''
      verdicts.set(transfer, { basis, shortage: null })
      const disk = await remember(disks, folder, () => diskOf(folder))
      if (!disk) continue
      const { free, device } = disk
      const others = promised.get(device) ?? 0
      // Progress lags behind the disk, so one that is under way is stopped only when the minimum itself is reached.
      const fits = (bytes: number): boolean =>
        bytes <= 0 || transfer.ignoresFreeSpace || free - (isWriting ? 0 : others + bytes) >= minimum
      const needed = fits(claim.needed) ? claim.needed : Math.min(claim.needed, await this.#unallocated(transfer))
      if (fits(needed)) promised.set(device, others + needed)
      // A folder that is away was measured on the wrong disk. Its transfer waits for the folder instead.
      else if (!(await remember(absences, folder, () => this.#queue.files.findAbsentFolder(transfer))))
        verdicts.set(transfer, { basis, shortage: { needed, free, others, minimum } })
    }
    this.#announce(verdicts)
    this.#reviewed = reviewed
  }

  /** Data that was kept from before, and room that another program set aside, need no more space. */
  async #unallocated(transfer: Transfer): Promise<number> {
    const [basis, at] = [`${transfer.progress} ${basisOf(transfer)}`, performance.now()]
    let found = this.#found.get(transfer)
    if (found?.basis !== basis || at - found.at > TRUST_FILES_MS) {
      found = { basis, at, bytes: await roomTakenBy(transfer, this.#queue.files) }
      this.#found.set(transfer, found)
    }
    return Math.max((transfer.size ?? 0) - found.bytes, 0)
  }

  #announce(verdicts: Map<Transfer, Verdict>): void {
    const before = this.#verdicts
    this.#verdicts = verdicts
    let isNews = false
    for (const [transfer, verdict] of verdicts) {
      isNews ||= !isDeepStrictEqual(verdict, before.get(transfer))
      if (verdict.shortage && !before.get(transfer)?.shortage && this.#timer)
        this.#with.log.warn(`${transfer.name}: ${describeShortage(verdict.shortage)}`)
    }
    if (!isNews) return
    this.#with.events.changed('transfers')
    this.#queue.arrange()
  }
}
