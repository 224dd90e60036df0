import { PLAIN_KIND } from './kind'
import { NUMBERS } from './name-text'
import type { Numbering } from './numbering'
import { END, pattern, START, YEAR } from './patterns'
import { findTags, isUsualTag, type Tag, trailingTags } from './tag-words'
import type { Title } from './title'

/** One name, and what was taken off it. */
export interface CleanName {
  name: string
  year: number | null
  part: string | null
  tags: string
}

const TRAILING_YEAR = pattern()`[ .](${YEAR})(?:-${YEAR})?[ .\n-]*$`
const COUR = pattern(
  'i',
)`\n[ .:(-]{0,3}(?:(?:part|pt|cour)[ .]?(\d)|(\d)(?:st|nd|rd|th) (?:part|cour)|第(\d)(?:部分|クール))${END}\)?`
const VOLUME =
  /[ .-]\(?(vol(?:ume)?|cd|dis[ck])[ .]{0,2}(\d{1,2})(?:v\d)?(?: ?[-~&+] ?(?:vol\.? ?)?(\d{1,2}))?\)?[ .-]*$/i
const RESOLUTION = /[ .](?:480|576|720|1080|2160)[pi]\b.*/i
const FILM_WORD = pattern('gi')`[劇剧][場场]版|극장판|${START}gekij(?:ou|ō|o)ban${END}|^(?:eiga|映画) `
/** Kinds that count in the middle of a name, which then keeps them: "Moss Garden OVA - The Fern". */
const KIND_INSIDE = /^(?:ova|oad|oav|ona|nc|op|ed|ost|pv|original|sound|[^a-z])/
const EDGE = ' .-:,|/([{~+#·'

export function cleanName(written: string, title: Title, numbering: Numbering | null, hasYear: boolean): CleanName {
  const taken: string[] = []
  const take = (words: string): string => {
    taken.push(words)
    return ' '
  }
  const cour = COUR.exec(written)
  const disc = numbering ? null : VOLUME.exec(written)
  // A film's "Vol. 2" is part of its name.
  const volume = disc && (title.fansub || !/^v/i.test(disc[1] ?? '')) ? disc : null
  let text = written
    .replace(cour?.[0] ?? volume?.[0] ?? '', '')
    .replaceAll(NUMBERS, ' ')
    .replace(FILM_WORD, () => take('movie'))
    .replace(RESOLUTION, take)
    .replace(/^sample-/i, take)
    .trim()
  // Beside a year in brackets, another belongs to the name: "Dust Walker 2049 (2017)".
  const dated = hasYear ? null : TRAILING_YEAR.exec(text)
  const year = dated && /[\p{L}\d]/u.test(text.slice(0, dated.index)) ? dated : null
  if (year) text = text.slice(0, year.index)

  const tags = findTags(text)
  const place = { text, title, numbering, hasYear: hasYear || year !== null }
  const first = trailingTags(text, tags).find((tag) => endsName(tag, place))
  const kept = tags.filter((tag) => tag.isKind && tag.start < (first?.start ?? text.length) && marksName(tag, place))
  taken.push(
    ...kept.map(({ word }) => word),
    first ? text.slice(first.start - (/[+&] ?$/.test(text.slice(0, first.start)) ? 2 : 0)) : '',
  )
  const name = text.slice(0, first?.start)
  // A year may also stand in front of the tags.
  const earlier = first && !place.hasYear ? TRAILING_YEAR.exec(name) : null
  const courNumber = cour?.slice(1).find(Boolean)
  return {
    name: readable(name.slice(0, earlier?.index)),
    year: Number((year ?? earlier)?.[1]) || null,
    part: courNumber
      ? courNumber === '1'
        ? null
        : `cour ${courNumber}`
      : volume && `disc ${volume.slice(2).filter(Boolean).map(Number).join('-')}`,
    tags: taken.join('|').toLowerCase(),
  }
}

interface Place {
  text: string
  title: Title
  numbering: Numbering | null
  hasYear: boolean
}

/** Whether the name stops in front of this tag, which only other tags follow. */
function endsName(tag: Tag, { text, title, numbering, hasYear }: Place): boolean {
  const before = text.slice(0, tag.start)
  // A file in a pack may be called just "NCOP.mkv".
  if (before === '' && tag.isKind && title.extension && !numbering && !hasYear) return true
  if (/^(?:the|an?)?[ .-]*$/i.test(before)) return false
  const isSetOff = /[ .]-[ .]$|\+ ?$/.test(before)
  if (!tag.isKind) {
    if (/^(?:complete|batch)$/.test(tag.word)) return tag.isSure || isSetOff || title.fansub || !hasYear
    // A version follows an episode's number, so in front of one it is part of the name.
    if (/^v\d$/.test(tag.word)) return !numbering && title.tagged
    // Anime names and the scene's "Low.Tide.SE" have capitals of their own.
    if (tag.byCapitals) return !title.fansub && (!numbering || tag.word.length > 2)
    if (tag.isSure || (/^(?:extended|uncut)$/.test(tag.word) && !numbering)) return true
    const isPlaceOfTag =
      tag.word === 'german' ? title.joined || !numbering : !numbering && !hasYear && tag.word !== 'web'
    return title.tagged && isPlaceOfTag && isUsualTag(tag, text)
  }
  const isShort = /^(?:[a-z]{2,3}\d*|nc.*|[^a-z]+)$/.test(tag.word)
  if (isShort) return tag.isSure && (tag.word.length > 2 || !numbering?.episodes)
  if (numbering?.episodes || numbering?.date) return false
  if (numbering && !isSetOff && PLAIN_KIND.test(tag.word) && !/special|movie|recap/.test(tag.word)) return false
  return isSetOff || title.fansub || (!hasYear && !PLAIN_KIND.test(tag.word)) || tag.word === 'specials'
}

/** Whether a kind that stays in the name says what the release is. */
function marksName({ word, start, end, isSure }: Tag, { text, title, numbering }: Place): boolean {
  if (start === 0 || numbering?.episodes || numbering?.date) return false
  if (KIND_INSIDE.test(word) && isSure) return word.length > 2 || !numbering
  const endsPhrase = /^(?:$| ?[:~(]|[ .]-|[ .]\d)/.test(text.slice(end))
  if (/^the.movie/.test(word)) return endsPhrase || !numbering
  if (/^movie/.test(word)) return title.fansub && (endsPhrase || !numbering)
  if (/special/.test(word)) return endsPhrase ? title.fansub || !numbering : text.endsWith(' - ', start)
  return isSure && (text.endsWith(' - ', start) || (title.fansub && endsPhrase))
}

function readable(written: string): string {
  const name = trimEdges(written)
  // Where spaces separate the words, a dot belongs to the name: "Mr. Thistle".
  const spaced = name.includes(' ')
    ? name.replace(/(?<=\p{L}{2})\.(?=\p{L})|(?<= )\.|\.(?= \.)/gu, ' ')
    : name.replaceAll('.', ' ')
  return trimEdges(
    spaced
      .replace(/ {2,}/g, ' ')
      .replace(/ -(?: -)+ /g, ' - ')
      .replaceAll(' :', ':'),
  )
}

function trimEdges(text: string): string {
  let [start, end] = [0, text.length]
  while (end > 0 && EDGE.includes(text.charAt(end - 1))) end--
  while (start < end && ' -.:]'.includes(text.charAt(start))) start++
  return text.slice(start, end)
}
