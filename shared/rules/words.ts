import { because, type Reason } from '../model/reason'
import { foldForFilter, foldWithOrigins, type Span } from '../util/fold'
import { allOf, anyOf, type Condition, conditionOf, labelsOf, listOf } from './words-condition'
import { parseWords, type Term } from './words-syntax'

/** A rule's Must contain. `folded` is a title that went through `fold`. */
export interface Wanted {
  description: string
  /** Folded literals, one of which is in every matching title. Empty when that cannot be promised. */
  needles: string[]
  /** The same for near misses. */
  nearNeedles: string[]
  /** Folded literals, all of which are in every matching title. */
  literals: string[]
  test(folded: string): boolean
  /** For a title that fails: the one term that an alternative of several lacks, if there is one. */
  nearMiss(folded: string): Reason | null
  /** For a title that fails: what the closest alternatives lack. */
  whyNot(folded: string): Reason
  /** Sorted, merged spans of the original title, also when only some terms are in it. */
  highlights(title: string): Span[]
}

/** A rule's Must not contain. */
export interface Unwanted {
  description: string
  /** The reason to leave the title out, if there is one. */
  find(folded: string): Reason | null
}

export function parseWanted(text: string): Wanted | null {
  const parsed = parseWords(text, 'all')
  if (parsed.length === 0) return null
  const alternatives = parsed.map((terms) => terms.map(conditionOf))
  const whole = anyOf(alternatives.map(allOf))
  const nearMisses = alternatives.filter((terms) => terms.length > 1).map(nearMissOf)
  return {
    description: `Titles with ${describe(parsed, alternatives)}`,
    needles: whole.needles,
    literals: whole.literals,
    nearNeedles: nearNeedlesOf(alternatives),
    test: whole.test,
    nearMiss(folded): Reason | null {
      for (const nearMiss of nearMisses) {
        const reason = nearMiss(folded)
        if (reason) return reason
      }
      return null
    },
    whyNot: (folded) => because('lacks-words', { terms: missingFromClosest(alternatives, folded) }),
    highlights(title): Span[] {
      const { folded, origins } = foldWithOrigins(title)
      const spans = whole.spans(folded)
      return merge(spans.map(([start, end]) => [(origins[start] as Span)[0], (origins[end - 1] as Span)[1]]))
    },
  }
}

/** What is typed in a filter box. It is tried on text that went through `foldForFilter`. */
export function parseFilter(text: string): Wanted | null {
  return parseWanted(foldForFilter(text))
}

export function parseUnwanted(text: string): Unwanted | null {
  // Choices are opened, so that the reason names the word that was found.
  const open = (terms: Term[]): Term[][] =>
    terms.length === 1 && terms[0]?.kind === 'choice' ? terms[0].alternatives.flatMap(open) : [terms]
  const parsed = parseWords(text, 'any').flatMap(open)
  if (parsed.length === 0) return null
  const alternatives = parsed.map((terms) => terms.map(conditionOf))
  const exclusions = alternatives.map((terms) => ({
    test: allOf(terms).test,
    reason: because('has-unwanted-words', { terms: labelsOf(terms) }),
  }))
  return {
    description: `Leaves out titles with ${describe(parsed, alternatives)}`,
    find(folded): Reason | null {
      for (const { test, reason } of exclusions) if (test(folded)) return reason
      return null
    },
  }
}

function describe(parsed: Term[][], alternatives: Condition[][]): string {
  const phrases = alternatives.map((terms, row) => {
    const labels = terms.map(({ label }, column) => {
      const term = parsed[row]?.[column]
      if (term?.kind === 'phrase') return `the whole ${term.text.includes(' ') ? 'phrase' : 'word'} ${label}`
      return term?.kind === 'choice' && terms.length > 1 ? `either ${label}` : label
    })
    return listOf(labels, 'and')
  })
  return alternatives.some((terms) => terms.length > 1) ? phrases.join(', or with ') : listOf(phrases, 'or')
}

/** A title that lacks just one term has at least one of the two rarest. */
function nearNeedlesOf(alternatives: Condition[][]): string[] {
  const rarest = alternatives.flatMap((terms) => terms.toSorted((a, b) => b.rarity - a.rarity).slice(0, 2))
  return anyOf(rarest).needles
}

function nearMissOf(terms: Condition[]): (folded: string) => Reason | null {
  const checks = terms
    .toSorted((a, b) => b.rarity - a.rarity)
    .map(({ test, label }) => ({ test, reason: because('lacks-words', { terms: [label] }) }))
  return (folded) => {
    let found: Reason | null = null
    for (const { test, reason } of checks) {
      if (test(folded)) continue
      if (found) return null
      found = reason
    }
    return found
  }
}

/** The alternatives with the most terms present are the ones the title was probably meant for. */
function missingFromClosest(alternatives: Condition[][], folded: string): string[] {
  const results = alternatives.map((terms) => {
    const missing = terms.filter(({ test }) => !test(folded))
    return { missing, present: terms.length - missing.length }
  })
  const most = Math.max(...results.map(({ present }) => present))
  return [...new Set(results.flatMap(({ missing, present }) => (present === most ? labelsOf(missing) : [])))]
}

function merge(spans: Span[]): Span[] {
  const merged: Span[] = []
  for (const span of spans.sort((a, b) => a[0] - b[0])) {
    const last = merged.at(-1)
    if (last && span[0] <= last[1]) last[1] = Math.max(last[1], span[1])
    else merged.push(span)
  }
  return merged
}
