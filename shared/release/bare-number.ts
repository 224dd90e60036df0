import { firstEpisodes, matchAt, range, readSequence } from './number-sequence'
import { firstRead, type Numbering, withinSeason, withoutSeason } from './numbering'
import { END, FANSUB_WORD, NUMBER_END, pattern, START, YEAR } from './patterns'
import { LESSER_TAG, VIDEO_TAG } from './quality'
import type { Title } from './title'

// Numbers with no label: only their place in the title tells an episode from a part of the name.

const NOT_YEAR = `(?!${YEAR}${END})`
const NOT_HEIGHT = `(?!(?:480|576|720|1080|2160)${END})`
const NUMBER = String.raw`${NOT_YEAR}\d{1,4}(?:${NUMBER_END}|(?=[a-d]${END}))`

const AFTER_DASH = pattern('g')`(?:[ .]-[ .]?|[^\d ]- )(?=${NUMBER})`
const IN_BRACKETS = pattern(
  'g',
)`[[(](?:tv ?)?(?=${NOT_YEAR}${NOT_HEIGHT}\d{1,4}(?:\.5)?(?: ?[-~] ?\d{1,4})?(?: ?v\d)?(?:[ +]?(?:\(?${FANSUB_WORD}\)?|[完终終合全集][^\]]{0,3}|of \d+|из [\dx>?]+|tv[^\]]{0,9}|(?:- )?[总總]第\d+)?[\])]| ${VIDEO_TAG}| ?\+ ?(?:ova|oad|sp)))`
const AFTER_NAME = pattern(
  'g',
)`(?!(?<=\b\d{1,3})\.)(?<!\b(?:no|vol|volume|part|movie|film|season|[xh])\.? ?)(?:[ .]|(?<=[^\x00-\u2fff])|(?<=[a-z])-(?=0|\d+ \[))(?=\d\d)(?=${NUMBER})`
const COMPACT = pattern('g')`(?<!\b[xh])[ .-](?=((?!(?:19|20)\d\d${END})${NOT_HEIGHT}\d{3,5})(?:[ .-](\d{3,4}))?${END})`

