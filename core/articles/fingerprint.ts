import type { Head } from '../../shared/model/article'
import { conflict, linkWithoutTokens, titleWithoutCounts } from '../../shared/model/identity'
import { groupBy } from '../../shared/util/collections'
import { digest } from '../platform/ids'

/** What an article is recognised by. It is small, so it can be kept after the cap has dropped the article. */
export interface Fingerprint {
  guid: string
  title: string
  url: string
  place: string
  hash: string | null
  published: string | null
  size: string | null
}

export function fingerprintOf(given: Head): Fingerprint {
  const head = given.unfiltered ? { ...given, ...given.unfiltered } : given
  return {
    // Two sources of one filtered feed may well use the same guids.
    guid: digest(`${head.via ?? ''}${head.guid}`),
    title: digest(titleWithoutCounts(head.title)),
    url: digest(head.torrent?.url ?? head.link ?? ''),
    place: digest(linkWithoutTokens(head)),
    hash: head.torrent?.infoHash?.slice(-16) ?? null,
    published: head.published?.toString(36) ?? null,
    size: head.size?.toString(36) ?? null,
  }
}

export function packFingerprint({ guid, title, url, place, hash, published, size }: Fingerprint): string {
  return [guid, title, url, place, hash, published, size].join(' ')
}

export function unpackFingerprint(packed: string): Fingerprint {
  const [guid = '', title = '', url = '', place = '', hash, published, size] = packed.split(' ')
  return { guid, title, url, place, hash: hash || null, published: published || null, size: size || null }
}

interface Evidence {
  key(print: Fingerprint): string | null
  holds?(a: Fingerprint, b: Fingerprint): boolean
}

const sameContent = (a: Fingerprint, b: Fingerprint): boolean => !conflict(a.hash, b.hash) && !conflict(a.size, b.size)

function repeatedGuids(prints: Fingerprint[]): string[] {
  return [...groupBy(prints, ({ guid }) => guid)].flatMap(([guid, group]) => (group.length > 1 ? guid : []))
}

/**
 * For each incoming item, the index of the known article that it is, or -1. None is matched twice. `settled` are
 * items of the same listing that have been recognised already, and that share a guid with an incoming one.
 */
export function recognise(incoming: Fingerprint[], known: Fingerprint[], settled: Fingerprint[] = []): number[] {
  const repeated = new Set([...repeatedGuids([...incoming, ...settled]), ...repeatedGuids(known)])
  const strongestFirst: Evidence[] = [
    { key: ({ guid, title, url }) => guid + title + url },
    { key: ({ hash }) => hash },
    { key: ({ guid }) => (repeated.has(guid) ? null : guid) },
    {
      key: ({ title, place }) => title + place,
      holds: (a, b) => sameContent(a, b) && (a.url === b.url || !conflict(a.published, b.published)),
    },
    { key: ({ title, published }) => published && title + published, holds: sameContent },
    { key: ({ url, published, size }) => published && size && url + published + size, holds: sameContent },
    {
      key: ({ guid, title }) => guid + title,
      holds: (a, b) => sameContent(a, b) && !conflict(a.published, b.published),
    },
  ]

  const matches = incoming.map(() => -1)
  // Every kind of evidence needs one of these four in common, and most of the known articles have none.
  const parts = new Set(incoming.flatMap(({ guid, title, url, hash }) => [guid, title, url, hash ?? '']))
  const isRelated = ({ guid, title, url, hash }: Fingerprint): boolean =>
    parts.has(guid) || parts.has(title) || parts.has(url) || (hash !== null && parts.has(hash))
  const unclaimed = new Map([...known.entries()].filter(([, print]) => isRelated(print)))
  for (const { key, holds = () => true } of strongestFirst) {
    if (unclaimed.size === 0) break
    const byKey = groupBy([...unclaimed].reverse(), ([, print]) => key(print))
    byKey.delete(null)
    for (const [index, print] of incoming.entries()) {
      const group = matches[index] === -1 ? byKey.get(key(print)) : undefined
      // Only the group's first candidate is compared, so that a feed of look-alikes does not take quadratic time.
      const match = group?.at(-1)
      if (!match || !holds(print, match[1])) continue
      group?.pop()
      matches[index] = match[0]
      unclaimed.delete(match[0])
    }
  }
  return matches
}

/** Up to this many links of one listing may all change at once and be believed. */
const FEW_LINKS = 5

/**
 * What shows that a guid has come to stand for another torrent, as when a site reuses a topic while a season grows, or a
 * nightly build keeps its name. Under the same title and date, another hash is only a correction.
 */
function signOfNewTorrent(now: Fingerprint, before: Fingerprint): 'plain' | 'link' | null {
  if (now.guid !== before.guid) return null
  const isRedated = conflict(now.published, before.published)
  const isRenamed = now.title !== before.title
  if (now.hash && before.hash)
    return now.hash !== before.hash && (isRenamed || isRedated || now.published === null) ? 'plain' : null
  const isResized = conflict(now.size, before.size)
  // An earlier Weir may have stored another place for the very same link.
  const isRelinked = now.url !== before.url && now.place !== before.place
  if (isRenamed) return isResized || isRelinked || isRedated ? 'plain' : null
  return !isRedated ? null : isResized ? 'plain' : isRelinked ? 'link' : null
}

/**
 * For each incoming item, whether it is another torrent than the known article at its index. Where most of a listing has
 * only new links and dates, the site makes those up for each answer, or has moved. `unchanged` counts the listing's other items.
 */
export function areNewTorrents(incoming: Fingerprint[], known: (Fingerprint | undefined)[], unchanged = 0): boolean[] {
  const signs = incoming.map((print, at) => known[at] && signOfNewTorrent(print, known[at]))
  const relinked = signs.filter((sign) => sign === 'link').length
  const linksTell = relinked <= Math.max(FEW_LINKS, (known.filter(Boolean).length + unchanged) / 2)
  return signs.map((sign) => sign === 'plain' || (sign === 'link' && linksTell))
}
