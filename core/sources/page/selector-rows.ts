import { ITEM_SELECTORS, type Listing } from '../../../shared/model/page-feed'
import { WeirError } from '../../../shared/util/errors'
import { type ParsedPage, parseHtml, select } from '../../platform/markup/dom'
import { escapeMarkup } from '../../platform/markup/html-text'
import { parseDate } from '../feed/dates'
import { isElement, spacedTextOf, textOf, wordsOf } from './listing/elements'
import { guessEachRow, guessRows } from './listing/row-guesses'
import type { Row } from './row'

type Picked = Partial<Record<(typeof ITEM_SELECTORS)[number], Node | undefined>>

const BLANK: Row = { link: null, title: '', torrents: [], date: '', size: '', seeders: '', description: '', text: '' }

const selectedText = (node: Node): string => (node.nodeType === 2 ? (node as Attr).value : textOf(node))

function dateOf(element: Element): string {
  const stated = [element, element.querySelector('time, [title]')].flatMap((one) =>
    ['datetime', 'data-timestamp', 'content', 'title'].map((name) => one?.getAttribute(name) ?? ''),
  )
  return stated.find((value) => parseDate(value) !== null) ?? spacedTextOf(element)
}

function linkOf(node: Node | undefined, page: ParsedPage): string | null {
  if (!node) return null
  if (!isElement(node)) return page.resolve(selectedText(node))
  const anchor = node.closest('[href]') ?? node.querySelector('a[href]')
  return page.resolve(anchor?.getAttribute('href') ?? null)
}

/** A field with a selector takes what that picked, even if it is nothing. */
function withPicked(row: Row, picked: Picked, page: ParsedPage): Row {
  const read = (field: keyof Picked, ofElement: (element: Element) => string): string => {
    const node = picked[field]
    return node ? (isElement(node) ? ofElement(node) : selectedText(node)) : ''
  }
  const torrent = linkOf(picked.torrent, page)
  return {
    ...row,
    ...('link' in picked && { link: linkOf(picked.link, page), links: [] }),
    ...('title' in picked && { title: read('title', wordsOf) }),
    ...('torrent' in picked && { torrents: torrent ? [torrent] : [] }),
    ...('date' in picked && { date: read('date', dateOf), dateWords: read('date', textOf) }),
    ...('size' in picked && { size: read('size', textOf) }),
    ...('seeders' in picked && { seeders: read('seeders', textOf) }),
  }
}

const chosenFields = (listing: Listing): (keyof Picked)[] => ITEM_SELECTORS.filter((field) => listing[field].trim())

function rowsByPosition(page: ParsedPage, listing: Listing): Row[] {
  const columns = chosenFields(listing).map((field) => [field, select(page.document, listing[field])] as const)
  const links = columns.find(([field]) => field === 'link')?.[1] ?? []
  for (const [field, { length }] of columns) {
    if (length !== links.length)
      throw new WeirError(
        `the link selector finds ${links.length} and the ${field} selector ${length}, so they cannot be paired`,
      )
  }
  const elements = listing.title.trim() ? [] : links.filter(isElement)
  const guesses = new Map<Node, Row>(guessEachRow(elements, page).map((row, at) => [elements[at] as Element, row]))
  return links.map((link, index) => {
    const picked = Object.fromEntries(columns.map(([field, nodes]) => [field, nodes[index]]))
    return withPicked(guesses.get(link) ?? BLANK, picked, page)
  })
}

export function rowsBySelector(html: string, listing: Listing, base: string): Row[] {
  const page = parseHtml(html, base)
  if (!listing.index.trim()) return rowsByPosition(page, listing)
  const elements = select(page.document, listing.index).flatMap((node) =>
    isElement(node) ? node : ((node as Attr).ownerElement ?? node.parentElement ?? []),
  )
  const fields = chosenFields(listing)
  if (fields.length === 0) return guessRows(elements, page)
  const guesses = guessEachRow(elements, page)
  return elements.map((element, at) => {
    // Inside an item, "//a" would be the whole page's first link every time.
    const pick = (selector: string): Node | undefined => select(element, selector.replace(/^\s*(\(*)\/\//, '$1.//'))[0]
    return withPicked(
      guesses[at] ?? BLANK,
      Object.fromEntries(fields.map((field) => [field, pick(listing[field])])),
      page,
    )
  })
}

/** The markup of all that the selector finds. Table rows are wrapped in a table, or they would not parse. */
export function markupOf(html: string, selector: string, base: string): string[] {
  return select(parseHtml(html, base).document, selector).map((node) => {
    if (!isElement(node)) return escapeMarkup(selectedText(node))
    return /^(tbody|tr|td)$/.test(node.localName) ? `<table>${node.outerHTML}</table>` : node.outerHTML
  })
}

export function checkSelector(selector: string): void {
  select(parseHtml('<p>', 'http://localhost/').document, selector)
}
