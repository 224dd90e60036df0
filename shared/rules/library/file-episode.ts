import type { Episode } from '../../model/rule'
import { parseRelease, type Release } from '../../release/release'
import { showKey } from '../../release/show-key'
import { remember } from '../../util/collections'
import { episodeOf, isPack } from '../episode'
import type { ShowFacts } from '../shows/show-facts'
import type { Sighting } from '../shows/sighting'

export const VIDEO = /\.(mkv|mp4|m4v|avi|ts|m2ts|mov|wmv|webm|mpe?g|flv|ogm)$/i
const EXTRAS_FOLDER =
  /^(samples?|extras?|featurettes|bonus|nc|scans?|cds?|trailers|interviews|shorts|(deleted )?scenes|behind the scenes)$/i
const SPECIALS_FOLDER = /^(specials?|sps?|ovas?|oads?)$/i
/** In a title "Series 2" may be part of a name, but a folder that is called only that is a season's. */
const SERIES_FOLDER = /^series(?=[ ._]?\d{1,2}$)/i
/** The extras whose words could as well be the title of an episode. */
const TITLE_LIKE = new Set(['behind the scenes', 'deleted scenes', 'bloopers', 'interview', 'trailer', 'extras'])
/** A name that starts with a season and an episode run together, as 103 for 1x03. */
const RUN_TOGETHER = /^[1-9]\d{2,3}(?!\d)/

/** What the other files of a download show. */
interface Hints {
  /** Words such as "Behind the Scenes" after an episode's number are its title. */
  mayBeTitle?: boolean
  /** Its folder counts on past 99. */
  isCountedOn?: boolean
}

/** What a file's path says of it, before a show's numberings are applied. */
export interface FileEpisode {
  episode: Episode
  /** The season that a folder above it names. */
  folderSeason: number | null
}

/** The file's own name, and then each folder's above it. */
const partsOf = (path: string): string[] => path.split(/[\\/]/).reverse()

const MAX_RECENT_PARTS = 200
/** A folder's name comes up again with each file in it. */
const recentParts = new Map<string, Release>()

/** An episode's subtitles go with it, so they are no extra. */
export function readPart(part: string): Release {
  if (recentParts.size >= MAX_RECENT_PARTS) recentParts.clear()
  return remember(recentParts, part, () => {
    const release = parseRelease(part.replace(SERIES_FOLDER, 'Season'))
    return release.extra === 'subtitles' ? { ...release, extra: null } : release
  })
}

/** A sample, a trailer, an opening or the like. */
export function isExtra(path: string, { mayBeTitle }: Hints = {}): boolean {
  const [name = '', ...folders] = partsOf(path)
  const isSample = /^sample[ ._-]|[ ._-]sample\.\w+$/i.test(name)
  const { extra, show, season } = readPart(name)
  // A show may itself be called "Extras".
  const isShowsOwn = (folder: string): boolean => season !== null && showKey(folder) === showKey(show)
  const isLabelled = extra !== null && !(mayBeTitle && TITLE_LIKE.has(extra))
  return isSample || isLabelled || folders.some((folder) => EXTRAS_FOLDER.test(folder) && !isShowsOwn(folder))
}

/** In "Season 1/103", the hundreds repeat the season. */
function withoutSeasonDigits(episode: Episode, name: string, season: number | null): Episode {
  const fits = (number: number): boolean => Math.floor(number / 100) === season && number % 100 > 0
  const { numbers } = episode
  const isRunTogether = episode.season === null && RUN_TOGETHER.test(name) && numbers.length > 0 && numbers.every(fits)
  return isRunTogether ? { ...episode, season, numbers: numbers.map((number) => number % 100) } : episode
}

/** The episode or film in a file. Its own name tells, or else its folder's. */
export function readFileEpisode(path: string, hints: Hints = {}): FileEpisode | null {
  if (isExtra(path, hints)) return null
  const parts = partsOf(path)
  const releases = parts.map(readPart).map((release, at) => (at === 0 ? { ...release, extra: null } : release))
  const singles = releases.flatMap((release) => episodeOf(release, true) ?? []).filter((one) => !isPack(one))
  const episode = singles.find(({ numbers, date }) => numbers.length > 0 || date !== null) ?? singles[0]
  if (!episode) return null
  const isSpecial = episode.season === null && parts.slice(1).some((folder) => SPECIALS_FOLDER.test(folder))
  // "movie.mkv" in a film's folder is that film.
  const own = releases[0]?.special === 'Movie' && episode.numbers.length === 0 ? null : releases[0]?.special
  const special = episode.special ?? own ?? (isSpecial ? 'Special' : null)
  const year = episode.year ?? (Number(/\((\d{4})\)/.exec(parts.length > 1 ? (parts.at(-1) ?? '') : '')?.[1]) || null)
  const folderSeason = releases.find(({ seasons }) => seasons.length === 1)?.seasons[0] ?? null
  const counted = hints.isCountedOn ? episode : withoutSeasonDigits(episode, parts[0] ?? '', folderSeason)
  return { episode: { ...counted, special, year }, folderSeason }
}

/** Places a file in the show's own count. `pack` is the release that it came in, if that is known. */
export function sightFile(file: FileEpisode, facts: ShowFacts, postedAt: number, pack?: Episode | null): Sighting {
  const { episode, folderSeason } = file
  const sightAs = (season: number | null): Sighting =>
    facts.sight({ ...episode, season, group: pack ? pack.group : episode.group }, postedAt)
  if (episode.numbers.length === 0) return sightAs(null)
  const season = episode.season ?? folderSeason ?? (pack?.pack.length === 1 ? pack.pack[0] : pack?.season) ?? null
  // A season's files are often numbered on from the season before.
  const isCountedOn = episode.season === null && sightAs(null).places[0]?.season === season
  return sightAs(isCountedOn ? null : season)
}
