import { decodeHTMLAttribute } from 'entities'
import type { Item } from '../../../shared/model/article'
import { groupBy } from '../../../shared/util/collections'
import { infoHashOfMagnet, isMagnet } from '../../../shared/util/magnet'
import { escapeMarkup, htmlToText } from '../../platform/markup/html-text'
import { resolveLink } from '../../platform/markup/links'
import { TORRENT_TYPE } from '../../platform/markup/rss-writer'
import { collapse, toItems } from '../feed/entry'
import type { Entry } from '../feed/entry-shape'
import { isDownloadLink } from '../feed/link-kinds'
import { countIn, sizeIn } from './listing/figures'

const LINK_ATTRIBUTE = /(\s(?:href|src|poster)\s{0,9}=\s{0,9})(?:"([^"<>]*)"|'([^'<>]*)'|([^\s"'<>]+))/gi
const TAG = /<[a-z][^<>]*>/gi

/** What a pattern or a selector found of one item. Links are absolute. */
export interface Row {
  link: string | null
  title: string
  /** Magnets and .torrent links. */
  torrents: string[]
  /** All its links, if it was read as elements. */
  links?: string[]
  date: string
  /** All the words where its date stands, if `date` was picked out of them. */
  dateWords?: string
  size: string
  seeders: string
  description: string
  /** The row's own words, in which a size or seeders may stand. */
  text: string
}

export function isTorrentLink(link: string): boolean {
  return isMagnet(link) || isDownloadLink(link)
}

export function plainText(html: string): string {
  return collapse(htmlToText(html.replace(/<!\[CDATA\[|\]\]>/g, '')))
}

export function linkIn(written: string, base: string): string | null {
  return resolveLink(decodeHTMLAttribute(written.replace(/<!\[CDATA\[|\]\]>/g, '')), base)
}

/** What the page's links are relative to. */
export function baseOf(html: string, url: string): string {
  return linkIn(/<base\s[^<>]{0,200}?href=["']?([^\s"'<>]+)/i.exec(html)?.[1] ?? '', url) ?? url
}

export function linksIn(html: string, base: string): string[] {
  return [...html.matchAll(LINK_ATTRIBUTE)].flatMap(([, , a, b, c]) => linkIn(a ?? b ?? c ?? '', base) ?? [])
}

export function withAbsoluteLinks(html: string, base: string): string {
  return html.replace(TAG, (tag) =>
    tag.replace(LINK_ATTRIBUTE, (whole, name: string, a?: string, b?: string, c?: string) => {
      const link = linkIn(a ?? b ?? c ?? '', base)
      return link ? `${name}"${escapeMarkup(link)}"` : whole
    }),
  )
}

/** A magnet's trackers and name come and go; its hash stays. */
const guidOf = (link: string): string => infoHashOfMagnet(link) || link

/** For each row, the guids of its links that no other row has. */
export function otherGuidsOf(rows: Row[]): string[][] {
  const guids = rows.map(({ links = [] }) => [...new Set(links.map(guidOf))])
  const uses = groupBy(guids.flat(), String)
  return guids.map((own) => own.filter((guid) => uses.get(guid)?.length === 1))
}

function entryOf({ link, title, torrents, size, seeders, description, text }: Row): Entry {
  const given = Object.entries({ size: String(sizeIn(size) ?? ''), seeders: String(countIn(seeders) ?? '') })
  const ownFirst = link && isTorrentLink(link) && !isMagnet(link) ? [link, ...torrents] : torrents
  return {
    guid: guidOf(link ?? ''),
    title,
    link,
    dates: [],
    categories: [],
    html: `${escapeMarkup(text)} ${description}`,
    enclosures: ownFirst.map((url) => ({ url, type: TORRENT_TYPE, length: null })),
    fields: new Map(given.filter(([, value]) => value)),
  }
}

export function itemsOf(rows: Row[], dates: (number | null)[]): Item[] {
  return toItems(rows.map(entryOf)).map(({ body: { magnet }, ...head }, index) => ({
    ...head,
    published: dates[index] ?? null,
    body: { html: rows[index]?.description ?? '', ...(magnet && { magnet }) },
  }))
}
