import type { Numbering } from './numbering'
import { anyOf, END, pattern, START } from './patterns'
import { LESSER_TAG } from './quality'
import type { Title } from './title'

const NUMBERED_PART = pattern()`${START}(?:part|pt)[ .]?0?(\d{1,2})${END}`
const EVENT = pattern()`${START}${anyOf(`
  vs? @ race qualifying quali sprint practice fp\\d prelims main[\\x20.]card (?:semi|quarter)[\\x20.-]?finals?
  (?:round|r|game|stage|week|day|night|session|part|pt|cd|dis[ck])[\\x20.]?\\d{1,3}`)}${END}`
const TAGS = pattern('g')`\[[^[\]]*\]|${START}${LESSER_TAG}`
const FILLERS = new Set(['v', 'vs', 'at', 'and', 'the', 'of', 'r', 'round', 'pt', 'part'])

/**
 * The words that tell apart things which share a name and a number, date or year: the halves of an episode, the games
 * of one day, the races or albums of one year. An episode's own title or a show's guest is not one, as groups spell
 * those differently or leave them out.
 */
export function readPartWords(
  title: Title,
  numbering: Numbering | null,
  nameEnd: number,
  group: string | null,
): string | null {
  const rest = title.lower.slice(numbering?.end ?? nameEnd, title.tagsAt)
  if (numbering && !numbering.date) return NUMBERED_PART.exec(rest)?.[1] ?? null
  if (!EVENT.test(rest) && !title.unlikely) return null
  const words = rest.replace(TAGS, ' ').match(/\p{L}+|[1-9]\d*/gu) ?? []
  return words.filter((word) => !FILLERS.has(word) && word !== group?.toLowerCase()).join(' ') || null
}

/**
 * Whether two releases are different parts. Each must have a word that the other lacks, since one group often says more
 * than another about the same thing.
 */
export function areOtherParts(a: string | null, b: string | null): boolean {
  if (!a || !b) return false
  const [ofA, ofB] = [a.split(' '), b.split(' ')]
  return ofA.some((word) => !ofB.includes(word)) && ofB.some((word) => !ofA.includes(word))
}
