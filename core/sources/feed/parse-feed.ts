import { WeirError } from '../../../shared/util/errors'
import type { FetchedDocument } from '../../platform/fetch/document'
import { describeNonFeed } from '../../platform/fetch/not-a-feed'
import { decodeText } from '../../platform/storage/read-input'
import type { ParsedFeed } from './entry'
import { parseJsonFeed } from './json-feed'
import { parseXmlFeed } from './xml-feed'

/** A declaration counts only at the very start, and sites print blank lines and warnings before it. */
function fromDeclaration(bytes: Uint8Array): Uint8Array {
  const opening = Buffer.from(bytes.subarray(0, 4096)).toString('latin1')
  const start = opening.search(/<\?xml\s/)
  const isPreamble = start > 0 && !/^(\xef\xbb\xbf|\s*\{)|<(rss|feed|rdf)/i.test(opening.slice(0, start))
  return isPreamble ? bytes.subarray(start) : bytes
}

/** Reads any kind of feed, or throws a sentence that says what came instead. `known` is the markup of items to pass over. */
export function parseFeed({ bytes, contentType, url, known }: FetchedDocument & { known?: string[] }): ParsedFeed {
  const document = decodeText(fromDeclaration(bytes), contentType)
  const feed = /^\s*\{/.test(document)
    ? parseJsonFeed(document, url)
    : parseXmlFeed(document, url, known && new Set(known))
  if (!feed) throw new WeirError(describeNonFeed(document))
  return feed
}

declare module '../../platform/workers/worker-pool' {
  interface WorkerTasks {
    parseFeed: typeof parseFeed
  }
}
