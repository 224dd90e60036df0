import { invalid, unsupported } from './scanner'
import { canBeEmpty, type Group, type Node, someNode } from './tree'

type Captured = Set<number | string>

/** Refuses the patterns that JavaScript would accept but answer differently from PCRE. */
export function refuseDifferences(root: Group): void {
  if (someNode(root, (node) => node.type === 'reference')) {
    checkReferences(root, root, new Set())
    if (someNode(root, repeatsNothing)) unsupported('a backreference together with a repeat of what can be empty')
  }
  if (someNode(root, (node) => isAtomic(node) && someNode(node, repeatsNothing))) {
    unsupported('an atomic or possessive repeat of what can be empty')
  }
  // JavaScript reads a lookbehind from right to left, so it would meet a reference before its group.
  const refersBack = (node: Node): boolean => node.type === 'reference' || isAtomic(node)
  if (someNode(root, (node) => node.type === 'group' && node.kind.startsWith('<') && someNode(node, refersBack))) {
    unsupported('a backreference, atomic group or possessive repeat inside a lookbehind')
  }
}

const isAtomic = (node: Node): boolean => node.type === 'group' && node.kind === '>'
const isCapture = (node: Node): boolean => node.type === 'group' && node.kind === 'capture'

/** PCRE ends a loop on an empty turn. JavaScript looks for a longer one, and so prefers another match. */
const repeatsNothing = (node: Node): boolean => node.type === 'repeat' && node.max > node.min && canBeEmpty(node.body)

/**
 * A reference to a group that took no part fails in PCRE and passes in JavaScript.
 * `captured` has the groups sure to have matched before `node`, and gains those sure to have matched after it.
 */
function checkReferences(root: Group, node: Node, captured: Captured): void {
  if (node.type === 'reference' && !captured.has(node.group)) {
    const isTarget = (other: Node): boolean => other.type === 'group' && [other.number, other.name].includes(node.group)
    if (!someNode(root, isTarget)) invalid(`there is no group “${node.group}” to refer to`)
    unsupported(`a backreference to group “${node.group}” where that group may not have matched`)
  }
  if (node.type === 'repeat') checkReferences(root, node.body, node.min > 0 ? captured : new Set(captured))
  if (node.type !== 'group') return
  // Read from right to left, a repeat leaves its groups with other text.
  const isReversed =
    node.kind === '<=' && someNode(node, (inner) => inner.type === 'repeat' && someNode(inner, isCapture))
  const isCertain = node.branches.length === 1 && !node.kind.endsWith('!') && !isReversed
  for (const branch of node.branches) {
    const inBranch = isCertain ? captured : new Set(captured)
    for (const child of branch) checkReferences(root, child, inBranch)
  }
  if (node.number) captured.add(node.number)
  if (node.name) captured.add(node.name)
}
