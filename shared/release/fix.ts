import { matchAt } from './number-sequence'
import { firstRead } from './numbering'
import { END, pattern, START } from './patterns'
import { LESSER_TAG, VIDEO_TAG } from './quality'
import type { Title } from './title'

const REPACK = pattern()`${START}(?:repack|rerip)(\d)?${END}`
const PROPER = pattern('g')`${START}proper${END}`
const VERSION = pattern()`(?<![a-z])v([2-9])${END}(?!\.\d\d?${END})`
const TAG_FOLLOWS = pattern('y')`[\])]|$|[ .-]+(?:\[|\(|${VIDEO_TAG}|${LESSER_TAG})`

/** Reads what marks a corrected release, from the tags taken off the name and from its end on. */
export function readFix(title: Title, nameEnd: number, nameTags: string): string | null {
  const rest = `${nameTags}|${title.lower.slice(nameEnd)}`
  const repack = REPACK.exec(rest)
  const words = [
    repack && `REPACK${Number(repack[1]) > 1 ? repack[1] : ''}`,
    nameTags.includes('proper')
      ? 'PROPER'
      : firstRead(PROPER, title.lower, ({ index }, end) =>
          index >= nameEnd && isTag(title, index, end) ? 'PROPER' : null,
        ),
  ]
  const version = VERSION.exec(rest)
  return words.filter(Boolean).join(' ') || (version && `v${version[1]}`)
}

/** Whether the word is a tag, and not part of an episode's title such as "A Proper Job". */
function isTag({ text, lower, tagsAt }: Title, start: number, end: number): boolean {
  const standsOut = text.slice(start, end) === 'PROPER' && text !== text.toUpperCase()
  return standsOut || start > tagsAt || matchAt(TAG_FOLLOWS, lower, end) !== null
}
