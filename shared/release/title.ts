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
  /** Follows the habits of anime groups, who count episodes without seasons. */
  fansub: boolean
  /** Written like a file name, with no spaces. */
  joined: boolean
  /** Reads like a sentence, or names software, music or a book: numbers in it seldom count episodes. */
  unlikely: boolean
}

const NOT_ASCII = /[^ -~]/
const SITE = /^(?:[[({][^\])}]{0,40}(?:www\.|\.(?:com|org|net|to)\b)[^\])}]{0,40}[\])}]|www\.[\w.-]{3,60} -)[ .-]*/i
const LEADING_TAG = /^\[([^[\]]{1,80})\][ .-]*/
const NOT_A_GROUP = pattern('i')`^(?:s\d+[ .]?e\d|\d+x\d|[\d .-]+$|${VIDEO_TAG})`
const FIRST_TAG = pattern()`${START}${VIDEO_TAG}`
const CHECKSUM = /[[(][\da-f]{8}[\])]/
const PICTURE = /\d{3}[pi]\b|26[456]\b|hevc|xvid|blu-?ray|dvdrip/
const OTHER_MEDIA = pattern()`${START}${anyOf(`
  iso img exe msi dmg apk appimage deb rpm tar zip 7z amd64 arm64 aarch64 i[36]86 x86 x64 win(?:32|64) linux macos
  pdf epub mobi azw3 cb[rz] e-?book audiobook m4b mp3 flac \\d+kbps discography`)}${END}`
// Names are capitalised but for their short words.
const SENTENCE_WORD = / (?!(?:the|and|for|with|from|une?|les|der|die|das|und|del|los|las) )[a-z]{3,}(?=[ ,:?!]|$)/g
const SENTENCE_WORDS = 2

export function prepareTitle(raw: string): Title {
  const cleaned = clean(raw).replace(SITE, '')
  const tag = LEADING_TAG.exec(cleaned)
  const group = tag?.[1] && !NOT_A_GROUP.test(tag[1]) ? tag[1].trim() : null
  const named = tag && group ? cleaned.slice(tag[0].length) : cleaned
  const text = replaceUnderscores(named)
  const lower = text.toLowerCase()
  const tagsAt = FIRST_TAG.exec(lower)?.index ?? text.length
  const hasChecksum = CHECKSUM.test(lower)
  const tagged = tagsAt < text.length || hasChecksum
  const otherMedia = OTHER_MEDIA.test(lower) && !PICTURE.test(lower) && !hasChecksum
  const unlikely = otherMedia || (!tagged && isSentence(text))
  const fansub = !otherMedia && (group !== null || hasChecksum)
  return { text, lower, group, tagsAt, tagged, fansub, joined: !named.includes(' '), unlikely }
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
    .replaceAll('İ', 'I') // The one letter that grows in lower case.
    .replace(/\s+/g, ' ')
    .trim()
}

/** Underscores are spaces, unless all they do is join numbers, as in "3x01_02". */
function replaceUnderscores(text: string): string {
  if (!text.includes('_')) return text
  return /(?<!\d)_|_(?!\d)/.test(text) ? text.replace(/[_ ]+/g, ' ').trim() : text.replaceAll('_', '-')
}

function isSentence(text: string): boolean {
  return /^[^a-z]/.test(text) && (text.match(SENTENCE_WORD)?.length ?? 0) >= SENTENCE_WORDS
}
