import { readAirDate, readShortAirDate } from './air-date'
import { readCompactNumber, readSetOffNumber, readTrailingNumber } from './bare-number'
import { type Labelled, readLabelledEpisode, readPart } from './labelled-episode'
import { matchAt } from './number-sequence'
import { type Numbering, withinSeason, withoutSeason } from './numbering'
import { readSeasonEpisode } from './season-episode'
import { readSeasons, type Seasons } from './seasons'
import type { Title } from './title'

/** Turkish serials are known by their number, though the date is given too. */
const TURKISH_EPISODE = /\d\.? ?(?:b[öo]l[üu]m|blm)\b/
const PART_OF_SEASON =
  /[ .-]{0,3}\(?(?:part|pt|p|vol|volume|dis[ck]|d|cour)[ .]{0,2}\d{1,2}\b(?! ?[-+&] ?(?:part ?)?\d\b)/y

/** Tries the ways of numbering from the least ambiguous to the most. */
export function readNumbering(title: Title): Numbering | null {
  const both = readSeasonEpisode(title)
  const date = readAirDate(title)
  const seasons = both && !/season|temporada/.test(title.lower) ? null : readSeasons(title)
  // The show's name ends at whichever comes first.
  const start = (found: Numbering): number =>
    Math.min(...[found, date, seasons].map((span) => span?.start || found.start))
  const found = both ?? readApart(title, date, seasons)
  return found && { ...found, start: start(found) }
}

function readApart(title: Title, date: Numbering | null, seasons: Seasons | null): Numbering | null {
  // A date in brackets only annotates an episode that has a number.
  if (date && !/[[(]/.test(title.lower.charAt(date.start - 1))) {
    const numbered = title.fansub ? readSetOffNumber(title) : null
    if (numbered && numbered.end < date.start) return numbered
    if (!TURKISH_EPISODE.test(title.lower)) return date
  }
  const labelled = readLabelledEpisode(title)
  const setOff = readSetOffNumber(title)
  const setOffLeads = setOff && labelled && title.lower[labelled.start] !== '第' && setOff.end < labelled.start
  if (labelled && !setOffLeads) return fromLabel(title, labelled, seasons)
  if (seasons) return fromSeasons(title, seasons, setOff)
  return setOff ?? date ?? readShortAirDate(title) ?? readTrailingNumber(title, null) ?? readSceneNumber(title)
}

function fromLabel(title: Title, { start, run, miniSeries }: Labelled, named: Seasons | null): Numbering {
  const season = named?.seasons[0]
  if (!named || season === undefined) return miniSeries ? withinSeason(start, 1, run) : withoutSeason(start, run)
  if (named.seasons.length > 1) return pack(named)
  // Anime treats "S2" as a part of the name, and sets the number off from it.
  const partOfName = title.fansub || (named.short && title.lower.slice(named.end, start) === ' - ')
  return partOfName ? { ...withoutSeason(start, run), seasons: named.seasons } : withinSeason(start, season, run)
}

function fromSeasons(title: Title, named: Seasons, setOff: Numbering | null): Numbering {
  if (named.seasons.length > 1) return pack(named)
  const numbered = setOff ?? readTrailingNumber(title, named.end)
  if (numbered) return { ...numbered, seasons: named.seasons }
  const part = readPart(title)
  if (part && /\dof\d/.test(title.lower.slice(part.start, part.run.end))) return fromLabel(title, part, named)
  return { ...pack(named), seasonPack: !matchAt(PART_OF_SEASON, title.lower, named.end) }
}

function pack({ start, end, seasons }: Seasons): Numbering {
  return { start, end, season: seasons[0], seasons, seasonPack: true }
}

function readSceneNumber(title: Title): Numbering | null {
  const part = readPart(title)
  return readCompactNumber(title) ?? (part && withinSeason(part.start, 1, part.run))
}
