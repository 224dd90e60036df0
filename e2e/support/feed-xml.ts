import { createHash } from 'node:crypto'
import { escapeUTF8 as escapeXml } from 'entities'

export interface FeedItem {
  title: string
  guid?: string
  link?: string
  /** A string goes in as it is. */
  date?: Date | string
  description?: string
  /** The enclosure: a .torrent URL or a magnet. */
  torrent?: string
  size?: number
  seeders?: number
  minimumRatio?: number
  minimumSeedSeconds?: number
  categories?: string[]
  /** Raw XML. The `torrent:` and `torznab:` prefixes are declared. */
  extra?: string
}

const NAMESPACES = 'xmlns:torrent="http://xmlns.ezrss.it/0.1/" xmlns:torznab="http://torznab.com/schemas/2015/feed"'

function element(name: string, text: string | undefined, attributes = ''): string {
  return text === undefined ? '' : `<${name}${attributes}>${escapeXml(text)}</${name}>`
}

function torznabAttribute(name: string, value: number | undefined): string {
  return value === undefined ? '' : `<torznab:attr name="${name}" value="${value}"/>`
}

function itemXml(item: FeedItem): string {
  const parts = [
    element('title', item.title),
    element('guid', item.guid, ' isPermaLink="false"'),
    element('link', item.link),
    element('pubDate', item.date instanceof Date ? item.date.toUTCString() : item.date),
    element('description', item.description),
    ...(item.categories ?? []).map((category) => element('category', category)),
    item.torrent &&
      `<enclosure url="${escapeXml(item.torrent)}" length="${item.size ?? 0}" type="application/x-bittorrent"/>`,
    torznabAttribute('size', item.size),
    torznabAttribute('seeders', item.seeders),
    torznabAttribute('minimumratio', item.minimumRatio),
    torznabAttribute('minimumseedtime', item.minimumSeedSeconds),
    item.extra,
  ]
  return `<item>${parts.join('')}</item>`
}

export function rss(title: string, items: FeedItem[]): string {
  return [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<rss version="2.0" ${NAMESPACES}><channel>`,
    element('title', title),
    ...items.map(itemXml),
    '</channel></rss>',
  ].join('\n')
}

/** A well-formed magnet, different for each `n`, that names no tracker and that nobody seeds. */
export function fakeMagnet(n: number): string {
  return `magnet:?xt=urn:btih:${createHash('sha1').update(`fake magnet ${n}`).digest('hex')}`
}
