import type { Place } from '../../model/show'
import type { EpisodeState } from '../../model/show-view'
import type { Take } from '../../model/take'
import { DAY } from '../../util/units'
import { releaseOf } from '../conditions'
import { isPack, isRegular } from '../episode'
import { whyOtherLanguage } from './follow-conditions'
import { comparePlaces, dated, namePlace, numbered } from './place'
import { type Rhythm, rhythmOf } from './rhythm'
import type { Seen } from './show-facts'
import type { Sighting } from './sighting'
import type { Standing } from './standing'

/** Beyond these, a number is a year or a mistake, and what lies below it is not missing. */
const MAX_SEASONS = 60
const MAX_GAP = 2000

export interface EpisodeProgress extends Place {
  state: EpisodeState
  /** The take that gives it its state. */
  take: Take | null
  /** Another release of it would be welcome: it is missing or late, or its download is stalled. */
  isWanted: boolean
}

export interface Progress {
  /** In order, ending with the next one if that is expected. */
  episodes: EpisodeProgress[]
  rhythm: Rhythm | null
  /** When the newest episode was first posted. */
  lastPostedAt: number | null
}

/** Whether the release shows that an episode is out: in the followed language, and beyond doubt. */
function isEvidence(standing: Standing, seen: Seen): boolean {
  const { follow } = standing.compiled.rule
  const [first] = standing.placesOf(seen)
  if (!first || !follow) return false
  if (seen.article && whyOtherLanguage(follow, releaseOf(seen.article))) return false
  if (standing.isOtherYear(seen) || standing.isOtherCount(seen) || standing.isOfEarlierRun(seen)) return false
  return standing.held.at(first).length > 0 || standing.doubtAbout(seen) === null
}

function postingsOf(standing: Standing, sightings: Sighting[]): { place: Place; at: number; steps: number }[] {
  const firsts = new Map<string, { place: Place; at: number }>()
  for (const sighting of sightings) {
    const place = isPack(sighting.episode) || sighting.postedAt <= 0 ? undefined : standing.placesOf(sighting).at(-1)
    const at = place && Math.min(firsts.get(namePlace(place))?.at ?? sighting.postedAt, sighting.postedAt)
    if (place && at) firsts.set(namePlace(place), { place, at })
  }
  const inOrder = [...firsts.values()].sort((a, b) => comparePlaces(a.place, b.place))
  return inOrder.map(({ place, at }, index) => {
    const before = inOrder[index - 1]?.place
    const steps = before?.season !== place.season ? 0 : place.date ? 1 : (place.number ?? 0) - (before.number ?? 0)
    return { place, at, steps }
  })
}

/** A batch of episodes that cannot have aired yet is an earlier season's, under the same numbers. */
function isTooEarly(batch: Sighting, newest: { place: Place; at: number } | undefined, rhythm: Rhythm | null): boolean {
  const last = batch.places.at(-1)
  if (!last || !newest || !rhythm || last.season !== newest.place.season) return false
  const ahead = (last.number ?? 0) - (newest.place.number ?? 0)
  return ahead > 1 && newest.at + (ahead - 1) * rhythm.periodMs > batch.postedAt + DAY
}

/** The known episodes, and every one between the start and the newest. */
function withGaps(known: Place[], start: Place | null): Place[] {
  const all = new Map(known.map((place) => [namePlace(place), place]))
  const lasts = new Map<number, number>()
  for (const { season, number } of known)
    if (season !== null && number !== null) lasts.set(season, Math.max(lasts.get(season) ?? 0, number))
  const [first, newest] = [Math.max(start?.season ?? Number.POSITIVE_INFINITY, 1), Math.max(...lasts.keys())]
  const seasons =
    newest - first <= MAX_SEASONS
      ? Array.from({ length: newest - first + 1 }, (_, at) => first + at)
      : [...lasts.keys()]
  for (const season of seasons.filter((one) => one >= first)) {
    const from = season === start?.season ? Math.ceil(start.number || 1) : 1
    const last = lasts.get(season) ?? (season < newest ? from : 0)
    for (let number = Math.max(from, last - MAX_GAP); number <= last; number++)
      all.set(namePlace(numbered(season, number)), numbered(season, number))
  }
  return [...all.values()].sort(comparePlaces)
}

