import type { LibrarySettings } from '../../model/library'
import { isRegular } from '../episode'
import type { Sighting } from '../shows/sighting'
import { isFilm } from './sorting'

const pad = (number: number): string => (number < 10 ? `0${number}` : `${number}`)

/** Specials are in season 0, and dated episodes in the season of their year. */
export function seasonOf({ episode, places: [first] }: Sighting): number {
  return isRegular(episode) ? (first?.season ?? Number(first?.date?.slice(0, 4))) : 0
}

/** "S02E04", "S02E04-E05" or "2030-03-04". Only a catalogue knows a special's number, so that keeps its own label. */
function labelOf({ episode, places }: Sighting): string {
  const numbers = [...new Set([places[0], places.at(-1)])].flatMap((place) => place?.number ?? []).map(pad)
  const season = places[0]?.season ?? 1
  if (numbers.length === 0) return episode.date ?? ''
  if (isRegular(episode) || episode.season === 0) return `S${pad(season)}E${numbers.join('-E')}`
  return `${episode.special ?? 'Special'} ${season > 1 ? `${season}-` : ''}${numbers.join('-')}`
}

/**
 * The folders and the file name, without its extension, that a pattern gives. They are still a stranger's text.
 * `name` is the show's or the film's, and `release` the download's own name for the file.
 */
export function namesFor(sighting: Sighting, name: string, release: string, settings: LibrarySettings): string[] {
  const { year, resolution, group, part } = sighting.episode
  const values: Record<string, string | number | null> = {
    show: name,
    film: name,
    year,
    season: pad(seasonOf(sighting)),
    episode: labelOf(sighting),
    resolution: resolution && `${resolution}p`,
    group,
    release,
  }
  const pattern = isFilm(sighting.episode) ? settings.filmPattern : settings.episodePattern
  const ending = part ? ` - ${/^\d+$/.test(part) ? 'pt' : ''}${part}` : ''
  return pattern.split(/[\\/]/).map((template, at, all) => {
    const filled = template.replace(/\{(\w+)\}/g, (_, field: string) => String(values[field] ?? ''))
    // A field that the title lacks leaves its brackets or its dash behind.
    const tidy = filled.replace(/ ?(\(\)|\[\])/g, '').replace(/ ?- ?$/, '')
    return at === all.length - 1 ? tidy + ending : tidy
  })
}
