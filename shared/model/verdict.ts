import type { ReasonCode } from './reason'

export type Outcome =
  | 'add'
  | 'notify'
  /** Held back for a better release. */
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
  /** Null when only the newest matches were judged. */
  wouldAdd: { count: number; size: number } | null
  rows: PreviewRow[]
  nearMisses: PreviewRow[]
  /** A sentence for each limit that some of the rule's feeds give no value for. */
  warnings: string[]
}

export interface RuleVerdict extends Verdict {
  ruleId: string
  rule: string
}
