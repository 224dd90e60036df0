import { conflict } from '../../model/identity'
import type { Reason } from '../../model/reason'
import { isLimit } from '../../model/reason'
import { type Episode, episodeSchema, type Rule } from '../../model/rule'
import type { Place } from '../../model/show'
import type { Holding, Take } from '../../model/take'
import { showKey } from '../../release/show-key'
import { extend, groupBy, remember } from '../../util/collections'
import type { CompiledRule } from '../compile'
import { isRegular } from '../episode'
import { EpisodeMemory, isSettled, type Memory } from '../episode-memory'
import { type FileEpisode, sightFile } from '../library/file-episode'
import { doubtAbout } from './doubts'
import { areNamesakes } from './namesakes'
import { type Single, singlesOf } from './numbering'
import { comparePlaces, dated, numbered } from './place'
import { Restart } from './restart'
import type { ShowFacts } from './show-facts'
import type { Sighting } from './sighting'

/** A video that is or was in a library, by its full path. */
export interface LibraryFile extends FileEpisode {
  path: string
  isGone: boolean
}

/** What a rule's standing needs to know of takes and the library. */
export interface TakeFacts {
  holdingOf(take: Take): Holding | null
  /** Whether the rule would have matched what another rule took. */
  wouldMatch(compiled: CompiledRule, take: Take): boolean
  inLibrary(compiled: CompiledRule, facts: ShowFacts): LibraryFile[]
}

const NEW_SEASON_WITHIN = 4

const importsByShow = new WeakMap<Rule, Map<string | null, Episode[]>>()

function importedFor(rule: Rule, { show }: ShowFacts): Episode[] {
  if (rule.importedEpisodes.length === 0) return []
  const byShow = remember(importsByShow, rule, () =>
    groupBy(rule.importedEpisodes, (episode) => (episode.show === null ? null : showKey(episode.show))),
  )
  return [...show.names.map(showKey), null].flatMap((key) => byShow.get(key) ?? [])
}

/** Whether the file is in the take's download folder, and not in a season's folder as a sorted episode is. */
function mayBeDownload(path: string, { placement: { savePath } }: Take): boolean {
  const within = savePath && path.startsWith(savePath) ? path.slice(savePath.replace(/[\\/]$/, '').length) : ''
  return /^([\\/][^\\/]+){1,2}$/.test(within)
}

/**
 * How one rule stands with one show. There is one history, and a take counts for the rule if it is its own, the
 * user's, or of a release that the rule would have matched too.
 */
export class Standing {
  readonly compiled: CompiledRule
  readonly facts: ShowFacts
  /** What is had, coming or to be skipped. */
  readonly held = new EpisodeMemory()
  /** What is stalled, was replaced, or was removed unfinished. */
  readonly unfinished = new EpisodeMemory()
  /** The library's files, also those that are left to their takes. */
  readonly inLibrary = new EpisodeMemory()
  /** The first episode that is followed. Null for a rule that follows nothing, or has yet to begin. */
  start: Place | null = null
  readonly #heldSingles: Single[] = []
  #restart: Restart | null = null
  #seenOfThisRun: Single[] | null = null
  #hasNamesake: boolean | null = null

  constructor(compiled: CompiledRule, facts: ShowFacts, takeFacts: TakeFacts) {
    const { rule } = compiled
    this.compiled = compiled
    this.facts = facts
    this.#begin()
    for (const episode of importedFor(rule, facts))
      this.hold(extend(facts.sight(episode, 0), { take: null, holding: 'had', settled: true }))
    for (const take of facts.takes) {
      if (conflict(take.episode?.year, rule.follow?.year)) continue
      const isOwn = take.ruleId === rule.id
      const holding = isOwn && rule.notifyOnly && take.status === 'notified' ? 'had' : takeFacts.holdingOf(take)
      // The show begins with an episode that a limit holds back, even if a later one gets through first.
      if (isOwn && take.status === 'waiting' && isLimit(take.reason))
        for (const sighting of facts.sightingsOf(take)) this.beginWith(sighting)
      if (!holding || !(isOwn || take.ruleId === null || takeFacts.wouldMatch(compiled, take))) continue
      for (const sighting of facts.sightingsOf(take)) {
        const memory = extend(sighting, { take, holding, settled: isSettled(take) })
        if (['stalled', 'replaced', 'removed'].includes(holding)) this.unfinished.add(memory)
        else this.hold(memory)
        if (isOwn) this.beginWith(sighting)
      }
    }
    this.#holdLibrary(takeFacts.inLibrary(compiled, facts))
  }

  hold(memory: Memory): void {
    this.held.add(memory)
    const isPosted = memory.postedAt > 0 && memory.take?.status !== 'handled'
    if (this.compiled.rule.follow && isPosted && isRegular(memory.episode))
      this.#heldSingles.push(...singlesOf([memory]))
  }

