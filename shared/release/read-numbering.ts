import { readAirDate, readShortAirDate } from './air-date'
import { readCompactNumber, readSetOffNumber, readTrailingNumber } from './bare-number'
import { readNumberedKind } from './kind'
import { type Labelled, readLabelledEpisode, readPart } from './labelled-episode'
import { readLeadingNumber } from './leading-number'
import { firstEpisodes, matchAt } from './number-sequence'
import { firstRead, type Numbering, withinSeason, withoutSeason } from './numbering'
import { readSeasonEpisode } from './season-episode'
import { readSeasons, type Seasons } from './seasons'
import type { Title } from './title'

/** Turkish serials are known by their number, though the date is given too. */
const TURKISH_EPISODE = /\d\.? ?(?:b[öo]l[üu]m|blm)\b/
const PART_OF_SEASON =
  /[ .-]{0,3}\(?(?:part|pt|p|vol|volume|dis[ck]|d|cour)[ .]{0,2}\d{1,2}\b(?! ?[-+&] ?(?:part ?)?\d\b)/y
const RUNNING_NUMBER = /(?:v\d)? ?\((?!480|576|720)(\d{2,3})\)|[ -]{0,3}[总總]第(\d{1,4})/y
const WHOLE_RUN = /[全共] ?(\d{1,4}) ?[集话話]|(?<!\d)(\d{1,4})[集话話]全/g

/** Tries the ways of numbering from the least ambiguous to the most. */
export function readNumbering(title: Title): Numbering | null {
  const both = readSeasonEpisode(title)
  const date = readAirDate(title)
  const seasons = both && !/season|temporada/.test(title.lower) ? null : readSeasons(title)
  const found = both ?? readApart(title, date, seasons)
  if (!found) return null
  // A date in front of the numbers is no part of the name either.
  const start = Math.min(found.start, date?.start || found.start)
  return { ...found, start, seasonSpan: seasons ?? undefined }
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
  const other = labelled || setOff ? null : readNumberedKind(title)
  if (other) return { ...other, seasons: seasons?.seasons }
  const leading = labelled || seasons ? null : readLeadingNumber(title, setOff)
  if (leading) return leading
  const setOffLeads = setOff && labelled && title.lower[labelled.start] !== '第' && setOff.end < labelled.start
  if (labelled && !setOffLeads) return fromLabel(title, labelled, seasons)
  if (seasons) return fromSeasons(title, seasons, setOff)
  return (
    setOff ??
    date ??
    readShortAirDate(title) ??
    readWholeRun(title) ??
    readTrailingNumber(title, null) ??
    readSceneNumber(title)
  )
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
  if (numbered) return withRunningNumber(title, { ...numbered, seasons: named.seasons })
  const part = readPart(title)
  if (part && /\dof\d/.test(title.lower.slice(part.start, part.run.end))) return fromLabel(title, part, named)
  return { ...pack(named), seasonPack: !matchAt(PART_OF_SEASON, title.lower, named.end) }
}

/** "S2 - 05 (17)" counts both within the season and from the start. */
function withRunningNumber({ lower }: Title, found: Numbering): Numbering {
  const { absolute: episodes = [], seasons = [], end } = found
  const running = Number(matchAt(RUNNING_NUMBER, lower, end)?.slice(1).find(Boolean))
  const fits = episodes.length === 1 && running > (episodes[0] ?? 0)
  return fits ? { ...found, season: seasons[0], episodes, absolute: [running] } : found
}

/** "全24话" is all 24 episodes. */
function readWholeRun({ lower }: Title): Numbering | null {
  return firstRead(WHOLE_RUN, lower, ({ index, 1: all, 2: count }, end) => ({
    start: index,
    end,
    absolute: firstEpisodes(Number(all ?? count)),
  }))
}

function pack({ start, end, seasons }: Seasons): Numbering {
  return { start, end, season: seasons[0], seasons, seasonPack: true }
}

function readSceneNumber(title: Title): Numbering | null {
  const part = readPart(title)
  return readCompactNumber(title) ?? (part && withinSeason(part.start, 1, part.run))
}
