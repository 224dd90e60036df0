import { version } from '../../../package.json'
import type { Enclosure } from '../../../shared/model/article'
import { WeirError } from '../../../shared/util/errors'
import { isWebLink } from '../../../shared/util/magnet'
import { digest } from '../../platform/ids'
import { decodeEntities, escapeMarkup, FORBIDDEN_IN_XML, htmlToText } from '../../platform/markup/html-text'
import { resolveLink } from '../../platform/markup/links'
import { bearsOnDayOrder } from './dates'
import { collapse, type ParsedFeed, toItems } from './entry'
import type { Entry } from './entry-shape'
import { attributeOf, textOf, type XmlElement, XmlReader } from './xml-elements'
import { splitItems } from './xml-split'

const ROOT = /<!--.*?(?:-->|$)|<(html)[\s>]|<(?:[\w.-]+:)?(rss|feed|rdf|channel)(?:\s[^<>]*)?\/?>/gis
const INLINE_TAG = /<\/?(?:a|b|i|u|p|em|strong|span|font|div|br)(?:\s[^<>]*)?\/?>/gi
const READ_ELSEWHERE = new Set(['title', 'link', 'guid', 'pubdate', 'description', 'enclosure'])
const DATE_NAMES = ['pubdate', 'published', 'issued', 'date', 'created', 'updated', 'modified']
/** Elements whose children describe the item itself. */
const GROUPS = ['torrent', 'group']

function find(elements: XmlElement[], ...names: string[]): XmlElement | undefined {
  for (const name of names) {
    const found = elements.find((element) => element.qualified === name && element.inner.trim())
    if (found) return found
  }
  return undefined
}

function htmlOf(element: XmlElement | undefined, isAtom: boolean): string {
  if (!element) return ''
  const { type = '', mode } = element.attributes
  if (mode === 'base64') return Buffer.from(element.inner, 'base64').toString()
  const isEscaped = mode === 'escaped' || element.inner.includes('<![CDATA[')
  if (!isEscaped && (type.includes('xhtml') || element.inner.includes('<'))) return element.inner.trim()
  const isPlain = isAtom && (type === 'text' || type === 'text/plain')
  return isPlain ? escapeMarkup(textOf(element)) : textOf(element)
}

function titleOf(elements: XmlElement[], isAtom: boolean): string {
  const title = find(elements, 'core:title', 'dc:title', 'media:title')
  if (!title) return ''
  const { type = '', mode } = title.attributes
  if (type.includes('html') || mode === 'base64') return htmlToText(htmlOf(title, isAtom))
  const inCdata = title.inner.includes('<![CDATA[')
  const text = textOf(inCdata ? title : { ...title, inner: title.inner.replace(INLINE_TAG, '') })
  // RSS never settled whether a title is HTML, so sites escape it twice.
  return isAtom && !inCdata ? text : decodeEntities(text)
}

function withBase(base: string, declared: string): string {
  return (declared && resolveLink(declared, base)) || base
}

function attributeInTag(tag: string, name: string): string {
  return tag.includes(name) ? decodeEntities(new RegExp(`${name}\\s*=\\s*(["'])(.*?)\\1`).exec(tag)?.[2] ?? '') : ''
}

function linkOf(elements: XmlElement[], base: string): string | null {
  const links = elements.filter(({ vocabulary, name }) => vocabulary === 'core' && name === 'link')
  const alternates = links.filter(
    ({ attributes }) => attributes.href && (attributes.rel ?? 'alternate') === 'alternate',
  )
  const link =
    links.find(({ inner }) => inner.trim()) ??
    alternates.find(({ attributes }) => (attributes.type ?? 'html').includes('html')) ??
    alternates[0]
  if (!link) return null
  return resolveLink(textOf(link) || attributeOf(link, 'href'), withBase(base, attributeOf(link, 'base')))
}

function enclosuresOf(elements: XmlElement[], base: string): Enclosure[] {
  return elements.flatMap((element) => {
    const { vocabulary, name, attributes } = element
    const isAttached =
      name === 'enclosure' ||
      (vocabulary === 'media' && name === 'content') ||
      (name === 'link' && (attributes.rel === 'enclosure' || attributes.type?.includes('bittorrent')))
    if (!isAttached) return []
    const written = attributeOf(element, 'url') || attributeOf(element, 'href') || attributeOf(element, 'resource')
    const url = resolveLink(written || textOf(element), base)
    const length = Number(attributes.length ?? attributes.filesize)
    const type = (attributeOf(element, 'type') || attributeOf(element, 'medium')).toLowerCase()
    return url ? { url, type, length: length > 0 ? length : null } : []
  })
}

function fieldsOf(elements: XmlElement[]): Entry['fields'] {
  const fields: Entry['fields'] = new Map()
  for (const element of elements) {
    if (element.vocabulary === 'media' || element.inner.length > 8192 || READ_ELSEWHERE.has(element.name)) continue
    const isPair = element.name === 'attr'
    const name = (isPair ? attributeOf(element, 'name') : element.name).toLowerCase().replace(/[_-]/g, '')
    const value = isPair ? attributeOf(element, 'value') : textOf(element)
    if (value && !fields.has(name)) fields.set(name, value)
  }
  return fields
}

