import type { Feed } from '../../../shared/model/feed'
import type { SentNotice } from '../../../shared/model/notice'
import { maskUrl } from '../../../shared/util/secrets'

/** Anything shorter could as well be a word of a title. */
const LONG_RUN = /[\w-]{8,}/g
/** Anything shorter could be the user's name, which is also that of their home folder. */
const SHORTEST_KEY_IN_PATH = 16

function keysOf({ url, access }: Feed): string[] {
  const masked = maskUrl(url)
  const inAddress = (url.match(LONG_RUN) ?? []).filter((run) => !masked.includes(run))
  const cookies = access.cookie.split(';').map((pair) => pair.slice(pair.indexOf('=') + 1))
  const inLogin = [access.password, ...cookies, ...Object.values(access.headers)].flatMap(
    (text) => text.match(LONG_RUN) ?? [],
  )
  // Cookies and headers also hold plain words, such as a language.
  return [...inAddress, ...inLogin.filter((run) => /\d/.test(run))]
}

/** A text that was shortened may end in the first part of a key. */
function withoutCutKey(text: string, key: string): string {
  const start = text.lastIndexOf(key.slice(0, 8))
  return start !== -1 && key.startsWith(text.slice(start).replace(/…$/, '')) ? `${text.slice(0, start)}***` : text
}

/**
 * Hides the feeds' keys wherever they stand. A site may repeat one in a title, a file's name or an error, with no
 * address around it. A program needs the real paths, and runs on this computer.
 */
export function withoutFeedKeys(feeds: readonly Feed[]): (notice: SentNotice, keepsPaths?: boolean) => SentNotice {
  let keys: string[] | undefined
  function hide(text: string, shortest = 0): string {
    keys ??= [...new Set(feeds.flatMap(keysOf))].sort((a, b) => b.length - a.length)
    return keys
      .filter(({ length }) => length >= shortest)
      .reduce((rest, key) => withoutCutKey(rest.replaceAll(key, '***'), key), text)
  }
  return ({ title, detail, rule, feed, path, libraryPath, ...rest }, keepsPaths = false) => {
    const hideIn = (one: string | null): string | null => (one && !keepsPaths ? hide(one, SHORTEST_KEY_IN_PATH) : one)
    return {
      ...rest,
      title: hide(title),
      detail: detail && hide(detail),
      rule: rule && hide(rule),
      feed: feed && hide(feed),
      path: hideIn(path),
      libraryPath: hideIn(libraryPath),
    }
  }
}
