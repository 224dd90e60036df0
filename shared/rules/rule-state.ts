import { hasNoFeeds, type RuleDraft, type RuleView } from '../model/rule'
import { DAY } from '../util/units'
import { problemOf, readConditions } from './compile'

export const QUIET_DAYS = 30

/** Whether a rule is running, but has taken nothing lately, or ever. */
export function isQuietRule({ enabled, problem, lastMatch }: RuleView, now: number): boolean {
  return enabled && !problem && (!lastMatch || now - Date.parse(lastMatch.time) >= QUIET_DAYS * DAY)
}

const CONDITIONS = ['mustContain', 'mustNotContain', 'useRegex', 'episodeFilter'] as const

/** What is left of the reason why a rule was switched off, once it is edited. */
export function problemAfterEdit(before: RuleDraft & { problem: string | null }, edited: RuleDraft): string | null {
  if (edited.enabled || !before.problem) return null
  const unreadable = problemOf(readConditions(edited))
  if (hasNoFeeds(edited)) return before.problem
  const isMended =
    hasNoFeeds(before) ||
    CONDITIONS.some((key) => before[key] !== edited[key]) ||
    problemOf(readConditions(before)) !== unreadable
  return isMended ? unreadable : before.problem
}
