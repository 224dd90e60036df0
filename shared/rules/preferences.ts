import type { Article } from '../model/article'
import { because, type Reason } from '../model/reason'
import { fold } from '../util/fold'
import type { CompiledRule } from './compile'
import { releaseOf } from './conditions'
import { isSameGroup } from './shows/sighting'

export const USUAL_RESOLUTION = 1080

/** Compared from the left; higher is better. */
export type Score = number[]

export function compareScores(a: Score, b: Score): number {
  const at = a.findIndex((value, index) => value !== b[index])
  return at < 0 ? 0 : (a[at] ?? 0) - (b[at] ?? 0)
}

/** What the rule asks for comes first, in its order. Then comes the resolution nearest to `usual`. */
export function scoreOf({ rule: { follow }, preferences }: CompiledRule, article: Article, usual: number): Score {
  const title = preferences.length > 0 ? fold(article.title) : ''
  const { resolution, group, fix } = releaseOf(article)
  return [
    -(follow?.resolutions.indexOf(resolution ?? 0) ?? 0),
    ...preferences.map((preference) => Number(preference.test(title))),
    Number(isSameGroup(group, follow?.group ?? '')),
    -Math.abs((resolution ?? -usual) - usual),
    ...(follow ? [Number(article.seeders !== 0), Number(fix !== null)] : []),
  ]
}

/** What the rule would rather have than this release, if it may wait for anything. */
export function whyWait({ rule, preferences: [first] }: CompiledRule, article: Article): Reason | null {
  const { resolution, group } = releaseOf(article)
  const [best] = rule.follow?.resolutions ?? []
  if (best && resolution !== best) return because('awaiting-better', { preference: `${best}p` })
  if (first && !first.test(fold(article.title)))
    return because('awaiting-better', { preference: rule.preferences.find((preference) => preference.trim()) ?? '' })
  const wanted = rule.follow?.group
  return wanted && !isSameGroup(group, wanted) ? because('awaiting-group', { group: wanted }) : null
}

/** The releases of one episode or film that a rule could take now. */
export interface Contest {
  bestScore: Score
  best: Article
  /** When the first of them was seen. */
  since: number
}

export function enter(contest: Contest | undefined, score: Score, article: Article, since: number): Contest {
  const leader = contest && compareScores(contest.bestScore, score) >= 0 ? contest : { bestScore: score, best: article }
  return { ...leader, since: Math.min(contest?.since ?? since, since) }
}
