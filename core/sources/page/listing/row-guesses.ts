import { isMagnet } from '../../../../shared/util/magnet'
import type { ParsedPage } from '../../../platform/markup/dom'
import { namesTorrentFile } from '../../feed/link-kinds'
import { isTorrentLink, type Row } from '../row'
import { type Cell, Headings } from './cells'
import { readColumns } from './columns'
import { withEditions } from './editions'
import { anchorsIn, isNavigation, spacedTextOf } from './elements'
import { lineOf, withoutMirrors } from './lines'
import { leadsOutOfList } from './names'
import { daysAbove, followersOf } from './neighbours'
import { isAdvert, withoutStrays } from './strays'
import { type Linked, readTitles, type Titled } from './titles'

const NO_DAY = /^(?:\d\d?:\d\d(?::\d\d)?(?: ?[ap]m)?)?$/i

interface Draft extends Linked, Titled {
  element: Element
}

function linked(cells: Cell[], page: ParsedPage): Linked {
  const anchors = cells.flatMap((cell) =>
    cell.nodes.flatMap((node) => anchorsIn(node, page).map((anchor) => ({ ...anchor, cell }))),
  )
  return { cells, anchors }
}

/** Of the other links on a bare link's line, only torrents are the item's, and only if it is none itself. */
function linkedLine(link: Element, items: Set<Node>, page: ParsedPage): Linked {
  const { cells, anchors } = linked([{ nodes: lineOf(link, items), column: '' }], page)
  const own = anchors.filter(({ element }) => element === link)
  const torrents = anchors.filter((one) => isTorrentLink(one.link))
  return { cells, anchors: torrents.some(({ element }) => element === link) ? own : [...own, ...torrents] }
}

function draftsOf(elements: Element[], page: ParsedPage, headings: Headings): Draft[] {
  const items = new Set<Node>(elements)
  const rows = elements.map((element) =>
    element.localName === 'a' ? linkedLine(element, items, page) : linked(headings.cellsOf(element), page),
  )
  return readTitles(rows).map((titled, at) => ({
    ...(rows[at] as Linked),
    ...titled,
    element: elements[at] as Element,
  }))
}

function withFollowers(drafts: Draft[], page: ParsedPage, headings: Headings): Draft[] {
  const leaders = drafts.filter(({ isInColumn, title, link }) => isInColumn && title && link)
  const followers = followersOf(leaders.map(({ element }) => element))
  if (!followers) return drafts
  return leaders.map((draft, at) => {
    const cells = (followers[at] ?? []).flatMap((next, step) =>
      headings.cellsOf(next).map(({ nodes, column }) => ({ nodes, column: `${step}+${column}` })),
    )
    return { ...draft, cells: [...draft.cells, ...cells], anchors: [...draft.anchors, ...linked(cells, page).anchors] }
  })
}

function rowsOf(drafts: Draft[]): Row[] {
  const columns = readColumns(drafts.map(({ cells, node, isFile }) => ({ cells, title: node, isFile })))
  const days = columns.every(({ date }) => NO_DAY.test(date)) ? daysAbove(drafts.map(({ element }) => element)) : null
  return drafts.map(({ title, link, anchors, cells, isFile }, at): Row => {
    const { size = '', seeders = '', date = '', dateWords } = columns[at] ?? {}
    const links = anchors.map((anchor) => anchor.link)
    // The files in a folder called "download" are not torrents for that.
    const torrents = links.filter((one) =>
      isFile && one === link ? isMagnet(one) || namesTorrentFile(one) : isTorrentLink(one),
    )
    const text = cells
      .flatMap(({ nodes }) => nodes.map(spacedTextOf))
      .join(' ')
      .replace(title, '')
    return {
      link,
      title,
      links,
      torrents,
      size,
      seeders,
      date: days ? `${days[at]} ${date}` : date,
      dateWords,
      description: '',
      text,
    }
  })
}

/** One row for each element, whatever it holds. */
export function guessEachRow(elements: Element[], page: ParsedPage): Row[] {
  return rowsOf(draftsOf(elements, page, new Headings()))
}

/** Leaves out the menus, headings, adverts and "parent folder" links that share the items' markup. */
export function guessRows(elements: Element[], page: ParsedPage): Row[] {
  const headings = new Headings()
  const inBody = elements.filter((element) => !isNavigation(element))
  const listed = inBody.length > 0 ? inBody : elements
  const single = withoutMirrors(listed, page)
  const candidates = single.filter(
    (element) => (element.localName !== 'tr' || element.querySelector('td')) && !headings.isHeadingRow(element),
  )
  const linking = withFollowers(withEditions(draftsOf(candidates, page, headings)), page, headings).filter(
    ({ link, title, anchors }) => link && title && !anchors.some((one) => one.link === link && leadsOutOfList(one)),
  )
  // If every row looks like an advert, adverts are what the page lists.
  const unpaid = linking.filter(({ element }) => !isAdvert(element))
  const drafts = unpaid.length > 0 ? unpaid : linking
  const rows = rowsOf(drafts)
  const built = drafts.map(({ cells, isInColumn }, at) => ({ row: rows[at] as Row, cells: cells.length, isInColumn }))
  const kept = new Set(single)
  const mirrors = listed.filter((one) => !kept.has(one) && anchorsIn(one, page).some(({ link }) => isTorrentLink(link)))
  return withoutStrays(built, mirrors.length)
}
