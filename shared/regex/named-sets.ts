import { otherCases } from './case'
import { escapeOf, invalid, type Modes, unsupported } from './scanner'

/** A set that has a name, such as `\d`, `[:alpha:]` or `\p{Han}`, as the inside of a JavaScript class. */
export interface NamedSet {
  body: string
  negated: boolean
  /** JavaScript's `i` flag would widen the set, where PCRE's does not. */
  keepsCase?: boolean
}

type Ranges = [first: number, last: number][]

const ranges = (pairs: string): Ranges =>
  Array.from({ length: pairs.length / 2 }, (_, n) => [pairs.charCodeAt(2 * n), pairs.charCodeAt(2 * n + 1)])

// Each is a string of first and last characters. JavaScript's own \s matches none of them.
const WIDE_SPACES = '\xa0\xa0\u1680\u1680\u180e\u180e\u2000\u200a\u202f\u202f\u205f\u205f\u3000\u3000'
const ASCII_SPACE = ranges('\t\r  ')
const HORIZONTAL_SPACE = ranges(`\t\t  ${WIDE_SPACES}`)
const VERTICAL_SPACE = ranges('\n\r\x85\x85\u2028\u2029')
const UNICODE_SPACE = [...HORIZONTAL_SPACE, ...VERTICAL_SPACE].sort((a, b) => a[0] - b[0])
export const UNICODE_WORD = '\\p{L}\\p{N}_'

const bodyOf = (set: Ranges): string => set.map(([first, last]) => `${escapeOf(first)}-${escapeOf(last)}`).join('')

function complement(set: Ranges): Ranges {
  const starts = [0, ...set.map(([, last]) => last + 1)]
  const gaps: Ranges = starts.map((start, n) => [start, (set[n]?.[0] ?? 0x110000) - 1])
  return gaps.filter(([first, last]) => first <= last)
}

/** `letter` is one of `dDwWsShHvV`. Opposites are written out where they can be, so `[\s\S]` stays one class. */
export function escapeSet(letter: string, { unicode }: Modes): NamedSet {
  const name = letter.toLowerCase()
  const negated = name !== letter
  if (name === 'd' || name === 'w') {
    if (!unicode) return { body: `\\${letter}`, negated: false }
    return { body: name === 'd' ? '\\p{Nd}' : UNICODE_WORD, negated }
  }
  const space = unicode ? UNICODE_SPACE : ASCII_SPACE
  const set = name === 'h' ? HORIZONTAL_SPACE : name === 'v' ? VERTICAL_SPACE : space
  return { body: bodyOf(negated ? complement(set) : set), negated: false }
}

const ASCII_PUNCTUATION = '!-\\/:-@\\[-`\\{-~'
const VISIBLE = '\\p{L}\\p{M}\\p{N}\\p{P}\\p{S}\\p{Cf}'
const POSIX = new Map<string, [ascii: string, unicode?: string]>([
  ['alnum', ['a-zA-Z0-9', '\\p{L}\\p{N}']],
  ['alpha', ['a-zA-Z', '\\p{L}']],
  ['ascii', ['\\x00-\\x7f']],
  ['blank', ['\\t ', bodyOf(HORIZONTAL_SPACE)]],
  ['cntrl', ['\\x00-\\x1f\\x7f', '\\p{Cc}']],
  ['digit', ['0-9', '\\p{Nd}']],
  ['graph', ['!-~', VISIBLE]],
  ['lower', ['a-z', '\\p{Ll}']],
  ['print', [' -~', `${VISIBLE}\\p{Zs}`]],
  ['punct', [ASCII_PUNCTUATION, `${ASCII_PUNCTUATION}\\p{P}`]],
  ['space', [bodyOf(ASCII_SPACE), bodyOf(UNICODE_SPACE)]],
  ['upper', ['A-Z', '\\p{Lu}']],
  ['word', ['\\w', UNICODE_WORD]],
  ['xdigit', ['0-9a-fA-F']],
])

export function posixSet(name: string, negated: boolean, { unicode, caseless }: Modes): NamedSet {
  const hasCase = name === 'lower' || name === 'upper'
  const [ascii, wide = ascii] =
    POSIX.get(hasCase && caseless && !unicode ? 'alpha' : name) ?? invalid(`[:${name}:] is not a POSIX class`)
  return { body: unicode ? wide : ascii, negated, keepsCase: hasCase && (unicode || !caseless) }
}

const PCRE_PROPERTIES = new Map([
  ['l&', '\\p{LC}'],
  ['lc', '\\p{LC}'],
  ['xan', '\\p{L}\\p{N}'],
  ['xsp', bodyOf(UNICODE_SPACE)],
  ['xps', bodyOf(UNICODE_SPACE)],
  ['xwd', UNICODE_WORD],
])

export function propertySet(name: string, negated: boolean): NamedSet {
  const body = PCRE_PROPERTIES.get(name.toLowerCase()) ?? propertyBody(name)
  return { body, negated, keepsCase: otherCases(body) !== '' }
}

function propertyBody(name: string): string {
  const [, kind, value = ''] = /^(?:(sc|script|scx|script_?extensions)[:=])?([\w -]+)$/i.exec(name) ?? []
  const words = value.trim().split(/[ _-]+|(?<=[a-z])(?=[A-Z])/)
  const titled = words.map((word) => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase()).join('_')
  const script = `\\p{sc=${titled}}`
  // A bare script name takes in the characters that the script shares with others.
  const extended = `${script}\\p{scx=${titled}}`
  const scripts = /^(sc|script)$/i.test(kind ?? '') ? script : extended
  const spellings = kind ? [scripts] : [`\\p{${value}}`, `\\p{${titled}}`, scripts]
  return spellings.find(isKnown) ?? unsupported(`the property \\p{${name}}`)
}

function isKnown(body: string): boolean {
  try {
    return Boolean(new RegExp(body, 'u'))
  } catch {
    return false
  }
}
