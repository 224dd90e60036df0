import type { Article } from '../../shared/model/article'
import type { CompiledRule } from '../../shared/rules/compile'
import { type Decision, plan, weighsOthers } from '../../shared/rules/plan'
import { remember } from '../../shared/util/collections'
import type { History } from '../takes/history'
import type { Matcher } from './matcher'
import { type FeedArticles, groupByFeed, type MatchOptions, oldestFirst } from './matcher'

/**
 * What Run Rules Now would decide for some articles, without asking every rule about every article. Only what can
 * sway those decisions is planned with them: the same torrent elsewhere, and whatever else is wanted by a rule that
 * wants one of them and takes each episode once.
 */
export async function forecast(
  { matcher, history }: { matcher: Matcher; history: History },
  rules: CompiledRule[],
  subjects: Article[],
  byFeed: FeedArticles[],
  options: MatchOptions & { complete?: CompiledRule; byHand?: boolean } = {},
): Promise<Decision[][]> {
  const wanted = new Map<Article, CompiledRule[]>()
  const asked = new Set<Article>()
  const weighed = new Set(options.complete && [options.complete])

  for (let batch = subjects; batch.length > 0; ) {
    const unasked = batch.filter((article) => !asked.has(article))
    for (const article of unasked) asked.add(article)
    const found = (await matcher.match(rules, groupByFeed(new Set(unasked)), options)).wanted
    for (const [article, wanting] of found) wanted.set(article, wanting)

    const rivals = [...new Set([...found.values()].flat())].filter((rule) => weighsOthers(rule) && !weighed.has(rule))
    for (const rule of rivals) weighed.add(rule)
    const alsoWanted = rivals.length > 0 ? (await matcher.match(rivals, byFeed, options)).wanted.keys() : []
    const twins = rules.length > 1 ? twinsOf([...found.keys()], byFeed) : []
    batch = [...alsoWanted, ...twins].filter((article) => !asked.has(article))
  }
  return plan(oldestFirst(wanted, byFeed), history, { now: Date.now(), byHand: options.byHand ?? true })
}

const hashStarts = new WeakMap<readonly Article[], Int32Array>()

/** A hash's first digits as a number, which is far quicker to look for among all articles than the hash. */
function hashStartOf({ torrent }: Article): number {
  return torrent?.infoHash ? Number.parseInt(torrent.infoHash.slice(0, 7), 16) : -1
}

/** Every article that may have the same hash as one of these. A stray one does no harm. */
function twinsOf(subjects: Article[], byFeed: FeedArticles[]): Article[] {
  const wanted = new Set(subjects.map(hashStartOf).filter((start) => start >= 0))
  const twins: Article[] = []
  for (const { articles } of wanted.size > 0 ? byFeed : []) {
    const starts = remember(hashStarts, articles, () => new Int32Array(articles.map(hashStartOf)))
    for (let index = 0; index < starts.length; index++)
      if (wanted.has(starts[index] as number)) twins.push(articles[index] as Article)
  }
  return twins
}
