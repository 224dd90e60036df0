import type { RequestListener, ServerResponse } from 'node:http'
import { type FeedItem, rss } from './feed-xml'
import type { Site } from './site'

export const API_KEY = 'c0ffee12c0ffee34c0ffee56c0ffee78'

export interface IndexerOptions {
  /** Jackett answers a bad key with an error in a 200, and Prowlarr with a 401. */
  like?: 'jackett' | 'prowlarr'
  id?: number
  pageSize?: number
  /** What it makes of an offset. Most real ones answer it with nothing. */
  offsets?: 'nothing' | 'ignored' | 'followed'
  /** Each kind of search that its caps list, with its parameters. */
  searches?: Record<string, string>
}

export interface Indexer {
  /** The address of its feed. */
  url: string
  /** All that it holds, newest first. Its feed lists one page of them. */
  items: FeedItem[]
  /** The parameters of each request but the key, and when it came. */
  asked: { parameters: Record<string, string>; at: number }[]
  /** Answers every request while it is set. */
  instead: RequestListener | null
}

export function indexerError(code: number, description: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>\n<error code="${code}" description="${description}" />`
}

function capsXml({ pageSize, searches }: Required<IndexerOptions>): string {
  const kinds = ['search', 'tv-search', 'movie-search'].map(
    (kind) => `<${kind} available="${searches[kind] ? 'yes' : 'no'}" supportedParams="${searches[kind] ?? 'q'}"/>`,
  )
  return `<?xml version="1.0"?><caps><limits default="${pageSize}" max="${pageSize}"/><searching>${kinds.join('')}</searching></caps>`
}

/** As a site that is searched by text is asked: the episode goes beside the title. */
function wordsAsked({ q = '', season, ep }: Record<string, string>): string[] {
  const padded = (number: string): string => number.padStart(2, '0')
  const episode = ep?.includes('/')
    ? `${season} ${ep}`
    : season
      ? `S${padded(season)}${ep ? `E${padded(ep)}` : ''}`
      : ''
  return `${q} ${episode}`.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []
}

/** Serves one Torznab indexer on the site, as Jackett or Prowlarr would. */
export function serveIndexer(site: Site, items: FeedItem[], given: IndexerOptions = {}): Indexer {
  const options: Required<IndexerOptions> = {
    like: 'prowlarr',
    id: 1,
    pageSize: 100,
    offsets: 'nothing',
    searches: { search: 'q', 'tv-search': 'q,season,ep' },
    ...given,
  }
  const { like, id, pageSize, offsets } = options
  const path = like === 'jackett' ? `/api/v2.0/indexers/site${id}/results/torznab/api` : `/${id}/api`
  const indexer: Indexer = { url: site.url(`${path}?t=search&apikey=${API_KEY}`), items, asked: [], instead: null }

  function answer(parameters: Record<string, string>, response: ServerResponse): void {
    if (parameters.t === 'caps') return void response.end(capsXml(options))
    const words = wordsAsked(parameters)
    const found = indexer.items.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)))
    const offset = offsets === 'ignored' ? 0 : Number(parameters.offset ?? 0)
    const page = offset > 0 && offsets === 'nothing' ? [] : found.slice(offset, offset + pageSize)
    response.end(rss(`Indexer ${id}`, page))
  }

  site.serve(path, (request, response) => {
    const { apikey, ...parameters } = Object.fromEntries(new URL(site.url(request.url ?? '')).searchParams)
    indexer.asked.push({ parameters, at: performance.now() })
    if (indexer.instead) indexer.instead(request, response)
    else if (apikey === API_KEY) answer(parameters, response)
    else response.writeHead(like === 'jackett' ? 200 : 401).end(indexerError(100, 'Invalid API Key'))
  })
  return indexer
}
