import type { Article } from '../../shared/model/article'
import { remember } from '../../shared/util/collections'

const MAX_KEPT = 64

/**
 * The few articles of a feed that stay in memory when it leaves, by their places in it. A followed show has a release
 * or two in most feeds, and how it stands is worked out at every change, which would otherwise load them all.
 */
export type KeptArticles = ReadonlyMap<number, Article>

/** By a feed's `titlesKey`, the places that were last asked for, oldest first. */
const askedPlaces = new WeakMap<object, Set<number>>()

export function noteAsked(titlesKey: object, place: number): void {
  const places = remember(askedPlaces, titlesKey, () => new Set<number>())
  places.delete(place)
  places.add(place)
  if (places.size > MAX_KEPT) places.delete(places.values().next().value as number)
}

/** They are copies, since an article's strings are slices that would keep its feed's whole columns in memory. */
export function keepAsked(titlesKey: object, articles: readonly Article[]): KeptArticles {
  // A damaged feed may have come back shorter.
  const places = [...(askedPlaces.get(titlesKey) ?? [])].filter((place) => place < articles.length)
  return new Map(places.map((place) => [place, structuredClone(articles[place] as Article)]))
}

/** Whoever was given a kept article must find that very object in the feed once it is loaded. */
export function withKept(loaded: readonly Article[], kept: KeptArticles): Article[] {
  return loaded.map((article, place) => {
    const own = kept.get(place)
    return own?.id === article.id ? Object.assign(own, article) : article
  })
}