function stateAt(standing: Standing, place: Place, waiting: Map<string, Take>): EpisodeProgress {
  const held = standing.held.at(place)
  const best =
    held.find(({ holding }) => holding === 'had') ?? held.find(({ holding }) => holding === 'coming') ?? held[0]
  if (best) {
    const state = best.holding === 'had' ? 'have' : best.holding === 'coming' ? 'downloading' : 'skipped'
    return { ...place, state, take: best.take, isWanted: false }
  }
  const awaited = waiting.get(namePlace(place))
  if (awaited) return { ...place, state: 'waiting', take: awaited, isWanted: awaited.status === 'failed' }
  const last = standing.unfinished.at(place).at(-1)
  const isStalled = last?.holding === 'stalled'
  return {
    ...place,
    state: isStalled ? 'downloading' : 'missing',
    take: last?.take ?? null,
    isWanted: last?.holding !== 'removed',
  }
}

function nextAfter({ season, number }: Place, { expectedAt }: Rhythm): Place {
  return number === null
    ? dated(new Date(expectedAt).toISOString().slice(0, 10))
    : numbered(season ?? 1, Math.floor(number) + 1)
}

/** The packs and singles that show which of a followed show's episodes are out. */
export function episodesOut(standing: Standing): {
  out: Sighting[]
  postings: ReturnType<typeof postingsOf>
  rhythm: Rhythm | null
} {
  const own = [...standing.held.all, ...standing.unfinished.all].filter(({ episode }) => isRegular(episode))
  const evidence = standing.facts.seen.filter((seen) => isEvidence(standing, seen))
  const postings = postingsOf(standing, [...evidence, ...own.filter(({ take }) => take?.status !== 'handled')])
  const rhythm = rhythmOf(postings)
  const out = evidence.filter((seen) => !isPack(seen.episode) || !isTooEarly(seen, postings.at(-1), rhythm))
  return { out, postings, rhythm }
}

/** The state of each episode. A rule that follows nothing misses only what lies between the episodes that it has. */
export function progressOf(standing: Standing, now: number): Progress {
  const { rule } = standing.compiled
  const { out, postings, rhythm } = episodesOut(standing)
  const own = [...standing.held.all, ...standing.unfinished.all].filter(({ episode }) => isRegular(episode))
  const placesIn = (memories: Sighting[]): Place[] => memories.flatMap((memory) => standing.placesOf(memory))
  const had = placesIn(own.filter(({ holding }) => holding !== 'skipped')).sort(comparePlaces)
  const seen = out.flatMap((sighting) => standing.placesOf(sighting)).sort(comparePlaces)
  const start = rule.follow ? (standing.start ?? seen.at(-1) ?? null) : (had[0] ?? null)
  const isFollowed = (place: Place): boolean => start !== null && comparePlaces(place, start) >= 0

  const waiting = new Map<string, Take>()
  for (const take of standing.facts.takes.filter(({ ruleId, dueAt }) => ruleId === rule.id && dueAt !== null))
    for (const place of standing.facts.sightingsOf(take).flatMap((one) => standing.placesOf(one)))
      waiting.set(namePlace(place), take)
  const places = withGaps([...had, ...seen.filter(isFollowed)], start)
  const episodes = places.map((place) => stateAt(standing, place, waiting))

  const newest = postings.at(-1)
  const last = places.at(-1) ?? newest?.place
  const isCurrent = rhythm && now < rhythm.quietAt && last && newest && comparePlaces(last, newest.place) <= 0
  const next = isCurrent ? nextAfter(last, rhythm) : null
  if (next && rhythm && last && comparePlaces(next, last) > 0) {
    const isLate = now > rhythm.lateAt
    episodes.push({ ...next, state: isLate ? 'late' : 'expected', take: null, isWanted: isLate })
  }
  // To skip an episode beforehand does not say that those before it are out.
  const skipped = placesIn(own.filter(({ holding }) => holding === 'skipped'))
  const all = [...episodes, ...skipped.map((place) => stateAt(standing, place, waiting))]
  const inOrder = [...new Map(all.map((one) => [namePlace(one), one])).values()].sort(comparePlaces)
  return { episodes: inOrder, rhythm, lastPostedAt: newest?.at ?? null }
}
