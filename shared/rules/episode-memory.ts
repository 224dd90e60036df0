import { conflict } from '../model/identity'
import { type Episode, REMEMBERED_EPISODES, type Rule } from '../model/rule'
import type { Place } from '../model/show'
import { type Holding, isDownloaded, type Take } from '../model/take'
import { areOtherParts } from '../release/part'
import { addTo } from '../util/collections'
import { isPack } from './episode'
import { namePlace } from './shows/place'
import { type Sighting, seasonsOf } from './shows/sighting'

export interface Memory extends Sighting {
  /** Null for what was imported or only planned. */
  take: Take | null
  /** The user's own file, for what was found in the library. */
  libraryPath?: string
  holding: Holding
  /** False while the attempt may still come to nothing, or a pack's files are unknown. */
  settled: boolean
}

/** Whether the take is a match of its rule's: added, under way, or told of by a rule that only notifies. */
export function countsFor(rule: Rule, take: Pick<Take, 'status'>): boolean {
  return isDownloaded(take) || take.status === 'intended' || (take.status === 'notified' && rule.notifyOnly)
}

export function isSettled(take: Take): boolean {
  return take.status !== 'intended' && !take.unverified
}

/** The episodes that its rule remembers by a take that counts for it. */
export function episodesLeftBy({ episode, holds, ending, finishedAt }: Take): Episode[] {
  const isGone = ending === 'removed' && finishedAt === null
  return episode && !isGone ? (holds ?? [episode]) : []
}

/** The latest episodes that a rule has taken itself, newest first. `takes` are its own, oldest first. */
export function rememberedBy(rule: Rule, takes: readonly Take[]): { episode: Episode; take: Take | null }[] {
  const own = takes.flatMap((take) =>
    countsFor(rule, take) ? episodesLeftBy(take).map((episode) => ({ episode, take })) : [],
  )
  const imported = rule.importedEpisodes.map((episode) => ({ episode, take: null }))
  return [...imported, ...own].slice(-REMEMBERED_EPISODES).reverse()
}

/** Releases of one show, found by the episodes that they hold. */
export class EpisodeMemory {
  readonly all: Memory[] = []
  readonly #bySlot = new Map<string, Memory[]>()

  add(memory: Memory): void {
    const { special, pack, date, numbers } = memory.episode
    const slots = [
      ...memory.places.map(namePlace),
      ...pack.map((season) => `pack ${season}`),
      ...seasonsOf(memory).map((season) => `season ${season}`),
      ...(date && numbers.length > 0 ? [date] : []),
    ]
    this.all.push(memory)
    for (const slot of slots.length > 0 ? slots : ['film']) addTo(this.#bySlot, `${special}/${slot}`, memory)
  }

  /** What holds this regular episode, by itself or in a pack. */
  at(place: Place, special: string | null = null): Memory[] {
    return [...this.#in(special, namePlace(place)), ...this.#in(special, `pack ${place.season}`)]
  }

  inSeason(season: number, special: string | null = null): Memory[] {
    return this.#in(special, `season ${season}`)
  }

  /**
   * The memories that make the release a repeat, among those that pass `counts`; none if it brings something new. A
   * double episode does if either half is new. A pack is a repeat as soon as any of it is held.
   */
  covering({ episode, places }: Sighting, counts: (memory: Memory) => boolean = () => true): Memory[] {
    const { special, pack, date, year, part, season } = episode
    const isAlike = (memory: Memory): boolean =>
      counts(memory) && !conflict(memory.episode.year, year) && !areOtherParts(memory.episode.part, part)
    if (pack.length > 0) return pack.flatMap((one) => this.inSeason(one, special)).filter(isAlike)
    if (places.length === 0) return this.#in(special, 'film').filter(isAlike)
    const ofDate = date ? this.#in(special, date).filter((memory) => memory.episode.numbers.length === 0) : []
    const covers = places.map((place) => [...this.at(place, special), ...ofDate].filter(isAlike))
    const isBatch = season === null && isPack(episode)
    return isBatch || covers.every(({ length }) => length > 0) ? covers.flat() : []
  }

  #in(special: string | null, slot: string): Memory[] {
    return this.#bySlot.get(`${special}/${slot}`) ?? []
  }
}
