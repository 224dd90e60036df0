import { Parser } from 'htmlparser2'
import { FORBIDDEN_IN_XML } from '../../platform/markup/html-text'
import { childrenOf, isElement, isText } from './xml'

const words = (list: string): Set<string> => new Set(list.split(/\s+/))
const VOID = words('area base br col embed hr img input link meta param source track wbr')
const HIDDEN = words('script style head template applet object iframe')
const ELEMENTS = words(`a abbr acronym address area article aside audio b big blockquote br caption center cite code col
  colgroup dd del details dfn div dl dt em figcaption figure font footer h1 h2 h3 h4 h5 h6 header hr i img ins kbd li map
  mark ol p picture pre q rp rt ruby s samp section small source span strike strong sub summary sup table tbody td tfoot
  th thead time tr tt u ul var video`)
const ATTRIBUTES = words(`align alt border cite class color cols colspan controls coords datetime dir face height href
  hreflang id ismap lang name poster rel rowspan shape size span src start target title type usemap valign width`)
const BOOLEANS = words('checked controls defer disabled ismap multiple nowrap readonly selected')
const LINKS = words('href src cite poster')
/** xsltproc refuses a document that is more than 256 deep. */
const MAX_DEPTH = 100

/** Quotes stay as they are, since sed scripts look for them. */
export function escapeText(text: string): string {
  return text.replace(FORBIDDEN_IN_XML, '').replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;')
}

function escapeAttribute(text: string): string {
  return escapeText(text).replaceAll('"', '&quot;')
}

/** In alphabetical order, and without those that have no value. */
export function writeAttributes(attributes: Record<string, string | number | null | undefined>): string {
  return Object.entries(attributes)
    .filter(([, value]) => value !== null && value !== undefined)
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([name, value]) => ` ${name}="${escapeAttribute(String(value))}"`)
    .join('')
}

function isHarmless([name, value]: [string, string]): boolean {
  const scheme = LINKS.has(name) ? /^([a-z][\w+.-]*):/i.exec(value.replace(/[\s\p{Cc}]/gu, ''))?.[1] : undefined
  return ATTRIBUTES.has(name) && (!scheme || /^(https?|ftp|magnet|mailto)$/i.test(scheme))
}

/** Any HTML as well-formed XHTML that holds nothing which could run. */
export function toXhtml(html: string): string {
  const parts: string[] = []
  const endings: string[] = []
  let hidden = 0
  new Parser({
    onopentag(name, attributes) {
      if (HIDDEN.has(name)) hidden++
      const isKept = hidden === 0 && ELEMENTS.has(name) && endings.length < MAX_DEPTH
      const harmless = Object.fromEntries(Object.entries(attributes).filter(isHarmless))
      if (isKept) parts.push(`<${name}${writeAttributes(harmless)}${VOID.has(name) ? '/' : ''}>`)
      endings.push(isKept && !VOID.has(name) ? `</${name}>` : '')
    },
    ontext: (text) => void (hidden === 0 && parts.push(escapeText(text))),
    onclosetag(name) {
      if (HIDDEN.has(name) && hidden > 0) hidden--
      parts.push(endings.pop() ?? '')
    },
  }).end(html)
  return parts.join('')
}

export interface HtmlStyle {
  quotesAlways: boolean
  shortensBooleans: boolean
  closesVoids: boolean
}
const PLAIN: HtmlStyle = { quotesAlways: true, shortensBooleans: false, closesVoids: false }

function htmlAttribute({ name, value }: Attr, style: HtmlStyle): string {
  if (/^xmlns(:|$)/.test(name)) return ''
  if (style.shortensBooleans && BOOLEANS.has(name)) return ` ${name}`
  const quote = style.quotesAlways || !/^[\w.:#-]+$/.test(value) ? '"' : ''
  return ` ${name}=${quote}${escapeAttribute(value)}${quote}`
}

export function writeHtml(node: Node, style = PLAIN): string {
  if (isText(node)) {
    const isCode = /^(script|style)$/.test((node.parentNode as Element).localName)
    return isCode ? node.data.replaceAll('</', '<\\/') : escapeText(node.data)
  }
  if (!isElement(node)) return ''
  const attributes = Array.from(node.attributes, (attribute) => htmlAttribute(attribute, style)).join('')
  if (VOID.has(node.localName)) return `<${node.localName}${attributes}${style.closesVoids ? ' /' : ''}>`
  return `<${node.localName}${attributes}>${innerHtml(node, style)}</${node.localName}>`
}

function innerHtml(element: Element, style: HtmlStyle): string {
  return Array.from(element.childNodes, (child) => writeHtml(child, style)).join('')
}

/** What an Atom title, summary or content says, as HTML, whichever way it is written. */
export function htmlOfConstruct(construct: Element, style = PLAIN): string {
  const [first, second] = childrenOf(construct)
  if (first) return innerHtml(first.localName === 'div' && !second ? first : construct, style).trim()
  const text = construct.textContent ?? ''
  return /^(text\/)?html$/.test(construct.getAttribute('type') ?? '') ? text : escapeText(text)
}

export function rewriteAsHtml(construct: Element, html = htmlOfConstruct(construct)): void {
  construct.textContent = html
  construct.setAttribute('type', 'html')
}
