import { isDownloaded, type Take } from '../../../shared/model/take'
import type { TransferView } from '../../../shared/model/transfer'
import { episodeFor } from '../../../shared/rules/conditions'
import { isPack } from '../../../shared/rules/episode'
import type { Memory } from '../../../shared/rules/episode-memory'
import { EpisodeMemory } from '../../../shared/rules/episode-memory'
import { messageOf } from '../../../shared/util/errors'
import { HOUR, MINUTE } from '../../../shared/util/units'
import type { FeedStore } from '../../articles/feed-store'
import type { Transfer, TransferStore } from '../../downloads/transfers/transfer-store'
import type { Transfers } from '../../downloads/transfers/transfers'
import type { EventLog } from '../../platform/event-log'
import { Serial } from '../../platform/serial'
import { traitsOf } from '../../sources/traits'
import type { History } from '../../takes/history'
import type { Runner } from '../runner'
import type { TrackedShows } from './tracked-shows'

export const GIVES_WAY_AFTER_MS = 6 * HOUR
/** The built-in engine tries only while Weir runs, so a longer gap between two looks was sleep or a restart. */
const LONGEST_STEP_MS = 30 * MINUTE

interface Needs {
  history: History
  transferStore: TransferStore
  transfers: Transfers
  trackedShows: TrackedShows
  runner: Runner
  feeds: FeedStore
  log: EventLog
  closing: AbortSignal
}

