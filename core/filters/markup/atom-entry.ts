import type { Item } from '../../../shared/model/article'
import type { FilterParameters } from '../../../shared/model/pipe-filter'
import { messageOf, WeirError } from '../../../shared/util/errors'
import { enclosuresOf } from '../../platform/markup/rss-writer'
import { parseXmlFeed } from '../../sources/feed/xml-feed'
import { escapeText, htmlOfConstruct, rewriteAsHtml, toXhtml, writeAttributes } from './xhtml'
import { childNamed, childrenOf, NAMESPACES, parseXml, remove, writeXml } from './xml'

/** What an entry says of the feed that it came from. */
export interface EntrySource {
  name: string
  url: string
  options: FilterParameters
}

function element(name: string, text: string | number | null | undefined, attributes = ''): string {
  return text === null || text === undefined ? '' : `<${name}${attributes}>${escapeText(String(text))}</${name}>`
}

function construct(name: string, html: string | undefined): string {
  if (!html) return ''
  const xhtml = toXhtml(html)
  return xhtml.includes('<')
    ? `<${name} type="xhtml"><div xmlns="${NAMESPACES.xhtml}">${xhtml}</div></${name}>`
    : `<${name}>${xhtml}</${name}>`
}

function dated(name: string, time: number): string {
  const date = new Date(time)
  const day = date.toLocaleDateString('en-US', { timeZone: 'UTC', month: 'long', day: '2-digit', year: 'numeric' })
  const hour = date.toLocaleTimeString('en-US', { timeZone: 'UTC', hour: '2-digit', minute: '2-digit' })
  const format = writeAttributes({ 'planet:format': `${day} ${hour}`.replace(/\s/g, ' ') })
  return element(name, date.toISOString().replace(/\.\d+/, ''), format)
}

const link = (attributes: Parameters<typeof writeAttributes>[0]): string => `<link${writeAttributes(attributes)}/>`

function sourceXml({ name, url, options }: EntrySource): string {
  const told = Object.entries({ ...options, name }).filter(([key]) => /^[a-z_][\w.-]*$/i.test(key))
  const own = [element('id', url), link({ href: url, rel: 'self' }), element('title', name)]
  return `<source>${[...own, ...told.map(([key, value]) => element(`planet:${key}`, value))].join('')}</source>`
}

/** An item as the one unindented Atom entry that Planet Venus gives its filters. */
export function writeEntry(item: Item, source: EntrySource): string {
  const { guid, title, published, categories, torrent, size, seeders, body } = item
  const children = [
    element('id', guid),
    item.link && link({ href: item.link, rel: 'alternate', type: 'text/html' }),
    ...enclosuresOf(item).map(({ url, length, type }) => link({ href: url, length, rel: 'enclosure', type })),
    element('title', title),
    construct('summary', body.summary ?? body.html),
    body.summary !== undefined && construct('content', body.html),
    dated('updated', published ?? Date.now()),
    published !== null && dated('published', published),
    ...categories.map((term) => `<category${writeAttributes({ term })}/>`),
    body.author && `<author>${element('name', body.author)}</author>`,
    sourceXml(source),
    element('torrent:infoHash', torrent?.infoHash),
    element('torrent:magnetURI', body.magnet),
    element('torrent:contentLength', size),
    element('torrent:seeds', seeders),
  ]
  const namespaces = writeAttributes({
    xmlns: NAMESPACES.atom,
    'xmlns:planet': NAMESPACES.planet,
    'xmlns:torrent': (torrent ?? size ?? seeders) === null ? null : NAMESPACES.torrent,
  })
  return `<?xml version="1.0" ?><entry${namespaces}>${children.filter(Boolean).join('')}</entry>`
}

function entryIn(xml: string): Element {
  const root = parseXml(xml).documentElement
  if (root.localName !== 'entry') throw new WeirError(`its root is <${root.localName.slice(0, 40)}>`)
  if (childrenOf(root).length === 0) throw new WeirError('it is empty')
  return root
}

/** Reads an entry back with the feed parser. An excerpt becomes its summary. */
export function readEntry(xml: string): Item {
  try {
    const entry = entryIn(xml)
    const excerpt = childNamed(entry, 'excerpt')
    // Markup is normalised, so that a filter which only spells it differently has changed nothing.
    for (const child of childrenOf(entry)) {
      if (child.localName === 'source' || child === excerpt) remove(child)
      else if (/^(summary|content)$/.test(child.localName)) rewriteAsHtml(child)
    }
    const [item] = parseXmlFeed(`<feed>${writeXml(entry)}</feed>`, '')?.items ?? []
    if (!item) throw new WeirError('it is empty')
    return excerpt ? { ...item, body: { ...item.body, summary: htmlOfConstruct(excerpt) } } : item
  } catch (error) {
    throw new WeirError(`printed something that is no Atom entry: ${messageOf(error)}`)
  }
}
