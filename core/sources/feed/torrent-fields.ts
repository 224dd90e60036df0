import type { Enclosure, Head } from '../../../shared/model/article'
import { looksLikeRelease } from '../../../shared/release/looks-like'
import {
  buildMagnet,
  infoHashOfMagnet,
  isMagnet,
  isWebLink,
  readInfoHash,
  v2HashOfMagnet,
} from '../../../shared/util/magnet'
import { parseSize } from '../../../shared/util/numbers'
import { decodeEntities, stripTags } from '../../platform/markup/html-text'
import type { Entry } from './entry-shape'
import { isDownloadLink, isOpaqueLink, isTorrentPage, mayBePage, namesOtherFile, namesTorrentFile } from './link-kinds'

/** A smaller enclosure length is the .torrent file's own size, or a placeholder. */
const MIN_PAYLOAD_IN_ENCLOSURE = 1_000_000
const MAX_SEARCHED_TEXT = 50_000
const MAX_SEARCHED_TITLE = 1000

const HASH_FIELDS = ['infohash', 'hash', 'torrenthash', 'btih']
const MAGNET_FIELDS = ['magneturi', 'magneturl', 'magnet', 'magnetlink']
const LINK_FIELDS = ['torrentlink', 'torrenturl', 'torrent', 'downloadurl', 'downloadlink']
const SIZE_FIELDS = ['contentlength', 'size', 'filesize', 'totalsize']
const SEEDER_FIELDS = ['seeders', 'seeds', 'numseeders']

