import { groupBy } from '../../../../shared/util/collections'
import { isTorrentPage } from '../../feed/link-kinds'
import { isTorrentLink } from '../row'
import type { Cell } from './cells'
import { type Anchor, classOf, textOf } from './elements'
import { fileNameOf, isTitle } from './names'

const SIDE_LINK =
  /[/?&](?:c|cats?|category|categories|tags?|genres?|users?|userdetails|uploader|author|profile|members?|(?:team|user)_id)[/=.]|#comment/i
const HEADLINE_CLASS = /title|(?:^|\s)name(?:\s|$)/
const MAX_WEIGHED_LENGTH = 60

export interface PlacedAnchor extends Anchor {
  cell: Cell
}

/** A link that may be its row's title. */
export interface Candidate extends PlacedAnchor {
  column: string
  text: string
  isHeadline: boolean
  isName: boolean
  /** It leads to a category, an uploader or the comments. */
  isSide: boolean
  /** How much it looks like a title. */
  worth: number
}

export const isHeadline = (element: Element): boolean =>
  /^h[1-6]$/.test(element.localName) || HEADLINE_CLASS.test(element.getAttribute('class') ?? '')

const followsBy = ({ previousSibling }: Element): boolean =>
  previousSibling?.nodeType === 3 && /\bby:?$/i.test(textOf(previousSibling))

function candidateOf(anchor: PlacedAnchor): Candidate {
  const { element, cell, link } = anchor
  const headlines = element.firstElementChild ? element.querySelectorAll('h1, h2, h3, h4, h5, h6').length : 0
  let [column, isInHeadline] = [cell.column, headlines === 1]
  for (let at: Element | null = element; at; at = at.parentElement) {
    isInHeadline ||= isHeadline(at)
    if (cell.nodes.includes(at)) break
    // In a table a class marks a state, such as "sticky", more often than a place.
    if (!/^(b|strong|font|u|i)$/.test(at.localName))
      column += ` ${at.localName}${cell.column || at === element ? '' : classOf(at)}`
  }
  const text = textOf(element)
  const isFile = fileNameOf(anchor) !== null
  const isName = isFile || isTitle(text)
  const isInFolder =
    isFile && (/^(?:\.\/)?[^/]+\/?$/.test(element.getAttribute('href') ?? '') || element.closest('pre') !== null)
  const isSide =
    !isTorrentLink(link) &&
    !isInFolder &&
    (SIDE_LINK.test(link) || followsBy(element) || cell.heading?.label === 'side')
  const weight =
    (isSide ? Number(isInHeadline) / 10 : 1) *
    (isInHeadline ? 3 : 1) *
    (cell.heading?.label === 'title' ? 3 : 1) *
    (isTorrentPage(link) ? 2 : 1) *
    // A poster's link holds captions, such as a rating and genres.
    (headlines > 1 ? 0.1 : 1)
  const worth = isName ? Math.min(text.length, MAX_WEIGHED_LENGTH) * weight : 0
  return { ...anchor, column, text, isHeadline: isInHeadline, isName, isSide, worth }
}

/** Each row's links, and the place where the rows together have their likeliest titles. */
export function findTitleColumn(rows: PlacedAnchor[][]): { candidates: Candidate[][]; column?: string } {
  const candidates = rows.map((anchors) => anchors.map(candidateOf))
  // Groups and categories come again in other rows. Titles seldom do, and then lead to other pages.
  const distinct = (key: 'text' | 'link'): Map<string, string[]> =>
    groupBy(
      candidates.flatMap((row) => [...new Set(row.map((one) => one[key]))]),
      String,
    )
  const [texts, links] = [distinct('text'), distinct('link')]
  // A link that several rows have is a category, and a torrent link with the same words in most rows is a button.
  const isShared = ({ link, text }: Candidate): boolean =>
    (links.get(link)?.length ?? 0) > 2 ||
    (isTorrentLink(link) && (texts.get(text)?.length ?? 0) > Math.max(2, rows.length / 2))
  const totals = new Map<string, number>()
  for (const row of candidates) {
    for (const one of row) one.worth /= Math.sqrt(texts.get(one.text)?.length ?? 1) * (links.get(one.link)?.length ?? 1)
    for (const one of row) if (isShared(one) && !one.isHeadline) one.worth = 0
    for (const [column, placed] of groupBy(row, (one) => one.column))
      totals.set(column, placed.reduce((most, { worth }) => Math.max(most, worth), 0) + (totals.get(column) ?? 0))
  }
  const [best] = [...totals].filter(([, total]) => total > 0).sort((a, b) => b[1] - a[1])
  return { candidates, column: best?.[0] }
}
