import { UNICODE_WORD } from './named-sets'
import { type Modes, type Scanner, unsupported } from './scanner'
import type { Native } from './tree'

// JavaScript's m and s flags are never set: they cannot be scoped, and they count \r as a line end.
const END_OR_FINAL_NEWLINE = '(?=\\n?$)'
const NOT_NEWLINE = '[^\\n]'
const LINE_BREAK = '(?:\\r\\n|(?!\\r\\n)[\\n-\\r\\x85\\u2028\\u2029])'

/** Reads an anchor, a dot, or an escape that is not a set of characters. */
export function readNative(scanner: Scanner): Native | undefined {
  const { modes } = scanner
  const anchor = scanner.take(/^(?:[$^]|\\[AGzZbB]|\[\[:[<>]:\]\])/)
  if (anchor) return { type: 'assertion', source: anchorSource(anchor[0], modes) }
  if (scanner.take(/^\./)) return { type: 'native', source: modes.dotAll ? '[^]' : NOT_NEWLINE }
  if (scanner.take(/^\\N(?!\{\D)/)) return { type: 'native', source: NOT_NEWLINE }
  if (scanner.take(/^\\R/)) return { type: 'native', source: LINE_BREAK }
  if (scanner.sees(/^\\X/)) unsupported('\\X (a whole grapheme)')
  if (scanner.sees(/^\\C/)) unsupported('\\C (a single byte)')
  return undefined
}

function anchorSource(anchor: string, { multiline, dollarEndOnly, unicode }: Modes): string {
  const word = unicode ? `[${UNICODE_WORD}]` : '\\w'
  const wordStart = `(?<!${word})(?=${word})`
  const wordEnd = `(?<=${word})(?!${word})`
  switch (anchor) {
    case '^':
      return multiline ? '(?:^|(?<=\\n)(?!$))' : '^'
    case '$':
      if (multiline) return '(?=\\n|$)'
      return dollarEndOnly ? '$' : END_OR_FINAL_NEWLINE
    case '\\z':
      return '$'
    case '\\Z':
      return END_OR_FINAL_NEWLINE
    case '\\b':
      return unicode ? `(?:${wordStart}|${wordEnd})` : anchor
    case '\\B':
      return unicode ? `(?!${wordStart}|${wordEnd})` : anchor
    case '[[:<:]]':
      return wordStart
    case '[[:>:]]':
      return wordEnd
    default:
      return '^'
  }
}
