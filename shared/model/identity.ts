import { isMagnet } from '../util/magnet'
import { withoutTokens } from '../util/secrets'
import type { Head } from './article'

/** A title without the live counts that some trackers print in it. */
export function titleWithoutCounts(title: string): string {
  return /seed|leech/i.test(title) ? title.replace(/\b(seed|leech)(er)?s?\W{1,3}\d+/gi, '') : title
}

/** Where an item leads, without what changes between fetches: the host, passkeys and one-time tokens. */
export function linkWithoutTokens({ torrent, link }: Head): string {
  const url = torrent?.url ?? link ?? ''
  if (isMagnet(url)) return ''
  const [path = '', query = ''] = withoutTokens(url)
    .replace(/^\w+:\/\/[^/?]*/, '')
    .split('?')
  return [path, ...query.split(/[&;]/).filter((pair) => /^(\w*id|torrent|file|p)=/i.test(pair))].join(' ')
}

export function conflict<Value>(a: Value | null | undefined, b: Value | null | undefined): boolean {
  return a !== null && a !== undefined && b !== null && b !== undefined && a !== b
}

/** Whether two items, perhaps from different feeds, plainly offer one torrent, before either has been fetched. */
export function offerSameTorrent(a: Head, b: Head): boolean {
  if (a.torrent?.infoHash && b.torrent?.infoHash) return a.torrent.infoHash === b.torrent.infoHash
  if (titleWithoutCounts(a.title) !== titleWithoutCounts(b.title) || conflict(a.torrent?.size, b.torrent?.size))
    return false
  return (
    !conflict(a.published, b.published) && linkWithoutTokens(a) !== '' && linkWithoutTokens(a) === linkWithoutTokens(b)
  )
}
