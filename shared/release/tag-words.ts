import { EDITION, PLAIN_EDITION } from './edition'
import { KIND, PLAIN_KIND } from './kind'
import { firstRead, type Span } from './numbering'
import { END, pattern, phrases, START, YEAR } from './patterns'
import { VIDEO_TAG } from './quality'
import { TRACK_TAG, TRACK_WORD } from './tracks'

/** Describes an encode and nothing else. */
const SURE = phrases(String.raw`
  repack\d?, rerip, v[0-4], (?:8|10|12) bits?, hi10p?, hdr(?:10)?, u?hd light, [uf]hd, [48]k, sdr, hfr, upscaled?, vhs rip, [sl]dtv, mhd, \din1,
  (?:e?ac 3d?|aac|ddp?|dts(?: hd)?(?: ma)?|flac|truehd|opus)(?: [1-7] [01]), e?ac3d?, aac, ddp, dts(?: hd)?, flac, mp3,
  amzn, dsnp, hmax, atvp, read nfo, (?:dir|nfo|sync|proof|sample)fix, \d{2,3} fps, bd box,
  (?:the )?complete (?:series|seasons?|collection|version|edition|batch), the complete, (?:l')?int[ée]grale, [\da-f]{8}(?<=[a-f].{0,7})(?<=\d.{0,7})`)
/** Describes an encode, or is a word of a name. */
const PLAIN = phrases(`
  (?:in)?complete, batch, proper, real, internal, limited, convert, retail, hybrid, custom, festival, hq, hd, sd, ws, web,
  nf, cr, atmos, dv, pal, ntsc, cam, ts, tc, scr, screener, r5, hc, ld, md, line, tv, end, fin, final, censored,
  stv, do[ck]u, fs, oar, ppv, vhs, dvb`)
/** Chinese is written without spaces, so its tags run together. */
const CHINESE = `(?:[简簡繁][简簡繁体體中日英]{1,4}|[国國粤粵日英][语語]|[中国國台粤粵]配|中[文字日英]|[双雙][语語字]|[内內][封嵌]|外[挂掛]|字幕|配音|音[轨軌]|合集|全集|完[结結]|生肉){1,6}版?`

const TAG = pattern(
  'g',
)`${START}(?:(${VIDEO_TAG}|${TRACK_TAG}|${SURE}|(?<![\u3040-\u9fff])${CHINESE}(?![\u3040-\u9fff]))|(${KIND})|(${EDITION})|${TRACK_WORD}|${PLAIN})${END}`
const ONLY_SIGNS = pattern()`^(?:[ .,:;+&/|~!★()[\]{}-]|${YEAR})*$`
/** These stay in a name even in capitals, as in "Ringside RAW" and "Harbor TV". */
const AT_HOME_IN_NAMES = /^(?:raw|tv|end|fin|final|line|md|gb|real|pl|cz|audio|tri|triple|festival|nordic|pal)$/

export interface Tag extends Span {
  /** In lower case. */
  word: string
  /** Says what the release is, such as "OVA" or "trailer". */
  isKind: boolean
  /** Is a tag even beside the words of a name. */
  isSure: boolean
  /** Is sure only for being written in capitals. */
  byCapitals: boolean
}

/** In front of a language, these make it part of a title: "The Tall German". */
const ENGLISH_PHRASE = /\b(?:the|an?|in|my|of|speak\w*|learn\w*)[ .](?:\w+[ .])?$/i

/** Whether this is one of the plain words that releases often write in lower case right before their video tags. */
export function isUsualTag({ word, start }: Tag, text: string): boolean {
  return (
    /^(?:german|french|hindi|ita|rus|ukr|multi|web|extended|uncut)$/.test(word) &&
    !ENGLISH_PHRASE.test(text.slice(Math.max(0, start - 24), start))
  )
}

/** Every word of the text that could be a tag. */
export function findTags(text: string): Tag[] {
  const tags: Tag[] = []
  const hasLowerCase = text !== text.toUpperCase()
  firstRead(TAG, text.toLowerCase(), ({ 0: word, 1: sure, 2: kind, 3: edition, index: start }, end) => {
    // The scene writes its tags in capitals, but for the letter i.
    const inCapitals =
      (hasLowerCase || word === 'ova') && /^[A-Z\d][^a-hj-z]+$|^i[A-Z][^a-hj-z]+$/.test(text.slice(start, end))
    const plain = kind
      ? PLAIN_KIND.test(word) || /^(?:[a-z]{2}|ova|ona|ost)$/.test(word)
      : !edition || PLAIN_EDITION.test(word)
    const byWord = sure !== undefined || !plain
    const byCapitals = !byWord && inCapitals && !AT_HOME_IN_NAMES.test(word)
    tags.push({ start, end, word, isKind: kind !== undefined, isSure: byWord || byCapitals, byCapitals })
    return null
  })
  return tags
}

/** The tags that the text ends in. */
export function trailingTags(text: string, tags = findTags(text)): Tag[] {
  const broken = tags.findLastIndex(({ end }, at) => !ONLY_SIGNS.test(text.slice(end, tags[at + 1]?.start)))
  return tags.slice(broken + 1)
}

/** The tags that the text starts with. */
export function leadingTags(text: string, tags: Tag[]): Tag[] {
  const broken = tags.findIndex(({ start }, at) => !ONLY_SIGNS.test(text.slice(tags[at - 1]?.end ?? 0, start)))
  return broken < 0 ? tags : tags.slice(0, broken)
}

export function isOnlyTags(text: string, tags = findTags(text)): boolean {
  return ONLY_SIGNS.test(text.slice(0, trailingTags(text, tags)[0]?.start))
}
