import type { BuiltInFilter, FilterParameters } from '../../../shared/model/pipe-filter'
import { addExcerpt, wholeNumber } from './excerpt'
import { passesRegexps, passesXPaths } from './sifters'
import { htmlOfConstruct, rewriteAsHtml, writeHtml } from './xhtml'
import { childrenOf, NAMESPACES, parseXml, remove, writeXml, xhtmlElements } from './xml'

/** Gives what a program would print. */
type Filter = (input: string, parameters: FilterParameters) => string

function sifter(passes: (document: Document, parameters: FilterParameters) => boolean): Filter {
  return (input, parameters) => (passes(parseXml(input), parameters) ? input : '')
}

function editor(edit: (document: Document, parameters: FilterParameters) => void): Filter {
  return (input, parameters) => {
    const document = parseXml(input)
    edit(document, parameters)
    return writeXml(document)
  }
}

function lowerHeadings(document: Document, { min = '3' }: FilterParameters): void {
  const headings = xhtmlElements(document).filter(({ localName }) => /^h[1-6]$/.test(localName))
  const levelOf = ({ localName }: Element): number => Number(localName[1])
  const shift = wholeNumber('min', min) - headings.reduce((top, heading) => Math.min(top, levelOf(heading)), 6)
  for (const heading of shift > 0 ? headings : []) {
    const lower = document.createElementNS(NAMESPACES.xhtml, `h${Math.min(levelOf(heading) + shift, 6)}`)
    for (const { name, value } of Array.from(heading.attributes)) lower.setAttribute(name, value)
    for (const child of Array.from(heading.childNodes)) lower.appendChild(child)
    heading.parentNode?.replaceChild(lower, heading)
  }
}

function rewriteImages(document: Document, { rewrite }: FilterParameters): void {
  for (const image of xhtmlElements(document, 'img')) {
    const url = image.getAttribute('src') ?? ''
    if (!(rewrite ? /^https?:/i : /^http:/i).test(url) || !URL.canParse(url)) continue
    const { host, pathname, search } = new URL(url)
    const parts = { url, encoded: encodeURIComponent(url), host, path: pathname + search }
    const written = rewrite?.replace(/\{(url|encoded|host|path)\}/g, (_, name: keyof typeof parts) => parts[name])
    image.setAttribute('src', written || `http://${host.replace(':', '.')}.nyud.net:8080${parts.path}`)
  }
}

/** Removes links, images and maps that point at an advertiser, and a paragraph that held nothing else. */
function adStripper(advertiser: RegExp): Filter {
  return editor((document) => {
    for (const element of xhtmlElements(document)) {
      const marks = ['href', 'src', 'name', 'usemap'].map((name) => element.getAttribute(name) ?? '')
      if (!marks.some((mark) => advertiser.test(mark))) continue
      const parent = element.parentNode as Element
      remove(element)
      if (parent.localName === 'p' && childrenOf(parent).length === 0 && !parent.textContent?.trim()) remove(parent)
    }
  })
}

function xhtmlToHtml(input: string, parameters: FilterParameters): string {
  const isOn = (name: string, usual: string): boolean => /^(true|yes|on|1)$/i.test(parameters[name] ?? usual)
  const style = {
    quotesAlways: isOn('quote_attr_values', 'true'),
    shortensBooleans: isOn('minimize_boolean_attributes', 'true'),
    closesVoids: isOn('use_trailing_solidus', 'false'),
  }
  const document = parseXml(input)
  const root = document.documentElement
  if (root.localName === 'html') return `<!DOCTYPE html>\n${writeHtml(root, style)}\n`
  if (root.namespaceURI === NAMESPACES.xhtml) return writeHtml(root, style)
  // A feed or an entry keeps its structure, and only its texts become HTML.
  for (const element of Array.from(document.getElementsByTagName('*')))
    if (element.getAttribute('type') === 'xhtml') rewriteAsHtml(element, htmlOfConstruct(element, style))
  return writeXml(document)
}

export const BUILT_INS: Record<BuiltInFilter, Filter> = {
  'regexp_sifter.py': sifter(passesRegexps),
  'xpath_sifter.py': sifter(passesXPaths),
  'excerpt.py': editor(addExcerpt),
  'minhead.py': editor(lowerHeadings),
  'coral_cdn_filter.py': editor(rewriteImages),
  'xhtml2html.plugin': xhtmlToHtml,
  'stripAd/feedburner.sed': adStripper(/^https?:\/\/(feeds\d*\.feedburner\.com|feedads\.[\w.]+)\/~at?\//i),
  'stripAd/google_ad_map.sed': adStripper(/^#?google_ad_map/),
  'stripAd/yahoo.sed': adStripper(/^https?:\/\/ypn-\w+\.overture\.com\//i),
}
