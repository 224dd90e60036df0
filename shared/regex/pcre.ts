import { InputError } from '../util/errors'
import { refuseDifferences } from './differences'
import { emit } from './emit'
import { modesOf } from './modes'
import { parse } from './parse'
import { invalid } from './scanner'
import type { Group } from './tree'

export const MAX_PATTERN_LENGTH = 10_000

const CLOSING: Record<string, string> = { '(': ')', '[': ']', '{': '}', '<': '>' }

/**
 * Translates PCRE into a native RegExp whose source and flags alone carry the meaning, or throws an InputError.
 * `flags` are PHP's letters. Text is matched by character; `u` makes \b, \d, \s, \w and POSIX classes cover Unicode.
 * Atomic groups and possessive repeats each take up a group number, and \K does not move the start of the match.
 */
export function compilePcre(pattern: string, flags = ''): RegExp {
  return compile(pattern, flags, false)
}

/** Reads a pattern the way PHP takes it: `/foo/siu`, `#foo#` or `{foo}`. */
export function compileDelimited(text: string): RegExp {
  const trimmed = text.trim()
  const opening = trimmed.charAt(0)
  if (!/[!-~]/.test(opening) || /[a-z\d\\]/i.test(opening)) invalid('it needs delimiters, as in /word/i')
  const closing = CLOSING[opening] ?? opening
  let depth = 1
  for (let at = 1; at < trimmed.length; at++) {
    if (trimmed[at] === '\\') at++
    else if (trimmed[at] === closing) depth--
    else if (trimmed[at] === opening) depth++
    if (depth > 0) continue
    const flags = trimmed.slice(at + 1).replace(/\s/g, '')
    return compile(trimmed.slice(1, at), flags, !flags.includes('u'))
  }
  return invalid(`the closing “${closing}” is missing`)
}

function compile(pattern: string, flags: string, bytes: boolean): RegExp {
  if (pattern.length > MAX_PATTERN_LENGTH) {
    const limit = MAX_PATTERN_LENGTH.toLocaleString('en')
    throw new InputError(`The regular expression is too long: the limit is ${limit} characters.`)
  }
  const root = parse(pattern, modesOf(flags, bytes))
  refuseDifferences(root)
  return emit(flags.includes('A') ? anchored(root) : root)
}

function anchored(root: Group): Group {
  return { type: 'group', kind: ':', branches: [[{ type: 'assertion', source: '^' }, root]] }
}
