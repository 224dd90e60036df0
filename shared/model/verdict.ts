import type { ReasonCode } from './reason'

export type Outcome =
  | 'add'
  | 'notify'
  /** Held back for a better release, or by a limit. */
  | 'wait'
  /** Held back in case the attempt at another release fails. */
  | 'standby'
  | 'done'
  | 'skip'
  | 'earlier-rule'
  /** Not what the rule asks for. */
  | 'miss'

/** A rule's limit that needs a value from the feed. */
export type Limit = 'size' | 'seeders' | 'age'

export interface Verdict {
  outcome: Outcome
  reason: string
  reasonCode: ReasonCode
  /** The limits that the article passed only because it gives no such value. `reason` says so too. */
  unchecked?: Limit[]
}

export interface PreviewRow extends Verdict {
  articleId: string
  title: string
  /** Whether a run would add it now. */
  take: boolean
  highlights: [start: number, end: number][]
}

export interface Preview {
  searched: number
  matches: number
  /** A quick preview stopped counting. */
  hasMore?: true
  /** Null when only the newest matches were judged. */
  wouldAdd: { count: number; size: number } | null
  /** How many releases a run would begin to hold for a better one, or for a limit. */
  wouldHold: number
  rows: PreviewRow[]
  nearMisses: PreviewRow[]
  /** A sentence for each limit that some of the rule's feeds give no value for. */
  warnings: string[]
}

export interface RuleVerdict extends Verdict {
  ruleId: string
  rule: string
}

const WEIGHTS: Outcome[] = ['done', 'add', 'notify', 'wait', 'standby', 'skip', 'earlier-rule', 'miss']
/** A rule that is about something else entirely says least. */
const UNRELATED: ReasonCode[] = ['other-feed', 'lacks-words', 'lacks-pattern', 'other-show']

/** The verdicts with the one that answers Why? first. Those of equal weight keep the rules' order. */
export function mostTellingFirst<One extends Verdict>(verdicts: One[]): One[] {
  const weightOf = ({ outcome, reasonCode }: One): number =>
    UNRELATED.includes(reasonCode) ? WEIGHTS.length : WEIGHTS.indexOf(outcome)
  return verdicts.toSorted((a, b) => weightOf(a) - weightOf(b))
}

export function isUnrelated({ reasonCode }: Verdict): boolean {
  return UNRELATED.includes(reasonCode)
}

/** How many stored articles some rules want, and how many of those Run Rules Now would have them add. */
export interface Caught {
  matches: number
  wouldAdd: number
}
