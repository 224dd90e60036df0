import type { Item } from '../../shared/model/article'
import { linkWithoutTokens } from '../../shared/model/identity'
import { isMagnet } from '../../shared/util/magnet'
import { withoutTokens } from '../../shared/util/secrets'
import type { Changes } from './changes'

const ADDRESS = /(?:https?:\/\/|magnet:\?)[^\s"'<>\\]+/gi
const COUNT = /\b(?:seed|leech|peer)(?:er)?s?\b(?:<[^<>]{1,40}>|[^\w<]){1,8}\d+|\b\d{1,9} (?:seed|leech|peer)/gi
/** A passkey or one-time token in a link. Fewer than six characters would match other words by chance. */
const TOKEN = /(?<![a-z\d%])(?:%[\da-f]{2})*([a-z\d]{6,})/gi

function addressWithoutTokens(url: string): string {
  return isMagnet(url) ? url.replace(/&(amp;)?tr=[^&]*/g, '') : withoutTokens(url)
}

function textOf({ guid, title, link, published, categories, torrent, size, body }: Item): string {
  const { html, summary, author, magnet, enclosures } = body
  const payload = [torrent?.url, torrent?.infoHash, size]
  return JSON.stringify([guid, title, link, published, categories, payload, html, summary, author, magnet, enclosures])
}

function comparableText(item: Item): string {
  const strip = (url: string): string =>
    url === item.torrent?.url && !isMagnet(url) ? linkWithoutTokens(item) : addressWithoutTokens(url)
  return textOf(item).replace(ADDRESS, strip).replace(COUNT, '')
}

/** True if the items differ only in live counts, passkeys and one-time tokens. */
export function isSameEntry(a: Item, b: Item): boolean {
  return textOf(a) === textOf(b) || comparableText(a) === comparableText(b)
}

function tokensOf(item: Item): string[] {
  const addresses = textOf(item).match(ADDRESS) ?? []
  return addresses.flatMap((url) => Array.from(url.matchAll(TOKEN), ([, token = '']) => token))
}

/** A link that a filter rewrote gets the entry's new token, so that it still works. */
export function withNewTokens(changes: Changes, before: Item, now: Item): Changes {
  const [old, fresh] = [tokensOf(before), tokensOf(now)]
  if (old.length !== fresh.length) return changes
  const renewed = new Map(old.flatMap((token, at) => (token === fresh[at] ? [] : [[token, fresh[at]]])))
  if (renewed.size === 0) return changes
  const renew = (url: string): string =>
    url.replace(TOKEN, (whole, token: string) => whole.slice(0, -token.length) + (renewed.get(token) ?? token))
  return JSON.parse(JSON.stringify(changes).replace(ADDRESS, renew))
}
