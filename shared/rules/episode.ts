import type { Episode } from '../model/rule'
import type { Release } from '../release/release'
import { showKey } from '../release/show-key'

/** Null when the title names no episode, date or season. With `films`, a name with a year counts too. */
export function episodeOf(release: Release, films: boolean): Episode | null {
  const { show, year, date, part, fix, episodes, absolute, seasons, seasonPack } = release
  const whole = episodes.length > 0 ? episodes : absolute
  const numbers = seasonPack ? [] : whole.map((number) => (release.half ? number + 0.5 : number))
  const season = release.season ?? seasons[0] ?? null
  const pack = !seasonPack ? [] : seasons.length > 0 ? seasons : [season ?? 1]
  const isFilm = films && show !== '' && year !== null && season === null
  if (numbers.length === 0 && pack.length === 0 && date === null && !isFilm) return null
  return { show, season: numbers.length > 0 ? season : null, numbers, pack, date, year, part, fix }
}

/** "episode 2x06", "season 2", "the episode of 2030-03-04". `unnumbered` stands for what has only a year. */
export function nameEpisode(episode: Episode, unnumbered = episode.part ? 'this release' : 'this film'): string {
  const { part } = episode
  const whole = nameNumbering(episode) ?? unnumbered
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
export function episodeKey({ show, season, numbers, pack, date, year, part }: Episode): string {
  const what = numbers.length > 0 ? `${season ?? 1}x${numbers}` : pack.length > 0 ? `s${pack}` : (date ?? year)
  return `${showKey(show ?? '')}/${what}${part ? `/${part.replaceAll(' ', '-')}` : ''}`
}
