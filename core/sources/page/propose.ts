import type { Proposal } from '../../../shared/model/page-feed'
import { addTo } from '../../../shared/util/collections'
import { isMagnet } from '../../../shared/util/magnet'
import type { FetchedDocument } from '../../platform/fetch/document'
import { type ParsedPage, parsePage } from '../../platform/markup/dom'
import { isTorrentLink, type Row } from './row'
import { anchorsIn, guessRows, isNavigation } from './row-guesses'

const MAX_PROPOSALS = 5
/** The most levels between a link and the element that holds its whole item. */
const MAX_CLIMB = 7
const MAX_LINKS_IN_ITEM = 50
const SAMPLED = 40
const TORRENT_WEIGHT = 20
/** A name fit for a selector. One with digits is usually of one item or build, and "odd" or "active" of one state. */
const LASTING_NAME = /^(?!odd$|even$|first$|last$|active$|new$|alt$)[a-z][a-z_-]*$/i

function nameOf(element: Element): string {
  if (LASTING_NAME.test(element.id)) return `#${element.id}`
  const name = (element.getAttribute('class') ?? '').split(/\s+/).find((one) => LASTING_NAME.test(one))
  return name ? `.${name}` : ''
}

/** The path from the nearest ancestor that has a name. It counts no positions, which change with the page. */
function selectorOf(element: Element): string {
  const steps = [element.localName]
  for (let at = element.parentElement; at; at = at.parentElement) {
    const name = /^(tr|td|li|body)$/.test(at.localName) ? '' : nameOf(at)
    steps.unshift(at.localName + name)
    if (name || at.localName === 'body') break
  }
  return steps.map((step) => step.replace(/^[^.#]*:[^.#]*/, '*')).join(' > ')
}

function groupsOf(page: ParsedPage): Map<string, Element[]> {
  const linkCounts = new Map<Element, number>()
  for (const { element } of anchorsIn(page.document.body, page)) {
    let at: Element | null = element
    for (let climbed = 0; at && at.localName !== 'body' && climbed < MAX_CLIMB; climbed++, at = at.parentElement)
      linkCounts.set(at, (linkCounts.get(at) ?? 0) + 1)
  }
  const groups = new Map<string, Element[]>()
  for (const [element, links] of linkCounts)
    if (links <= MAX_LINKS_IN_ITEM && !isNavigation(element)) addTo(groups, selectorOf(element), element)
  return groups
}

/** The shortest form of the selector that will do, since a full path breaks when the page's layout changes. */
function shortened(selector: string, page: ParsedPage): string {
  const steps = selector.split(' > ')
  if (steps[0] !== 'body') return selector
  const count = (one: string): number =>
    Array.from(page.document.querySelectorAll(one)).filter((found) => !isNavigation(found)).length
  const wanted = count(selector)
  const tails = steps.map((_, at) => steps.slice(-at - 2).join(' > '))
  return tails.slice(0, MAX_CLIMB).find((tail) => count(tail) === wanted) ?? selector
}

function worthOf({ title, torrents, size, seeders, date, text }: Row): number {
  const details = [size || /\d\s?[kmgt]i?b\b/i.test(text), seeders, date].filter(Boolean).length
  // A row with several torrents of a kind is more likely a whole list.
  const magnets = new Set(torrents.filter(isMagnet)).size
  const shared = Math.max(magnets, new Set(torrents).size - magnets)
  return (Math.min(title.length, 20) + 10) * (1 + details / 2) * (shared > 0 ? TORRENT_WEIGHT / shared : 1)
}

function scoreOf(elements: Element[], page: ParsedPage): number {
  const sample = elements.slice(0, SAMPLED)
  const rows = guessRows(sample, page).filter(({ title }) => title)
  const links = new Set(rows.map(({ link }) => link))
  const distinct = [...new Map(rows.map((row) => [row.title, row])).values()].slice(0, links.size)
  if (distinct.length < 2 && !distinct[0]?.torrents.some(isTorrentLink)) return 0
  const isItemTag = /^(tr|li|article)$/.test(sample[0]?.localName ?? '')
  const worth = distinct.reduce((sum, row) => sum + worthOf(row), 0)
  // The text around a bare link is only a guess at its title.
  const weight = isItemTag ? 1.5 : sample[0]?.localName === 'a' ? 0.7 : 1
  return (worth * weight * elements.length) / sample.length
}

/** The page's runs of like links, the likeliest first. */
export function propose(document: FetchedDocument): Proposal[] {
  const page = parsePage(document)
  const ranked = [...groupsOf(page)]
    .map(([index, elements]) => ({ index, elements, score: scoreOf(elements, page) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)

  const proposals: Proposal[] = []
  const covered = new Set<string | null>()
  for (const { index, elements } of ranked.slice(0, 10 * MAX_PROPOSALS)) {
    const isCovered = guessRows(elements.slice(0, SAMPLED), page).every(({ link }) => covered.has(link))
    if (proposals.length === MAX_PROPOSALS || isCovered) continue
    const rows = guessRows(elements, page).filter(({ title }) => title)
    for (const element of elements) for (const { link } of anchorsIn(element, page)) covered.add(link)
    const torrents = rows.filter((row) => row.torrents.length > 0).length
    proposals.push({ index: shortened(index, page), items: rows.length, torrents, firstTitle: rows[0]?.title ?? '' })
  }
  return proposals
}
