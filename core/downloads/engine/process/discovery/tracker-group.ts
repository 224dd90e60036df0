import { SECOND } from '../../../../../shared/util/units'
import type { TrackerAnswer } from './announce'
import type { Sought } from './discovery'
import { usablePeers } from './peer-lists'
import type { Tracker } from './tracker'
import { waitsAfterAnswer } from './waits'

/** How long a public torrent waits for a tracker before it asks the next of the tier as well. */
const PATIENCE_MS = 3 * SECOND
const STARVED_CHECK_MS = 5 * SECOND

/** Trackers that stand in for each other, of which one is asked: a public torrent's tier, or all of a private one's. */
export class TrackerGroup {
  /** The one that answered last is first (BEP 12). */
  #trackers: Tracker[]
  readonly #sought: Sought
  readonly #onOutcome: () => void
  readonly #asking = new Set<Tracker>()
  #current: Tracker | null = null
  #timer: NodeJS.Timeout | undefined
  #state: 'waiting' | 'announcing' | 'stopped' = 'waiting'
  #starvedRounds = 0

  constructor(trackers: Tracker[], sought: Sought, onOutcome: () => void) {
    this.#trackers = trackers
    this.#sought = sought
    this.#onOutcome = onOutcome
  }

  /** A forced announce also asks trackers that are being left alone after a failure. */
  async announce(isForced = false): Promise<void> {
    if (this.#state !== 'waiting') return
    this.#state = 'announcing'
    clearTimeout(this.#timer)
    const now = performance.now()
    const due = this.#trackers.filter((one) => !this.#asking.has(one) && (isForced || one.retryAt <= now))
    const found = await this.#firstAnswer(due, isForced)
    if (this.#isStopped()) return
    this.#state = 'waiting'
    if (found) return this.#onAnswer(...found)
    const retryAt = Math.min(...this.#trackers.map((tracker) => tracker.retryAt))
    this.#timer = setTimeout(() => this.announce(), Math.max(retryAt - performance.now() + 1, SECOND))
  }

  completed(): void {
    for (const tracker of this.#trackers) tracker.noteCompleted()
    if (this.#current?.isOwedCompleted) void this.announce(true)
  }

  async stop(): Promise<void> {
    this.#state = 'stopped'
    clearTimeout(this.#timer)
    await Promise.all(this.#trackers.map((tracker) => tracker.stop()))
  }

  #isStopped(): boolean {
    return this.#state === 'stopped'
  }

  #firstAnswer(trackers: Tracker[], isUrgent: boolean): Promise<[Tracker, TrackerAnswer] | null> {
    return new Promise((resolve) => {
      let isAnswered = false
      let unsettled = 0
      const askNext = async (): Promise<void> => {
        const tracker = isAnswered || this.#isStopped() ? undefined : trackers.shift()
        if (!tracker) return void (unsettled === 0 && resolve(null))
        let patience: NodeJS.Timeout | undefined
        unsettled++
        this.#asking.add(tracker)
        const answer = await tracker.announce(isUrgent, () => {
          if (!this.#sought.isPrivate) patience = setTimeout(askNext, PATIENCE_MS)
        })
        clearTimeout(patience)
        this.#asking.delete(tracker)
        unsettled--
        if (!this.#isStopped()) this.#onOutcome()
        if (!answer) return askNext()
        if (isAnswered) this.#givePeers(answer)
        isAnswered = true
        resolve([tracker, answer])
      }
      void askNext()
    })
  }

  #onAnswer(tracker: Tracker, answer: TrackerAnswer): void {
    if (this.#sought.isPrivate && this.#current && this.#current !== tracker) this.#sought.onTrackerSwitch()
    this.#current = tracker
    this.#trackers = [tracker, ...this.#trackers.filter((other) => other !== tracker)]
    const { regular, starved } = waitsAfterAnswer(answer, this.#starvedRounds)
    const dueAt = performance.now() + regular
    // A seed never announces early for lack of peers, so it waits out the whole interval.
    const wait = (whileDownloading: number): void => {
      const left = dueAt - performance.now()
      this.#timer = setTimeout(look, this.#sought.amounts().left > 0 ? Math.min(whileDownloading, left) : left)
    }
    const look = (): void => {
      const isStarved = this.#sought.isStarved()
      this.#starvedRounds = isStarved ? this.#starvedRounds + 1 : 0
      if (isStarved || performance.now() >= dueAt) void this.announce()
      else wait(STARVED_CHECK_MS)
    }
    wait(starved)
    this.#givePeers(answer)
    if (tracker.isOwedCompleted) void this.announce(true)
  }

  #givePeers({ peers }: TrackerAnswer): void {
    if (!this.#isStopped()) for (const { host, port } of usablePeers(peers)) this.#sought.onPeer(host, port, 'tracker')
  }
}
