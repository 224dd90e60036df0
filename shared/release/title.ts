import { anyOf, END, pattern, START } from './patterns'
import { VIDEO_TAG } from './quality'

export const LONGEST_TITLE = 500

/** A title made ready for reading, with what its shape says about it. */
export interface Title {
  /** Without the tags in front, and with plain spaces and brackets. */
  text: string
  /** `text` in lower case, index for index. */
  lower: string
  /** The bracketed tag in front. */
  group: string | null
  /** Where the first video tag starts, or the length of the text. */
  tagsAt: number
  tagged: boolean
  /** The extension of a video's or subtitle's file name, in lower case. */
  extension: string | null
  /** Follows the habits of anime groups, who count episodes without seasons. */
  fansub: boolean
  /** Written like a file name, with no spaces. */
  joined: boolean
  /** Reads like a sentence, or names software, music or a book: numbers in it seldom count episodes. */
  unlikely: boolean
}

const NOT_ASCII = /[^ -~]/
const SITE =
  /^(?:[[({][^\])}]{0,40}(?:www\.|\.(?:com|org|net|to)\b)[^\])}]{0,40}[\])}]|(?:www\.[\w.-]{3,60} -|[\w-]{3,40}\.(?:com|org|net) -(?! s?\d)))[ .-]*/i
const LEADING_TAG = /^\[([^[\]]{1,80})\][ .-]*/
/** Round brackets hold a group only in an anime's title, since names start with them too. */
const ROUND_LEADING_TAG = /^\(([a-z][\w&-]{1,30})\)[ _](?=.*[ _]-[ _]\d)/i
const LIST_NUMBER = /^\d{1,4}\.? (?=\[[^\]]{1,40}\][ _]?[a-z])/i
const TAGS_IN_FRONT = pattern(
  'i',
)`^(?:[[(]${VIDEO_TAG}[^\])]{0,40}[\])][ ._-]{0,3}|(?=[xh]\.?26|hevc|\d{3,4}p)${VIDEO_TAG}[ ._-]{1,3}){1,4}(?=\[?[^\s\d[(])`
const NOT_A_GROUP = pattern(
  'i',
)`^(?:s\d+[ .]?e\d|(?:s|season ?|ep?)\d{1,3}(?:-[se]?p?\d{1,3})?$|\d+x\d|[\d .-]+$|${VIDEO_TAG})`
const FIRST_TAG = pattern()`${START}${VIDEO_TAG}`
const EXTENSION = /\.(mkv|mp4|avi|m4v|(?:m2)?ts|webm|wmv|mov|mpe?g|ogm|flv|rmvb|srt|ass|ssa|vtt|sub|idx|sup)$/
const CHECKSUM = /[[(][\da-f]{8}[\])]/
const PICTURE = /\d{3}[pi]\b|26[456]\b|hevc|xvid|blu-?ray|\bbd|dvdrip/
const OTHER_MEDIA = pattern()`${START}${anyOf(`
  iso img exe msi dmg apk appimage deb rpm tar zip 7z amd64 arm64 aarch64 i[36]86 x86 x64 win(?:32|64) linux macos
  pdf epub mobi azw3 cb[rz] e-?book audiobook m4b mp3 flac \\d+kbps discography`)}${END}`
const VERSION = /\bv\d+\.\d|\b(?:build|version)[ .]\d/
// Long lower-case words suggest a sentence, since names capitalise all but their short words.
const LOWER_CASE_WORD = / [a-z]{3,}(?=[ ,:?!]|$)/g
const SHORT_WORD = /^ (?:the|and|for|with|from|une|les|des|der|die|das|und|del|los|las)$/
const SECOND_NAME = /(?<=[\u3040-\u9fff][!?~\d]?) ?_ ?(?=[a-z])|(?<=[\u3040-\u9fff][^_[\]]{1,30}) _ (?=[a-z])/i

export function prepareTitle(raw: string): Title {
  const cleaned = withNameFirst(clean(raw).replace(SITE, '').replace(LIST_NUMBER, ''))
  const tag = LEADING_TAG.exec(cleaned) ?? ROUND_LEADING_TAG.exec(cleaned)
  const group = tag?.[1] && !NOT_A_GROUP.test(tag[1]) ? tag[1].trim() : null
  const named = tag && group ? withNameFirst(cleaned.slice(tag[0].length)) : cleaned
  const text = replaceUnderscores(named)
  const lower = text.toLowerCase()
  const file = EXTENSION.exec(lower)
  const tagsAt = FIRST_TAG.exec(lower)?.index ?? (file ? file.index + 1 : text.length)
  const hasChecksum = CHECKSUM.test(lower)
  const tagged = tagsAt < text.length || hasChecksum
  const otherMedia = OTHER_MEDIA.test(lower) && !PICTURE.test(lower) && !hasChecksum
  const unlikely = otherMedia || (!tagged && (VERSION.test(lower) || isSentence(text)))
  const fansub = !otherMedia && (group !== null || hasChecksum || text.includes('ANiME'))
  const extension = file?.[1] ?? null
  return { text, lower, group, tagsAt, tagged, extension, fansub, joined: !named.includes(' '), unlikely }
}

/** Moves the video tags of "[1080p] Moss Garden" to where others write them. */
function withNameFirst(text: string): string {
  const tags = TAGS_IN_FRONT.exec(text)?.[0]
  if (!tags) return text
  const end = EXTENSION.exec(text)?.index ?? text.length
  return `${text.slice(tags.length, end)} [${tags.replace(/[[\]()]/g, ' ').trim()}]${text.slice(end)}`
}

function clean(raw: string): string {
  const text = raw.slice(0, LONGEST_TITLE)
  if (!NOT_ASCII.test(text)) return text.replace(/ {2,}/g, ' ').trim()
  return text
    .normalize('NFKC')
    .slice(0, LONGEST_TITLE)
    .replace(/[【〖]/g, '[')
    .replace(/[】〗]/g, ']')
    .replace(/[‐-―−]/g, '-')
    .replaceAll('〜', '~')
    .replace(/[\u200b-\u200f\ufeff]/g, '')
    .replace(/^[^[★]+(?:★[^[★]+){4,}$/, (fields) => `[${fields.replaceAll('★', '][')}]`)
    .replace(/★(\d[\d.v~-]{1,8})★/, '[$1]')
    .replaceAll('İ', 'I') // The one letter that grows in lower case.
    .replace(/\s+/g, ' ')
    .trim()
}

/** Underscores are spaces, unless all they do is join numbers, as in "3x01_02". */
function replaceUnderscores(text: string): string {
  if (!text.includes('_')) return text
  if (!/(?<!\d)_|_(?!\d)/.test(text)) return text.replaceAll('_', '-')
  return text.replace(SECOND_NAME, ' / ').replace(/[_ ]+/g, ' ').trim()
}

function isSentence(text: string): boolean {
  const words = text.match(LOWER_CASE_WORD) ?? []
  return /^[^a-z]/.test(text) && words.length > 1 && words.some((word) => !SHORT_WORD.test(word))
}
