import type { Article } from '../../../shared/model/article'
import type { Reason } from '../../../shared/model/reason'
import { because } from '../../../shared/model/reason'
import { type Episode, episodeSchema } from '../../../shared/model/rule'
import type { Place } from '../../../shared/model/show'
import type { Take } from '../../../shared/model/take'
import { episodeIn } from '../../../shared/rules/conditions'
import type { Ruling } from '../../../shared/rules/decision'
import { isPack, isRegular, nameEpisode } from '../../../shared/rules/episode'
import { episodesAt, ruleOnPack } from '../../../shared/rules/shows/pack-gaps'
import { namePlace } from '../../../shared/rules/shows/place'
import { progressOf } from '../../../shared/rules/shows/progress'
import { whyNoSuchCount } from '../../../shared/rules/shows/show-words'
import type { Standing } from '../../../shared/rules/shows/standing'
import { InputError, WeirError } from '../../../shared/util/errors'
import type { SettingsStore } from '../../platform/settings/settings-store'
import type { History } from '../../takes/history'
import { place as placeDownload } from '../../takes/placement'
import { groupByFeed } from '../feed-articles'
import type { LibraryEpisodes } from '../library/library-episodes'
import type { Runner } from '../runner'
import type { Tracked, TrackedShows } from './tracked-shows'

interface Needs {
  history: History
  libraryEpisodes: LibraryEpisodes
  runner: Runner
  settings: SettingsStore
  trackedShows: TrackedShows
}

const episodeAt = ({ name, compiled }: Tracked, { season, number, date }: Place): Episode =>
  episodeSchema.parse({
    show: name,
    year: compiled.rule.follow?.year,
    season,
    numbers: number === null ? [] : [number],
    date,
  })

/** Every episode that the take brings. A season pack whose files are unknown brings those that are known of it. */
function placesIn(take: Take, standing: Standing): Place[] {
  return standing.facts
    .sightingsOf(take)
    .flatMap(({ episode: { pack }, places }) =>
      pack.length === 0
        ? places
        : progressOf(standing, Date.now()).episodes.filter(
            ({ season, take: own }) => own && pack.includes(season ?? -1),
          ),
    )
}

/** What the user says of one episode. It goes into the history, like all else that decides whether one is had. */
export class EpisodeChoices {
  readonly #with: Needs

  constructor(needs: Needs) {
    this.#with = needs
  }

  /** A number without a season is read by the show's numberings, or is in the newest season if all titles name one. */
  async locate(show: Tracked, typed: Place): Promise<Place> {
    const { facts } = await this.#with.trackedShows.standingOf(show)
    const whyNot = whyNoSuchCount(facts, typed)
    if (whyNot) throw new InputError(`${namePlace(typed)} is no episode of ${show.name}: ${whyNot}`)
    if (typed.season !== null || typed.number === null) return typed
    const isRunning = facts.show.numberings.length > 0 || facts.singles.some(({ episode }) => episode.season === null)
    const season = isRunning ? null : facts.singles.reduce((newest, one) => Math.max(newest, one.season), 1)
    return facts.sight(episodeAt(show, { ...typed, season }), Date.now()).places[0] ?? typed
  }

  /** I have it, or Skip it. Null takes either back. */
  async mark(show: Tracked, place: Place, as: 'had' | 'skipped' | null): Promise<void> {
    const { history, trackedShows, runner } = this.#with
    const standing = await trackedShows.standingOf(show)
    for (const { take, episode } of standing.held.at(place))
      if (take?.status === 'handled' && !(as && episode.pack.length > 0)) await history.update(take, { episode: null })
    // A show that is counted without seasons is marked that way too, so that the mark moves along with a numbering.
    const running = episodeAt(show, { ...place, season: null })
    const isRunning =
      standing.facts.singles.every(({ episode }) => episode.season === null) &&
      standing.facts.sight(running, Date.now()).places.some((one) => namePlace(one) === namePlace(place))
    const episode = isRunning && place.season === 1 ? running : episodeAt(show, place)
    if (as) await this.#addMark([episode], because(as === 'had' ? 'marked-had' : 'marked-skipped'))
    runner.review()
  }

  /** Try another: whatever holds the episode no longer counts, and that torrent never returns. */
  async replace(show: Tracked, place: Place): Promise<void> {
    const { history, trackedShows, libraryEpisodes } = this.#with
    const standing = await trackedShows.standingOf(show)
    const { held, unfinished, facts } = standing
    const memories = [...held.at(place), ...unfinished.at(place)]
    if (memories.some(({ take, libraryPath }) => !take && !libraryPath))
      throw new WeirError(`${namePlace(place)} was imported as taken. Have its rule forget it first.`)
    const files = standing.inLibrary.at(place).flatMap(({ libraryPath }) => libraryPath ?? [])
    await libraryEpisodes.dismiss({ rule: show.compiled.rule, names: facts.show.names }, files)
    for (const { take, episode, holding } of memories) {
      if (!take) continue
      const others = placesIn(take, standing).filter((one) => namePlace(one) !== namePlace(place))
      if (take.status === 'handled') await history.update(take, { episode: null })
      // The rest of a pack or of a double episode is still good.
      else if ((take.holds || holding === 'had') && others.length > 0)
        await history.update(take, { holds: episodesAt(others, episode) })
      else await this.setAside(take)
    }
  }

  /** For Take this on a pack: the part of it that is missing. Undefined if all of it is to be taken. */
  async gapsIn(show: Tracked, article: Article): Promise<Ruling['part']> {
    const episode = episodeIn(article)
    if (!episode || !isPack(episode) || !isRegular(episode)) return undefined
    const standing = await this.#with.trackedShows.standingOf(show, groupByFeed([article]))
    const given = { now: Date.now(), byHand: true, fillsGaps: true, canTick: true, awaited: new Set<string>() }
    return ruleOnPack(standing, standing.facts.sight(episode, article.date), given)?.part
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

  /** A pack now holds these. An episode that the user has unticked is skipped, or it would be fetched some other way. */
  async retick(take: Take, holds: Episode[]): Promise<void> {
    const { history, trackedShows, runner } = this.#with
    const kept = new Set(holds.flatMap(({ season, numbers }) => numbers.map((number) => `${season}x${number}`)))
    const unticked = (take.holds ?? [])
      .map((one) => ({ ...one, numbers: one.numbers.filter((number) => !kept.has(`${one.season}x${number}`)) }))
      .filter(({ numbers }) => numbers.length > 0)
    if (await trackedShows.ofTake(take)) await this.#addMark(unticked, because('marked-skipped'), take.article.date)
    await history.update(take, { holds })
    runner.review()
  }

  async #addMark(episodes: Episode[], reason: Reason, date = Date.now()): Promise<void> {
    const { history, settings } = this.#with
    // Each episode has a mark of its own, so that one can be taken back without the others.
    const singles = episodes.flatMap((one) =>
      one.numbers.length > 1 ? one.numbers.map((number) => ({ ...one, numbers: [number] })) : one,
    )
    for (const episode of singles) {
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
