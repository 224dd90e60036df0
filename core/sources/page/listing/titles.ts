import { isTorrentLink } from '../row'
import type { Cell } from './cells'
import { childrenOf, isElement, textOf, visit, wordsOf } from './elements'
import { fileNameOf, isTitle, longest, nameInTorrentLink, wholeName } from './names'
import { type Candidate, findTitleColumn, isHeadline, type PlacedAnchor } from './title-column'

/** A link that is worth less is one that many rows share. */
const MIN_WORTH = 1

export interface Linked {
  cells: Cell[]
  anchors: PlacedAnchor[]
}

export interface Titled {
  title: string
  link: string | null
  /** Where the title is written. */
  node?: Node
  /** Whether it stands where most rows have theirs. */
  isInColumn: boolean
  isFile: boolean
}

function nodesIn({ cells }: Linked): Node[] {
  const nodes: Node[] = []
  for (const outer of cells.flatMap((cell) => cell.nodes)) visit(outer, (node) => nodes.push(node))
  return nodes
}

function headlineOf(row: Linked): Element | undefined {
  const whole = row.cells.find(({ column }) => !column)?.nodes ?? []
  const found = nodesIn(row)
    .filter(isElement)
    .filter((element) => isHeadline(element) && !whole.includes(element))
  const headed = row.cells.find(({ heading }) => heading?.label === 'title')?.nodes.filter(isElement) ?? []
  const tags = found.filter(({ localName }) => /^h\d$/.test(localName))
  // A link around a whole row has no headline but its first block of words.
  const blocks = whole
    .filter(isElement)
    .flatMap((node) => (node.localName === 'a' ? childrenOf(node) : []))
    .filter(({ localName }) => /^(div|p)$/.test(localName))
  return (
    [...tags, ...headed, ...found].find((element) => isTitle(textOf(element))) ??
    (blocks.length > 1 ? blocks.find((block) => isTitle(textOf(block))) : undefined)
  )
}

const worthiest = (candidates: Candidate[]): Candidate | undefined =>
  candidates.filter(({ worth }) => worth > 0).sort((a, b) => b.worth - a.worth)[0]

/** For a row whose links have no names: its other words, its torrent's name, or a tooltip. */
function unlinkedTitle(row: Linked, own: Candidate[], torrents: string[]): Pick<Titled, 'title' | 'node'> {
  const isLoose = (node: Node): boolean => node.nodeType === 3 && !node.parentElement?.closest('a, script, style')
  const node = longest(nodesIn(row).filter(isLoose), textOf)
  const poster = own.find(({ element, text, link }) => !text && !isTorrentLink(link) && isTitle(wordsOf(element)))
  // One word beside a poster is a badge.
  if (node && !(poster && /^\p{L}+$/u.test(textOf(node))))
    return { title: textOf(node).replace(/[\s|:–—([-]{1,9}$/, ''), node }
  const tips = own.map(({ element }) => wordsOf(element))
  // A film may well be called "1917".
  const bare = torrents.length > 0 ? own.find(({ text }) => /^\d+$/.test(text)) : undefined
  return { title: longest(torrents.map(nameInTorrentLink), String) ?? longest(tips, String) ?? bare?.text ?? '' }
}

function titleOf(row: Linked, candidates: Candidate[], column: string | undefined): Titled {
  const torrents = candidates.map(({ link }) => link).filter(isTorrentLink)
  const own = candidates.filter(({ isSide }) => !isSide)
  const placed = candidates.filter((one) => one.column === column && (!one.isSide || one.isHeadline))
  const inColumn =
    worthiest(placed) ??
    placed.find(({ text }) => /^\d+$|\p{L}.*\d{2}/u.test(text.slice(0, 100)) && !/^mirror/i.test(text))
  const head = inColumn?.isHeadline && !inColumn.element.firstElementChild ? undefined : headlineOf(row)
  const near = head ? own.filter(({ element }) => head.contains(element) || element.contains(head)) : own
  const isSure = inColumn && (!head || inColumn.isHeadline || near.includes(inColumn))
  const named = isSure ? inColumn : worthiest(near.filter(({ worth }) => head || worth >= MIN_WORTH))
  const link = named?.link ?? torrents[0] ?? (near[0] ?? own[0])?.link ?? null
  const isFile = named !== undefined && fileNameOf(named) !== null
  const found = { link, isFile, isInColumn: column === undefined || inColumn !== undefined }

  // A link around a whole card has more words than its title.
  const holdsHead = head && named && named.element !== head && named.element.contains(head) && !isFile
  if (head && (!named || holdsHead)) return { ...found, title: wordsOf(head), node: head }
  if (named) return { ...found, title: wholeName(named, torrents), node: named.element }
  return { ...found, ...unlinkedTitle(row, own, torrents) }
}

export function readTitles(rows: Linked[]): Titled[] {
  const { candidates, column } = findTitleColumn(rows.map(({ anchors }) => anchors))
  return rows.map((row, at) => titleOf(row, candidates[at] ?? [], column))
}
