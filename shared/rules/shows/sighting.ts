import type { Episode } from '../../model/rule'
import type { Numbering, Place, Show } from '../../model/show'
import { dated, numbered } from './place'

/** A release of a show, placed in the show's own count. */
export interface Sighting {
  /** As its title has it. */
  episode: Episode
  /** In order. A season pack or a film has none. */
  places: Place[]
  postedAt: number
}

export const isSameGroup = (a: string | null, b: string | null): boolean => a?.toLowerCase() === b?.toLowerCase()

/** The later part of a season that a title names, as "S2 Part 2 - 03" does. */
export const courOf = ({ part }: Episode): string | null => (part?.startsWith('cour ') ? part : null)

function applies(numbering: Numbering, episode: Episode, number: number, postedAt: number): boolean {
  const { season, group } = episode
  if (numbering.part !== undefined && numbering.part !== courOf(episode)) return false
  if (numbering.written !== season || number <= numbering.offset || postedAt < numbering.since) return false
  return numbering.group === null || isSameGroup(numbering.group, group)
}

/** A number without a season is in season 1, unless a numbering says otherwise. Of several, the latest season's does. */
export function sight({ numberings }: Show, episode: Episode, postedAt: number): Sighting {
  const { numbers, date, special } = episode
  const places = numbers.map((number) => {
    let best: Numbering | undefined
    for (const numbering of special === null ? numberings : [])
      if (applies(numbering, episode, number, postedAt) && numbering.season >= (best?.season ?? 0)) best = numbering
    return numbered(best?.season ?? episode.season ?? 1, number - (best?.offset ?? 0))
  })
  return { episode, places: places.length === 0 && date ? [dated(date)] : places, postedAt }
}

/** The seasons that it has episodes of. */
export function seasonsOf({ episode, places }: Sighting): number[] {
  return episode.pack.length > 0 ? episode.pack : [...new Set(places.flatMap(({ season }) => season ?? []))]
}
