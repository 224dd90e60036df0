import type { Article } from '../../shared/model/article'

export type Key = string | number

/** One feed's part of a list, in order: by its keys if it has any, then newest first. */
export interface SortedFeed {
  readonly dates: readonly number[] | Float64Array
  /** Read only for the feeds that have a row on show, since that may load them. */
  readonly articles: readonly Article[]
  readonly keys?: readonly Key[]
  readonly keysDescend?: boolean
}

export function compareRows(a: SortedFeed, inA: number, b: SortedFeed, inB: number): number {
  const keyA = a.keys?.[inA] ?? 0
  const keyB = b.keys?.[inB] ?? 0
  if (keyA === keyB) return (b.dates[inB] as number) - (a.dates[inA] as number)
  return keyA < keyB === Boolean(a.keysDescend) ? 1 : -1
}

// Here and below, the articles are read first, since loading them may correct the dates.
export function rowsOf({ articles, dates, keys, keysDescend }: SortedFeed, indexes: readonly number[]): SortedFeed {
  const pick = <Value>(values: ArrayLike<Value>): Value[] => indexes.map((index) => values[index] as Value)
  return { dates: pick(dates), articles: pick(articles), keys: keys && pick(keys), keysDescend }
}

export function sortedBy(
  { articles, dates }: SortedFeed,
  keyOf: (article: Article) => Key,
  keysDescend: boolean,
): SortedFeed {
  const run = { dates, articles, keys: articles.map(keyOf), keysDescend }
  const indexes = [...dates.keys()].sort((a, b) => compareRows(run, a, run, b))
  return rowsOf(run, indexes)
}
