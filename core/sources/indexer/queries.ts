import type { Caps } from '../../../shared/model/search'
import { WeirError } from '../../../shared/util/errors'
import type { Query } from '../source'

export const USUAL_PAGE_SIZE = 100
/** What the feed's own address asks for. Its other parameters, such as the key and the categories, hold for a search. */
const ASKING = /^(t|q|season|ep|year|genre|rid|\w+id|album|artist|label|track|author|title|publisher|limit|offset)$/i
/** For each kind of search in the caps, its `t`. The first is the widest. */
const FUNCTIONS = {
  search: 'search',
  'tv-search': 'tvsearch',
  'movie-search': 'movie',
  'music-search': 'music',
  'audio-search': 'music',
  'book-search': 'book',
}

export type Parameters = Record<string, string | number>

/** The feed's address, asking for something else. */
export function addressFor(feedUrl: string, parameters: Parameters): string {
  const url = new URL(feedUrl)
  const kept = url.search
    .slice(1)
    .split('&')
    .filter((pair) => pair && !ASKING.test(pair.split('=', 1)[0] ?? ''))
  const asked = Object.entries(parameters).map(
    ([name, value]) => `${name}=${encodeURIComponent(`${value}`.toWellFormed())}`,
  )
  url.search = [...asked, ...kept].join('&')
  return url.href
}

export function parametersFor({ words, episode }: Query, { searches }: Pick<Caps, 'searches'>): Parameters {
  const asked = episode && {
    q: episode.show,
    season: episode.season,
    ...(episode.number !== undefined && { ep: episode.number }),
  }
  if (asked && Object.keys(asked).every((name) => searches['tv-search']?.includes(name)))
    return { t: 'tvsearch', ...asked }
  const [, t] = Object.entries(FUNCTIONS).find(([kind]) => searches[kind]?.includes('q')) ?? []
  if (!t) throw new WeirError('the indexer says that it cannot be searched')
  return { t, q: words }
}
