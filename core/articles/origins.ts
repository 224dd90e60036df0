import type { Feed } from '../../shared/model/feed'
import type { FilterSource } from '../../shared/model/filtered-feed'
import { digest } from '../platform/ids'
import { addressKey } from './address'

/** What a source of a filtered feed stands for. */
export interface Origin {
  /** Equal for two sources that give the same articles. */
  key: string
  /** The user's feed that holds them, if one does. */
  feedId?: string
}

export function viaOf(source: FilterSource): string {
  return 'feedId' in source ? source.feedId : digest(source.url)
}

/** For each filtered feed, its sources by their `via`. An address may be one that the user follows, or that Weir publishes. */
export function originsOf(feeds: readonly Feed[]): Map<string, Map<string, Origin>> {
  const origins = new Map<string, Map<string, Origin>>()
  const ids = new Set(feeds.map(({ id }) => id))
  const byAddress = new Map(feeds.map(({ id, url }) => [addressKey(url), id]))
  function originOf(source: FilterSource): Origin {
    const address = 'url' in source ? addressKey(source.url) : ''
    const id =
      'feedId' in source ? source.feedId : (byAddress.get(address) ?? /\/feeds\/(\w+)\.xml(\?|$)/.exec(address)?.[1])
    return id && ids.has(id) ? { key: id, feedId: id } : { key: address || viaOf(source) }
  }
  for (const { id, source } of feeds) {
    if (source.kind !== 'filtered') continue
    origins.set(id, new Map(source.sets.flatMap(({ sources }) => sources).map((one) => [viaOf(one), originOf(one)])))
  }
  return origins
}