function indexerOf(elements: XmlElement[]): Entry['indexer'] {
  if (!elements.some(({ name }) => name === 'attr' || name.endsWith('indexer'))) return undefined
  const valuesOf = (wanted: string): string[] =>
    elements.flatMap((element) =>
      element.name === 'attr' && element.attributes.name === wanted ? attributeOf(element, 'value') : [],
    )
  const [jackett, prowlarr] = ['type', 'prowlarrindexer'].map((wanted) => elements.find(({ name }) => name === wanted))
  const type = jackett ? textOf(jackett) : attributeOf(prowlarr, 'type')
  return { categories: valuesOf('category'), tags: valuesOf('tag'), type }
}

function readEntry(reader: XmlReader, tag: string, own: XmlElement[], feedBase: string, isAtom: boolean): Entry {
  const base = withBase(feedBase, attributeInTag(tag, 'xml:base'))
  const groups = own.filter(({ name, inner }) => GROUPS.includes(name) && /<\w/.test(inner))
  const all = groups.length === 0 ? own : own.concat(groups.flatMap(({ inner }) => reader.children(inner)))

  const id = find(own, 'core:guid', 'core:id')
  const guid = id ? textOf(id) : attributeInTag(tag, ':about')
  const isPermalink = isWebLink(guid) && attributeOf(id, 'ispermalink').toLowerCase() !== 'false'
  const summary = htmlOf(find(all, 'core:description', 'core:summary', 'dc:description', 'media:description'), isAtom)
  const full = htmlOf(find(own, 'content:encoded', 'core:content'), isAtom)
  const author = find(own, 'core:author', 'dc:creator')
  const authorName = author && isAtom ? (find(reader.children(author.inner), 'core:name') ?? author) : author

  return {
    guid,
    title: titleOf(own, isAtom),
    link: linkOf(own, base) ?? (isPermalink ? guid : null),
    dates: all
      .filter(({ name }) => DATE_NAMES.includes(name))
      .sort((a, b) => DATE_NAMES.indexOf(a.name) - DATE_NAMES.indexOf(b.name))
      .map(textOf),
    categories: own
      .filter(({ vocabulary, name }) => name === (vocabulary === 'dc' ? 'subject' : 'category'))
      .map((category) => attributeOf(category, 'term') || decodeEntities(textOf(category))),
    html: full || summary,
    summary: full ? summary : undefined,
    author: authorName && htmlToText(textOf(authorName)),
    enclosures: enclosuresOf(all, base),
    fields: fieldsOf(all),
    indexer: indexerOf(own),
  }
}

function findRoot(document: string): RegExpExecArray | null {
  const isDeclaredXml = document.includes('<?xml')
  for (const match of document.matchAll(ROOT)) {
    if (match[2]) return match
    // A server's error page may come before the feed, but a page that merely shows feed markup is a page.
    if (match[1] && !isDeclaredXml) break
  }
  return null
}

/**
 * Reads RSS 0.9x, 1.0 and 2.0 and Atom 0.3 and 1.0. Null when the document is none of them. With `known`, each item
 * gets its `markup`, and those whose markup is known are not parsed.
 */
export function parseXmlFeed(document: string, url: string, known?: ReadonlySet<string>): ParsedFeed | null {
  const root = findRoot(document)
  if (!root) return null
  const kind = root[2]?.toLowerCase()
  const isAtom = kind === 'feed'
  const reader = new XmlReader(document)
  const xml = document.slice(root.index + root[0].length).replace(FORBIDDEN_IN_XML, '')
  const { shell, items } = splitItems(xml, isAtom ? 'entry' : 'item', reader)
  const ending = new RegExp(`</(?:[\\w.-]+:)?(?:${kind === 'rss' ? 'rss|channel' : kind})\\b`, 'i')
  if (!root[0].endsWith('/>') && !ending.test(shell)) throw new WeirError('the feed is cut off before its end')

  const channel = reader.children(shell.replace(/<\/?(?:[\w.-]+:)?channel(?:\s[^<>]*)?>/gi, ''))
  // A saved file has no address of its own, so its links are relative to the site that it names.
  const home = isWebLink(url) ? url : (linkOf(channel, url) ?? url)
  const base = withBase(home, attributeInTag(root[0], 'xml:base'))
  // Another version of Weir may read the same markup better.
  const context = digest([version, base, isAtom, reader.context].join('\n'))
  const markups = known ? items.map(({ tag, content }) => digest(context + tag + content)) : []
  const unchanged = markups.map((markup) => (known?.has(markup) ? markup : null))
  const isNew = (_: unknown, index: number): boolean => !unchanged[index]

  const [parsed, newMarkups] = [items.filter(isNew), markups.filter(isNew)]
  const entries = reader.readEach(
    parsed.map(({ content }) => content),
    (children, index) => readEntry(reader, parsed[index]?.tag ?? '', children, base, isAtom),
  )
  const read = toItems(entries)
  for (const [index, item] of known ? read.entries() : [])
    if (!entries[index]?.dates.some(bearsOnDayOrder)) item.markup = newMarkups[index]
  return { title: collapse(titleOf(channel, isAtom)), items: read, ...(parsed.length < items.length && { unchanged }) }
}
