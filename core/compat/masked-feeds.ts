import type { Feed } from '../../shared/model/feed'
import { groupBy, remember } from '../../shared/util/collections'
import { maskUrl, withoutTokens } from '../../shared/util/secrets'
import { addressKey } from '../articles/address'
import { digest } from '../platform/ids'

/** Enough to tell a few feeds apart, and too little to work out what is masked. */
const CHECK_LENGTH = 4

function withCheck(url: string): string {
  return `${maskUrl(url)}#${digest(addressKey(url)).slice(0, CHECK_LENGTH)}`
}

/** How exported rules name each feed, by its id: its masked address, with a check if another feed's is masked alike. */
export function maskedNames(feeds: readonly Feed[]): Map<string, string> {
  const groups = [...groupBy(feeds, ({ url }) => maskUrl(url))]
  return new Map(
    groups.flatMap(([masked, alike]) => alike.map(({ id, url }) => [id, alike.length > 1 ? withCheck(url) : masked])),
  )
}

/** The feeds that each such name may stand for. Weir 0.1 masked its exports as `withoutTokens` does. */
export function feedsByMaskedName(feeds: readonly Feed[]): Map<string, Feed[]> {
  const byName = new Map<string, Feed[]>()
  for (const feed of feeds) {
    for (const name of new Set([maskUrl(feed.url), withCheck(feed.url), withoutTokens(feed.url)]))
      remember(byName, name, () => []).push(feed)
  }
  return byName
}
