import { readNative } from './anchors'
import { readCharacterSet } from './characters'
import { changeModes } from './modes'
import { invalid, type Modes, Scanner, unsupported } from './scanner'
import { type Group, isLookaround, type Node, type Reference } from './tree'

// PCRE's own limits.
const MAX_DEPTH = 250
const MAX_COUNT = 65_535

const COMMENT = /^\(\?#[^)]*\)/
const COMMENT_OR_SPACE = /^(?:\(\?#[^)]*\)|[\t-\r \x85\u200e\u200f\u2028\u2029]+|#[^\n]*)/
const QUANTIFIER = /^(?:[*+?]|\{(\d+)(,(\d*))?\})/
const REFERENCE = /^(?:\\g(-?\d+)|\\g\{(-?\w+)\}|\\k<(\w+)>|\\k'(\w+)'|\\k\{(\w+)\}|\(\?P=(\w+)\))/
const REFUSED: [RegExp, string][] = [
  [/^(?:\(\?(?:R\)|[+-]?\d|&|P>)|\\g[<'])/, 'recursion or a subroutine call'],
  [/^\(\?\(/, 'a conditional group'],
  [/^\(\?\|/, 'a branch reset group, (?|…)'],
  [/^\(\?C/, 'a callout'],
  [/^\(\?<?\*/, 'a non-atomic lookaround'],
  [/^\(\*[a-z:]/i, 'a verb such as (*SKIP)'],
]

export function parse(pattern: string, modes: Modes): Group {
  const scanner = new Scanner(pattern, modes)
  while (scanner.sees(/^\(\*(?:UTF8?|UCP)\)/)) {
    scanner.modes = { ...scanner.modes, ...(scanner.sees(/^\(\*UCP/) ? { unicode: true } : { bytes: false }) }
    scanner.take(/^[^)]*\)/)
  }
  const branches = new Parser(scanner).branches()
  if (scanner.sees(/^\)/)) invalid('a “)” has no “(” before it')
  return { type: 'group', kind: ':', branches }
}

class Parser {
  private captures = 0
  private readonly names = new Set<string>()
  private readonly open: Group[] = []

  constructor(private readonly scanner: Scanner) {}

  branches(): Node[][] {
    const branches: Node[][] = []
    do branches.push(this.sequence())
    while (this.scanner.take(/^\|/))
    return branches
  }

  private skip(): void {
    this.scanner.skip(this.scanner.modes.extended ? COMMENT_OR_SPACE : COMMENT)
  }

  private sequence(): Node[] {
    const nodes: Node[] = []
    for (this.skip(); !this.scanner.sees(/^(?:[|)]|$)/); this.skip()) {
      const atom = this.atom()
      if (atom) nodes.push(atom.type === 'assertion' ? atom : this.repeated(atom))
    }
    return nodes
  }

  private atom(): Node | undefined {
    const { scanner } = this
    const stray = scanner.take(QUANTIFIER)
    if (stray) invalid(`“${stray[0]}” has nothing before it to repeat`)
    for (const [start, feature] of REFUSED) if (scanner.sees(start)) unsupported(feature)
    if (scanner.take(/^\\K/)) {
      // Outside a lookaround, \K only moves the start of the match, so it is ignored.
      return this.open.some(isLookaround) ? unsupported('\\K inside a lookaround') : undefined
    }
    const reference = this.reference()
    if (reference) return reference
    return scanner.take(/^\(/) ? this.group() : (readNative(scanner) ?? readCharacterSet(scanner))
  }

  private repeated(body: Node): Node {
    const { scanner } = this
    this.skip()
    const quantifier = scanner.take(QUANTIFIER)
    if (!quantifier) {
      const loose = scanner.take(/^\{ *(?:\d+ *(?:, *\d* *)?|, *\d+ *)\}/)?.[0]
      if (!loose) return body
      const strict = loose.replaceAll(' ', '').replace('{,', '{0,')
      invalid(`${loose} is a count in some versions of PCRE and text in others, so write ${strict} or \\${loose}`)
    }
    const [written, low, comma, high] = quantifier
    const min = Number(low ?? written === '+')
    const max = written === '?' ? 1 : low && !comma ? min : Number(high || Infinity)
    if (min > max) invalid(`the count ${written} runs backwards`)
    if (Math.max(min, Number(high || 0)) > MAX_COUNT) invalid(`the count ${written} is above ${MAX_COUNT}`)
    this.skip()
    const suffix = scanner.take(/^[?+]/)?.[0]
    if (suffix !== '+') return { type: 'repeat', body, min, max, lazy: (suffix === '?') !== scanner.modes.ungreedy }
    return { type: 'group', kind: '>', branches: [[{ type: 'repeat', body, min, max, lazy: false }]] }
  }

  private reference(): Reference | undefined {
    const { scanner } = this
    // From \10 on, digits are an octal character unless there are that many groups.
    const digits = scanner.peek(/^\\([1-9]\d*)/)?.[1]
    const isNumbered = digits && (Number(digits) < 10 || digits >= '8' || Number(digits) <= this.captures)
    const target = scanner
      .take(isNumbered ? /^\\(\d+)/ : REFERENCE)
      ?.slice(1)
      .join('')
    if (!target) return undefined
    const number = Number(target) < 0 ? this.captures + 1 + Number(target) : Number(target)
    return { type: 'reference', group: /^-?\d+$/.test(target) ? number : target, caseless: scanner.modes.caseless }
  }

  private group(): Group | undefined {
    const { scanner } = this
    const outer = scanner.modes
    const flags = scanner.take(/^\?(\^[a-zA-Z]*|[a-zA-Z]*(?:-[a-zA-Z]*)?)([:)])/)
    if (flags) scanner.modes = changeModes(outer, flags[1] as string)
    if (flags?.[2] === ')') return undefined
    const group: Group = { type: 'group', branches: [], ...(flags ? { kind: ':' } : this.opening()) }
    if (this.open.push(group) > MAX_DEPTH) invalid(`groups are nested more than ${MAX_DEPTH} deep`)
    group.branches = this.branches()
    if (!scanner.take(/^\)/)) invalid('a “(” is never closed')
    this.open.pop()
    scanner.modes = outer
    return group
  }

  private opening(): Pick<Group, 'kind' | 'number' | 'name'> {
    const { scanner } = this
    const kind = scanner.take(/^\?(>|<?[=!])/)?.[1]
    if (kind) return { kind: kind as Group['kind'] }
    const named = scanner.take(/^\?(?:P?<([^>]*)>|'([^']*)')/)
    if (!named) {
      const unknown = scanner.take(/^\?.?/su)
      if (unknown) invalid(`“(${unknown[0]}” starts no complete group`)
      return scanner.modes.noAutoCapture ? { kind: ':' } : { kind: 'capture', number: ++this.captures }
    }
    const name = (named[1] ?? named[2]) as string
    if (!/^[\p{IDS}_]\p{IDC}*$/u.test(name)) invalid(`“${name}” cannot name a group`)
    if (this.names.has(name)) unsupported(`two groups named “${name}”`)
    this.names.add(name)
    return { kind: 'capture', number: ++this.captures, name }
  }
}
