import { readFix } from './fix'
import { readGroup } from './group'
import { readEdition, readExtra, readSpecial } from './kind'
import { readName } from './name'
import { readPartWords } from './part'
import { readCodec, readResolution, readSource } from './quality'
import { readNumbering } from './read-numbering'
import { prepareTitle } from './title'
import { readTracks } from './tracks'

/** What a title says about the thing it names. */
export interface Release {
  /** The name of the show or film, without group and year. Empty when there is none. */
  show: string
  /** The title's other names for the same show. */
  aliases: string[]
  year: number | null
  season: number | null
  /** Within the season. */
  episodes: number[]
  /** Season-less numbers, as anime has. */
  absolute: number[]
  /** Episode 12.5: the numbers hold the whole part. */
  half: boolean
  /** YYYY-MM-DD, for daily shows. */
  date: string | null
  /** What sets it apart from others of its number, date or year: "2" for a second part, or "lakers warriors". */
  part: string | null
  seasonPack: boolean
  /** Every season named: all those of a pack, and the 2 of "S2 - 05", where `season` is null. */
  seasons: number[]
  /** An instalment outside the regular count: "OVA", "ONA", "Special" or "Movie". The numbers are then its own. */
  special: string | null
  /** What it is when it is no episode at all: "opening", "trailer", "sample", "soundtrack" and the like. */
  extra: string | null
  /** The language of a dubbed or foreign sound track: "german". */
  dub: string | null
  /** It has several sound tracks, so the original one too. */
  isMultiAudio: boolean
  /** The languages named: "french", "multi", or "none" for a raw. */
  subtitles: string[]
  /** "director's cut", "extended", "uncensored" and the like. */
  edition: string | null
  /** Filmed or copied in a cinema. */
  isCinemaRecording: boolean
  resolution: number | null
  source: string | null
  codec: string | null
  group: string | null
  /** "REPACK", "REPACK2", "PROPER", "REPACK PROPER" or "v2". */
  fix: string | null
}

export function parseRelease(text: string): Release {
  const title = prepareTitle(text)
  const numbering = readNumbering(title)
  const { show, aliases, year, end } = readName(title, numbering?.start ?? null)
  const season = numbering?.season ?? null
  const group = readGroup(title)
  const afterName = title.lower.slice(Math.min(end, title.tagsAt))
  const tags = title.lower.slice(Math.min(numbering?.end ?? end, title.tagsAt))
  const source = readSource(afterName)
  return {
    show,
    aliases,
    year,
    season,
    episodes: numbering?.episodes ?? [],
    absolute: numbering?.absolute ?? [],
    half: numbering?.half ?? false,
    date: numbering?.date ?? null,
    part: numbering || year !== null ? readPartWords(title, numbering, end, group) : null,
    seasonPack: numbering?.seasonPack ?? false,
    seasons: numbering?.seasons ?? (season === null ? [] : [season]),
    special: readSpecial(numbering?.episodes ? '' : title.lower),
    extra: readExtra(numbering?.episodes ? title.lower.slice(title.tagsAt) : title.lower),
    ...readTracks(tags),
    edition: readEdition(tags),
    isCinemaRecording: source === 'CAM',
    resolution: readResolution(afterName) ?? readResolution(title.lower),
    source,
    codec: readCodec(afterName),
    group,
    fix: readFix(title, end),
  }
}
