import type { ParsedPage } from '../../../platform/markup/dom'
import { anchorsIn, isElement, textOf } from './elements'
import { fileNameOf, isTitle } from './names'

const INLINE = /^(a|abbr|b|code|em|font|i|img|small|span|strong|time|tt|u)$/
const MAX_NODES = 12

/** The nodes on one side of a link, up to the line's end or the next item. Text is cut where its line ends. */
function beside(link: Element, side: 'previousSibling' | 'nextSibling', items: Set<Node>): [Node[], boolean] {
  const keepsLines = link.closest('pre') !== null
  const nodes: Node[] = []
  for (let node = link[side]; node; node = node[side]) {
    if (items.has(node) || nodes.length === MAX_NODES) return [nodes, false]
    if (isElement(node) && !INLINE.test(node.localName)) break
    const lines = node.nodeType === 3 && keepsLines ? (node.nodeValue ?? '').split('\n') : []
    if (lines.length > 1) {
      nodes.push(link.ownerDocument.createTextNode(lines.at(side === 'nextSibling' ? 0 : -1) ?? ''))
      break
    }
    nodes.push(node)
  }
  return [nodes, true]
}

/** A bare link with the rest of its line. What stands between two items on one line belongs to the first. */
export function lineOf(link: Element, items: Set<Node>): Node[] {
  const [before, startsLine] = beside(link, 'previousSibling', items)
  return [...(startsLine ? before.reverse() : []), link, ...beside(link, 'nextSibling', items)[0]]
}

/** Of the bare links on one line, those after the first that only say "Mirror 2" or "Magnet" are the same item. */
export function withoutMirrors(elements: Element[], page: ParsedPage): Element[] {
  const all = new Set<Node>(elements)
  const isNamed = (link: Element): boolean => {
    const before = link.previousSibling?.nodeType === 3 ? textOf(link.previousSibling) : ''
    const isFile = anchorsIn(link, page).some((anchor) => fileNameOf(anchor) !== null)
    return isFile || isTitle(textOf(link)) || (/[:–—-]$/.test(before) && isTitle(before))
  }
  const startsLine = (link: Element): boolean => beside(link, 'previousSibling', all)[1]
  return elements.filter((element) => element.localName !== 'a' || isNamed(element) || startsLine(element))
}
