import { escapeSet, type NamedSet, posixSet, propertySet } from './named-sets'
import { invalid, type Scanner, unsupported } from './scanner'
import type { CharacterSet } from './tree'

const CONTROLS: Record<string, number> = { a: 7, b: 8, e: 27, f: 12, n: 10, r: 13, t: 9 }
const POSIX_CLASS = /^\[([:.=])(\^?)((?:(?!\[\1)[^\]])*?)\1\]/

/** Reads a class, an escape that stands for characters, or one plain character. */
export function readCharacterSet(scanner: Scanner): CharacterSet {
  const set: CharacterSet = { type: 'set', ranges: [], named: [], negated: false, caseless: scanner.modes.caseless }
  if (scanner.sees(POSIX_CLASS)) invalid('a POSIX class goes inside brackets, as in [[:digit:]]')
  if (scanner.take(/^\[/)) readClass(scanner, set)
  else add(set, readMember(scanner))
  return set
}

function add(set: CharacterSet, member: number | NamedSet): void {
  if (typeof member === 'number') set.ranges.push([member, member])
  else set.named.push(member)
}

function readClass(scanner: Scanner, set: CharacterSet): void {
  const skip = (): void => scanner.skip(scanner.modes.extendedMore ? /^[ \t]/ : undefined)
  skip()
  set.negated = Boolean(scanner.take(/^\^/))
  // A “]” that comes first is a member of the class, not its end.
  do {
    skip()
    const first = readMember(scanner)
    skip()
    if (!scanner.take(/^-/)) {
      add(set, first)
      continue
    }
    skip()
    const last = scanner.sees(/^\]/) ? undefined : readMember(scanner)
    if (typeof first === 'number' && typeof last === 'number') {
      if (first > last) invalid(`the range ${String.fromCodePoint(first)}-${String.fromCodePoint(last)} runs backwards`)
      set.ranges.push([first, last])
    } else {
      // Perl, Go and older PCRE all take the hyphen of [\w-.] literally.
      for (const member of [first, 0x2d, last]) if (member !== undefined) add(set, member)
    }
    skip()
  } while (!scanner.take(/^\]/))
}

function readMember(scanner: Scanner): number | NamedSet {
  const posix = scanner.take(POSIX_CLASS)
  if (posix) {
    if (posix[1] !== ':') unsupported(`the collating element ${posix[0]}`)
    return posixSet(posix[3] as string, posix[2] === '^', scanner.modes)
  }
  if (scanner.take(/^\\/)) return readNamedSet(scanner) ?? readEscapedCharacter(scanner)
  return scanner.takeCodePoint() ?? invalid('a “[” is never closed')
}

function readNamedSet(scanner: Scanner): NamedSet | undefined {
  const letter = scanner.take(/^[dwshv]/i)
  if (letter) return escapeSet(letter[0], scanner.modes)
  const property = scanner.take(/^(p)(?:\{(\^?)([^}]*)\}|([a-z]))/i)
  if (!property) return undefined
  return propertySet((property[3] ?? property[4]) as string, (property[1] === 'P') !== (property[2] === '^'))
}

function readEscapedCharacter(scanner: Scanner): number {
  const hex = scanner.take(/^x(?:\{([\da-fA-F]+)\}|([\da-fA-F]{1,2}))/)
  const octal = hex ? null : scanner.take(/^(?:o\{([0-7]+)\}|([0-7]{1,3}))/)
  const coded = hex ?? octal
  if (coded) {
    const code = Number.parseInt((coded[1] ?? coded[2]) as string, hex ? 16 : 8)
    if (scanner.modes.bytes && code > 0x7f) unsupported(`the byte \\${coded[0]} (add the u flag for a character)`)
    return checked(code, coded[0])
  }
  const unicode = scanner.take(/^(?:u[\da-fA-F]{4}|U[\da-fA-F]{8}|(?:u\{|N\{U\+)[\da-fA-F]+\})/)?.[0]
  if (unicode) return checked(Number.parseInt(unicode.replace(/[^\da-f]/gi, ''), 16), unicode)
  const control = scanner.take(/^c([ -~])/)?.[1]
  if (control) return control.toUpperCase().charCodeAt(0) ^ 0x40
  const letter = scanner.take(/^[a-zA-Z]/)?.[0]
  if (letter) return CONTROLS[letter] ?? invalid(`\\${letter} is not a known escape here`)
  return scanner.takeCodePoint() ?? invalid('it ends with a backslash')
}

function checked(code: number, written: string): number {
  return code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff) ? invalid(`\\${written} is not a character`) : code
}
