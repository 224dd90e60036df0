import type { Place } from '../../shared/model/show'
import type { Standing } from '../../shared/rules/shows/standing'
import { groupBy } from '../../shared/util/collections'
import type { Query } from '../sources/source'

const MAX_NAMES = 3
const MAX_SEASONS = 5
const MAX_SINGLE_EPISODES = 3

/** A search, and the episodes that it may find. Without any, it may find whatever is wanted. */
export interface EpisodeQuery extends Query {
  places?: Place[]
}

const padded = (number: number): string => String(number).padStart(2, '0')

/**
 * The searches for these episodes, the likeliest first. Each is sent only while one of its episodes is still wanted,
 * so one for a season usually serves. The show's plain names find the groups that count another way.
 */
export function queriesFor({ facts, compiled }: Standing, wanted: Place[], isOpenEnded: boolean): EpisodeQuery[] {
  const show = compiled.rule.show || (facts.show.names[0] ?? '')
  const byName = [...new Set([show, ...facts.show.names])].slice(0, MAX_NAMES).map((words) => ({ words }))
  const written = facts.singles.findLast(({ episode }) => episode.season === null)
  const isRunning = written !== undefined && facts.singles.every(({ episode }) => episode.season === null)

  const forOne = (place: Place): EpisodeQuery => {
    const { season, number, date } = place
    if (number === null || season === null) return { words: `${show} ${date?.replaceAll('-', ' ')}`, places: [place] }
    const offset = facts.show.numberings.find((one) => one.written === null && one.season === season)?.offset ?? 0
    if (isRunning) return { words: `${show} ${padded(number + offset)}`, places: [place] }
    return { words: `${show} S${padded(season)}E${padded(number)}`, episode: { show, season, number }, places: [place] }
  }
  const singles = wanted.slice(-MAX_SINGLE_EPISODES).map(forOne)
  const seasons = [...groupBy(wanted, ({ season }) => season)].flatMap(([season, places]) =>
    season === null || isRunning ? [] : { words: `${show} S${padded(season)}`, episode: { show, season }, places },
  )
  // How many episodes have come since the last is unknown, so an open end is never asked for by its number.
  return wanted.length === 1 && !isOpenEnded
    ? [...singles, ...byName]
    : [...seasons.slice(-MAX_SEASONS), ...byName, ...(isOpenEnded && wanted.length === 1 ? [] : singles)]
}
