import { cleanName } from './clean-name'
import { couldBeName, isDescription, isLatin } from './name-notes'
import { findNameText, NUMBERS } from './name-text'
import type { Numbering } from './numbering'
import { CJK, pattern, YEAR } from './patterns'
import { NUMERALS, SEASON_WORDING } from './seasons'
import { showKey } from './show-key'
import { splitNames } from './split-names'
import { isOnlyTags } from './tag-words'
import type { Title } from './title'

export interface Name {
  show: string
  aliases: string[]
  year: number | null
  /** The season that a Roman numeral gives. */
  season: number | null
  /** The half of a season, or the volume of discs. */
  part: string | null
  /** What stood among the names without being one, in lower case. */
  tags: string
  /** Where the names end in the title. */
  end: number
}

const MOST_NAMES = 8
const NO_NAME = /^(?:\([^()]+\))?[[( .-]*$/
const NOTED_YEAR = pattern()`^ ?(${YEAR}|18[89]\d)(?!\d)`
const NUMERAL = pattern()`(?:(?<=\S)(?<!\b(?:[Pp]art|[Cc]hapter|[Aa]ct|[Vv]ol|[Tt]he|War|Type|Mark|Mk)\.?) |(?<=[${CJK}]))(II|III|IV|V|VI|VII|VIII|IX)(?=$|: | [-~])`
/** Anime uploaders end a title with the show's other name, in round brackets or after a bar. */
const LAST_FIELD = /(?:\] ?| )\(([^()[\]]{5,})\)$|[\])] \| ([^()[\]|]{5,})$/

export function readName(title: Title, numbering: Numbering | null): Name {
  const { text, end } = findNameText(title, numbering)
  const { names: written, notes } = splitNames(NO_NAME.test(text) ? nameInFront(title, numbering) + text : text)
  const notedYear = Number(notes.map((note) => NOTED_YEAR.exec(note)?.[1]).findLast(Boolean)) || null
  const clean = [...written.slice(0, MOST_NAMES), ...(written.length > 0 ? nameAtEnd(title, numbering) : [])].map(
    (name, at) => {
      const cleaned = cleanName(name, title, numbering, notedYear !== null)
      return at < written.length ? cleaned : { ...cleaned, tags: '', year: null }
    },
  )
  const named = clean.map(({ name }) => name).filter((name, at) => name && (at === 0 || !isDescription(name)))
  const { names, season } = withoutNumerals(named, numbering)
  // Of several names for one show, other groups are likeliest to use the one in Latin letters.
  const show = names.find(isLatin) ?? names[0] ?? ''
  const statesSeason = numbering?.season !== undefined || numbering?.seasons !== undefined
  // A numeral may belong to the name after all, so the name as written is kept too.
  const asWritten = statesSeason ? [] : named.filter((name) => !names.includes(name))
  return {
    show,
    aliases: names.length + asWritten.length > 1 ? otherNames(show, names, asWritten) : [],
    year: notedYear ?? clean.find(({ year }) => year)?.year ?? null,
    season,
    part: clean.find(({ part }) => part)?.part ?? null,
    tags: [...notes.map((note) => `[${note.toLowerCase()}]`), ...clean.map(({ tags }) => tags)].join('|'),
    end,
  }
}

/** With no other name, as in "[Moss Garden][05]", the bracket in front holds the show's and not a group's. */
function nameInFront({ group, text }: Title, numbering: Numbering | null): string {
  return group && numbering && (/^[[(]/.test(text) || group.includes(' ')) && couldBeName(group) ? group : ''
}

function nameAtEnd({ text, tagsAt, group }: Title, numbering: Numbering | null): string[] {
  const field = LAST_FIELD.exec(text.slice(tagsAt))
  if (!field) return []
  const written = field[1] ?? field[2] ?? ''
  // Under its other name a sequel may be a later season, and then the two do not count alike.
  const season = /\d+/.exec(written.match(SEASON_WORDING)?.[0] ?? '')?.[0]
  if (season && Number(season) !== (numbering?.season ?? numbering?.seasons?.[0])) return []
  const items = written.replace(SEASON_WORDING, NUMBERS).split(', ')
  const words = items.filter((item) => !isOnlyTags(item.replaceAll(NUMBERS, ' ')))
  const name = words.join(', ')
  // With no group in front, this is likelier the group's place.
  const isPlaceOfName = group !== null || /-(?:audio|subs?)\b/i.test(field[0])
  const plain = name.replaceAll(NUMBERS, ' ').trim()
  return isPlaceOfName && /^\p{Lu}\S* .*\p{L}/u.test(plain) && couldBeName(plain) ? [name] : []
}

/** "Moss Garden V - 11" is of season 5. A film's numeral, or one that the season contradicts, is part of the name. */
function withoutNumerals(written: string[], numbering: Numbering | null): { names: string[]; season: number | null } {
  let season = numbering?.season ?? numbering?.seasons?.[0] ?? null
  if (season === null && !numbering?.absolute) return { names: written, season }
  const names = written.map((name) =>
    name.replace(NUMERAL, (whole, numeral: string) => {
      const number = NUMERALS.indexOf(numeral.toLowerCase()) + 1
      season ??= number
      return season === number ? '' : whole
    }),
  )
  return { names, season }
}

/** A name that only begins another, or only extends it, is a parent's or a spin-off's. */
function otherNames(show: string, names: string[], asWritten: string[]): string[] {
  const own = showKey(show)
  const isRelative = (key: string): boolean => key.startsWith(own) || own.startsWith(key)
  const others = [...names.filter((name) => !isRelative(showKey(name))), ...asWritten]
  return [...new Map(others.map((name) => [showKey(name), name])).values()]
}