const NUMBER = String.raw`(?<![\w.,])(\d[\d.,]{0,18})\s{0,3}`
const UNIT = '[kmgt]i?[bo]|(?:kilo|mega|giga|tera|kibi|mebi|gibi|tebi)?bytes?'
const SIZE_LABEL = String.raw`(?<!stream |piece )(?:size|größe|taille|tamaño|tamanho|размер|大小)[\s:=：-]{0,8}`
const LABELLED_SIZE = new RegExp(`${SIZE_LABEL}${NUMBER}(${UNIT}|[kmgtb])(?![a-z])`, 'i')
const BARE_SIZE = new RegExp(`${NUMBER}(${UNIT})(?![a-z]|/s)`, 'i')
const SEEDERS = [
  /\bseed(?:ers?|s)?(?:\(s\))?\s{0,4}[:=(]\s{0,4}(\d[\d,]*)/i,
  /(?<![\w.,])(\d[\d,]{0,9})\s{1,3}seed(?:ers?|s)?\b/i,
  /\bseeders\s{1,3}(\d[\d,]*)/i,
]

function first<Value>(texts: (string | undefined)[], read: (text: string) => Value | null | undefined): Value | null {
  for (const text of texts) {
    const value = text ? read(text) : null
    if (value !== null && value !== undefined) return value
  }
  return null
}

function named({ fields }: Entry, names: string[]): (string | undefined)[] {
  return fields.size === 0 ? [] : names.map((name) => fields.get(name))
}

function usableMagnet(text: string): string | null {
  return isMagnet(text) && (infoHashOfMagnet(text) || v2HashOfMagnet(text)) ? text.replaceAll('&amp;', '&') : null
}

function magnetInText(html: string): string | null {
  const found = html.matchAll(/(?<=")magnet:\?[^"<>]+|(?<=')magnet:\?[^'<>]+|magnet:\?(?:(?!\[\/?url)[^\s"<>])+/gi)
  return first(
    Array.from(found, ([magnet]) => decodeEntities(magnet)),
    usableMagnet,
  )
}

function torrentLinkInText(html: string): string | null {
  if (!html.includes('.torrent')) return null
  const links = Array.from(html.matchAll(/https?:\/\/[^\s"'<>]+/gi), ([link]) => decodeEntities(link))
  return links.find(namesTorrentFile) ?? null
}

function torrentEnclosure({ enclosures }: Entry): Enclosure | undefined {
  const files = enclosures.filter(({ url }) => !isMagnet(url))
  return files.find(({ type }) => type.includes('torrent')) ?? files.find(({ url }) => namesTorrentFile(url))
}

function untypedEnclosure({ enclosures }: Entry): Enclosure | undefined {
  return enclosures.find(
    ({ url, type }) => /^$|octet-stream|download/.test(type) && !isMagnet(url) && !namesOtherFile(url),
  )
}

function sizeInWords(text: string, pattern: RegExp): number | null {
  const [, amount, unit] = pattern.exec(text) ?? []
  return parseSize(`${amount} ${unit}`) || null
}

function statedSize(entry: Entry): number | null {
  return first(named(entry, SIZE_FIELDS), (field) => parseSize(field) || sizeInWords(field, BARE_SIZE))
}

function findSize(entry: Entry, text: string, magnet: string | null, enclosure?: Enclosure): number | null {
  const length = (enclosure ?? entry.enclosures.find(({ url }) => isMagnet(url)))?.length ?? 0
  return (
    statedSize(entry) ??
    (length >= MIN_PAYLOAD_IN_ENCLOSURE ? length : null) ??
    (Number(/[?&]xl=(\d+)/.exec(magnet ?? '')?.[1]) || null) ??
    sizeInWords(text, LABELLED_SIZE) ??
    first([text, entry.title], (words) => sizeInWords(words, BARE_SIZE))
  )
}

function findSeeders(entry: Entry, text: string): number | null {
  const inWords = (words: string): string | undefined =>
    /seed/i.test(words)
      ? SEEDERS.reduce<string | undefined>((found, form) => found ?? form.exec(words)?.[1], undefined)
      : undefined
  const count =
    first(named(entry, SEEDER_FIELDS), (field) => /^\d[\d,]*$/.exec(field)?.[0]) ??
    first([entry.fields.get('status'), text, entry.title], inWords)
  return count === null ? null : Number(count.replaceAll(',', ''))
}

function searchedHtml({ summary = '', html }: Entry): string {
  return `${summary} ${html}`.slice(0, MAX_SEARCHED_TEXT)
}

export function findMagnet(entry: Entry): string | null {
  const places = [
    ...entry.enclosures.map(({ url }) => url),
    entry.link ?? '',
    ...named(entry, MAGNET_FIELDS),
    entry.guid,
  ]
  return first(places, usableMagnet) ?? magnetInText(searchedHtml(entry))
}

function mayBeDownload({ link, enclosures }: Pick<Entry, 'link' | 'enclosures'>): boolean {
  return link !== null && isOpaqueLink(link) && !hasOtherMedia(enclosures)
}

function hasOtherMedia(enclosures: Enclosure[]): boolean {
  return enclosures.some(({ type }) => /^(audio|video)|nzb/.test(type))
}

/** No torrent is named, but the link could be one, or a release's details page. Only trying it will tell. */
export function mayBeTorrent(
  { title, link, enclosures }: Pick<Entry, 'title' | 'link' | 'enclosures'>,
  seeders: number | null,
): boolean {
  if (mayBeDownload({ link, enclosures })) return true
  if (link === null || !mayBePage(link) || hasOtherMedia(enclosures)) return false
  return seeders !== null || isTorrentPage(link) || looksLikeRelease(title.slice(0, MAX_SEARCHED_TITLE))
}

/** Finds the torrent, its hash, size and seeders, wherever this feed carries them. */
export function findTorrent(entry: Entry): Pick<Head, 'torrent' | 'size' | 'seeders' | 'linkMayBeTorrent'> {
  const { link, guid, title } = entry
  const html = searchedHtml(entry)
  const text = stripTags(html)
  const magnet = findMagnet(entry)
  const statedHash = first(named(entry, HASH_FIELDS), readInfoHash)
  const enclosure = torrentEnclosure(entry) ?? untypedEnclosure(entry)
  const isUsenet = entry.enclosures.some(({ type }) => type.includes('nzb'))
  const seeders = findSeeders(entry, text)

  const file =
    enclosure?.url ??
    first(named(entry, LINK_FIELDS), (field) => (isWebLink(field) ? field : null)) ??
    (link && !isUsenet && isDownloadLink(link) ? link : null) ??
    (namesTorrentFile(guid) ? guid : null)
  const hashInText = (): string | null => readInfoHash(/info[ _-]?hash\W{0,8}(\w+)/i.exec(text)?.[1] ?? '')
  const given = file ?? magnet ?? torrentLinkInText(html)
  const infoHash = statedHash ?? (magnet && infoHashOfMagnet(magnet)) ?? (given ? null : hashInText())
  // With seeders but nothing else to add, an opaque link can only be the download. One that is also the guid is a page.
  const opaque = seeders !== null && link !== guid && mayBeDownload(entry) ? link : null
  const url = given ?? (infoHash && buildMagnet(infoHash, title)) ?? opaque
  if (url) return { torrent: { url, infoHash }, size: findSize(entry, text, magnet, enclosure), seeders }
  // In an article that is no release, “16 GB” is just words.
  if (!mayBeTorrent(entry, seeders)) return { torrent: null, size: statedSize(entry), seeders }
  return { torrent: null, size: findSize(entry, text, null), seeders, linkMayBeTorrent: true }
}
