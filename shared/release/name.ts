import { firstRead } from './numbering'
import { END, pattern, START, YEAR } from './patterns'
import type { Title } from './title'

export interface Name {
  show: string
  aliases: string[]
  year: number | null
  /** Where the name ends in the title. */
  end: number
}

const YEARS = pattern('g')`${START}${YEAR}${END}`
const TRAILING_YEAR = pattern()`[ .([](${YEAR})[\])]?[ .([-]*$`
const BRACKETED_YEAR = pattern()`[([](${YEAR})[\])]`
const TRAILING_TAGS = /(?:[ .](?:REPACK\d?|PROPER|COMPLETE|Complete(?:[ .]Series)?|WEB|UHD|4[Kk]))+[ .([-]*$/
const BRACKETS = /\[([^[\]]*)\]?/g
const SCHEDULE = /★?\d{0,4}年?[\d一四七十]{1,2}月新?番★?|★|^(?:国漫|國漫|新番|合集|[\d ]+)$/g
const CJK = /[\u3040-\u9fff\uac00-\ud7af]/
const EDGE = ' -:,|/([{~+#'

/** `numberingAt` is where the episode's numbers start; with none, the title is read as a film's. */
export function readName(title: Title, numberingAt: number | null): Name {
  const end = numberingAt ?? filmNameEnd(title)
  const head = title.text.slice(0, end).replace(TRAILING_TAGS, '')
  const year = TRAILING_YEAR.exec(head) ?? BRACKETED_YEAR.exec(head)
  const show = year ? readable(head.slice(0, year.index)) : ''
  if (year && show) return { show, aliases: otherNames(head.slice(0, year.index), show), year: Number(year[1]), end }
  return {
    show: readable(head),
    aliases: otherNames(head, readable(head)),
    year: null,
    end: numberingAt ?? head.length,
  }
}

/** The name may hold years of its own, so it runs to the last one before the tags. */
function filmNameEnd({ lower, tagsAt }: Title): number {
  let nameEnd = tagsAt
  firstRead(YEARS, lower, ({ index }, end) => {
    if (index > 0 && end <= tagsAt) nameEnd = /[\])]/.test(lower.charAt(end)) ? end + 1 : end
    return null
  })
  return nameEnd
}

function otherNames(head: string, show: string): string[] {
  const names = outsideBrackets(head).split(CJK.test(head) ? /[/|]/ : / [/|] /)
  return names.map(readable).filter((name) => name && name !== show)
}

function readable(head: string): string {
  const name = preferLatin(outsideBrackets(head).split(CJK.test(head) ? /[/|]/ : / [/|] /))
  // Where spaces separate the words, a dot belongs to the name: "Mr. Thistle".
  const spaced = trimEdges(name).includes(' ')
    ? name.replace(/(?<=\p{L}{2})\.(?=\p{L})|\.$/gu, ' ')
    : name.replaceAll('.', ' ')
  return trimEdges(spaced.replace(/\([^)]*$/, '').replace(/ {2,}/g, ' '))
}

/** Chinese groups bracket every field, the name included. */
function outsideBrackets(head: string): string {
  if (!head.includes('[')) return head
  const outside = head.replace(BRACKETS, ' ').replace(SCHEDULE, '')
  if (/[\p{L}\d]/u.test(outside)) return outside
  return preferLatin(Array.from(head.matchAll(BRACKETS), ([, field = '']) => field.replace(SCHEDULE, '')))
}

/** Of several names for one show, other groups are likeliest to use the one in Latin letters. */
function preferLatin(names: string[]): string {
  const latin = names.find((name) => /[a-z]{2}/i.test(name) && !/[\u0400-\u04ff\u3040-\ud7af]/.test(name))
  return latin ?? names.find((name) => name.trim()) ?? ''
}

function trimEdges(text: string): string {
  let [start, end] = [0, text.length]
  while (end > 0 && EDGE.includes(text.charAt(end - 1))) end--
  while (start < end && ' -'.includes(text.charAt(start))) start++
  return text.slice(start, end)
}
