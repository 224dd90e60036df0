import { Readability } from '@mozilla/readability'
import { escapeMarkup } from '../../platform/markup/html-text'

/** A paragraph, heading, list or table, as plain text and in trafilatura's XML. */
export interface Block {
  text: string
  xml: string
}

const FURNITURE = 'script, style, template, nav, aside, [role=navigation], [role=complementary], body > footer, rt, rp'
const INLINE =
  /^(a|abbr|b|bd[io]|big|br|cite|code|data|del|dfn|em|font|i|img|ins|kbd|label|mark|q|rb|ruby|s|samp|small|span|strong|sub|sup|time|tt|u|var|wbr)$/
/** Readability's threshold of 500 is too high for Japanese, and below the threshold it keeps menus and sidebars. */
const ENOUGH_CHARACTERS = 80

const nameOf = (node: Node): string => (node as Element).localName ?? ''
const childrenOf = (node: Node): Node[] => Array.from(node.childNodes)
const isInline = (node: Node): boolean => node.nodeType !== 1 || INLINE.test(nameOf(node))

function flow(node: Node): string {
  if (node.nodeType === 3) return (node.nodeValue ?? '').replace(/[ \t\r\n\u00a0]+/g, ' ')
  if (nameOf(node) === 'br') return '\n'
  const inner = childrenOf(node).map(flow).join('')
  return isInline(node) ? inner : `\n${inner}\n`
}

function wordsOf(nodes: Node[]): string {
  const lines = nodes.map(flow).join('').split('\n')
  return lines
    .map((line) => line.replace(/ +/g, ' ').trim())
    .filter(Boolean)
    .join('\n')
}

function tagged(name: string, text: string, attributes = ''): string {
  return `<${name}${attributes}>${escapeMarkup(text).replaceAll('\n', name === 'code' ? '\n' : '<lb/>')}</${name}>`
}

function leaf(name: string, text: string, attributes = ''): Block[] {
  return text.trim() ? [{ text, xml: tagged(name, text, attributes) }] : []
}

function list(element: Node): Block[] {
  const items = childrenOf(element)
    .map((item) => wordsOf([item]))
    .filter(Boolean)
  const xml = `<list rend="${nameOf(element)}">${items.map((item) => tagged('item', item)).join('')}</list>`
  return items.length > 0 ? [{ text: items.map((item) => `• ${item}`).join('\n'), xml }] : []
}

function table(element: Element): Block[] {
  const rows = Array.from(element.querySelectorAll('tr'), (row) => Array.from(row.children, (cell) => wordsOf([cell])))
  const text = rows.map((cells) => cells.join('\t')).join('\n')
  const xml = rows.map((cells) => `<row>${cells.map((cell) => tagged('cell', cell)).join('')}</row>`).join('')
  return text.trim() ? [{ text, xml: `<table>${xml}</table>` }] : []
}

function blocksOf(node: Node): Block[] {
  const name = nameOf(node)
  if (/^h[1-6]$/.test(name)) return leaf('head', wordsOf([node]), ` rend="${name}"`)
  if (name === 'pre') return leaf('code', (node.textContent ?? '').trimEnd())
  if (name === 'blockquote') return leaf('quote', wordsOf([node]))
  if (/^[uod]l$/.test(name)) return list(node)
  if (name === 'table' && !(node as Element).querySelector('table, p, div')) return table(node as Element)
  const runs: (Node | Node[])[] = []
  for (const child of childrenOf(node)) {
    const last = runs.at(-1)
    if (!isInline(child)) runs.push(child)
    else if (Array.isArray(last)) last.push(child)
    else runs.push([child])
  }
  return runs.flatMap((run) => (Array.isArray(run) ? leaf('p', wordsOf(run)) : blocksOf(run)))
}

/** Readability expects a browser's lists: iterable, and fixed if they come from a selector. Domino's by tag are neither. */
class Reader extends Readability<Node> {
  constructor(document: Document) {
    super(document, { charThreshold: ENOUGH_CHARACTERS, disableJSONLD: true, serializer: (node) => node })
    Object.getPrototypeOf(document.getElementsByTagName('p'))[Symbol.iterator] ??= Array.prototype[Symbol.iterator]
  }

  /** Skipped: it rewrites links and classes, which plain text does not need, and uses a `baseURI` that domino lacks. */
  _postProcessContent(): void {}

  _getAllNodesWithTag(within: Element, names: string[]): Element[] {
    return Array.from(within.querySelectorAll(names.join()))
  }
}

/** The page without its menus and sidebars. The document is altered, and cannot be read again. */
export function mainText(document: Document): Block[] {
  for (const element of Array.from(document.querySelectorAll(FURNITURE))) element.remove()
  const content = new Reader(document).parse()?.content
  return content ? blocksOf(content) : []
}
