import type { ParsedPage } from '../../../platform/markup/dom'
import { collapse } from '../../feed/entry'

const NAVIGATION =
  /(?:^|\s)(?:(?:site|main|top|page)[-_]?)?(?:nav|navbar|navigation|menu|sidebar|footer|pagination|pager|breadcrumbs?)(?:\s|$)/i
/** A name fit for a selector. One with digits is usually of one item or build, and "odd" or "active" of one state. */
export const LASTING_NAME = /^(?!odd$|even$|first$|last$|active$|new$|alt$)[a-z][a-z_-]*$/i
const BADGE = /^\W?(?:new|hot|freeleech)\W{0,2}$/i
const COUNT_CLASS = /count|cnt|comment|repl[yi]/i
export const CUT_SHORT = /\s?(?:…|\.\.[.>]?)$/

export interface Anchor {
  element: Element
  link: string
}

export const isElement = (node: Node): node is Element => node.nodeType === 1
export const textOf = (node: Node | null | undefined): string => collapse(node?.textContent ?? '')

export function classOf(element: Element): string {
  return (element.getAttribute('class') ?? '').split(/\s+/).find((one) => LASTING_NAME.test(one)) ?? ''
}

export function childrenOf(element: Element): Element[] {
  const children: Element[] = []
  for (let child = element.firstElementChild; child; child = child.nextElementSibling) children.push(child)
  return children
}

/** Visits the node and all within it, in the page's order. */
export function visit(node: Node, see: (node: Node) => void): void {
  see(node)
  for (let child = node.firstChild; child; child = child.nextSibling) visit(child, see)
}

/** The text with a space for each tag, so that a date and its time do not run together. */
export function spacedTextOf(node: Node): string {
  let text = ''
  visit(node, (inner) => {
    if (inner.nodeType === 3) text += ` ${inner.nodeValue}`
  })
  return collapse(text)
}

export function isNavigation(element: Element): boolean {
  for (let at: Element | null = element; at && at.localName !== 'body'; at = at.parentElement) {
    const names = `${at.getAttribute('role') ?? ''} ${at.id} ${at.getAttribute('class') ?? ''}`
    if (/^(nav|header|footer|aside|thead)$/.test(at.localName) || NAVIGATION.test(names)) return true
  }
  return false
}

export function anchorsIn(node: Node, page: ParsedPage): Anchor[] {
  const anchors: Anchor[] = []
  visit(node, (element) => {
    if (!isElement(element) || (element.localName !== 'a' && element !== node)) return
    const written = element.getAttribute('href')
    const link = written === null || written.startsWith('#') ? null : page.resolve(written)
    if (link) anchors.push({ element, link })
  })
  return anchors
}

/** A badge or a count of comments comes and goes, and is no part of a name. */
function withoutBadge(element: Element): string {
  const [text, last] = [textOf(element), element.lastElementChild]
  const badge = last && (last.hasAttribute('class') || last.localName === 'sup') ? textOf(last) : ''
  const isCount = /^[[(+]?\d{1,4}[\])]?$/.test(badge) && COUNT_CLASS.test(last?.className ?? '')
  const isBadge =
    (BADGE.test(badge) || isCount) &&
    text !== badge &&
    text.endsWith(badge) &&
    !/high|match|mark/.test(last?.className ?? '')
  return isBadge ? text.slice(0, -badge.length).trim() : text
}

/** Listings cut long names short, and keep the whole in a tooltip. */
export function wordsOf(element: Element): string {
  const text = withoutBadge(element)
  if (text && !CUT_SHORT.test(text)) return text
  const inner = text
    ? element.querySelector('[title]')?.getAttribute('title')
    : element.querySelector('img')?.getAttribute('alt')
  const tip = element.getAttribute('title') ?? inner
  if (!tip) return text
  // The tooltip may have words before the name, such as "Details for".
  const whole = collapse(tip)
  return whole.slice(Math.max(0, whole.indexOf(text.replace(CUT_SHORT, ''))))
}
