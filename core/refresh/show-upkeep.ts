import type { Article } from '../../shared/model/article'
import type { Feed } from '../../shared/model/feed'
import { messageOf } from '../../shared/util/errors'
import type { EventLog } from '../platform/event-log'
import { Serial } from '../platform/serial'
import type { Replacements } from '../rules/shows/replacements'
import type { EpisodeSeeker } from './episode-seeker'
import type { Stage } from './stage'

interface Needs {
  seeker: EpisodeSeeker
  replacements: Replacements
  runner: { settled(): Promise<void> }
  refreshesDone(): Promise<void>
  closing: AbortSignal
  log: EventLog
}

/** After each round of refreshes, finds other releases for stalled downloads and looks for missing episodes. */
export class ShowUpkeep implements Stage {
  readonly #with: Needs
  readonly #rounds = new Serial()
  #isDue = false
  #isEngineRunning = false

  constructor(needs: Needs) {
    this.#with = needs
  }

  async queue(feed: Feed, fresh: Article[]): Promise<void> {
    this.#with.seeker.noteRefresh(feed, fresh)
  }

  catchUp(): void {
    const { refreshesDone, runner, replacements, seeker, closing, log } = this.#with
    if (this.#isDue) return
    this.#isDue = true
    void this.#rounds
      .run(async () => {
        await refreshesDone()
        this.#isDue = false
        await runner.settled()
        if (!closing.aborted) await replacements.check({ isEngineRunning: this.#isEngineRunning, looksAgain: true })
        if (!closing.aborted) await seeker.seekDue()
      })
      .catch((error) => closing.aborted || log.error(`Missing episodes could not be looked for: ${messageOf(error)}`))
  }

  /** Called at each tick of the schedule, which a one-off command never starts. */
  tick(): void {
    this.#isEngineRunning = true
    void this.#with.replacements.check({ isEngineRunning: true, looksAgain: false })
  }

  async idle(): Promise<void> {
    const { seeker, replacements } = this.#with
    do await Promise.all([this.#rounds.idle(), seeker.idle(), replacements.idle()])
    while (this.#isDue)
  }
}
