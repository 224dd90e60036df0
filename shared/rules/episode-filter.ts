import { because, type EpisodeBound, type Reason } from '../model/reason'
import type { Release } from '../release/release'
import { type EpisodeSpan, readEpisodeSpans } from './episode-filter-syntax'

export interface EpisodeFilter {
  /** The filter in words: "Season 2 from episode 3 on, and later seasons". */
  description: string
  /** Null when the release passes. */
  whyNot(release: Release): Reason | null
}

/** Gives null for a blank filter, and throws InputError for one that does not read. */
export function parseEpisodeFilter(text: string): EpisodeFilter | null {
  if (!text.trim()) return null
  const spans = readEpisodeSpans(text)
  return { description: describe(spans), whyNot: (release) => whyNot(spans, release) }
}

function whyNot(spans: EpisodeSpan[], release: Release): Reason | null {
  if (release.seasonPack) return because('season-pack')
  const numbers = release.episodes.length > 0 ? release.episodes : release.absolute
  const [first] = numbers
  if (first === undefined) return because(release.date ? 'dated-episode' : 'no-episode')

  const season = release.seasons[0] ?? 1
  // Episode 12.5 lies between 12 and 13, and is neither.
  const half = release.half ? 0.5 : 0
  if (spans.some((span) => numbers.some((number) => holds(span, season, number + half)))) return null

  const last = numbers.at(-1) ?? first
  const bound = boundMissed(spans, season, first + half, last + half)
  return because('other-episode', { season, numbers, half: half > 0, bound })
}

function holds({ season, first, last }: EpisodeSpan, releaseSeason: number, episode: number): boolean {
  if (releaseSeason !== season) return last === null && releaseSeason > season
  return episode >= first && (last === null || episode <= last)
}

/** The end of the filter that the episodes lie beyond. Null when there is no single such end. */
function boundMissed(spans: EpisodeSpan[], season: number, first: number, last: number): EpisodeBound | null {
  const [span] = spans
  if (!span || spans.length > 1) return null
  const start = { season: span.season, episode: span.first }
  if (span.first === span.last) return { side: 'not', ...start }
  if (season < span.season && span.first === 0) return { side: 'before-season', ...start }
  if ((season - span.season || last - span.first) < 0) return { side: 'before', ...start }
  if (span.last !== null && (season - span.season || first - span.last) > 0)
    return { side: 'after', season: span.season, episode: span.last }
  return null
}

function describe(spans: EpisodeSpan[]): string {
  const seasons = [...new Set(spans.map(({ season }) => season))]
  const clauses = seasons.map((season) => describeSeason(spans.filter((span) => span.season === season)))
  return `Season ${clauses.join('; season ')}`
}

function describeSeason(spans: EpisodeSpan[]): string {
  const closed = spans.filter(({ last }) => last !== null)
  const openFrom = spans.filter(({ last }) => last === null).map(({ first }) => first)
  const noun = closed.length === 1 && closed[0]?.first === closed[0]?.last ? 'episode' : 'episodes'
  const listed = closed.length > 0 ? `, ${noun} ${closed.map(describeClosed).join(', ')}` : ''
  const onward =
    openFrom.length > 0 ? `${listed && ' and'} from episode ${Math.min(...openFrom)} on, and later seasons` : ''
  return `${spans[0]?.season}${listed}${onward}`
}

function describeClosed({ first, last }: EpisodeSpan): string {
  if (first === last) return String(first)
  return first === 0 ? `up to ${last}` : `${first}–${last}`
}
