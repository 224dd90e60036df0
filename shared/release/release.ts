import { readEdition } from './edition'
import { readFix } from './fix'
import { readGroup } from './group'
import { readKind } from './kind'
import { readName } from './name'
import { readPartWords } from './part'
import { readCodec, readResolution, readSource } from './quality'
import { readNumbering } from './read-numbering'
import { readTags } from './tags'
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
  /** What sets it apart from others of its number, date or year: "2" for a second part, "cour 2", or "lakers warriors". */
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
  const name = readName(title, numbering)
  const group = readGroup(title)
  const { labels, tags } = readTags(title, numbering, name, group)
  const season = numbering?.season ?? null
  const { special, extra } = readKind(title, numbering, labels)
  const afterName = title.lower.slice(Math.min(name.end, title.tagsAt))
  const described = `${name.tags}|${afterName}`
  const source = readSource(described, tags, !numbering && !title.fansub)
  return {
    show: name.show,
    aliases: name.aliases,
    year: name.year,
    season,
    episodes: numbering?.episodes ?? [],
    absolute: numbering?.absolute ?? [],
    half: numbering?.half ?? false,
    date: numbering?.date ?? null,
    part: name.part ?? (numbering || name.year !== null ? readPartWords(title, numbering, name.end, group) : null),
    // "S02 Christmas Special" belongs to a season without holding it.
    seasonPack: special === null && (numbering?.seasonPack ?? false),
    seasons: numbering?.seasons ?? [season ?? name.season ?? []].flat(),
    special,
    extra,
    ...readTracks(title, tags),
    edition: readEdition(tags),
    isCinemaRecording: source === 'CAM',
    resolution: readResolution(afterName) ?? readResolution(title.lower),
    source,
    codec: readCodec(described),
    group,
    fix: readFix(title, name.end, name.tags),
  }
}