const CLOSES = pattern(
  'y',
)`[a-d]?(?: ?v\d)?(?:[ .]?[[(「]|[ .]-[ .]| ?$|[ .-]{1,2}(?:${VIDEO_TAG}|${LESSER_TAG}|${FANSUB_WORD}${END})| ?[完终終])`
const FANSUB_FOLLOWS = pattern(
  'y',
)`(?:v\d)?(?:[ .](?:vostfr|vosta?|vf|sub[ .]?(?:ita|eng|esp)|raw)${END}|(?: ?\[${VIDEO_TAG}\])? ?\[(?!${VIDEO_TAG}|${LESSER_TAG})[a-z][\w -]*\](?:\.\w{3})?$)`
const PADDED_FOLLOWS = / - 0\d+(?:v\d)? ?(?:[[(]|$)/y
const MORE_DIGITS = /\.\d\d?\b/y
const SPACED_BATCH = / (?=0[1-9] - \d\d ?[[(]|0\d[1-9] - \d{3} ?[[(])/g
const COUNTED_NOUN = /[ -](?:years?|days?|nen|sai)\b/y
const FILM_YEAR = pattern()`${START}${YEAR}${END}`
const UNIT = /\.\d|[ .]?(?:[kmg]i?b|bits?|fps|k?hz)\b/y
const BROADCAST = /web|hdtv/
const MOST_EPISODES_IN_COMPACT = 50

/** "Show - 05" and "[Show][05]". */
export function readSetOffNumber(title: Title): Numbering | null {
  if (title.unlikely && !title.fansub) return null
  return readSpacedBatch(title) ?? readAfterDash(title, true) ?? readInBrackets(title) ?? readAfterDash(title, false)
}

function readSpacedBatch({ lower }: Title): Numbering | null {
  return firstRead(SPACED_BATCH, lower, ({ index }, digitsAt) => {
    const run = readSequence(lower, digitsAt)
    return run.numbers.length > 1 ? withoutSeason(index, run) : null
  })
}

/** A number is `closed` when no plain word follows it. */
function readAfterDash(title: Title, closed: boolean): Numbering | null {
  const { lower, fansub, tagged, tagsAt } = title
  return firstRead(AFTER_DASH, lower, (match, digitsAt) => {
    const run = readSequence(lower, digitsAt)
    const found = withoutSeason(match.index + (/^[ .]/.test(match[0]) ? 0 : 1), run)
    const closes = matchAt(CLOSES, lower, run.end) !== null
    if (!closes && matchAt(UNIT, lower, run.end)) return null
    if (lower[digitsAt] === '0') return found
    if (digitsAt > tagsAt || matchAt(PADDED_FOLLOWS, lower, run.end)) return null
    if (closes && run.numbers.length > 2) return found
    if (!fansub && lower.slice(run.end, run.end + 3) !== ' - ' && isFilm(title, run.end)) return null
    const length = run.end - digitsAt
    if (closed) return closes && (length > 1 || fansub || tagged) ? found : null
    return tagged && length > (fansub ? 1 : 2) && !matchAt(COUNTED_NOUN, lower, run.end) ? found : null
  })
}

function readInBrackets({ lower, fansub, tagged }: Title): Numbering | null {
  return firstRead(IN_BRACKETS, lower, (match, digitsAt) => {
    const run = readSequence(lower, digitsAt)
    const padded = lower[digitsAt] === '0'
    const found = withoutSeason(match.index, run)
    if (match.index === 0 && !padded) return null
    // Russian trackers say how many episodes a release holds: "[8 из 12]".
    if (lower.startsWith(' из ', run.end))
      return { ...found, absolute: run.numbers.length > 1 ? run.numbers : firstEpisodes(run.numbers[0]) }
    if (run.numbers.length > 1) return fansub || tagged || padded ? found : null
    if (match[0].startsWith('(')) return fansub && padded ? found : null
    return fansub || padded || (tagged && run.end - digitsAt > 1) ? found : null
  })
}

/** "[Group] Show 214", "Show 05 720p". `seasonEnd` is the end of a season's number, which only an episode follows. */
export function readTrailingNumber(title: Title, seasonEnd: number | null): Numbering | null {
  const { lower, fansub, tagged, tagsAt, unlikely } = title
  if (unlikely) return null
  const read = (closed: boolean): Numbering | null =>
    firstRead(AFTER_NAME, lower, (match, digitsAt) => {
      if (digitsAt > tagsAt || (seasonEnd !== null && match.index !== seasonEnd)) return null
      const run = readSequence(lower, digitsAt)
      const digits = lower.slice(digitsAt, run.end)
      const padded = /^0(?:[1-9]|\d\d)/.test(digits)
      if (closed ? !matchAt(CLOSES, lower, run.end) : !padded) return null
      if (matchAt(MORE_DIGITS, lower, run.end) || isInBrackets(lower, digitsAt) || isFilm(title, run.end)) return null
      if (!fansub && /^(?:480|720|1080)$/.test(digits)) return null
      const anime = fansub || seasonEnd !== null || matchAt(FANSUB_FOLLOWS, lower, run.end) !== null
      // Inside a pack a file's name ends in its number.
      const endsFile =
        title.extension !== null && run.end === tagsAt - 1 && digits.length === 2 && !lower.includes('.', tagsAt)
      const counts =
        anime ||
        endsFile ||
        (tagged && run.numbers.length > 2) ||
        (padded && !/^\d{4}$/.test(digits) && (tagged || closed))
      return counts ? withoutSeason(match.index, run) : null
    })
  return read(true) ?? read(false)
}

/** Old scene names run season and episode together: 102 is 1x02, and 10203 is 1x02 with 1x03. */
export function readCompactNumber(title: Title): Numbering | null {
  const { lower, tagged, tagsAt, joined, unlikely } = title
  if (unlikely || !(tagged || joined)) return null
  return firstRead(COMPACT, lower, ({ index, 1: digits = '', 2: following }, digitsAt) => {
    let end = digitsAt + digits.length
    const last = end === lower.length
    if ((digitsAt > tagsAt && !(last && joined)) || isFilm(title, end)) return null
    if (!tagged && (!/[a-z]\.[a-z]/.test(lower) || /^\.\d\d?\b/.test(lower.slice(end)))) return null

    const double = digits.length === 5
    const number = Number(double ? digits.slice(0, 3) : digits)
    const [season, episode] = [Math.floor(number / 100), number % 100]
    if (double && Number(digits.slice(3)) !== episode + 1) return null
    if (season === 0 || episode === 0) return null
    if (episode > MOST_EPISODES_IN_COMPACT) {
      return BROADCAST.test(lower) && matchAt(CLOSES, lower, end) ? { start: index, end, absolute: [number] } : null
    }
    const paired = Number(following) === number + 1
    if (paired) end += 1 + digits.length
    const numbers = range(episode, double || paired ? episode + 1 : episode)
    return withinSeason(index, season, { numbers, half: false, whole: false, end })
  })
}

/** A year between a number and the tags makes the number part of a film's name: "Room 237 2012 1080p". */
function isFilm({ lower, tagsAt }: Title, numberEnd: number): boolean {
  return FILM_YEAR.test(lower.slice(numberEnd, tagsAt).replace(/\d{4}[.-]\d\d[.-]\d\d|\d\d[.-]\d\d[.-]\d{4}/, ''))
}

function isInBrackets(text: string, index: number): boolean {
  const last = (character: string): number => text.lastIndexOf(character, index)
  return last('(') > last(')') || (last('[') > last(']') && !/^\d+(?:v\d)?\]/.test(text.slice(index)))
}
