import { groupBy } from '../../util/collections'
import { DAY } from '../../util/units'
import type { Single } from './numbering'
import { isSameGroup } from './sighting'

/**
 * Whether the titles with a year and those without are two shows, and not two habits. They are if one group posts an
 * episode both ways, if the bare name has an episode well before several groups that give the year, or if it was in use
 * before the followed year.
 */
export function areNamesakes(seen: Single[], followed: number | null): boolean {
  const keyOf = ({ season, number }: Single): string => `${season}/${number}`
  // A repair is often posted to correct the name.
  const firsts = seen.filter(({ episode }) => episode.group !== null && episode.fix === null)
  const dated = groupBy(
    firsts.filter(({ episode: { year } }) => year !== null && year === (followed ?? year)),
    keyOf,
  )
  const isOlder = ({ postedAt }: Single): boolean =>
    postedAt > 0 && new Date(postedAt).getUTCFullYear() < (followed ?? 0)
  const isApart = (bare: Single): boolean => {
    const twins = dated.get(keyOf(bare)) ?? []
    const groups = new Set(twins.map(({ episode }) => episode.group?.toLowerCase()))
    const isEarly =
      followed !== null && groups.size > 1 && twins.every(({ postedAt }) => postedAt - bare.postedAt > DAY)
    return isEarly || twins.some(({ episode }) => isSameGroup(episode.group, bare.episode.group))
  }
  const isBare = ({ episode }: Single): boolean => episode.year === null
  return seen.filter(isBare).some(isOlder) || firsts.filter(isBare).some(isApart)
}
