import type { Article } from '../../shared/model/article'
import { showKey } from '../../shared/release/show-key'
import { bisect, remember } from '../../shared/util/collections'

/** A letter that no title needs. Unlike a sign, it outlasts the making of a key. */
const SEPARATOR = '\u01c2'
const NONE: readonly number[] = []

/** Without a `titlesKey`, the list must not change. */
interface Titled {
  readonly articles: readonly Article[]
  readonly titlesKey?: object
  at?(place: number): Article | undefined
}

/** For each key that has been asked for, the places of the titles that hold it. It outlasts a feed's stay in memory. */
const placesByKey = new WeakMap<object, Map<string, readonly number[]>>()
const joinedKeys = new WeakMap<readonly Article[], { keys: string; starts: number[] }>()

function search(articles: readonly Article[], key: string): readonly number[] {
  // A name of signs alone leaves no trace in a title's key.
  if (!/[\p{L}\p{N}]/u.test(key))
    return key ? articles.flatMap(({ title }, at) => (title.includes(key) ? at : [])) : NONE
  const { keys, starts } = remember(joinedKeys, articles, () => {
    const keys = showKey(articles.map(({ title }) => SEPARATOR + title.replaceAll(SEPARATOR, '')).join(''))
    const starts: number[] = []
    for (let at = 0; at >= 0 && articles.length > 0; at = keys.indexOf(SEPARATOR, at + 1)) starts.push(at)
    return { keys, starts }
  })
  const found: number[] = []
  for (let at = keys.indexOf(key); at >= 0; ) {
    const next = bisect(0, starts.length, (index) => (starts[index] as number) <= at)
    found.push(next - 1)
    at = next < starts.length ? keys.indexOf(key, starts[next]) : -1
  }
  return found.length > 0 ? found : NONE
}

/**
 * The articles whose titles may name a show, found without parsing the others: its key is somewhere in theirs. A feed
 * that is known to have none, or only a few, is not loaded again.
 */
export function holdingShowKey(feed: Titled, key: string): Article[] {
  const known = remember(placesByKey, feed.titlesKey ?? feed.articles, () => new Map<string, readonly number[]>())
  return remember(known, key, () => search(feed.articles, key)).flatMap(
    (place) => feed.at?.(place) ?? feed.articles[place] ?? [],
  )
}
