import { CJK_NUMBER, cjkNumber } from './cjk-number'
import { LANGUAGE } from './languages'
import { matchAt, range } from './number-sequence'
import { firstRead } from './numbering'
import { anyOf, END, pattern, SEASON_WORD, START } from './patterns'
import { VIDEO_TAG } from './quality'
import type { Title } from './title'
import { TRACK_TAG } from './tracks'

const MOST_SEASONS = 60

/** Seasons that a title names apart from any episode. */
export interface Seasons {
  seasons: number[]
  start: number
  end: number
  /** Written as "S2". */
  short: boolean
}

const ORDINALS = 'first second third fourth fifth sixth seventh eighth ninth tenth'.split(' ')
export const CARDINALS = 'one two three four five six seven eight nine ten'.split(' ')
export const NUMERALS = 'i ii iii iv v vi vii viii ix'.split(' ')

const SHORT = pattern('g')`${START}(?<!')s[ .]?(?<!s[ .](?!0))(\d{1,2}|0\d\d|(?:19|20)\d\d)(?=${END}|(?:[dp]|ova|sp)\d)`
const WORD_FIRST = pattern(
  'g',
)`${START}(?:${SEASON_WORD}[ .:-]{0,2}(\d{1,2}|${CARDINALS.join('|')}|(?<=[ .])(?:${NUMERALS.join('|')}))|(?<=[(\[]|complete[ .]|- )series[ .](\d{1,2}))${END}`
const WORD_LAST = pattern(
  'g',
)`${START}(\d{1,2}(?=st|nd|rd|th|[aªº°]|-?й|\.? ?(?:sezon|сезон|évad)|\. staffel)|${ORDINALS.join('|')})[a-zªº°й.-]{0,2}[ .]?${SEASON_WORD}${END}(?![ .:]{1,2}\d${END}(?![ .-]{1,2}(?:\d|b[öo]l|сер)))`
/** "Series" for a season. It is common in names too, so it counts only right before the tags or a part's number. */
const SERIES = pattern('g')`(?<=.[ .])series[ .](\d{1,2})(?=[ .](?:${VIDEO_TAG}|complete|\d\d?of\d))`
const IN_SCRIPT = pattern(
  'g',
)`第 ?(\d{1,2}|${CJK_NUMBER}) ?(?:[季期]|シーズン)|(?<![\d第])(\d)[期기](?![\uac00-\ud7af])|[([](?:тв|tv)-(\d{1,2})[\])]`

/** Any wording of a season, for a title that repeats it in each of its names. */
export const SEASON_WORDING = pattern(
  'gi',
)`${IN_SCRIPT.source}|${WORD_LAST.source}|${WORD_FIRST.source}(?:[-~]\d{1,2}${END})?|${START}(?<!')s\d{1,2}(?:e\d{1,4}(?:-e?\d{1,4})?)?${END}`

const NEXT_LABELLED = pattern('y')`([ .]?(?:[-~+&,]|to|and)[ .]?|[ .]|)(?:s|${SEASON_WORD}[ .]?)(\d{1,2})${END}`
const NEXT_BARE = pattern(
  'y',
)`([-~]|[ .]?(?:[+&,]|to|and|à|a)[ .]?| - | )(\d{1,2})${END}(?![ -]?(?:bit|сер|эп|b[öo]l)|\.\d${END}|\. b)`
const COMPLETE = pattern('y')`[ .([-]{0,3}${anyOf('complet[ae]? int[ée]grale komplett')}`
const CLOSES = pattern('y')`\s?(?:[[\]()]|$|${LANGUAGE}$|${TRACK_TAG}${END})`
const IN_SENTENCE = /\b(?:for|of|in|after|before|about|on|to|with|its) $/

export function readSeasons(title: Title): Seasons | null {
  const read = (match: RegExpExecArray, end: number, short = false): Seasons | null => {
    const found = { start: match.index, short, ...readList(title, seasonNumber(match[1] ?? match[2] ?? ''), end) }
    return isMeant(title, found) ? found : null
  }
  const { lower } = title
  return (
    firstRead(SHORT, lower, (match, end) => read(match, end, true)) ??
    firstRead(WORD_LAST, lower, read) ??
    firstRead(WORD_FIRST, lower, read) ??
    firstRead(SERIES, lower, read) ??
    firstRead(IN_SCRIPT, lower, (match, end) => ({
      seasons: [cjkNumber(match[1] ?? match[2] ?? match[3] ?? '')],
      start: match.index,
      end,
      short: false,
    }))
  )
}

function seasonNumber(text: string): number {
  return /^\d/.test(text)
    ? Number(text)
    : Math.max(ORDINALS.indexOf(text), CARDINALS.indexOf(text), NUMERALS.indexOf(text)) + 1
}

function readList(title: Title, first: number, from: number): { seasons: number[]; end: number } {
  const { lower } = title
  const seasons = [first]
  let end = from
  for (;;) {
    const labelled = matchAt(NEXT_LABELLED, lower, end)
    const next = labelled ?? matchAt(NEXT_BARE, lower, end)
    const [text = '', joiner = '', digits = ''] = next ?? []
    const [previous, number] = [seasons.at(-1) ?? first, Number(digits)]
    if (!next || number <= previous || number > MOST_SEASONS) break
    // "S2 - 05" is an episode, and in a fansub so is "S2 05".
    const isEpisode = joiner === ' - ' ? digits.length > 1 || title.fansub : joiner === ' ' && title.fansub
    if (!labelled && isEpisode && !matchAt(COMPLETE, lower, end + text.length)) break
    seasons.push(...(/[+&,]|and/.test(joiner) ? [number] : range(previous + 1, number)))
    end += text.length
  }
  return { seasons, end }
}

/** Whether a season is really meant. Without video tags, "Galaxy S24" and "renewed for season 2" are only words. */
function isMeant({ lower, tagged, fansub, joined, unlikely }: Title, { start, end, short }: Seasons): boolean {
  if (tagged) return !unlikely
  if (matchAt(COMPLETE, lower, end)) return true
  if (unlikely && !fansub) return false
  if (fansub || joined || /^(?: - | )\d/.test(lower.slice(end))) return true
  if (short) return lower[start + 1] === '0' || end - start > 'S10'.length
  const followsOn = matchAt(CLOSES, lower, end) !== null || /^[ ,/|]{1,3}(?:\d|сер)/.test(lower.slice(end))
  return followsOn && !IN_SENTENCE.test(lower.slice(0, start))
}
