import { classOf, isElement } from './elements'
import { type Label, type labelOf, labelOfElement, surest } from './labels'

/** A stretch of a row's text between two tags, or the word that an icon stands for. */
export interface Run {
  text: string
  /** The tags and classes that lead to it. */
  path: string
  /** What the nearest elements around it say. */
  label: Label | null
  /** The depth of the element that holds both this run and the one before. */
  joinedAt: number
}

const ICON_WORDS: Partial<Record<Label, string>> = {
  seeders: 'seeders',
  leechers: 'leechers',
  size: 'size',
  date: 'date',
  other: 'comments',
  up: '↑',
  down: '↓',
}
const STATING = /^(?:datetime|content|title|data-(?:\w+-)?(?:title|tip|tooltip|timestamp|time|date|ts\w*|utc))$/
/** Folder listings part their columns with spaces, and with only one where a size such as `4.4G` fills its own. */
const COLUMN_GAP = /\s{2,}| (?<=:\d\d )(?=[\d.]{1,6}[KMGT]\b)| (?<=:\d\d {1,9}[\d.]{1,6}[KMGT] )/
const MAX_STATED = 300
const MAX_RUNS = 200

/** A figure that is there only for a script to sort by. */
function isSortKey(element: Element): boolean {
  const isHidden =
    element.hasAttribute('hidden') ||
    /display: ?none/.test(element.getAttribute('style') ?? '') ||
    /^(?:hidden|hide|d-none|sr-only|sort-?key)$/.test(element.getAttribute('class') ?? '') ||
    (element.localName === 'u' && element.parentElement?.textContent?.trim() !== element.textContent?.trim())
  return isHidden && /^[-\d.\s]*$/.test(element.textContent ?? '')
}

/** The text of a cell without its title, and the attributes that may state a date or a size. */
export function runsOf(nodes: Node[], title: Node | undefined, read: typeof labelOf): { runs: Run[]; stated: Run[] } {
  const [runs, stated]: [Run[], Run[]] = [[], []]
  let joinedAt = 0
  const add = (text: string, path: string, label: Label | null, depth: number): void => {
    runs.push({ text, path, label, joinedAt })
    joinedAt = depth
  }
  const walk = (node: Node, path: string, around: Label | null, depth: number): void => {
    if (runs.length > MAX_RUNS) return
    joinedAt = Math.min(joinedAt, depth)
    if (node.nodeType === 3 && node !== title) {
      for (const part of (node.nodeValue ?? '').normalize('NFKC').split(COLUMN_GAP))
        if (part.trim()) add(part.replace(/\s/g, ' ').trim(), path, around, depth)
    }
    if (!isElement(node) || /^(script|style|select)$/.test(node.localName) || isSortKey(node)) return
    // What a whole card is called says nothing of one value in it.
    const isWhole = depth === 0 && title !== undefined && node.contains(title)
    const own = node.localName === 'time' ? 'date' : isWhole || node === title ? null : labelOfElement(node, read)
    const label =
      own === 'title' || own === 'side'
        ? around
        : own === null
          ? around
          : surest([own, around === 'seeders' || around === 'leechers' ? around : null])
    const inner = depth === 0 ? '' : `${path}/${node.localName}.${classOf(node)}`
    for (const { name, value } of node.hasAttributes() ? Array.from(node.attributes) : []) {
      if (!STATING.test(name) || value.length > MAX_STATED || !/\d/.test(value)) continue
      const text = node === title ? value.replace(node.textContent?.trim() ?? '', '') : value
      stated.push({ text: text.replace(/\s/g, ' ').trim(), path: `${inner}@`, label, joinedAt })
    }
    const icon = own && /^(img|i|svg|span|em)$/.test(node.localName) && !node.textContent?.trim() && ICON_WORDS[own]
    if (node === title) add('|', path, null, depth)
    else if (icon) add(icon, path, null, depth)
    else for (let child = node.firstChild; child; child = child.nextSibling) walk(child, inner, label, depth + 1)
  }
  for (const node of nodes) walk(node, '', null, 0)
  return { runs, stated }
}
