import { maskSecrets } from '../../../../../shared/util/secrets'
import { SECOND } from '../../../../../shared/util/units'
import { withDeadline } from '../../../../platform/abortable'
import { explain } from '../../../../platform/fetch/failures'
import { type AnnounceEvent, type TrackerAnswer, TrackerRefusal } from './announce'
import type { Announcer } from './announcer'
import type { Sought } from './discovery'
import { waitAfterFailure } from './waits'

/** At a stop: how long to wait for an announce under way, and how long for the last announces. */
const SETTLE_MS = SECOND
const GOODBYE_MS = 5 * SECOND

/** One torrent's dealings with one tracker: which event is due, and what the tracker last said. */
export class Tracker {
  status = 'Not contacted'
  outcome: 'none' | 'working' | 'refused' | 'failed' = 'none'
  /** After a failure, when it may be asked again. */
  retryAt = 0
  readonly #url: URL
  readonly #sought: Sought
  readonly #announcer: Announcer
  readonly #stopping = new AbortController()
  /** The announce that has left and is not answered yet. */
  #underWay: Promise<unknown> = Promise.resolve()
  #isStarted = false
  /** The tracker was told that the download is unfinished, and has not been sent `completed` since. */
  #knowsUnfinished = false
  #hasCompleted = false
  #isStopped = false
  #trackerId: Uint8Array | null = null
  #failures = 0

  constructor(address: string, sought: Sought, announcer: Announcer) {
    this.#url = new URL(address)
    this.#sought = sought
    this.#announcer = announcer
  }

  get isOwedCompleted(): boolean {
    return this.#hasCompleted && this.#knowsUnfinished && this.#sought.amounts().left === 0
  }

  noteCompleted(): void {
    this.#hasCompleted = true
  }

  /** Null if the announce failed. `onSent` is called when it leaves the host's queue. */
  async announce(isUrgent: boolean, onSent: () => void): Promise<TrackerAnswer | null> {
    if (this.outcome === 'none') this.status = 'Contacting'
    const { signal } = this.#stopping
    const isDownloading = this.#sought.amounts().left > 0
    try {
      await this.#announcer.goodbyes.get(this.#name)
      const answer = await this.#announcer.queueOf(this.#url).run(isUrgent || isDownloading, signal, () => {
        if (this.#isStopped) return Promise.reject(new Error('stopped'))
        onSent()
        const sending = this.#send(this.#isStarted ? (this.isOwedCompleted ? 'completed' : null) : 'started', signal)
        this.#underWay = sending.catch(() => {})
        return sending
      })
      this.#failures = this.retryAt = 0
      this.outcome = 'working'
      this.status = answer.warning ? `Working. The tracker says: ${maskSecrets(answer.warning)}` : 'Working'
      return answer
    } catch (error) {
      this.retryAt = performance.now() + waitAfterFailure(error, this.#failures++, isDownloading)
      this.outcome = error instanceof TrackerRefusal ? 'refused' : 'failed'
      this.status = maskSecrets(explain(error).message)
      return null
    }
  }

  stop(): Promise<void> {
    this.#isStopped = true
    const { goodbyes } = this.#announcer
    const goodbye = Promise.all([goodbyes.get(this.#name), this.#sayGoodbye().catch(() => {})]).then(() => {
      if (goodbyes.get(this.#name) === goodbye) goodbyes.delete(this.#name)
    })
    goodbyes.set(this.#name, goodbye)
    return goodbye
  }

  get #name(): string {
    return `${this.#sought.infoHash} ${this.#url}`
  }

  async #sayGoodbye(): Promise<void> {
    await withDeadline(SETTLE_MS, this.#stopping.signal, () => this.#underWay).catch(() => {})
    this.#stopping.abort()
    if (!this.#isStarted) return
    await withDeadline(GOODBYE_MS, new AbortController().signal, (signal) =>
      this.#announcer.queueOf(this.#url).run(true, signal, async () => {
        if (this.isOwedCompleted) await this.#send('completed', signal).catch(() => {})
        await this.#send('stopped', signal)
      }),
    )
  }

  async #send(event: AnnounceEvent, signal: AbortSignal): Promise<TrackerAnswer> {
    const { infoHash, publicOnly } = this.#sought
    const amounts = this.#sought.amounts()
    const about = { infoHash, event, trackerId: this.#trackerId, ...amounts }
    const answer = await this.#announcer.send(this.#url, about, { publicOnly, signal })
    this.#trackerId = answer.trackerId ?? this.#trackerId
    if (event === 'started') this.#knowsUnfinished = amounts.left > 0
    if (event === 'completed') this.#knowsUnfinished = false
    this.#isStarted = true
    return answer
  }
}
