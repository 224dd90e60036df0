import * as z from 'zod'
import { isIndexerAddress } from '../util/indexer-address'
import { holdsSecret } from '../util/secrets'

export const QUERY = '{query}'
const MAX_WORDS_LENGTH = 500
/** What sites call their search parameter, the surest first. */
const PARAMETERS = [
  /^(q|query|search|search_?(str|string|term|text|query)|keywords?)$/i,
  /^(terms?|words?|text|name|nm|kw?|s)$/i,
]
/** On some sites `s` chooses the order. */
const ORDER = /^s=(seeders|leechers|downloads|size|id|name|date|comments|\d+)$/i

export const searchWordsSchema = z
  .string()
  .trim()
  .min(1, 'are missing')
  .max(MAX_WORDS_LENGTH, `cannot be longer than ${MAX_WORDS_LENGTH} characters`)

export const searchUrlSchema = z
  .string()
  .trim()
  .transform((typed) => typed.replace(/(\{|%7B)query(\}|%7D)/gi, QUERY))
  .refine(
    (address) => address === '' || (/^https?:\/\/[^/?#{]+[/?][^#]*\{query\}/i.test(address) && URL.canParse(address)),
    `must be an http or https address with ${QUERY} where the words go`,
  )

/** What an indexer says that it can do: for each kind of search that it has, the parameters that it takes. */
export const capsSchema = z.object({
  searches: z.record(z.string(), z.array(z.string())),
  pageSize: z.int(),
  at: z.number(),
})
export type Caps = z.infer<typeof capsSchema>

/** How one feed's part of a search stands. */
export interface SearchedFeed {
  id: string
  name: string
  state: 'searching' | 'done' | 'cancelled' | 'failed'
  found: number
  error: string | null
}

/** The address with `{query}` for the value of its search parameter, if it has one. */
export function proposeSearchUrl(address: string): string | null {
  const [, start = '', query = ''] = /^(https?:\/\/[^?#]*)\?([^#]*)/i.exec(address) ?? []
  const pairs = query.split('&')
  const nameOf = (pair: string): string => (ORDER.test(pair) ? '' : (pair.split('=', 1)[0] ?? ''))
  // Beside a key, `k` or `name` may well be the login, and trackers ban whoever keeps sending a wrong one.
  const believed = holdsSecret(address) ? PARAMETERS.slice(0, 1) : PARAMETERS
  const [pair] = believed.flatMap((names) => pairs.filter((one) => names.test(nameOf(one))))
  return pair ? `${start}?${pairs.with(pairs.indexOf(pair), `${nameOf(pair)}=${QUERY}`).join('&')}` : null
}

export type SearchWay = { kind: 'indexer' } | { kind: 'address'; template: string }

/** How a feed is searched, or null if it cannot be. */
export function searchWayOf({ url, searchUrl }: { url: string; searchUrl: string | null }): SearchWay | null {
  if (searchUrl === null && URL.canParse(url) && isIndexerAddress(new URL(url))) return { kind: 'indexer' }
  const template = searchUrl ?? proposeSearchUrl(url)
  return template ? { kind: 'address', template } : null
}

export function withWords(template: string, words: string): string {
  return new URL(template.replaceAll(QUERY, encodeURIComponent(words.toWellFormed()))).href
}
