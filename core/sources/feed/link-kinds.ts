import { isWebLink } from '../../../shared/util/magnet'

const OTHER_FILE =
  /\.(s?html?|mp[34]|m4[abv]|aac|og[ga]|opus|flac|wav|mov|mkv|avi|webm|jpe?g|png|gif|webp|svg|pdf|epub|zip|gz|xz|7z|rar|exe|dmg|iso|nzb|txt)$/
const DOWNLOAD_SCRIPT =
  /\/(?:rss_?|torrents?_?)?(?:download|down|dl|get|fetch)(?:_?(?:torrent|file|rss|ssl))?(?:\.\w+)?(?:\?.|\/.*\d)/
const DOWNLOAD_QUERY =
  /[?&;](?:(?:action|act|page|do|mode|op|t)=(?:download|get|dl)\b|(?:passkey|torrent_pass)=|download=)/
const PAGE =
  /\b(details?|view|viewtopic|showthread|topics?|threads?|posts?|blog|news|articles?|story|wiki|watch|episodes?|comments|releases|status)\b|\/(19|20)\d\d\/|[?&]p=\d|[a-z]-[a-z]+\/?$/

/** The lower-case path with its query, or null for anything but a web link. */
function pathOf(link: string): string | null {
  return isWebLink(link) ? (/^\w+:\/\/[^/?#]*([^#]*)/.exec(link)?.[1]?.toLowerCase() ?? '') : null
}

export function namesTorrentFile(link: string): boolean {
  return /\.torrent(?:$|[/?&;])/.test(pathOf(link) ?? '')
}

/** True if the link's extension is that of a page, a picture, a recording or the like. */
export function namesOtherFile(link: string): boolean {
  return OTHER_FILE.test((pathOf(link) ?? '').replace(/\?.*/, ''))
}

/** A .torrent file, or a script of the kind that trackers serve them from. */
export function isDownloadLink(link: string): boolean {
  if (namesTorrentFile(link)) return true
  const path = pathOf(link)
  if (!path || namesOtherFile(link)) return false
  return DOWNLOAD_SCRIPT.test(path) || (DOWNLOAD_QUERY.test(path) && !/\b(details?|view)\b/.test(path))
}

/** Nothing in the address says what it leads to. */
export function isOpaqueLink(link: string): boolean {
  const path = pathOf(link)
  return path !== null && path.length > 1 && !namesOtherFile(link) && !PAGE.test(path)
}

export function mayBePage(link: string): boolean {
  const path = pathOf(link)
  return path !== null && path.length > 1 && (!namesOtherFile(link) || /\.s?html?(?:$|\?)/.test(path))
}

/** The address of a page about one torrent, as trackers write it. */
export function isTorrentPage(link: string): boolean {
  return /\/torrents?\/(?:\w+\/)?\d|\/torrents?[-_]?(?:details|info|view)?\.php\?|[?&]page=torrent/.test(
    pathOf(link) ?? '',
  )
}
