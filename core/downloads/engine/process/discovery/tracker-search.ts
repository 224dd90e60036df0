import type { TransferDetails } from '../../../../../shared/model/transfer'
import { maskUrl } from '../../../../../shared/util/secrets'
import type { Announcer } from './announcer'
import type { PeerSearch, Sought } from './discovery'
import { Tracker } from './tracker'
import { TrackerGroup } from './tracker-group'

/** The most trackers used for one torrent. Lists of public trackers have about a hundred. */
const MAX_TRACKERS = 300

function shuffled<Item>(items: Item[]): Item[] {
  const drawn = items.map((item) => ({ item, place: Math.random() }))
  return drawn.sort((a, b) => a.place - b.place).map(({ item }) => item)
}

/** One torrent's announces to all of its trackers. */
export class TrackerSearch implements PeerSearch {
  problem: string | null = null
  readonly #sought: Sought
  /** The trackers by address. For one that is never asked, the value is the reason. */
  readonly #listed = new Map<string, Tracker | string>()
  readonly #groups: TrackerGroup[]

  constructor(sought: Sought, announcer: Announcer) {
    this.#sought = sought
    const enlist = (address: string): Tracker[] => {
      if (this.#listed.has(address) || this.#listed.size >= MAX_TRACKERS) return []
      const tracker = announcer.whyOff(address) ?? new Tracker(address, sought, announcer)
      this.#listed.set(address, tracker)
      return tracker instanceof Tracker ? [tracker] : []
    }
    const tiers = sought.tiers.map((tier) => shuffled(tier.map((address) => address.trim()).flatMap(enlist)))
    this.#groups = (sought.isPrivate ? [tiers.flat()] : tiers)
      .filter((trackers) => trackers.length > 0)
      .map((trackers) => new TrackerGroup(trackers, sought, () => this.#noteProblem()))
    if (this.#groups.length === 0 && this.#listed.size > 0) this.problem = 'None of its trackers can be asked'
    // Deferred, because the caller may still be setting up what `sought` reads.
    queueMicrotask(() => {
      for (const group of this.#groups) void group.announce()
    })
  }

  trackers(): TransferDetails['trackers'] {
    return [...this.#listed].map(([address, tracker]) => ({
      url: maskUrl(address),
      status: tracker instanceof Tracker ? tracker.status : tracker,
    }))
  }

  announceNow(): void {
    for (const group of this.#groups) void group.announce(true)
  }

  completed(): void {
    for (const group of this.#groups) group.completed()
  }

  async stop(): Promise<void> {
    await Promise.all(this.#groups.map((group) => group.stop()))
  }

  #noteProblem(): void {
    const problem = this.#findProblem()
    if (problem === this.problem) return
    this.problem = problem
    this.#sought.onChange()
  }

  #findProblem(): string | null {
    const trackers = [...this.#listed.values()].filter((tracker) => tracker instanceof Tracker)
    if (trackers.some(({ outcome }) => outcome === 'working')) return null
    const refusing = trackers.find(({ outcome }) => outcome === 'refused')
    if (refusing) return `The tracker says: ${refusing.status}`
    return trackers.every(({ outcome }) => outcome === 'failed') ? `No tracker works: ${trackers[0]?.status}` : null
  }
}
