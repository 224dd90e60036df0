import { WeirError } from '../../../shared/util/errors'
import { isWebLink } from '../../../shared/util/magnet'
import type { FetchedDocument } from '../../platform/fetch/document'
import { describeGate } from '../../platform/fetch/not-a-feed'
import { type ParsedPage, parseHtml, selectByXPath } from '../../platform/markup/dom'
import { decodeText } from '../../platform/storage/read-input'
import { type Block, mainText } from './main-text'
import { type Metadata, readMetadata } from './metadata'

// For worker threads only.

/** Ways to find a link in a page. The first way that finds any is used. */
export interface LinkFinder {
  xpath?: string
  /** The link's whole text, whatever its case and the arrows or dots around it. */
  is?: string[]
  contains?: string[]
  parentContains?: string
  /** The user did not choose these texts, so a link that may lead to another story is left alone. */
  isGuess?: boolean
}

export interface Finders {
  readMore?: LinkFinder
  nextPage?: LinkFinder
  sources?: LinkFinder
}

export interface PageText extends Record<keyof Finders, string[]> {
  metadata: Metadata
  blocks: Block[]
  /** Names the login page or bot check that the page seems to be, if it is one. */
  gate: string | null
}

/** A page with more text than this is an article, even if it has a login box. */
const MAX_GATE_CHARACTERS = 200
/** A page with more text than this is no teaser, and its "read more" leads to some other story. */
const MAX_TEASER_CHARACTERS = 1000
const SAYS_PAGE = /page|ページ|页|頁|seite|página/
const ASIDE = 'aside, nav, footer, [class*=related], [class*=sidebar], [id*=sidebar], [class*=comment], [id*=comment]'

const folded = (text: string | null): string => (text ?? '').normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase()
const labelOf = (link: Element): string =>
  folded(link.textContent) || folded(link.querySelector('img')?.getAttribute('alt') ?? link.getAttribute('aria-label'))

function bare(text: string): string {
  return /[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/u.exec(text)?.[0] ?? text
}

function underParentWith(links: Element[], text: string): Element[] {
  const holds = new Map<Element | null | undefined, boolean>()
  const isIn = (parent?: Element | null): boolean => {
    if (!holds.has(parent))
      holds.set(parent, !!parent && parent.localName !== 'body' && folded(parent.textContent).includes(text))
    return holds.get(parent) === true
  }
  const near = links.filter((link) => isIn(link.parentElement))
  return near.length > 0 ? near : links.filter((link) => isIn(link.parentElement?.parentElement))
}

function find(
  { document }: ParsedPage,
  { xpath, is = [], contains = [], parentContains, isGuess }: LinkFinder,
): Node[] {
  if (xpath) return selectByXPath(document, xpath)
  const links = Array.from(document.querySelectorAll('a[href]'))
  const [wholes, parts] = [is.map(folded).map(bare), contains.map(folded)]
  const exact = links.filter((link) => wholes.includes(bare(labelOf(link))))
  if (exact.length > 0 || isGuess) return exact
  if (parentContains) return underParentWith(links, folded(parentContains))
  return links.filter((link) => parts.some((part) => labelOf(link).includes(part)))
}

function linksOf(page: ParsedPage, nodes: Node[]): string[] {
  return nodes.flatMap((node) => {
    const link = page.resolve(node.nodeType === 1 ? (node as Element).getAttribute('href') : node.nodeValue)
    return link && isWebLink(link) && URL.canParse(link) ? link : []
  })
}

/** Equal for the pages of one article, and different for "story-12" and "story-13". */
function withoutPageNumber(link: string): string {
  const { pathname, searchParams } = new URL(link)
  for (const key of [...searchParams.keys()])
    if (/^(page|pg|pn|paged|start|utm_\w+|source|ref)$/i.test(key) || (key === 'p' && /[^/]/.test(pathname)))
      searchParams.delete(key)
  const path = pathname.replace(/\.\w{3,5}$|\/$/, '').replace(/(?<=[^/]{3})(?:\/|[-_/]p(?:age)?[-_/]?|_)\d{1,2}$/, '')
  return `${path}?${searchParams}`
}

export function readPage(fetched: FetchedDocument, finders: Finders): PageText {
  const html = decodeText(fetched.bytes, fetched.contentType)
  const page = parseHtml(html, fetched.url)
  const metadata = readMetadata(page, fetched.url)
  const [more = [], next = [], cited = []] = [finders.readMore, finders.nextPage, finders.sources].map((finder) =>
    finder ? find(page, finder) : [],
  )
  const isAside = (node: Node): boolean => !/^(body|html)?$/.test((node as Element).closest(ASIDE)?.localName ?? '')
  let readMore = linksOf(page, finders.readMore?.isGuess ? more.filter((node) => !isAside(node)) : more)
  // A bare "Next" is as often the next story as the next page.
  const staysInStory = (node: Node): boolean =>
    SAYS_PAGE.test(labelOf(node as Element)) ||
    linksOf(page, [node]).some((link) => withoutPageNumber(link) === withoutPageNumber(fetched.url))
  const nextPage = linksOf(page, finders.nextPage?.isGuess ? next.filter(staysInStory) : next)
  const sources = linksOf(page, cited)

  for (const node of [...more, ...next]) if ((node as Element).localName === 'a') (node as Element).remove()
  const blocks = mainText(page.document)
  const length = blocks.reduce((sum, { text }) => sum + text.length, 0)
  if (finders.readMore?.isGuess && (length > MAX_TEASER_CHARACTERS || new Set(readMore).size > 1)) readMore = []
  const gate = length < MAX_GATE_CHARACTERS ? describeGate(html.slice(0, 2 ** 17)) : null
  return { metadata, blocks, gate, readMore, nextPage, sources }
}

export function checkXPath(expression: string): void {
  if (!expression.trim()) throw new WeirError('it is empty')
  selectByXPath(parseHtml('<p>', 'http://localhost/').document, expression)
}
