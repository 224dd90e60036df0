import { remember } from '../../../../shared/util/collections'
import { childrenOf, isElement, spacedTextOf, visit } from './elements'
import { type Label, labelOf, labelOfElement, surest } from './labels'

/** How many rows at the top of a list may be its headings, a caption or a notice. */
const TOP_ROWS = 6
const MAX_SPAN = 100

export interface Heading {
  words: string
  label: Label | null
}

export interface Cell {
  nodes: Node[]
  /** The same for the cells of one column. */
  column: string
  heading?: Heading
}

/** A row's cells, below any wrappers. */
function cellElements(row: Element): Element[] {
  const children = childrenOf(row)
  const [only] = children
  return only && children.length === 1 && row.localName !== 'tr' ? cellElements(only) : children
}

const spanOf = (cell: Element): number =>
  Math.min(Math.max(Number.parseInt(cell.getAttribute('colspan') ?? '', 10) || 1, 1), MAX_SPAN)
const widthOf = (cells: Element[]): number => cells.reduce((sum, cell) => sum + spanOf(cell), 0)

/** A heading's words say most, then its icons and tooltips, then what its link sorts by. */
function headingOf(cell: Element): Heading {
  const words = spacedTextOf(cell)
  const [labels, sorts]: [(Label | null)[], (Label | null)[]] = [[], []]
  visit(cell, (node) => {
    if (!isElement(node)) return
    labels.push(labelOfElement(node, (said) => labelOf(said.replace(/(?:sort|order)(?:ed)?[ _-]?by/i, ''))))
    sorts.push(
      labelOf(
        node
          .getAttribute('href')
          ?.split('?')[1]
          ?.replace(/\w+=/g, ' ')
          .replace(/\b\w{1,3}\b/g, '') ?? '',
      ),
    )
  })
  const [said, shown] = [labelOf(words), surest(labels)]
  return {
    words,
    label: surest([said, shown, ...sorts.filter((label) => label === 'seeders' || label === 'leechers')]),
  }
}

interface HeadingRow {
  element: Element
  cells: Element[]
  headings: Heading[]
  /** One for each column that the cells span. */
  spanned: Heading[]
}

function asHeadingRow(element: Element): HeadingRow[] {
  const cells = cellElements(element)
  if (cells.length < 2 || cells.length > MAX_SPAN) return []
  const isMarked =
    element.localName === 'tr' &&
    (cells.every(({ localName }) => localName === 'th') || element.parentElement?.localName === 'thead')
  if (!isMarked && cells.some((cell) => /\d/.test(cell.textContent ?? ''))) return []
  const headings = cells.map(headingOf)
  // A tracker's own page calls its seeders "complete".
  for (const [at, heading] of headings.entries())
    if (/^complete$/i.test(heading.words) && /^(?:incomplete|downloading)$/i.test(headings[at + 1]?.words ?? ''))
      heading.label = 'seeders'
  const isNamed = new Set(headings.flatMap(({ words }) => labelOf(words) ?? [])).size > 1
  if (!isMarked && !isNamed) return []
  return [{ element, cells, headings, spanned: cells.flatMap((cell, at) => Array(spanOf(cell)).fill(headings[at])) }]
}

function topRows(parent: Element | null | undefined): Element[] {
  const rows: Element[] = []
  for (let row = parent?.firstElementChild; row && rows.length < TOP_ROWS; row = row.nextElementSibling) rows.push(row)
  return rows
}

/** Finds the headings above rows, in tables and in lists that are laid out like one. */
export class Headings {
  readonly #byParent = new Map<Element, HeadingRow[]>()

  #above({ parentElement: parent }: Element): HeadingRow[] {
    if (!parent) return []
    return remember(this.#byParent, parent, () => {
      const before = parent.previousElementSibling
      const outside =
        parent.localName === 'tbody' ? topRows(parent.parentElement).flatMap(topRows) : before ? [before] : []
      return [...new Set([...topRows(parent), ...outside])].flatMap(asHeadingRow)
    })
  }

  isHeadingRow(row: Element): boolean {
    return this.#above(row).some(({ element }) => element === row)
  }

  /** The parts of a row. One that is not laid out in columns is a single cell. */
  cellsOf(row: Element): Cell[] {
    const cells = cellElements(row)
    const above = this.#above(row)
    const width = widthOf(cells)
    const spanning = above.find(({ spanned }) => spanned.length === width)
    const paired = above.find((one) => one.cells.length === cells.length)
    if (row.localName !== 'tr' && !paired) return [{ nodes: [row], column: '' }]
    let next = 0
    return cells.map((cell, at) => {
      const column = next
      next += spanOf(cell)
      const heading = spanning ? spanning.spanned[column] : paired ? paired.headings[at] : undefined
      return { nodes: [cell], column: String(column), heading }
    })
  }
}
