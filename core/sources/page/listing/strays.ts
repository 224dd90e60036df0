import { groupBy } from '../../../../shared/util/collections'
import type { Row } from '../row'
import { textOf, visit } from './elements'

const ADVERT_CLASS = /(?:^|[\s_-])(?:ads?|advert\w*|sponsor\w*)(?:$|[\s_-])/i
const ADVERT_WORD = /^\W?(?:sponsored(?: links?)?|advertisement|реклама|广告)\W?$/i
/** The share of the rows that makes something the rule on a page. */
const MOST = 0.6

/** A row, and how it is built. */
export interface Built {
  row: Row
  cells: number
  /** Whether its title stands where most rows have theirs. */
  isInColumn: boolean
}

export function isAdvert(element: Element): boolean {
  let isMarked = ADVERT_CLASS.test(element.getAttribute('class') ?? '')
  visit(element, (node) => {
    isMarked ||= node.nodeType === 3 && node.parentNode?.nodeName !== 'A' && ADVERT_WORD.test(textOf(node))
  })
  return isMarked
}

const hostOf = ({ link }: Row): string => /^https?:\/\/([^/]*)/.exec(link ?? '')?.[1] ?? ''
/** The host and the first part of the path, which the pages of one listing's items share. */
const sectionOf = ({ link }: Row): string => /^https?:\/\/[^/]*\/[^/?\d]*/.exec(link ?? '')?.[0] ?? ''
const detailsOf = ({ size, seeders, date }: Row): number => [size, seeders, date].filter(Boolean).length

/** Leaves out the rows that both tell less than the usual ones and are built otherwise, such as a list of favourites. */
function likeTheUsual(all: Built[]): Row[] {
  const counts = all.map(({ row }) => detailsOf(row)).sort((a, b) => b - a)
  const usual = counts[Math.floor(counts.length / 3)] ?? 0
  const widths = new Set(all.flatMap(({ row, cells }) => (detailsOf(row) >= usual ? cells : [])))
  const isItem = ({ row, cells, isInColumn }: Built): boolean => {
    if (detailsOf(row) >= usual) return true
    if (row.torrents.length > 0) return isInColumn || detailsOf(row) > 0
    return widths.has(cells) && (detailsOf(row) > 0 || (isInColumn && (usual < 2 || Boolean(row.link?.endsWith('/')))))
  }
  return all.filter(isItem).map(({ row }) => row)
}

/** Leaves out the notices, adverts and page numbers among a listing's rows. Its mirrors count as torrents too. */
export function withoutStrays(all: Built[], mirrors: number): Row[] {
  const rows = likeTheUsual(all)
  const withTorrents = rows.filter(({ torrents }) => torrents.length > 0)
  if (withTorrents.length > 0 && withTorrents.length * 2 + mirrors >= rows.length) {
    // A row with a size and a details page like theirs is a release whose torrent is not listed yet.
    const sections = new Set(
      withTorrents.flatMap((row) => (row.torrents.includes(row.link ?? '') ? [] : sectionOf(row))),
    )
    return rows.filter((row) => row.torrents.length > 0 || (row.size && sections.has(sectionOf(row))))
  }

  // An advert may copy the rows' figures, but it leads to another site.
  const counted = rows.filter(({ size, seeders }) => size && seeders)
  const home = [...groupBy(counted, hostOf)].find(([, same]) => same.length > 2 && same.length >= rows.length * MOST)
  return home ? rows.filter((row) => row.torrents.length > 0 || hostOf(row) === home[0]) : rows
}
