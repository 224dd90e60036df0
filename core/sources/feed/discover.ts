import { Parser } from 'htmlparser2'
import { isWebLink } from '../../../shared/util/magnet'
import type { FetchedDocument } from '../../platform/fetch/document'
import { resolveLink } from '../../platform/markup/links'
import { decodeText } from '../../platform/storage/read-input'

const MAX_CANDIDATES = 4
const FEED_TYPE = /(rss|atom|rdf)\+xml|feed\+json/i
const FEED_ADDRESS = /(?:\b(?:rss|atom)\b|\/feeds?\b)[^/]*\/?$/i

/** The feeds that a page points to: those it declares, then links that look like one. */
export function discoverFeeds({ bytes, contentType, url }: FetchedDocument): string[] {
  const declared: string[] = []
  const linked: string[] = []
  let base = url
  const parser = new Parser({
    onopentag(name, { href = '', type = '' }) {
      const link = resolveLink(href, base)
      if (!link || !isWebLink(link)) return
      if (name === 'base') base = link
      else if (FEED_TYPE.test(type)) declared.push(link)
      else if (name === 'a' && FEED_ADDRESS.test(href) && link.startsWith(new URL(url).origin)) linked.push(link)
    },
  })
  parser.end(decodeText(bytes, contentType))
  return [...new Set([...declared, ...linked])].slice(0, MAX_CANDIDATES)
}

declare module '../../platform/workers/worker-pool' {
  interface WorkerTasks {
    discoverFeeds: typeof discoverFeeds
  }
}
