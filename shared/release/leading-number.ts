import { matchAt, readSequence } from './number-sequence'
import { type Numbering, withoutSeason } from './numbering'
import { END, pattern, START, YEAR } from './patterns'
import { VIDEO_TAG } from './quality'
import type { Title } from './title'

const NUMBER = pattern()`^(?!${YEAR}${END})\d{1,4}(?:v\d)?${END}`
const SET_OFF = pattern('y')`(?:v\d)?(?:[ .]-[ .]|\. | ?[[(]|[ .]${VIDEO_TAG}|(?:\.[a-z]{2,3})?\.\w{2,4}$)`
const HAS_YEAR = pattern()`${START}${YEAR}${END}`

/** "05.mkv" and "05 - Title.mkv", as files are named inside a pack. `setOff` is a rival later in the title. */
export function readLeadingNumber(title: Title, setOff: Numbering | null): Numbering | null {
  const { lower, tagsAt, extension, fansub, unlikely } = title
  if (unlikely || !NUMBER.test(lower)) return null
  const run = readSequence(lower, 0)
  if (HAS_YEAR.test(lower.slice(run.end, tagsAt))) return null
  const padded = /^0\d/.test(lower)
  const isFile = extension !== null
  const standsApart = matchAt(SET_OFF, lower, run.end) !== null
  // In "86 - 05" the first number is the show's name.
  if (setOff && (!padded || !standsApart || lower.slice(setOff.start, setOff.end).includes(' 0'))) return null
  const counts = padded
    ? standsApart || run.end === lower.length || (isFile && !fansub && lower[run.end] !== '-')
    : standsApart && (isFile || (fansub && lower.startsWith(' - ', run.end)))
  return counts ? withoutSeason(0, run) : null
}
