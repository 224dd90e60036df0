import { isDeepStrictEqual } from 'node:util'
import {
  type Article,
  type Body,
  type Head,
  type Item,
  MAX_ARTICLES_PER_FEED,
  torrentLinkOf,
} from '../../shared/model/article'
import { HOUR } from '../../shared/util/units'
import { digest } from '../platform/ids'
import { areNewTorrents, fingerprintOf, packFingerprint, recognise, unpackFingerprint } from './fingerprint'

/** How many fingerprints of dropped articles are kept, besides enough for the feed's longest listing. */
const MAX_DROPPED = 2000
const MAX_REMOVED = 2000
/** A date this little ahead is a clock's error, not a reason to distrust it. */
const CLOCK_SLACK_MS = HOUR

/** What is kept of an article that a filter took out, so that it can return as it was. */
export interface Removed extends Pick<Article, 'id' | 'date' | 'read' | 'updated'> {
  print: string
}

/** One feed's stored state. */
export interface FeedContent {
  /** Newest first. */
  articles: readonly Article[]
  /** Fingerprints of the articles that the cap dropped, newest first. */
  dropped: readonly string[]
  /** The articles that a filter took out, the latest first. */
  removed?: readonly Removed[]
  /** The most items that the feed has listed at once. After an empty or short answer, they may all come back. */
  mostListed?: number
}

export interface Merge extends Required<FeedContent> {
  /** Never seen before, newest first, whether or not the cap has room for them. */
  fresh: Article[]
  /** Stored articles whose fields have changed, with the new ones. */
  revisions: [Article, Partial<Head & Pick<Article, 'date' | 'markup'>>][]
  bodies: Map<string, Body>
}

/** The fields are listed one by one, because an object made by spreading takes twice the memory. */
function headOf(head: Head): Head {
  return {
    guid: head.guid,
    title: head.title,
    link: head.link,
    published: head.published,
    categories: head.categories,
    torrent: head.torrent,
    size: head.size,
    seeders: head.seeders,
    freeleech: head.freeleech,
    isPrivate: head.isPrivate,
    linkMayBeTorrent: head.linkMayBeTorrent,
    duty: head.duty,
    via: head.via,
    unfiltered: head.unfiltered,
  }
}

function newArticle(item: Item, id: string, date: number, isUpdated: boolean): Article {
  const backlog = item.isNews === false || undefined
  return Object.assign(headOf(item), {
    id,
    date,
    read: false,
    markup: item.markup,
    updated: isUpdated || undefined,
    backlog,
  })
}

/** An item without a believable date takes its neighbour's, which keeps it where the feed put it. */
function placeInTime(items: Head[], now: number): number[] {
  const believable = items.map(({ published }) =>
    published !== null && published <= now + CLOCK_SLACK_MS ? published : null,
  )
  let neighbour = believable.find((date) => date !== null) ?? now
  return believable.map((date) => {
    neighbour = date ?? neighbour
    return neighbour
  })
}

/** An item, or the stored article of one that has not changed. */
export type Listed = Item | Article

function withoutCopies(items: Listed[]): Map<string, Listed> {
  const byContent = new Map<string, Listed>()
  for (const item of items) {
    const key = `${item.via ?? ''}\n${item.guid}\n${item.title}\n${item.torrent?.url ?? item.link}`
    if (!byContent.has(key)) byContent.set(key, item)
  }
  return byContent
}

/** What a filter turned away. A stored copy of it is removed, and returns as it was if the filter lets it in later. */
export type Rejected = Head[] | 'unlisted'

function storedCopies(rejected: Rejected, unlisted: Article[]): Article[] {
  if (rejected === 'unlisted') return unlisted
  if (rejected.length === 0 || unlisted.length === 0) return []
  return recognise(rejected.map(fingerprintOf), unlisted.map(fingerprintOf)).flatMap((index) => unlisted[index] ?? [])
}

function asRemoved(article: Article): Removed {
  const { id, date, read, updated } = article
  return { print: packFingerprint(fingerprintOf(article)), id, date, read, ...(updated && { updated }) }
}

