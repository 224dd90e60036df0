import { because } from '../../model/reason'
import type { Episode } from '../../model/rule'
import type { Place } from '../../model/show'
import { groupBy } from '../../util/collections'
import { type Occasion, type Ruling, skip } from '../decision'
import { namePlace } from './place'
import { progressOf } from './progress'
import { type Sighting, seasonsOf } from './sighting'
import type { Standing } from './standing'

/** The places as episodes that name their seasons, so that no numbering moves them again. */
export function episodesAt(places: Place[], like: Episode): Episode[] {
  return Array.from(
    groupBy(places, ({ season }) => season),
    ([season, own]) => ({
      ...like,
      season,
      numbers: own.flatMap(({ number }) => number ?? []),
      pack: [],
      date: null,
    }),
  )
}

interface Circumstances extends Pick<Occasion, 'now' | 'byHand' | 'fillsGaps'> {
  canTick: boolean
  /** The episodes for which a single release waits. */
  awaited: ReadonlySet<string>
}

/** Whether a pack is wanted for episodes that no single release has brought. Null if it holds none of them. */
export function ruleOnPack(standing: Standing, pack: Sighting, given: Circumstances): Ruling | null {
  const { follow } = standing.compiled.rule
  const [seasons, listed] = [seasonsOf(pack), new Set(pack.places.map(namePlace))]
  const gaps = progressOf(standing, given.now)
    .episodes.filter(({ state, isWanted }) =>
      state === 'missing' ? isWanted || given.byHand : state === 'downloading' && isWanted,
    )
    .map(({ season, number, date }): Place => ({ season, number, date }))
    .filter((place) => seasons.includes(place.season ?? -1) && (listed.size === 0 || listed.has(namePlace(place))))
    .filter((place) => !given.awaited.has(namePlace(place)))
  const [first] = gaps
  if (!first) return null
  if (follow && !given.fillsGaps) return skip(because('pack-last-resort'))

  const isUntouched = seasons.every((season) => standing.held.inSeason(season).length === 0)
  const [opening = first] = standing.placesOf(pack)
  if (isUntouched && !standing.isBeforeStart(opening)) return { outcome: 'add', reason: because('will-add') }
  if (!given.canTick) return skip(because('pack-needs-ticks'))
  const part = { holds: episodesAt(gaps, pack.episode), ticksFrom: first }
  return { outcome: 'add', reason: because('will-fill-gaps', { gaps }), part }
}
