import { otherCases } from './case'
import { escapeOf, unsupported } from './scanner'
import { type CharacterSet, canBeEmpty, type Group, isLookaround, type Node, type Repeat, someNode } from './tree'

/** V8 is slow to build each `\p{…}`, and with `u` every \w, \d and \b needs some. */
const MAX_UNICODE_CLASSES = 5_000

export function emit(root: Group): RegExp {
  const ignoresCase = usesCaseFlag(root)
  const source = new Emitter(ignoresCase).branches(root)
  if (source.split('\\p{').length - 1 > MAX_UNICODE_CLASSES) {
    unsupported(`more than ${MAX_UNICODE_CLASSES.toLocaleString('en')} Unicode classes once written out`)
  }
  // V8 also tries an empty match between the halves of a surrogate pair, where every negative test passes.
  const splitsPairs = canBeEmpty(root) && /\(\?<?!|\\B/.test(source)
  return new RegExp(splitsPairs ? `(?:${source})(?=[^]|$)` : source, ignoresCase ? 'iu' : 'u')
}

/** The `i` flag covers a whole pattern. Without it, the parts that ignore case list their cases instead. */
function usesCaseFlag(root: Group): boolean {
  if (!someNode(root, (node) => 'caseless' in node && node.caseless) || someNode(root, needsCase)) return false
  // Under `iu`, V8 runs \b about seven times slower.
  const hasBoundary = someNode(root, (node) => node.type === 'assertion' && /^\\b$/i.test(node.source))
  return !hasBoundary || someNode(root, (node) => node.type === 'reference')
}

function needsCase(node: Node): boolean {
  if (node.type === 'reference') return !node.caseless
  if (node.type !== 'set') return false
  return node.named.some(({ keepsCase }) => keepsCase) || (!node.caseless && otherCases(rangesOf(node)) !== '')
}

class Emitter {
  private captures = 0
  /** From the pattern's group numbers and names to JavaScript's numbers, which atomic groups shift. */
  private readonly numbers = new Map<number | string | undefined, number>()

  constructor(private readonly ignoresCase: boolean) {}

  branches({ branches }: Group): string {
    return branches.map((branch) => branch.map((node) => this.node(node)).join('')).join('|')
  }

  private node(node: Node): string {
    switch (node.type) {
      case 'set':
        return setSource(node, node.caseless && !this.ignoresCase)
      case 'group':
        return this.group(node)
      case 'repeat': {
        const body = this.node(node.body)
        return (node.body.type === 'group' && isLookaround(node.body) ? `(?:${body})` : body) + quantifierOf(node)
      }
      case 'reference':
        if (node.caseless && !this.ignoresCase)
          unsupported('a backreference that ignores case where other parts do not')
        return `(?:\\${this.numbers.get(node.group)})`
      default:
        return node.source
    }
  }

  private group(group: Group): string {
    if (group.kind !== 'capture' && group.kind !== '>') return `(?${group.kind}${this.branches(group)})`
    const number = ++this.captures
    // A lookahead is never re-entered, so taking what it captured is atomic.
    if (group.kind === '>') return `(?:(?=(${this.branches(group)}))\\${number})`
    this.numbers.set(group.number, number).set(group.name, number)
    return `(${group.name ? `?<${group.name}>` : ''}${this.branches(group)})`
  }
}

function quantifierOf({ min, max, lazy }: Repeat): string {
  const count = min === max ? `{${min}}` : `{${min},${max === Infinity ? '' : max}}`
  return ({ '{0,}': '*', '{1,}': '+', '{0,1}': '?' }[count] ?? count) + (lazy ? '?' : '')
}

function literal(codePoint: number): string {
  const char = String.fromCodePoint(codePoint)
  if (/[\\^$.*+?()[\]{}|/]/.test(char)) return `\\${char}`
  return /[\p{L}\p{N}_ ]/u.test(char) ? char : escapeOf(codePoint)
}

function rangesOf({ ranges }: CharacterSet): string {
  return ranges
    .map(([first, last]) => (first === last ? literal(first) : `${literal(first)}-${literal(last)}`))
    .join('')
}

function setSource(set: CharacterSet, listCases: boolean): string {
  const ranges = rangesOf(set)
  const included = set.named.flatMap(({ body, negated }) => (negated ? [] : [body]))
  const excluded = set.named.flatMap(({ body, negated }) => (negated ? [body] : []))
  const body = ranges + (listCases ? otherCases(ranges) : '') + included.join('')
  if (excluded.length === 0) {
    const isSingle = set.ranges.length === 1 && set.ranges[0]?.[0] === set.ranges[0]?.[1] && body === ranges
    return isSingle && !set.negated ? body : `[${set.negated ? '^' : ''}${body}]`
  }
  if (!body && excluded.length === 1) return `[${set.negated ? '' : '^'}${excluded[0]}]`
  // A class cannot hold a negated class. Inside a lookahead, members that overlap are not retried.
  return `(?:(?${set.negated ? '!' : '='}[${body}]|${excluded.map((other) => `[^${other}]`).join('|')})[^])`
}