/** Lets a download that gets nowhere give way to another release: it is paused for it, and removed once that is whole. */
export class Replacements {
  readonly #with: Needs
  readonly #looks = new Serial()
  /** Whether the engine has been running in this process, so that the time since the last look was spent trying. */
  readonly #seenHere = new WeakSet<Transfer>()

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** Never throws. With `looksAgain`, the stored articles are searched for those that are still without a replacement. */
  check({ isEngineRunning, looksAgain }: { isEngineRunning: boolean; looksAgain: boolean }): Promise<void> {
    const { history, transferStore, transfers, closing, log } = this.#with
    return this.#looks.run(async () => {
      const unfinished = transferStore.all().flatMap((transfer) => {
        const take = transfer.finishedAt === null ? history.find(transfer.takeId) : undefined
        return take?.episode && take.status === 'added' && !closing.aborted ? { take, transfer } : []
      })
      // All in one turn, in which the engine works out the order of its queue only once.
      for (const { transfer } of unfinished)
        if (transfer.client !== null || isEngineRunning) this.#count(transfer, transfers.viewOf(transfer))
      for (const { take, transfer } of unfinished) {
        if (closing.aborted || take.status !== 'added' || !transferStore.find(transfer.infoHash)) continue
        await this.#check(take, transfer, looksAgain).catch((error) =>
          log.warn(`${transfer.name}: ${messageOf(error)}`),
        )
      }
    })
  }

  idle(): Promise<void> {
    return this.#looks.idle()
  }

  /** Has the take's rule choose among the other stored releases of what the take would have brought. */
  async tryAnother(take: Take, { byHand }: { byHand: boolean }): Promise<Take[]> {
    const { trackedShows, runner } = this.#with
    const show = await trackedShows.ofTake(take)
    if (!show) return []
    const { facts } = await trackedShows.standingOf(show)
    const lost = new EpisodeMemory()
    for (const sighting of facts.sightingsOf(take)) lost.add({ ...sighting, take, holding: 'stalled', settled: true })
    const others = facts.articles.filter((article) => {
      const episode = episodeFor(show.compiled, article)
      return episode && lost.covering(facts.sight(episode, article.date)).length > 0
    })
    return runner.lookThrough([show.compiled.rule.id], others, { byHand, fillsGaps: true })
  }

  async #check(take: Take, transfer: Transfer, looksAgain: boolean): Promise<void> {
    const { history, trackedShows, runner, log } = this.#with
    const isStalled = (transfer.stall?.ms ?? 0) >= GIVES_WAY_AFTER_MS
    const { setAside } = take
    if (!setAside && (!isStalled || !(await trackedShows.ofTake(take)))) return
    if (setAside?.why === 'stalled' && !setAside.isPaused && !isStalled) return history.update(take, { setAside: null })
    if (!setAside) {
      await history.update(take, { setAside: { why: 'stalled', at: Date.now(), isPaused: false } })
      log.warn(`${transfer.name} has got nowhere for six hours, so another release may take its place`)
      runner.review()
    }
    if (!take.setAside?.isPaused && (!setAside || looksAgain)) await this.tryAnother(take, { byHand: false })
    await runner.settled()
    await this.#giveWay(take, transfer)
  }

  /** Adds the time since the last look, if all of it went into trying with a network that worked. */
  #count(transfer: Transfer, { state, stalledSince }: TransferView): void {
    const { transferStore, feeds } = this.#with
    const { stall, progress, client } = transfer
    const now = Date.now()
    const isMoving = stalledSince === null && (state === 'downloading' || state === 'metadata')
    const isLookedAt = client !== null || this.#seenHere.has(transfer)
    this.#seenHere.add(transfer)
    if (isMoving && stall) transferStore.noteUnseen(transfer, { stall: null }, MINUTE)
    if (isMoving || (!stall && stalledSince === null)) return
    const fetched = feeds.all.filter((feed) => feed.enabled && traitsOf(feed).fetches && !feed.url.startsWith('file:'))
    const isOnline = fetched.length === 0 || fetched.some(({ failures }) => failures === 0)
    const elapsed = Math.max(now - (stall?.at ?? now), 0)
    const step =
      stalledSince !== null && isOnline && isLookedAt
        ? Math.min(elapsed, client === null ? LONGEST_STEP_MS : elapsed)
        : 0
    const ms = stall?.progress === progress ? stall.ms + step : 0
    transferStore.noteUnseen(transfer, { stall: { ms, at: now, progress } }, 5 * MINUTE)
  }

  async #giveWay(take: Take, transfer: Transfer): Promise<void> {
    const { history, transfers, trackedShows, log } = this.#with
    const [show, { setAside }] = [await trackedShows.ofTake(take), take]
    if (!show || !setAside || transfer.finishedAt !== null) return
    const { facts, held } = await trackedShows.standingOf(show)
    // A season pack whose files are unknown is replaced only by another such pack.
    const isCoveredBy = (counts: (memory: Memory) => boolean): boolean =>
      facts
        .sightingsOf(take)
        .every((sighting) =>
          isPack(sighting.episode) && sighting.places.length > 0
            ? sighting.places.every((place) => held.at(place).some(counts))
            : held.covering(
                sighting,
                (memory) => counts(memory) && memory.episode.pack.length >= sighting.episode.pack.length,
              ).length > 0,
        )
    // What was had before is no replacement: this one is then an upgrade, or a second copy that the user wants.
    const since = take.ruleId === null ? setAside.at : take.updatedAt
    const isOther = ({ take: other, holding }: Memory): boolean =>
      other !== null &&
      isDownloaded(other) &&
      other.infoHash !== take.infoHash &&
      (holding !== 'had' || (other.finishedAt ?? other.updatedAt) >= since)
    if (isCoveredBy((memory) => isOther(memory) && memory.holding === 'had')) {
      log.info(`${transfer.name} is removed, as another release of it has finished`)
      await transfers.remove(transfer.infoHash, !transfer.wasThere)
    } else if (!setAside.isPaused && isCoveredBy(isOther)) {
      await transfers.pause(transfer.infoHash)
      await history.update(take, { setAside: { ...setAside, isPaused: true } })
      log.info(`${transfer.name} is paused while another release of it is tried`)
    } else if (setAside.isPaused && setAside.why === 'stalled' && !isCoveredBy(() => true)) {
      await transfers.resume(transfer.infoHash, false)
      await history.update(take, { setAside: { ...setAside, isPaused: false } })
      log.info(`${transfer.name} is tried again, as nothing has come of the other release`)
    }
  }
}