/** What the feed would hold after these items. Changes nothing. */
export function merge(
  feedId: string,
  feedContent: FeedContent,
  listed: Listed[],
  now: number,
  rejected: Rejected = [],
): Merge {
  const byContent = withoutCopies(listed)
  const whole = [...byContent.values()]
  const datesOfWhole = placeInTime(whole, now)
  // Only what has changed is compared, and only with the articles that nothing has claimed.
  const unchanged = whole.filter((one): one is Article => !('body' in one))
  const changed = [...byContent].flatMap(([content, item], at) =>
    'body' in item ? { content, item, date: datesOfWhole[at] ?? now } : [],
  )
  const unchangedIds = new Set(unchanged.map(({ id }) => id))
  const unclaimed = feedContent.articles.filter(({ id }) => !unchangedIds.has(id))
  const guids = new Set(changed.map(({ item }) => item.guid))

  const removedBefore = feedContent.removed ?? []
  const packed = changed.length > 0 ? [...removedBefore.map(({ print }) => print), ...feedContent.dropped] : []
  const known = changed.length > 0 ? [...unclaimed.map(fingerprintOf), ...packed.map(unpackFingerprint)] : []
  const prints = known.length > 0 ? changed.map(({ item }) => fingerprintOf(item)) : []
  const matches = recognise(prints, known, unchanged.filter(({ guid }) => guids.has(guid)).map(fingerprintOf))
  const areNew = areNewTorrents(
    prints,
    matches.map((match) => known[match]),
    unchanged.length,
  )

  const kept = new Set(feedContent.articles)
  const stillRemoved = new Set(removedBefore)
  const ids = new Set([...feedContent.articles, ...removedBefore].map(({ id }) => id))
  const unlisted = new Set(feedContent.dropped)
  const stillListed: string[] = []
  const fresh: Article[] = []
  const revisions: Merge['revisions'] = []
  const bodies: Merge['bodies'] = new Map()
  const redated = new Map<Article, number>()
  const dateOf = (article: Article): number => redated.get(article) ?? article.date

  for (const [index, { content, item, date: placed }] of changed.entries()) {
    const match = matches[index] ?? -1
    const [print, before, stored] = [prints[index], known[match], unclaimed[match]]
    const updated = Boolean(areNew[index] && torrentLinkOf(item))
    const returning = removedBefore[match - unclaimed.length]
    if (returning) stillRemoved.delete(returning)
    else if (before && !stored) unlisted.delete(packFingerprint(before))

    if (!before || updated) {
      if (stored) kept.delete(stored)
      // The same item always gets the same id, so a merge that a crash cut short meets its own takes again.
      let id = `${feedId}-${digest(`${content}\n${item.published}${updated ? (print?.hash ?? '') : ''}`)}`
      while (ids.has(id)) id = `${feedId}-${digest(id)}`
      const date = Math.max(placed, (stored ?? returning)?.date ?? Number.NEGATIVE_INFINITY)
      fresh.push(newArticle(item, id, date, updated))
      bodies.set(id, item.body)
    } else if (stored) {
      if (item.published !== stored.published && item.published === placed) redated.set(stored, item.published)
      if (stored.markup !== item.markup || !isDeepStrictEqual(headOf(stored), headOf(item)))
        revisions.push([stored, { ...headOf(item), date: dateOf(stored), markup: item.markup }])
      bodies.set(stored.id, item.body)
    } else if (returning) {
      const { id, date, read, updated: wasUpdated = false } = returning
      kept.add(Object.assign(newArticle(item, id, date, wasUpdated), { read, backlog: true }))
      bodies.set(id, item.body)
    } else if (print) stillListed.push(packFingerprint(print))
  }

  const absent = [...kept].filter(({ id }) => !bodies.has(id) && !unchangedIds.has(id))
  const copies = storedCopies(rejected, absent)
  for (const copy of copies) kept.delete(copy)
  const removed = [...copies.map(asRemoved), ...stillRemoved].slice(0, MAX_REMOVED)

  const newestFirst = (a: Article, b: Article): number => dateOf(b) - dateOf(a)
  const all = [...fresh, ...kept].sort(newestFirst)
  const overflow = all.splice(MAX_ARTICLES_PER_FEED).map((article) => packFingerprint(fingerprintOf(article)))
  const mostListed = Math.max(
    feedContent.mostListed ?? feedContent.articles.length + removedBefore.length + feedContent.dropped.length,
    whole.length,
  )
  const dropped = [...overflow, ...stillListed, ...unlisted].slice(0, MAX_DROPPED + mostListed)
  return { articles: all, dropped, removed, mostListed, fresh: fresh.sort(newestFirst), revisions, bodies }
}

/** Items that belong to no stored feed, as articles that the rules can be asked about. */
export function mergeIntoNothing(items: Item[]): {
  ofFeed: { feedId: string; articles: Article[] }
  bodies: Merge['bodies']
} {
  const feedId = 'unsaved'
  const { fresh, bodies } = merge(feedId, { articles: [], dropped: [] }, items, Date.now())
  return { ofFeed: { feedId, articles: fresh }, bodies }
}
