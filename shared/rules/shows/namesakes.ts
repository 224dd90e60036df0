import type { Single } from './numbering'

/**
 * Whether the titles with a year and those without are two shows, and not two habits. They are if one group posts an
 * episode both ways, or if the bare name was in use before the followed year.
 */
export function areNamesakes(seen: Single[], followed: number | null): boolean {
  const keyOf = ({ episode, season, number }: Single): string => `${episode.group?.toLowerCase()}/${season}/${number}`
  // A repair is often posted to correct the name.
  const firsts = seen.filter(({ episode }) => episode.group !== null && episode.fix === null)
  const dated = new Set(
    firsts.filter(({ episode }) => episode.year !== null && episode.year === (followed ?? episode.year)).map(keyOf),
  )
  const isOlder = ({ episode, postedAt }: Single): boolean =>
    episode.year === null && postedAt > 0 && new Date(postedAt).getUTCFullYear() < (followed ?? 0)
  return seen.some(isOlder) || firsts.some((one) => one.episode.year === null && dated.has(keyOf(one)))
}
