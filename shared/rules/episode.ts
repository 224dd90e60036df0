import type { Episode } from '../model/rule'
import type { Release } from '../release/release'
import { showKey } from '../release/show-key'

const MAX_EPISODES_IN_ONE = 3
/** A special of these kinds is one thing even without a number. A bare "Special" may be any year's. */
const SINGULAR = ['OVA', 'Movie']

/** Null when the title names no episode, date, season or film. A name with a year is a film if `anyYear`, or a video. */
export function episodeOf(release: Release, anyYear: boolean): Episode | null {
  const { show, aliases, year, date, part, fix, episodes, absolute, seasons, seasonPack, group, resolution } = release
  const whole = episodes.length > 0 ? episodes : absolute
  const numbers = seasonPack ? [] : whole.map((number) => (release.half ? number + 0.5 : number))
  const season = release.season ?? seasons[0] ?? null
  const pack = !seasonPack ? [] : seasons.length > 0 ? seasons : [season ?? 1]
  const special = release.extra ?? (release.isCinemaRecording ? 'cinema recording' : release.special)
  const isVideo = resolution !== null || release.source !== null || release.codec !== null
  const isFilm = (year !== null && season === null && (anyYear || isVideo)) || SINGULAR.includes(special ?? '')
  if (numbers.length + pack.length === 0 && date === null && (!isFilm || show === '' || release.extra)) return null
  const counted = { season: numbers.length > 0 ? season : null, numbers, pack }
  // Of a film, one group says "The Movie" and another does not.
  const isPlainFilm = special === 'Movie' && year !== null && numbers.length === 0
  return { show, aliases, special: isPlainFilm ? null : special, ...counted, date, year, part, fix, group, resolution }
}

/** A season, or more episodes than one file holds. */
export function isPack({ numbers, pack }: Episode): boolean {
  return pack.length > 0 || numbers.length > MAX_EPISODES_IN_ONE
}

/** An episode, or a pack of them, in the show's regular count. */
export function isRegular({ special, season, numbers, pack, date }: Episode): boolean {
  if (special !== null || season === 0 || pack.includes(0)) return false
  return numbers.length > 0
    ? numbers.every((number) => Number.isInteger(number) && number > 0)
    : pack.length > 0 || date !== null
}

/** "episode 2x06", "season 2", "the episode of 2030-03-04". `unnumbered` stands for what has only a year. */
export function nameEpisode(episode: Episode, unnumbered = episode.part ? 'this release' : 'this film'): string {
  const { part, special } = episode
  const numbering = nameNumbering(episode)
  const whole = special ? (numbering?.replace(/^episode/, special) ?? `this ${special}`) : (numbering ?? unnumbered)
  return part ? `${whole} (${/^\d+$/.test(part) ? 'part ' : ''}${part})` : whole
}

function nameNumbering({ season, numbers, pack, date }: Episode): string | null {
  const span = (values: (string | number)[]): string => [...new Set([values[0], values.at(-1)])].join('–')
  if (pack.length > 0) return `season${pack.length > 1 ? 's' : ''} ${span(pack)}`
  if (numbers.length === 0) return date ? `the episode of ${date}` : null
  const padded = numbers.map((number) => (number < 10 ? `0${number}` : number))
  return `episode${numbers.length > 1 ? 's' : ''} ${season === null ? '' : `${season}x`}${span(padded)}`
}

/** Equal for releases that compete to be the same thing. */
export function episodeKey({ show, special, season, numbers, pack, date, year, part }: Episode): string {
  const what = numbers.length > 0 ? `${season ?? 1}x${numbers}` : pack.length > 0 ? `s${pack}` : (date ?? year)
  return `${showKey(show ?? '')}/${special ? `${special.replaceAll(' ', '-')}-` : ''}${what}${part ? `/${part.replaceAll(' ', '-')}` : ''}`
}
