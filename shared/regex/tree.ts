import type { NamedSet } from './named-sets'

/** Matches one character. A plain letter is a set of one. */
export interface CharacterSet {
  type: 'set'
  ranges: [first: number, last: number][]
  named: NamedSet[]
  negated: boolean
  caseless: boolean
}

export interface Group {
  type: 'group'
  /** As written after `(?`, or `capture`. */
  kind: 'capture' | ':' | '>' | '=' | '!' | '<=' | '<!'
  branches: Node[][]
  number?: number
  name?: string
}

export interface Repeat {
  type: 'repeat'
  body: Node
  min: number
  max: number
  lazy: boolean
}

export interface Reference {
  type: 'reference'
  group: number | string
  caseless: boolean
}

/** JavaScript source that means the same with and without the `i` flag. An assertion takes no characters. */
export interface Native {
  type: 'assertion' | 'native'
  source: string
}

export type Node = CharacterSet | Group | Repeat | Reference | Native

export const isLookaround = ({ kind }: Group): boolean => kind.endsWith('=') || kind.endsWith('!')

export function someNode(node: Node, test: (node: Node) => boolean): boolean {
  if (test(node)) return true
  if (node.type === 'repeat') return someNode(node.body, test)
  return node.type === 'group' && node.branches.some((branch) => branch.some((child) => someNode(child, test)))
}

export function canBeEmpty(node: Node): boolean {
  if (node.type === 'repeat') return node.min === 0 || canBeEmpty(node.body)
  if (node.type === 'group') return isLookaround(node) || node.branches.some((branch) => branch.every(canBeEmpty))
  return node.type === 'assertion'
}
