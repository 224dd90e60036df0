import type { Numbering, Show } from '../../model/show'
import { bisect, extend, remember } from '../../util/collections'
import { DAY } from '../../util/units'
import { isPack } from '../episode'
import { courOf, isSameGroup, type Sighting } from './sighting'

/** Two groups post one episode within this long of each other. It is half a week, so no other episode is as near. */
export const TOGETHER_MS = 3.5 * DAY
/** A count that differs by less may be a slow group's, still in the season before. */
export const MIN_OFFSET = 8
/** Of a feed whose articles all have one date, only so many are compared with each. */
const MAX_PARTNERS = 100

/** A single numbered episode. */
export interface Single extends Sighting {
  season: number
  number: number
}

export function singlesOf(sightings: readonly Sighting[]): Single[] {
  return sightings.flatMap((sighting) => {
    const { season = null, number = null } = sighting.places[0] ?? {}
    return season === null || number === null || isPack(sighting.episode) ? [] : extend(sighting, { season, number })
  })
}

/** Whether the first names no season, so that it may be counting on into the later season that the second names. */
export function mayCountOn(running: Single, seasoned: Single): boolean {
  // A number that a numbering has moved into its season stands for that season, unless it merely comes next.
  const isSeasoned =
    seasoned.episode.season !== null || (seasoned.episode.numbers[0] ?? 0) - running.number >= MIN_OFFSET
  return running.episode.season === null && isSeasoned && seasoned.season > running.season
}

/** Whether the first counts so much higher that it may include earlier seasons, as "S2 - 17" and "S01E17" do of S2E5. */
function mayCountHigher(higher: Single, lower: Single): boolean {
  return [1, lower.season].includes(higher.season) && higher.number - lower.number >= MIN_OFFSET
}

/** The numbering that would make the first's episode the same as the second's, `ahead` episodes on. */
export function numberingBetween(higher: Single, lower: Single, ahead = 0): Numbering {
  const { season: written, numbers, group } = higher.episode
  const offset = (numbers[0] ?? 0) - lower.number - ahead
  // Counting on through the seasons is the same for every group. Any other count is one group's habit.
  const isCommon = written === null && lower.season > higher.season && offset > 0
  const since = offset > 0 ? 0 : Math.min(higher.postedAt, lower.postedAt) - (lower.number - 1) * 7 * DAY - TOGETHER_MS
  return { written, season: lower.season, offset, group: isCommon ? null : group, since }
}

interface Support {
  numbering: Numbering
  /** For each episode that agrees, when it was posted under each of the two counts. */
  episodes: Map<number, [number, number]>
}

/**
 * Two groups that post a whole season at once give pairs at every distance. Pairs count if they are days apart, or if
 * both groups posted one episode before either posted the next.
 */
function cameOneByOne({ episodes }: Support): boolean {
  const times = Array.from(episodes.values(), ([, seasoned]) => seasoned)
  const isBeforeNext = ([number, pair]: [number, number[]]): boolean =>
    Math.max(...pair) < Math.min(...(episodes.get(number + 1) ?? pair))
  return Math.max(...times) - Math.min(...times) > TOGETHER_MS || [...episodes].some(isBeforeNext)
}

/** Each numbering that pairs of releases, posted together by two groups, would bear out. */
function supportIn(singles: Single[], { unlinkedSeasons }: Show): Support[] {
  const seasoned = singles
    .filter(({ episode, season }) => episode.season !== null && season > 1 && !unlinkedSeasons.includes(season))
    .sort((a, b) => a.postedAt - b.postedAt)
  const countOf = ({ episode, season }: Single, number = episode.numbers[0]): string =>
    JSON.stringify([episode.group?.toLowerCase(), episode.season, season, number])
  const counted = new Set(seasoned.length > 0 ? singles.map((one) => countOf(one)) : [])
  // A group that has counted up to the offset within this season is merely ahead of a slow group or a late dub.
  const isAhead = (higher: Single, lower: Single, offset: number): boolean =>
    higher.season === lower.season &&
    !courOf(lower.episode) &&
    [offset, offset - 1].some((number) => counted.has(countOf(higher, number)))
  const supports = new Map<string, Support>()
  for (const higher of seasoned.length > 0 ? singles : []) {
    const from = bisect(0, seasoned.length, (at) => (seasoned[at] as Single).postedAt < higher.postedAt - TOGETHER_MS)
    for (const lower of seasoned.slice(from, from + MAX_PARTNERS)) {
      if (lower.postedAt > higher.postedAt + TOGETHER_MS) break
      if (isSameGroup(higher.episode.group, lower.episode.group)) continue
      if (!mayCountOn(higher, lower) && !mayCountHigher(higher, lower)) continue
      const numbering = numberingBetween(higher, lower)
      if (isAhead(higher, lower, numbering.offset)) continue
      const key = JSON.stringify([
        numbering.written,
        numbering.season,
        numbering.offset,
        numbering.group?.toLowerCase(),
      ])
      if (numbering.offset >= 0)
        remember(supports, key, () => ({ numbering, episodes: new Map() })).episodes.set(lower.number, [
          higher.postedAt,
          lower.postedAt,
        ])
    }
  }
  return [...supports.values()]
}

/** The one numbering that at least two episodes bear out, and more than any other, if there is one. */
export function learnNumbering(show: Show, sightings: readonly Sighting[]): Numbering | null {
  // Titles that name a season are what the others are measured against, so those are set right first.
  const isBare = ({ numbering }: Support): number => Number(numbering.written === null)
  const supports = supportIn(singlesOf(sightings), show).sort(
    (a, b) => isBare(a) - isBare(b) || b.episodes.size - a.episodes.size,
  )
  const isLearnt = (support: Support): boolean => {
    const { numbering, episodes } = support
    const { offset, written, season, group } = numbering
    const isRival = ({ numbering: other, episodes: agreeing }: Support): boolean =>
      other.written === written &&
      other.season === season &&
      other.offset !== offset &&
      agreeing.size >= episodes.size &&
      (group === null || other.group === null || isSameGroup(group, other.group))
    return (
      episodes.size >= 2 &&
      (offset === 0 ? group !== null : offset >= MIN_OFFSET) &&
      (written === null || cameOneByOne(support)) &&
      !supports.some(isRival)
    )
  }
  return supports.find(isLearnt)?.numbering ?? null
}

/** A later part that starts again at 1 goes on from the last episode before it, once an episode of those is taken. */
export function numberingOfPart(taken: Single[], seen: Single[]): Numbering | null {
  const begun = new Set<string>()
  for (const { episode, season, number, postedAt } of seen.toSorted((a, b) => a.postedAt - b.postedAt)) {
    const part = courOf(episode)
    // Only a part's first posting tells when it began: a dub comes weeks later.
    if (!part || begun.has(`${season} ${part}`)) continue
    begun.add(`${season} ${part}`)
    if (number !== episode.numbers[0]) continue
    const isBefore = (one: Single): boolean =>
      one.season === season &&
      (courOf(one.episode) ?? '') < part &&
      one.postedAt < postedAt - (number - 1) * 7 * DAY - TOGETHER_MS
    if (!taken.some((one) => isBefore(one) && one.number >= number)) continue
    const last = seen.reduce((most, one) => (isBefore(one) ? Math.max(most, one.number) : most), 0)
    return { written: episode.season, season, offset: -last, part, group: null, since: 0 }
  }
  return null
}
