import type { Feed } from '../../shared/model/feed'
import { type CompiledRule, readsFeed } from '../../shared/rules/compile'
import { forecast } from './forecast'
import type { Matcher } from './matcher'
import type { Planning } from './planning'
import type { RuleStore } from './rule-store'

interface Needs {
  matcher: Matcher
  planning: Planning
  rules: RuleStore
}

/** How many stored articles of the chosen feeds Run Rules Now would add, if the feeds were as in `feeds`. */
export async function countCaught(needs: Needs, feeds: readonly Feed[], chosen: ReadonlySet<string>): Promise<number> {
  const { matcher, rules } = needs
  // The matcher knows only the stored folders, so each rule is told its feeds one by one.
  const running = rules.enabled.map((compiled): CompiledRule => {
    const { rule } = compiled
    if (rule.folders.length === 0) return compiled
    return {
      ...compiled,
      rule: { ...rule, folders: [], feeds: feeds.flatMap((feed) => (readsFeed(rule, feed) ? feed.id : [])) },
    }
  })
  const stored = matcher.stored()
  const { wanted } = await matcher.match(
    running,
    stored.filter(({ feedId }) => chosen.has(feedId)),
  )
  const decisions = await forecast(needs, running, [...wanted.keys()], stored)
  return decisions.flat().filter(({ outcome, article }) => outcome === 'add' && wanted.has(article)).length
}
