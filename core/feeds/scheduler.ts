import { SECOND } from '../../shared/units'
import type { Services } from '../services'
import { dueAt } from './schedule'

const TICK_MS = 10 * SECOND

type Needs = Pick<Services, 'feeds' | 'refresher' | 'runner' | 'settings'>

/** Looks at the clock instead of setting a timer per feed, so sleep costs each feed one catch-up refresh. */
export class Scheduler {
  readonly #with: Needs
  #timer: NodeJS.Timeout | undefined

  constructor(needs: Needs) {
    this.#with = needs
  }

  start(): void {
    this.#timer = setInterval(() => this.tick(), TICK_MS)
    this.tick()
  }

  stop(): void {
    clearInterval(this.#timer)
  }

  tick(): void {
    const { feeds, refresher, runner, settings } = this.#with
    const now = Date.now()
    for (const feed of feeds.all) {
      if (feed.enabled && dueAt(feed, settings.current.refreshMinutes, now) <= now) void refresher.refresh(feed)
    }
    runner.reviewIfDue()
  }

  nextRefreshAt(): number | null {
    const { feeds, settings } = this.#with
    const times = feeds.all
      .filter(({ enabled }) => enabled)
      .map((feed) => dueAt(feed, settings.current.refreshMinutes, Date.now()))
    return times.length > 0 ? Math.min(...times) : null
  }
}
