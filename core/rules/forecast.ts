import type { Article } from '../../shared/article'
import type { CompiledRule } from '../../shared/rules/compile'
import { type Decision, plan, weighsOthers } from '../../shared/rules/plan'
import type { Services } from '../services'
import { type MatchOptions, oldestFirst, type Stack, stacksOf } from './matcher'

/**
 * What Run Rules Now would decide for some articles, without asking every rule about every article. Only what can
 * sway those decisions is planned with them: the same torrent elsewhere, and whatever else is wanted by a rule that
 * wants one of them and takes each episode once.
 */
export async function forecast(
  { matcher, history }: Pick<Services, 'matcher' | 'history'>,
  rules: CompiledRule[],
  subjects: Article[],
  stacks: Stack[],
  options: MatchOptions & { complete?: CompiledRule } = {},
): Promise<Decision[][]> {
  const wanted = new Map<Article, CompiledRule[]>()
  const asked = new Set<Article>()
  const weighed = new Set(options.complete && [options.complete])

  for (let batch = subjects; batch.length > 0; ) {
    const unasked = batch.filter((article) => !asked.has(article))
    for (const article of unasked) asked.add(article)
    const found = (await matcher.match(rules, stacksOf(new Set(unasked)), options)).wanted
    for (const [article, wanting] of found) wanted.set(article, wanting)

    const rivals = [...new Set([...found.values()].flat())].filter((rule) => weighsOthers(rule) && !weighed.has(rule))
    for (const rule of rivals) weighed.add(rule)
    const alsoWanted = rivals.length > 0 ? (await matcher.match(rivals, stacks, options)).wanted.keys() : []
    const twins = rules.length > 1 ? twinsOf([...found.keys()], stacks) : []
    batch = [...alsoWanted, ...twins].filter((article) => !asked.has(article))
  }
  return plan(oldestFirst(wanted, stacks), history, { now: Date.now(), byHand: true })
}

function twinsOf(articles: Article[], stacks: Stack[]): Article[] {
  const hashes = new Set(articles.flatMap(({ torrent }) => torrent?.infoHash ?? []))
  if (hashes.size === 0) return []
  return stacks.flatMap((stack) =>
    stack.articles.filter(({ torrent }) => torrent?.infoHash && hashes.has(torrent.infoHash)),
  )
}
