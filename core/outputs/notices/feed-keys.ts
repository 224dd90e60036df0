import { torrentLinkOf } from '../../../shared/model/article'
import type { Feed } from '../../../shared/model/feed'
import type { SentNotice } from '../../../shared/model/notice'
import type { Take } from '../../../shared/model/take'
import { groupBy } from '../../../shared/util/collections'
import { isMagnet } from '../../../shared/util/magnet'
import { maskUrl } from '../../../shared/util/secrets'

/** Anything shorter could as well be a word of a title. */
const SHORTEST_KEY = 8
const LONG_RUN = new RegExp(`[\\w-]{${SHORTEST_KEY},}`, 'g')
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
  const start = text.lastIndexOf(key.slice(0, SHORTEST_KEY))
  return start !== -1 && key.startsWith(text.slice(start).replace(/…$/, '')) ? `${text.slice(0, start)}***` : text
}

function withoutKey(text: string, key: string): string {
  const spellings = [key, key.toLowerCase(), key.toUpperCase()]
  return spellings.reduce((rest, one) => withoutCutKey(rest.replaceAll(one, '***'), one), text)
}

const startOf = (text: string, at = 0): string => text.slice(at, at + SHORTEST_KEY).toLowerCase()

/** Hides the feeds' keys, and `ownKeys`, in any text. Keys are looked up by their start, since there may be thousands. */
export function keyHider(feeds: readonly Feed[]): (text: string, ownKeys?: string[], shortest?: number) => string {
  let byStart: Map<string, string[]> | undefined
  return (text, ownKeys = [], shortest = 0) => {
    byStart ??= groupBy([...new Set(feeds.flatMap(keysOf))], (key) => startOf(key))
    const keys = new Set(ownKeys)
    for (let at = 0; at < text.length; at++) for (const key of byStart.get(startOf(text, at)) ?? []) keys.add(key)
    return [...keys]
      .filter(({ length }) => length >= shortest)
      .sort((a, b) => b.length - a.length)
      .reduce(withoutKey, text)
  }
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
  const hide = keyHider(feeds)
  return ({ title, detail, rule, feed, path, libraryPath, ...rest }, { ownKeys = [], keepsPaths = false } = {}) => {
    const inPath = (text: string): string => (keepsPaths ? text : hide(text, ownKeys, SHORTEST_KEY_IN_PATH))
    return {
      ...rest,
      title: hide(title, ownKeys),
      detail: detail && hide(detail, ownKeys),
      rule: rule && hide(rule, ownKeys),
      feed: feed && hide(feed, ownKeys),
      path: path && inPath(path),
      libraryPath: libraryPath && inPath(libraryPath),
    }
  }
}
