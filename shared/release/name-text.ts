import { OTHER_SCRIPT } from './name-notes'
import { firstRead, type Numbering, type Span } from './numbering'
import { END, pattern, START, YEAR } from './patterns'
import { SEASON_WORDING } from './seasons'
import { isOnlyTags } from './tag-words'
import type { Title } from './title'

/** Stands where a season or episode was named. No title holds it, since white space is made plain. */
export const NUMBERS = '\n'

/** The part of a title that holds its names. */
export interface NameText {
  text: string
  /** Where it ends in the title. */
  end: number
}

const YEARS = pattern('g')`${START}${YEAR}${END}`
const NAME_FOLLOWS = pattern('i')`^(?:[^/[]{0,30}/ ?|[ .]|\] ?\[)[a-z]`
const NEXT_FIELD = / - |[[(]|$/

export function findNameText(title: Title, numbering: Numbering | null): NameText {
  const { text, tagsAt } = title
  if (!numbering) {
    const end = filmNameEnd(title)
    return { text: text.slice(0, end), end }
  }
  const { start, seasonSpan = numbering } = numbering
  const first = Math.min(start, seasonSpan.start)
  const head = text.slice(0, first)
  const isNumberFirst = /^[[( ]*$/.test(head)
  if (isNumberFirst && first === start) return afterNumber(title, numbering)

  let end = start > tagsAt && first < tagsAt && !head.startsWith('[') ? first : start
  if (OTHER_SCRIPT.test(head) && !/[a-z]{3}/i.test(head)) end = Math.max(end, latinNameEnd(title, numbering))
  const named = without(text.slice(0, end), [numbering, seasonSpan])
  const hasSeason = numbering.season !== undefined || numbering.seasons !== undefined
  return { text: hasSeason ? named.replace(SEASON_WORDING, NUMBERS) : named, end }
}

/** The name may hold years of its own, so it runs to the last one before the tags. */
function filmNameEnd({ lower, tagsAt }: Title): number {
  let nameEnd = tagsAt
  firstRead(YEARS, lower, ({ index }, end) => {
    if (index > 1 && end <= tagsAt) nameEnd = /[\])]/.test(lower.charAt(end)) ? end + 1 : end
    return null
  })
  return nameEnd
}

/** The Latin name may follow the other one's numbers: "Гавань (2 сезон) / Harbor". */
function latinNameEnd(title: Title, { start, end, seasonSpan, seasonPack }: Numbering): number {
  const { text, tagsAt } = title
  if (seasonSpan && seasonSpan.start > start) return seasonSpan.start < tagsAt ? seasonSpan.start : 0
  const follows = NAME_FOLLOWS.exec(text.slice(end, tagsAt))?.[0]
  if (!follows || !(follows.includes('/') || (seasonPack && seasonSpan))) return 0
  return filmNameEnd(title)
}

/** What follows a leading number is the show's name in a feed, but the episode's own in a file's name. */
function afterNumber({ text, tagsAt, fansub, extension }: Title, numbering: Numbering): NameText {
  const [lead = ''] = /^(?:v\d)?[\])]?[ .-]*/.exec(text.slice(numbering.end)) ?? []
  const from = numbering.end + lead.length
  const rest = text.slice(from, tagsAt)
  const name = rest.slice(0, rest.search(NEXT_FIELD))
  const isBare = /^\d+(?:v\d)?$/.test(text.slice(0, numbering.end))
  const isWorded = /^[a-zé]{2,} /i.test(text) && lead === ' '
  const isName = isBare
    ? fansub
    : extension === null && (/^[\])] [^-]*$/.test(lead) || (isWorded && tagsAt < text.length))
  return isName && !isOnlyTags(name) ? { text: name, end: from + name.length } : { text: '', end: 0 }
}

function without(text: string, spans: Span[]): string {
  return spans.reduce(
    (left, { start, end }) =>
      start < left.length ? left.slice(0, start) + NUMBERS.repeat(end - start) + left.slice(end) : left,
    text,
  )
}
