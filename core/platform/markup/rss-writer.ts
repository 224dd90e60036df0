import type { Enclosure, Item } from '../../../shared/model/article'
import { isMagnet } from '../../../shared/util/magnet'
import { escapeMarkup } from './html-text'

export const TORRENT_TYPE = 'application/x-bittorrent'

const NAMESPACES = {
  torrent: 'http://xmlns.ezrss.it/0.1/',
  dc: 'http://purl.org/dc/elements/1.1/',
  content: 'http://purl.org/rss/1.0/modules/content/',
}

export interface Channel {
  title: string
  link: string
  description: string
  items: Item[]
}

function element(name: string, value: string | number | null | undefined, attributes = ''): string[] {
  return value === null || value === undefined || value === ''
    ? []
    : [`<${name}${attributes}>${escapeMarkup(String(value))}</${name}>`]
}

/** Everything attached to the item, its torrent first. */
export function enclosuresOf({ torrent, size, body: { enclosures = [] } }: Item): Enclosure[] {
  if (!torrent) return enclosures
  const own = enclosures.find(({ url }) => url === torrent.url) ?? {
    url: torrent.url,
    type: TORRENT_TYPE,
    length: size,
  }
  return [{ ...own, type: own.type || TORRENT_TYPE }, ...enclosures.filter((other) => other !== own)]
}

function itemXml(item: Item): string {
  const { guid, title, link, published, categories, torrent, body } = item
  const description = body.summary ?? body.html
  const lines = [
    ...(title || description ? element('title', title) : ['<title></title>']),
    ...element('link', link),
    ...element('guid', guid, guid === link ? '' : ' isPermaLink="false"'),
    ...element('pubDate', published === null ? null : new Date(published).toUTCString()),
    ...element('dc:creator', body.author),
    ...categories.flatMap((category) => element('category', category)),
    ...element('description', description),
    ...element('content:encoded', body.summary === undefined ? null : body.html),
    ...enclosuresOf(item).map(
      ({ url, length, type }) =>
        `<enclosure url="${escapeMarkup(url)}" length="${length ?? 0}" type="${escapeMarkup(type || 'application/octet-stream')}"/>`,
    ),
    ...element('torrent:infoHash', torrent?.infoHash),
    ...element('torrent:magnetURI', torrent && isMagnet(torrent.url) ? torrent.url : body.magnet),
    ...element('torrent:contentLength', item.size),
    ...element('torrent:seeds', item.seeders),
  ]
  return `    <item>\n${lines.map((line) => `      ${line}\n`).join('')}    </item>\n`
}

/** RSS 2.0. The same items always give the same bytes, so an ETag can be made of them. */
export function writeRss({ title, link, description, items }: Channel): string {
  const namespaces = Object.entries(NAMESPACES).map(([prefix, uri]) => ` xmlns:${prefix}="${uri}"`)
  return `<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0"${namespaces.join('')}>
  <channel>
    <title>${escapeMarkup(title)}</title>
    <link>${escapeMarkup(link)}</link>
    <description>${escapeMarkup(description)}</description>
${items.map(itemXml).join('')}  </channel>
</rss>
`
}
