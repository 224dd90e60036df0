import { SECOND } from '../../shared/util/units'
import type { FeedStore } from '../articles/feed-store'
import type { SettingsStore } from '../platform/settings/settings-store'
import type { Runner } from '../rules/runner'
import type { Refresher } from './refresher'
import { dueAt } from './schedule'

const TICK_MS = 10 * SECOND

interface Needs {
  feeds: FeedStore
  refresher: Refresher
  runner: Runner
  settings: SettingsStore
}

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
