import type { Reason } from '../../../shared/model/reason'
import { because } from '../../../shared/model/reason'
import { type Episode, episodeSchema } from '../../../shared/model/rule'
import type { Place } from '../../../shared/model/show'
import type { Take } from '../../../shared/model/take'
import { nameEpisode } from '../../../shared/rules/episode'
import { namePlace } from '../../../shared/rules/shows/place'
import { WeirError } from '../../../shared/util/errors'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { History } from '../../takes/history'
import { place as placeDownload } from '../../takes/placement'
import type { Runner } from '../runner'
import type { Tracked, TrackedShows } from './tracked-shows'

interface Needs {
  history: History
  runner: Runner
  settings: SettingsStore
  trackedShows: TrackedShows
}

const episodeAt = (show: string, { season, number, date }: Place): Episode =>
  episodeSchema.parse({ show, season, numbers: number === null ? [] : [number], date })

/** What the user says of one episode. It goes into the history, like all else that decides whether one is had. */
export class EpisodeChoices {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** A number without a season, as the show's numberings read it. */
  async locate(show: Tracked, typed: Place): Promise<Place> {
    const { facts } = await this.#with.trackedShows.standingOf(show)
    return facts.sight(episodeAt(show.name, typed), Date.now()).places[0] ?? typed
  }

  /** I have it, or Skip it. Null takes either back. */
  async mark(show: Tracked, place: Place, as: 'had' | 'skipped' | null): Promise<void> {
    const { history, trackedShows, runner } = this.#with
    const standing = await trackedShows.standingOf(show)
    for (const { take } of standing.held.at(place))
      if (take?.status === 'handled') await history.update(take, { episode: null })
    // A show that is counted without seasons is marked that way too, so that the mark moves along with a numbering.
    const isRunning = standing.facts.singles.every(({ episode }) => episode.season === null) && place.season === 1
    const episode = episodeAt(show.name, isRunning ? { ...place, season: null } : place)
    if (as) await this.#addMark([episode], because(as === 'had' ? 'marked-had' : 'marked-skipped'))
    runner.review()
  }

  /** Try another: whatever holds the episode no longer counts, and that torrent never returns. */
  async replace(show: Tracked, place: Place): Promise<void> {
    const { history, trackedShows } = this.#with
    const { held, unfinished } = await trackedShows.standingOf(show)
    const memories = [...held.at(place), ...unfinished.at(place)]
    if (memories.some(({ take }) => !take))
      throw new WeirError(`${namePlace(place)} was imported as taken. Have its rule forget it first.`)
    for (const { take, places } of memories) {
      if (!take) continue
      const others = places.filter((one) => namePlace(one) !== namePlace(place))
      if (take.status === 'handled') await history.update(take, { episode: null })
      // The rest of a pack is still good.
      else if (take.holds && others.length > 0) await history.update(take, { holds: this.#without(take, place) })
      else await this.setAside(take)
    }
  }

  setAside(take: Take): Promise<void> {
    const { history } = this.#with
    const adder = history.adderOf(take)
    return history.update(adder, {
      setAside: { why: 'replaced', at: Date.now(), isPaused: adder.setAside?.isPaused ?? false },
    })
  }

  /** Skips all that a removed download would have brought. */
  async skip({ episode, holds, article }: Take): Promise<void> {
    if (episode) await this.#addMark(holds ?? [episode], because('marked-skipped'), article.date)
    this.#with.runner.review()
  }

  #without({ holds = [] }: Take, place: Place): Episode[] {
    return holds
      .map((episode) =>
        episode.season === place.season
          ? { ...episode, numbers: episode.numbers.filter((number) => number !== place.number) }
          : episode,
      )
      .filter(({ numbers }) => numbers.length > 0)
  }

  async #addMark(episodes: Episode[], reason: Reason, date = Date.now()): Promise<void> {
    const { history, settings } = this.#with
    for (const episode of episodes) {
      const title = `${episode.show}, ${nameEpisode(episode)}`
      const article = {
        guid: '',
        title,
        link: null,
        published: null,
        size: null,
        seeders: null,
        categories: [],
        torrent: null,
        date,
      }
      const nobody = { articleId: null, feedName: null, ruleId: null, ruleName: null }
      await history.add({
        ...nobody,
        status: 'handled',
        reason,
        episode,
        article,
        placement: placeDownload(settings.current, {}),
      })
    }
  }
}
