import { torrentLinkOf } from '../../../shared/model/article'
import type { Feed } from '../../../shared/model/feed'
import type { SentNotice } from '../../../shared/model/notice'
import type { Take } from '../../../shared/model/take'
import { isMagnet } from '../../../shared/util/magnet'
import { maskUrl } from '../../../shared/util/secrets'

/** Anything shorter could as well be a word of a title. */
const LONG_RUN = /[\w-]{8,}/g
/** Anything shorter could be the user's name, which is also that of their home folder. */
const SHORTEST_KEY_IN_PATH = 16

function keysInAddress(url: string): string[] {
  const masked = maskUrl(url)
  return (url.match(LONG_RUN) ?? []).filter((run) => !masked.includes(run))
}

/** A torrent's link or trackers may hold another key than its feed's address, and outlive the feed. */
export function keysOfTake({ article, magnet }: Take): string[] {
  return [torrentLinkOf(article), magnet]
    .flatMap((link) => (link && isMagnet(link) ? new URLSearchParams(link).getAll('tr') : (link ?? [])))
    .flatMap(keysInAddress)
    .filter((key) => key.length >= SHORTEST_KEY_IN_PATH && /\d/.test(key))
}

function keysOf({ url, access }: Feed): string[] {
  const cookies = access.cookie.split(';').map((pair) => pair.slice(pair.indexOf('=') + 1))
  const inLogin = [access.password, ...cookies, ...Object.values(access.headers)].flatMap(
    (text) => text.match(LONG_RUN) ?? [],
  )
  // Cookies and headers also hold plain words, such as a language.
  return [...keysInAddress(url), ...inLogin.filter((run) => /\d/.test(run))]
}

/** A text that was shortened may end in the first part of a key. */
function withoutCutKey(text: string, key: string): string {
  const start = text.lastIndexOf(key.slice(0, 8))
  return start !== -1 && key.startsWith(text.slice(start).replace(/…$/, '')) ? `${text.slice(0, start)}***` : text
}

function withoutKey(text: string, key: string): string {
  const spellings = [key, key.toLowerCase(), key.toUpperCase()]
  return spellings.reduce((rest, one) => withoutCutKey(rest.replaceAll(one, '***'), one), text)
}

interface Hiding {
  /** Keys besides those of the feeds. */
  ownKeys?: string[]
  keepsPaths?: boolean
}

/**
 * Hides the feeds' keys wherever they stand. A site may repeat one in a title, a file's name or an error, with no
 * address around it. A program needs the real paths, and runs on this computer.
 */
export function withoutFeedKeys(feeds: readonly Feed[]): (notice: SentNotice, hiding?: Hiding) => SentNotice {
  let ofFeeds: string[] | undefined
  return ({ title, detail, rule, feed, path, libraryPath, ...rest }, { ownKeys = [], keepsPaths = false } = {}) => {
    ofFeeds ??= [...new Set(feeds.flatMap(keysOf))]
    const keys = [...ofFeeds, ...ownKeys].sort((a, b) => b.length - a.length)
    const pathKeys = keepsPaths ? [] : keys.filter(({ length }) => length >= SHORTEST_KEY_IN_PATH)
    return {
      ...rest,
      title: keys.reduce(withoutKey, title),
      detail: detail && keys.reduce(withoutKey, detail),
      rule: rule && keys.reduce(withoutKey, rule),
      feed: feed && keys.reduce(withoutKey, feed),
      path: path && pathKeys.reduce(withoutKey, path),
      libraryPath: libraryPath && pathKeys.reduce(withoutKey, libraryPath),
    }
  }
}