  /** A follow that was to start with whatever came first has started. */
  beginWith(sighting: Sighting): void {
    const [first] = this.placesOf(sighting)
    if (this.compiled.rule.follow?.from === 'next' && isRegular(sighting.episode)) this.start ??= first ?? null
  }

  /** Its episodes as the follow counts them: by date where the follow began with a date, and a pack by its first. */
  placesOf({ episode, places }: Sighting): Place[] {
    if (this.start?.date && episode.date) return [dated(episode.date)]
    return places.length > 0 ? places : episode.pack.map((season) => numbered(season, 1))
  }

  isBeforeStart(place: Place): boolean {
    return this.start !== null && comparePlaces(place, this.start) < 0
  }

  /** It has only a date where the follow has numbers, or the other way round, so nothing tells if it is a repeat. */
  isOtherCount(sighting: Sighting): boolean {
    const [first] = this.placesOf(sighting)
    return (
      this.compiled.rule.follow?.from !== 'all' &&
      !!this.start &&
      !!first &&
      (this.start.date === null) !== (first.date === null)
    )
  }

  /** Whether it is in the season that is being taken, or opens the next, as a namesake's would seldom be. */
  isNear(sighting: Sighting): boolean {
    const [first] = this.placesOf(sighting)
    const { season = null } = this.#latest ?? this.start ?? {}
    if (season === null || first?.season == null || (!this.#latest && this.compiled.rule.follow?.from === 'all'))
      return true
    return first.season <= season || (first.season === season + 1 && (first.number ?? 0) <= NEW_SEASON_WITHIN)
  }

  /** Where only one of the title and the follow names a year, the other titles or a far episode must show it. */
  isOtherYear(sighting: Sighting): boolean {
    const [{ year }, followed] = [sighting.episode, this.compiled.rule.follow?.year ?? null]
    if (year === followed) return false
    this.#hasNamesake ??= areNamesakes(this.facts.singles, followed)
    return (year !== null && followed !== null) || this.#hasNamesake || !this.isNear(sighting)
  }

  /** It has the number of an episode that is followed, but seems to be from before the count started again. */
  isOfEarlierRun(sighting: Sighting): boolean {
    return this.#restart?.isBefore(sighting) ?? false
  }

  /** The held episode that was posted last. */
  get #latest(): Single | undefined {
    return this.#heldSingles.reduce<Single | undefined>(
      (last, one) => (last && last.postedAt > one.postedAt ? last : one),
      undefined,
    )
  }

  doubtAbout(sighting: Sighting): Reason | null {
    if (this.#restart?.isBefore(sighting)) return this.#restart.reason
    this.#seenOfThisRun ??= this.facts.singles.filter((single) => !this.isOfEarlierRun(single))
    return doubtAbout(this.facts.show, sighting, this.#heldSingles, this.#seenOfThisRun)
  }

  /**
   * What Weir has downloaded is left to its take, which alone knows whether it is to be upgraded or replaced. So is what
   * an unfinished download may have left in its folder. Once the user has deleted the episode, nothing is to replace it.
   */
  #holdLibrary(files: LibraryFile[]): void {
    if (files.length === 0) return
    const downloaded = new EpisodeMemory()
    for (const take of this.facts.takes.filter(({ finishedAt, infoHash }) => finishedAt !== null || infoHash !== null))
      for (const sighting of this.facts.sightingsOf(take))
        downloaded.add(extend(sighting, { take, holding: 'had', settled: true }))
    for (const file of files.toSorted((a, b) => Number(a.isGone) - Number(b.isGone))) {
      const sighting = { ...sightFile(file, this.facts, Number.POSITIVE_INFINITY), postedAt: 0 }
      const isOfTake = ({ take }: Memory): boolean =>
        take?.finishedAt !== null || (take.ending !== 'handed-over' && mayBeDownload(file.path, take))
      const memory: Memory = extend(sighting, { take: null, libraryPath: file.path, holding: 'had', settled: true })
      const isPresent = !file.isGone || this.inLibrary.covering(sighting).length > 0
      this.inLibrary.add(memory)
      const isWatched = !isPresent && this.held.covering(sighting).length > 0
      if (isWatched || downloaded.covering(sighting, isOfTake).length === 0) this.hold(memory)
    }
  }

  #begin(): void {
    const from = this.compiled.rule.follow?.from
    if (from === 'all') this.start = numbered(1, 1)
    if (typeof from !== 'object') return
    const { season, number, date, group, part = null, postedAt } = from
    const episode = episodeSchema.parse({
      show: null,
      season,
      numbers: number === null ? [] : [number],
      date,
      group,
      part,
    })
    const sighting = this.facts.sight(episode, postedAt ?? Number.POSITIVE_INFINITY)
    this.start = sighting.places[0] ?? null
    // The release that was followed shows how the episodes are counted, even before it is taken.
    const [first] = postedAt === null ? [] : singlesOf([sighting])
    if (!first) return
    this.#heldSingles.push(first)
    this.#restart = Restart.at(first, this.facts)
  }
}
