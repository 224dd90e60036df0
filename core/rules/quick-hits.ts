import type { Article } from '../../shared/model/article'
import type { CompiledRule } from '../../shared/rules/compile'
import { bisect } from '../../shared/util/collections'
import type { FeedArticles } from './feed-articles'
import type { Hit, Matcher } from './matcher'

/** With more hits than this, a quick preview judges only the newest. */
const MAX_JUDGED = 2000
export const QUICK_SAMPLE = 200
/** Past this it stops counting, so that a key press costs no more with 2,000 feeds than with 200. */
const MAX_COUNTED = 20_000
const FEEDS_AT_A_TIME = 40

export interface Hits {
  hits: Hit[]
  /** Set when `hits` are only the newest. `isExact` is false if there are more than were counted. */
  sampleOf?: { count: number; isExact: boolean }
}

export const newestFirst = (a: { article: Article }, b: { article: Article }): number => b.article.date - a.article.date

/** The newest hits. Only those that can still be among them are sorted, as every article may be a hit. */
function newest(hits: Hit[], count: number): Hit[] {
  let best: Hit[] = []
  let cutOff = Number.NEGATIVE_INFINITY
  for (const hit of hits) {
    if (hit.article.date <= cutOff || best.push(hit) < 2 * count) continue
    best = best.sort(newestFirst).slice(0, count)
    cutOff = best.at(-1)?.article.date ?? cutOff
  }
  return best.sort(newestFirst).slice(0, count)
}

/** As many of the rule's hits as can be judged between two key presses. Null if its expression ran away. */
export async function quickHits(
  matcher: Matcher,
  compiled: CompiledRule,
  byFeed: FeedArticles[],
): Promise<Hits | null> {
  const search = async (feeds: FeedArticles[]): Promise<Hit[] | null> =>
    (await matcher.search([compiled], feeds)).get(compiled) ?? null
  // A show's names are learnt from all feeds together.
  const step = compiled.rule.show ? byFeed.length : FEEDS_AT_A_TIME
  const found: Hit[] = []
  let searched = 0
  for (; searched < byFeed.length && found.length <= MAX_COUNTED; searched += step) {
    const hits = await search(byFeed.slice(searched, searched + step))
    if (!hits) return null
    for (const hit of hits) found.push(hit)
  }
  if (found.length <= MAX_JUDGED) return { hits: found }
  const hits = newest(found, QUICK_SAMPLE)
  if (searched >= byFeed.length) return { hits, sampleOf: { count: found.length, isExact: true } }

  const cutOff = hits.at(-1)?.article.date ?? 0
  const newer = await search(
    byFeed.slice(searched).map(({ feedId, articles }) => ({
      feedId,
      articles: articles.slice(
        0,
        bisect(0, articles.length, (at) => (articles[at] as Article).date > cutOff),
      ),
    })),
  )
  return newer && { hits: newest([...hits, ...newer], QUICK_SAMPLE), sampleOf: { count: MAX_COUNTED, isExact: false } }
}
