import type { Span } from '../util/fold'
import { searchFor } from './words-search'
import type { Term } from './words-syntax'

/** A term, or several together, ready to try on folded titles. */
export interface Condition {
  label: string
  test(folded: string): boolean
  spans(folded: string): Span[]
  /** Every title that passes contains one of these. Empty when that cannot be promised. */
  needles: string[]
  /** Every title that passes contains all of these. */
  literals: string[]
  /** A guess at how few titles contain a needle; 0 without needles. */
  rarity: number
}

// Found in a large share of any feed, however long they are.
const RELEASE_WORD = /^\W*(?:\d{3,4}[pi]|[xh]\.?26\d|s\d+e?\d*|web\W?(?:dl|rip)?|blu-?ray|hdtv|hevc|season|the|and)\W*$/
const rarityOf = (literal: string): number => (RELEASE_WORD.test(literal) ? 1.5 : literal.length)

export function listOf(labels: string[], conjunction: 'and' | 'or'): string {
  return labels.length > 1 ? `${labels.slice(0, -1).join(', ')} ${conjunction} ${labels.at(-1)}` : labels.join('')
}

export const labelsOf = (conditions: Condition[]): string[] => conditions.map(({ label }) => label)

export function conditionOf(term: Term): Condition {
  if (term.kind === 'choice') return anyOf(term.alternatives.map((terms) => allOf(terms.map(conditionOf))))
  const { test, spans, literals } = searchFor(term)
  const needles = literals.toSorted((a, b) => rarityOf(b) - rarityOf(a)).slice(0, 1)
  return { label: `“${term.text}”`, test, spans, needles, literals, rarity: rarityOf(needles[0] ?? '') }
}

export function allOf(conditions: Condition[]): Condition {
  const rarestFirst = conditions.toSorted((a, b) => b.rarity - a.rarity)
  const rarest = rarestFirst[0] as Condition
  if (conditions.length === 1) return rarest
  return {
    label: labelsOf(conditions).join(' with '),
    test(folded): boolean {
      for (const condition of rarestFirst) if (!condition.test(folded)) return false
      return true
    },
    spans: (folded) => conditions.flatMap(({ spans }) => spans(folded)),
    needles: rarest.needles,
    literals: conditions.flatMap(({ literals }) => literals),
    rarity: rarest.rarity,
  }
}

export function anyOf(conditions: Condition[]): Condition {
  if (conditions.length === 1) return conditions[0] as Condition
  const rarity = conditions.reduce((least, condition) => Math.min(least, condition.rarity), Infinity)
  return {
    label: listOf(labelsOf(conditions), 'or'),
    test(folded): boolean {
      for (const condition of conditions) if (condition.test(folded)) return true
      return false
    },
    spans: (folded) => conditions.flatMap(({ spans }) => spans(folded)),
    needles: rarity > 0 ? [...new Set(conditions.flatMap(({ needles }) => needles))] : [],
    literals: [],
    rarity,
  }
}
