import { isMagnet, isWebLink } from '../../../shared/util/magnet'

/** An http, https or magnet link, made absolute; null for anything else. An absolute one stays as written. */
export function resolveLink(written: string, base: string): string | null {
  const link = written
    .replace(/[\t\r\n]/g, '')
    .replaceAll('&amp;', '&')
    .trim()
  if (isMagnet(link) || isWebLink(link)) return link
  if (!link || !URL.canParse(link, base)) return null
  const url = new URL(link, base)
  // A relative link must not inherit the user name and password in the feed's address.
  url.username = ''
  url.password = ''
  return isWebLink(url.href) ? url.href : null
}
