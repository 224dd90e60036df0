import { DOMParser, XMLSerializer } from '@xmldom/xmldom'
import { messageOf, WeirError } from '../../../shared/util/errors'

export const NAMESPACES = {
  atom: 'http://www.w3.org/2005/Atom',
  xhtml: 'http://www.w3.org/1999/xhtml',
  planet: 'http://planet.intertwingly.net/',
  torrent: 'http://xmlns.ezrss.it/0.1/',
}

export const isElement = (node: Node): node is Element => node.nodeType === node.ELEMENT_NODE
export const isText = (node: Node): node is Text =>
  node.nodeType === node.TEXT_NODE || node.nodeType === node.CDATA_SECTION_NODE

/** Strict, so that a document that was cut short is not taken for a whole one. Entities are never loaded. */
export function parseXml(text: string): Document {
  const faults: string[] = []
  const parser = new DOMParser({
    locator: false,
    onError(level, message) {
      if (level === 'warning') return
      faults.push(message)
      throw new WeirError(message)
    },
  })
  // XHTML has entities of its own.
  const type = /<html[\s>]/.test(text.slice(0, 1000)) ? 'application/xhtml+xml' : 'text/xml'
  try {
    return parser.parseFromString(text.trim(), type) as unknown as Document
  } catch (error) {
    throw new WeirError(`it is not well-formed XML (${(faults[0] ?? messageOf(error)).slice(0, 120)})`)
  }
}

export function writeXml(node: Node): string {
  return new XMLSerializer().serializeToString(node as never)
}

export function childrenOf(parent: Node): Element[] {
  return Array.from(parent.childNodes).filter(isElement)
}

export function childNamed(parent: Node, name: string): Element | undefined {
  return childrenOf(parent).find(({ localName }) => localName === name)
}

export function xhtmlElements(within: Document | Element, name = '*'): Element[] {
  return Array.from(within.getElementsByTagNameNS(NAMESPACES.xhtml, name))
}

export function remove(node: Node): void {
  node.parentNode?.removeChild(node)
}

/** Puts what an element holds in its place. */
export function unwrap(element: Element): void {
  for (const child of Array.from(element.childNodes)) element.parentNode?.insertBefore(child, element)
  remove(element)
}
