import { couldBeName, isDescription, isLatin, isQualifier, isRegion, isRemark, OTHER_SCRIPT } from './name-notes'
import { NUMBERS } from './name-text'
import { CJK, NOT_LATIN, pattern } from './patterns'
import { readSquareBrackets } from './square-brackets'

/** The names in a text as they are written, and the bracketed notes that stood among them. */
export interface Names {
  names: string[]
  notes: string[]
}

const ROUND = /\(([^()]*)(?:\)|$)/g
const OUTSIDE_ROUND = String.raw`(?![^()]{0,120}\))`
const SEPARATOR = pattern('i')`(?:[ .\n]/[ .\n]|\||[ .]a\.?k\.?a\.?[ .])${OUTSIDE_ROUND}`
/** A slash with no spaces also occurs within a name: "Fern/Zero", "蕨/零", "Fern 1/2". */
const BARE_SLASH = pattern(
  'i',
)`(?:(?<=[${NOT_LATIN}\n][^/]{0,12})/(?= ?[a-z])|(?<=[^/]{2}[^/a-z]| [^/]{1,20})/(?= ?[${NOT_LATIN}]))${OUTSIDE_ROUND}`
/** Russian capitalises only the first word of a title, so two such words are a director's name. */
const DIRECTOR = /^[А-ЯЁ][а-яё.]+ [А-ЯЁ]/
const GAP = '[ .·\\n-]'
const LATIN_LAST = pattern('i')`^(.*[${NOT_LATIN}][!?~)」』》。\d]{0,3})${GAP}+([a-z][^${NOT_LATIN}]{3,})$`
const LATIN_FIRST = pattern('i')`^([a-z][^${NOT_LATIN}]{2,}[a-z!?\d\n])${GAP}+([${NOT_LATIN}]{2}(?:.*[^a-z])?)$`
/** Latin words that end the Chinese or Japanese name of a sequel. */
const SEQUEL = /^(?:zero|next|final|super|plus|returns?|origin|extra|again|second|viii)\W*$/i
const HAS_SUBTITLE = pattern()`[:~-]|[${CJK}] [${CJK}]|[а-я]\. |[篇編章传傳伝]$`

export function splitNames(text: string): Names {
  if (/^[\w .,'!:&-]*$/.test(text) && !/a\.?k\.?a/i.test(text)) return { names: [text], notes: [] }
  const notes: string[] = []
  const fields = readSquareBrackets(text, notes)
  const entries = fields.flatMap((field) => splitList(withoutRoundNotes(field, notes))).flatMap(splitRoundName)
  const listed = entries.length > 1 ? sortEntries(entries, notes) : entries
  const names = listed.length > 1 && listed.some(isLatin) ? listed : listed.flatMap(splitScripts)
  // In "A / B - Subtitle" the subtitle is said once, which leaves A the name of the parent show.
  const isSpinOff = / - [^\n]*\p{L}/u.test(names.at(-1) ?? '')
  return { names: isSpinOff ? names.filter((name) => HAS_SUBTITLE.test(name.trim())) : names, notes }
}

/** Lists of names also hold years, countries, categories and subtitles. */
function sortEntries(entries: string[], notes: string[]): string[] {
  const names: string[] = []
  for (const [at, entry] of entries.entries()) {
    if (!/[\p{L}\d]/u.test(entry) || (at > 0 && /^ *\n/.test(entry))) continue
    const words = entry.replaceAll(NUMBERS, ' ').trim()
    const previous = names.at(-1)
    const isShort =
      words.split(' ').length <= 2 && (!OTHER_SCRIPT.test(words) || words.length <= 4 || /^[а-я]+$/i.test(words))
    const isSubtitle =
      previous && isShort && isQualifier(words) && !isQualifier(previous) && isLatin(words) === isLatin(previous)
    if (previous && (isRegion(words) || isSubtitle)) names[names.length - 1] = `${previous} - ${entry}`
    else if (at > 0 && isDescription(words)) notes.push(words)
    else if (isShort && isRemark(words) && (!words.includes(' ') || /^tv |subs?$|raws?$/i.test(words)))
      notes.push(words)
    else names.push(entry)
  }
  return names
}

function splitList(text: string): string[] {
  return text.split(SEPARATOR.test(text) ? SEPARATOR : BARE_SLASH)
}

function withoutRoundNotes(text: string, notes: string[]): string {
  return text.replace(ROUND, (whole, note: string, index: number) => {
    if (/^ *\n/.test(note)) return NUMBERS
    if (index === 0 && /^\d{1,3}$/.test(note)) return whole
    const words = note.replaceAll(NUMBERS, ' ')
    const isNote =
      !whole.endsWith(')') || isDescription(words) || DIRECTOR.test(words) || (isRemark(words) && !isQualifier(words))
    if (isNote) notes.push(words)
    return isNote ? ' ' : whole
  })
}

/** "A (B)" gives two names, unless B is a country, a subtitle or a single word in A's script. */
function splitRoundName(name: string): string[] {
  const [, outer = '', inner = '', after = ''] = /^([^()]+)\(([^()]+)\)([ .\n-]*(?:\d{4}[ .]*)?)$/.exec(name) ?? []
  const words = inner.replaceAll(NUMBERS, ' ').trim()
  if (!inner || !couldBeName(words)) return [name]
  const inOneScript = OTHER_SCRIPT.test(outer) === OTHER_SCRIPT.test(inner)
  const isOtherName = inOneScript ? isLatin(inner) && /\p{L}[^\p{L}]{0,9}[ .]\p{L}/u.test(words) : words.length > 1
  return isOtherName ? [outer + after, ...splitList(inner)] : [name]
}

/** "苔庭物语 Moss Garden" gives two names. */
function splitScripts(name: string): string[] {
  if (!OTHER_SCRIPT.test(name)) return [name]
  const text = name
    .replace(/\n+/g, NUMBERS)
    .replace(/^[ .]+/, '')
    .trimEnd()
  const [, first = '', second = ''] = LATIN_LAST.exec(text) ?? LATIN_FIRST.exec(text) ?? []
  const latin = (isLatin(first) ? first : second).replaceAll(NUMBERS, ' ')
  return first && /[a-z]{3}/i.test(latin) && !SEQUEL.test(latin) && !isDescription(latin) ? [first, second] : [name]
}
