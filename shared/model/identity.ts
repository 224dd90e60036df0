import { isMagnet } from '../util/magnet'
import { withoutTokens } from '../util/secrets'
import type { Head } from './article'

/** A title without the live counts that some trackers print in it. */
export function titleWithoutCounts(title: string): string {
  return /seed|leech/i.test(title) ? title.replace(/\b(seed|leech)(er)?s?\W{1,3}\d+/gi, '') : title
}

/** A session's id is not the torrent's. */
const ID_PARAMETER = /^(?!(?:php|j)?s(?:ess(?:ion)?_?)?id=)(\w*id|torrent|file|p)=/i
/** A number too short to be a time. */
const NUMBERED_PARAMETER = /^\w+=\d{1,9}$/

/** Where an item leads, without what changes between fetches: the host, passkeys and one-time tokens. */
export function linkWithoutTokens({ torrent, link }: Head): string {
  const url = torrent?.url ?? link ?? ''
  if (isMagnet(url)) return ''
  const [path = '', query = ''] = withoutTokens(url)
    .replace(/^\w+:\/\/[^/?]*/, '')
    .split('?')
  const pairs = query.split(/[&;]/)
  const ids = pairs.filter((pair) => ID_PARAMETER.test(pair))
  // Where nothing else tells one torrent's link from another's, a number does, whatever it is called.
  const isTold = ids.some((pair) => !pair.endsWith('*')) || /\d[^/]*\/?$|\.torrent/.test(path)
  return [path, ...ids, ...(isTold ? [] : pairs.filter((pair) => NUMBERED_PARAMETER.test(pair)))].join(' ')
}

export function conflict<Value>(a: Value | null | undefined, b: Value | null | undefined): boolean {
  return a !== null && a !== undefined && b !== null && b !== undefined && a !== b
}

/** Whether two items, perhaps from different feeds, plainly offer one torrent, before either has been fetched. */
export function offerSameTorrent(a: Head, b: Head): boolean {
  if (a.torrent?.infoHash && b.torrent?.infoHash) return a.torrent.infoHash === b.torrent.infoHash
  if (titleWithoutCounts(a.title) !== titleWithoutCounts(b.title) || conflict(a.size, b.size)) return false
  return (
    !conflict(a.published, b.published) && linkWithoutTokens(a) !== '' && linkWithoutTokens(a) === linkWithoutTokens(b)
  )
}
