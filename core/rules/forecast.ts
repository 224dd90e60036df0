import type { Article } from '../../shared/model/article'
import type { CompiledRule } from '../../shared/rules/compile'
import type { Decision, Occasion } from '../../shared/rules/decision'
import { weighsOthers } from '../../shared/rules/plan'
import { remember } from '../../shared/util/collections'
import { type FeedArticles, groupByFeed, oldestFirst } from './feed-articles'
import type { Matcher, MatchOptions } from './matcher'
import type { Planning } from './planning'
import type { ShowStudy } from './shows/show-study'

export const RUN_NOW = { byHand: true, skipsRead: true, fillsGaps: true }

interface Options extends MatchOptions {
  /** The subjects are all that this rule wants. */
  complete?: CompiledRule
  /** How the occasion differs from Run Rules Now. */
  occasion?: Partial<Occasion>
  study?: ShowStudy
}

/**
 * What Run Rules Now would decide for some articles, without asking every rule about every article. Only what can
 * sway those decisions is planned with them: the same torrent elsewhere, and whatever else is wanted by a rule that
 * wants one of them and takes each episode once.
 */
export async function forecast(
  { matcher, planning }: { matcher: Matcher; planning: Planning },
  rules: CompiledRule[],
  subjects: Article[],
  byFeed: FeedArticles[],
  options: Options = {},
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
  return planning.plan(
    oldestFirst(wanted, byFeed),
    { ...RUN_NOW, ...options.occasion },
    { unstored: byFeed, study: options.study },
  )
}

const hashStarts = new WeakMap<readonly Article[], Int32Array>()

/** A hash's first digits as a number, which is far quicker to look for among all articles than the hash. */
function hashStartOf({ torrent }: Article): number {
  return torrent?.infoHash ? Number.parseInt(torrent.infoHash.slice(0, 7), 16) : -1
}

/** Every article that may have the same hash as one of these. A stray one does no harm. */
function twinsOf(subjects: Article[], byFeed: FeedArticles[]): Article[] {
  const wanted = new Set(subjects.map(hashStartOf).filter((start) => start >= 0))
  // Asking a set about each of a million articles would take five times as long as this table.
  const mayBeWanted = new Uint8Array(1 << 16)
  for (const start of wanted) mayBeWanted[start & 0xffff] = 1
  const twins: Article[] = []
  for (const { articles } of wanted.size > 0 ? byFeed : []) {
    const starts = remember(hashStarts, articles, () => new Int32Array(articles.map(hashStartOf)))
    for (let index = 0; index < starts.length; index++) {
      const start = starts[index] as number
      if (mayBeWanted[start & 0xffff] && wanted.has(start)) twins.push(articles[index] as Article)
    }
  }
  return twins
}
