import { isDeepStrictEqual } from 'node:util'
import type { RuleDraft } from '../../../shared/model/rule'
import { FIELD_LABELS } from '../../../shared/rules/compile'
import { MAX_WORDS_LENGTH, parseWords } from '../../../shared/rules/words-syntax'
import { fold } from '../../../shared/util/fold'
import { readWildcards, type Wildcard } from './wildcards'

type Words = Pick<RuleDraft, 'mustContain' | 'mustNotContain' | 'useRegex'>
type Field = 'mustContain' | 'mustNotContain'
type Note = (remark: string) => void

const FIELDS: Field[] = ['mustContain', 'mustNotContain']

function asWords(alternatives: Wildcard[][], field: Field): string {
  const spell = ({ kind, text }: Wildcard): string => (kind === 'phrase' ? `"${text}"` : text)
  return alternatives.map((words) => words.map(spell).join(field === 'mustContain' ? ' ' : ' & ')).join('|')
}

function asPattern(alternatives: Wildcard[][]): string {
  const allOf = (words: Wildcard[]): string => `^${words.map(({ pattern }) => `(?=.*${pattern})`).join('')}`
  return alternatives.map((words) => (words.length > 1 ? allOf(words) : words[0]?.pattern)).join('|')
}

/** Checks that Weir's parser finds just these words, so that no character gains a special meaning in Weir. */
function readsTheSame(alternatives: Wildcard[][], field: Field): boolean {
  const hidesWildcard = (text: string): boolean => /[*?]/.test(fold(text.replace(/[*?]/g, '')))
  if (alternatives.flat().some(({ hasSet, text }) => hasSet || hidesWildcard(text))) return false
  const meant = alternatives.map((words) => words.map(({ kind, text }) => ({ kind, text: fold(text) })))
  try {
    return isDeepStrictEqual(parseWords(asWords(alternatives, field), field === 'mustContain' ? 'all' : 'any'), meant)
  } catch {
    return false
  }
}

function readField(text: string, field: Field, note: Note): Wildcard[][] {
  const all = text ? readWildcards(text) : []
  const alternatives = all.filter((words) => words.length > 0)
  const remarks = alternatives.flat().flatMap((word) => word.remarks)
  if (alternatives.length < all.length) {
    const effect = field === 'mustContain' ? 'matched' : 'ruled out'
    remarks.push(`an empty alternative is dropped; in qBittorrent it ${effect} every title`)
  }
  for (const remark of new Set(remarks)) note(`in ${FIELD_LABELS[field]}, ${remark}`)
  return alternatives
}

/** Rewrites qBittorrent's words so that they mean the same here, and tells `note` of each change. */
export function convertWords({ mustContain, mustNotContain, useRegex }: Words, note: Note): Words {
  const original = { mustContain, mustNotContain, useRegex }
  // Weir refuses these as too long, and says so.
  if (FIELDS.some((field) => original[field].length > MAX_WORDS_LENGTH)) return original
  const converted = { ...original }
  if (useRegex) {
    // In Weir, a field of spaces is blank.
    for (const field of FIELDS) converted[field] = original[field].replace(/^\s+$/, '(?:$&)')
  } else {
    const read = FIELDS.map((field) => ({ field, words: readField(original[field], field, note) }))
    converted.useRegex = !read.every(({ field, words }) => readsTheSame(words, field))
    for (const { field, words } of read)
      converted[field] = converted.useRegex ? asPattern(words) : asWords(words, field)
    if (converted.useRegex) note('it now uses regular expressions, since its signs mean something else in Weir’s words')
  }
  const squeezed = (text: string): string =>
    text
      .split('|')
      .map((part) => part.trim().replace(/\s+/g, ' '))
      .join('|')
  for (const field of FIELDS) {
    if (!converted.useRegex && squeezed(original[field]) === converted[field] && converted[field])
      converted[field] = original[field]
    if (converted[field] !== original[field])
      note(`${FIELD_LABELS[field]} “${original[field]}” becomes “${converted[field]}”`)
  }
  return converted
}
