import { readSequence } from './number-sequence'
import { firstRead, type Numbering, withoutSeason } from './numbering'
import { anyOf, END, NUMBER_END, pattern, phrases, reader, START, spellings } from './patterns'
import type { Title } from './title'

// What a release is when it is not a regular episode.

/** A word that may carry its number, as in "OVA05". */
const counted = (list: string): string => `${phrases(list)}(?:\\d{1,3}[a-e]?)?(?:v\\d)?`
const CLEAN = '(?:nc|creditless|clean|textless|non credit) '

const SPECIALS: [string, string][] = [
  ['OVA', counted('ovas?, oav, oad')],
  ['ONA', counted('ona')],
  ['Movie', counted('(?:the )?movies?, gekij(?:ou|ō|o)ban, [劇剧][場场]版, 극장판')],
  [
    'Special',
    counted(
      '(?:tv )?specials?(?! edition), sp, recap, omake, picture drama, 特[别別][篇編], 番外[篇編]?, [总總総]集[篇編], спецвыпуск',
    ),
  ],
]

const EXTRAS: [string, string][] = [
  ['sample', 'sample'],
  ['opening', counted(`(?:${CLEAN})?(?:op|opening)`)],
  ['ending', counted(`(?:${CLEAN})?(?:ed|ending)`)],
  [
    'trailer',
    counted(
      '(?:official |teaser |final |theatrical )?trailers?, teasers?, (?:web )?previews?, promos?, pv, cm, tv (?:cm|spots?), sneak peek, [预預予]告[片編]?, трейлер',
    ),
  ],
  ['menu', counted('(?:bd |dvd )?menus?')],
  ['soundtrack', counted('ost, (?:original )?sound tracks?, саундтрек')],
  ['behind the scenes', phrases('behind the scenes, making of, featurettes?, 花絮')],
  ['deleted scenes', phrases('deleted scenes?')],
  ['bloopers', phrases('bloopers, outtakes, gag reel')],
  ['interview', 'interviews?'],
  ['extras', phrases('extras(?: only)?, bonus(?: dis[ck]| features| material)?, special features, 映像特典, 特典映像')],
  ['subtitles', phrases('sub pack, sub(?:title)?s only')],
]

export const KIND = `(?:${spellings(EXTRAS)}|${spellings(SPECIALS)})`
/** Kinds whose words are at home in names too: "Copper Menu", "Harbor Special". */
export const PLAIN_KIND =
  /^(?:(?:the.)?movies?|special|opening|ending|menus?|interviews?|bonus|recap|previews?|promos?|making.of)$/

const NUMBERED = pattern('g')`(?:${START}|(?<=\bs\d\d?))(${anyOf(`
  ova oav oad ona sp ex(?=\\d) specials? movie film [劇剧][場场]版 特[别別][篇編] 番外[篇編]? (?:nc|(?:creditless|clean|textless)[\\x20.])?(?:op|ed|opening|ending) pv cm menu
  trailer teaser preview`)})[ .#]?(?=\d{1,3}(?:\.5|[a-e])?${NUMBER_END}(?!\.\d\b|[ .-]?bit))`
/** What a batch holds besides its episodes: "01-12 + OVA". */
const INCLUDED = pattern(
  'g',
)`(?:[+&]|\b(?:with|incl|including|plus|and)\b)[ .|]{0,3}(?:\d\d? ?)?${KIND}(?:[ ,/]{1,2}${KIND}){0,5}${END}`
const SUBTITLE_FILE = /^(?:srt|ass|ssa|vtt|sub|idx|sup)$/

const readSpecial = reader(SPECIALS)
const readExtra = reader(EXTRAS)

/** `labels` are the title's words that belong neither to the show's name nor to an episode's. */
export function readKind(
  { extension }: Title,
  numbering: Numbering | null,
  labels: string,
): { special: string | null; extra: string | null } {
  const own = /\p{L}/u.test(labels) ? labels.replace(INCLUDED, '') : ''
  const extra = readExtra(own) ?? (SUBTITLE_FILE.test(extension ?? '') ? 'subtitles' : null)
  return { special: numbering?.season === 0 || own.includes('special features') ? null : readSpecial(own), extra }
}

/** Reads "OVA05", "SP 2" and "NCOP1". */
export function readNumberedKind({ text, lower, tagsAt, fansub, unlikely }: Title): Numbering | null {
  if (unlikely) return null
  return firstRead(NUMBERED, lower, ({ index, 1: word = '' }, digitsAt) => {
    const before = lower.slice(Math.max(0, index - 8), index)
    if ((index > tagsAt && !before.endsWith('[')) || /[+&] ?$/.test(before)) return null
    const isSetOff = /(?:[ .]-[ .]|[[(])(?:the )?$/.test(before) || lower[digitsAt] === '0'
    const isShort = word.length <= 'ncop'.length && !/^(?:film|menu)$/.test(word)
    const standsOut = isShort ? text.startsWith(word.toUpperCase(), index) : fansub && index > 0
    if (!isSetOff && !standsOut) return null
    const start = index - (/\bthe[ .]$/.test(before) ? 'the '.length : 0)
    return {
      ...withoutSeason(start, readSequence(lower, digitsAt)),
      label: word === 'film' ? 'movie' : word === 'ex' ? 'special' : word,
    }
  })
}
