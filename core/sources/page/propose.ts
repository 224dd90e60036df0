import type { Proposal } from '../../../shared/model/page-feed'
import { addTo } from '../../../shared/util/collections'
import { isMagnet } from '../../../shared/util/magnet'
import type { FetchedDocument } from '../../platform/fetch/document'
import { type ParsedPage, parsePage } from '../../platform/markup/dom'
import { anchorsIn, classOf, isNavigation, LASTING_NAME } from './listing/elements'
import { guessRows } from './listing/row-guesses'
import type { Row } from './row'

const MAX_PROPOSALS = 5
/** The most levels between a link and the element that holds its whole item. */
const MAX_CLIMB = 7
const MAX_LINKS_IN_ITEM = 50
const SAMPLED = 120
const TORRENT_WEIGHT = 20
/** A cell is seldom a whole item, and the text around a bare link is only a guess at its title. */
const TAG_WEIGHTS = new Map(Object.entries({ tr: 1.5, li: 1.5, article: 1.5, a: 0.7, td: 0.4 }))
const FILE_WEIGHT = 8
const MENU_WEIGHT = 0.1
/** The links of a cloud of popular words. */
const SEARCH = /[/?&](?:search|q)[/=?.]/

function nameOf(element: Element): string {
  if (LASTING_NAME.test(element.id)) return `#${element.id}`
  const name = classOf(element)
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
  const inMenus = new Map<string, Element[]>()
  for (const [element, links] of linkCounts)
    if (links <= MAX_LINKS_IN_ITEM) addTo(isNavigation(element) ? inMenus : groups, selectorOf(element), element)
  return new Map([...inMenus, ...groups])
}

/** The shortest form of the selector that will do, since a full path breaks when the page's layout changes. */
function shortened(selector: string, page: ParsedPage): string {
  const steps = selector.split(' > ')
  if (steps[0] !== 'body') return selector
  const count = (one: string): number =>
    Array.from(page.document.querySelectorAll(one)).filter((found) => !isNavigation(found)).length
  const wanted = count(selector)
  if (wanted === 0) return selector
  const tails = steps.map((_, at) => steps.slice(-at - 2).join(' > '))
  return tails.slice(0, MAX_CLIMB).find((tail) => count(tail) === wanted) ?? selector
}

function worthOf({ title, link, torrents, size, seeders, date, text }: Row): number {
  const details = [size || /\d\s?[kmgt]i?b\b/i.test(text), seeders, date].filter(Boolean).length
  // A row with several torrents of a kind is more likely a whole list.
  const magnets = new Set(torrents.filter(isMagnet)).size
  const shared = Math.max(magnets, new Set(torrents).size - magnets, 1)
  // A row with seeders is a torrent too, though only its details page has the link.
  const kind =
    torrents.length > 0 || seeders ? TORRENT_WEIGHT / shared : size ? FILE_WEIGHT : SEARCH.test(link ?? '') ? 0.2 : 1
  return (Math.min(title.length, 20) + 10) * (1 + details) * kind
}

function scoreOf(elements: Element[], page: ParsedPage): number {
  // The first of many are often a menu's.
  const from = Math.max(0, Math.floor((elements.length - SAMPLED) / 2))
  const sample = elements.slice(from, from + SAMPLED)
  const rows = guessRows(sample, page).filter(({ title }) => title)
  const links = new Set(rows.map(({ link }) => link))
  const distinct = [...new Map(rows.map((row) => [row.title, row])).values()].slice(0, links.size)
  if (
    distinct.length < 2 &&
    !distinct.some(({ torrents, size, seeders, date }) => torrents[0] || (size && (seeders || date)))
  )
    return 0
  const worth = distinct.reduce((sum, row) => sum + worthOf(row), 0)
  const middle = sample[sample.length >> 1] as Element
  const isCard = middle.querySelector('img, h1, h2, h3, h4, h5, h6') !== null
  // Where no figures tell items from a menu, pictures and headlines do.
  const weight =
    (TAG_WEIGHTS.get(middle.localName) ?? 1) *
    (isCard && !rows.some(({ size, seeders, torrents }) => size || seeders || torrents[0]) ? 3 : 1)
  // A listing may be inside something that is only called a menu or a sidebar. Its figures show what it is.
  const place = !isNavigation(middle) ? 1 : rows.filter(({ size }) => size).length * 2 > rows.length ? MENU_WEIGHT : 0
  return (worth * weight * place * elements.length) / sample.length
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
