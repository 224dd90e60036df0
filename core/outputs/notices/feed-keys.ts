import type { Feed } from '../../../shared/model/feed'
import type { SentNotice } from '../../../shared/model/notice'
import { maskUrl } from '../../../shared/util/secrets'

/** Anything shorter could as well be a word of a title. */
const LONG_RUN = /[\w-]{8,}/g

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

/** Hides the feeds' keys wherever they stand. A site may repeat one in a title or an error, with no address around it. */
export function withoutFeedKeys(feeds: readonly Feed[]): (notice: SentNotice) => SentNotice {
  let keys: string[] | undefined
  function hide(text: string): string {
    keys ??= [...new Set(feeds.flatMap(keysOf))]
    return keys.reduce((rest, key) => rest.replaceAll(key, '***'), text)
  }
  return ({ title, detail, feed, ...rest }) => ({
    ...rest,
    title: hide(title),
    detail: detail && hide(detail),
    feed: feed && hide(feed),
  })
}
