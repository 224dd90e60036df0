import { WeirError } from '../../../shared/util/errors'
import { isWebLink } from '../../../shared/util/magnet'
import type { FetchedDocument } from '../../platform/fetch/document'
import { describeGate } from '../../platform/fetch/not-a-feed'
import { type ParsedPage, parseHtml, selectByXPath } from '../../platform/markup/dom'
import { decodeText } from '../../platform/storage/read-input'
import { bare, folded, labelOf, leadOf } from './link-labels'
import { type Block, mainText } from './main-text'
import { type Metadata, readMetadata } from './metadata'
import { guessNextPage, linksBack, removeWithPager } from './next-page'

// For worker threads only.

/** Ways to find a link in a page. The first way that finds any is used. */
export interface LinkFinder {
  xpath?: string
  /** The link's whole text, whatever its case and the arrows or dots around it. */
  is?: string[]
  /** The text may go on with a subtitle, as in "Next page: What came after". */
  mayHaveSubtitle?: boolean
  contains?: string[]
  parentContains?: string
  /** The user did not choose these texts, so a link that may lead to another story is left alone. */
  isGuess?: boolean
}

export interface Finders {
  readMore?: LinkFinder
  nextPage?: LinkFinder
  sources?: LinkFinder
  /** The addresses of the article's pages before this one. */
  earlierPages?: string[]
}

export interface PageText extends Record<'readMore' | 'nextPage' | 'sources', string[]> {
  metadata: Metadata
  blocks: Block[]
  /** Names the login page or bot check that the page seems to be, if it is one. */
  gate: string | null
}

/** A page with more text than this is an article, even if it has a login box. */
const MAX_GATE_CHARACTERS = 200
/** A page with more text than this is no teaser, and its "read more" leads to some other story. */
const MAX_TEASER_CHARACTERS = 1000
const ASIDE = 'aside, nav, footer, [class*=related], [class*=sidebar], [id*=sidebar], [class*=comment], [id*=comment]'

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
  { xpath, is = [], contains = [], parentContains, mayHaveSubtitle, isGuess }: LinkFinder,
): Node[] {
  if (xpath) return selectByXPath(document, xpath)
  const links = Array.from(document.querySelectorAll('a[href]'))
  const [wholes, parts] = [is.map(folded).map(bare), contains.map(folded)]
  const exact = links.filter((link) => wholes.includes(bare(labelOf(link))))
  if (exact.length > 0 || isGuess) return exact
  if (mayHaveSubtitle) return links.filter((link) => wholes.includes(leadOf(link)))
  if (parentContains) return underParentWith(links, folded(parentContains))
  return links.filter((link) => parts.some((part) => labelOf(link).includes(part)))
}

function linksOf(page: ParsedPage, nodes: Node[]): string[] {
  return nodes.flatMap((node) => {
    const link = page.resolve(node.nodeType === 1 ? (node as Element).getAttribute('href') : node.nodeValue)
    return link && isWebLink(link) && URL.canParse(link) ? link : []
  })
}

export function readPage(fetched: FetchedDocument, finders: Finders): PageText {
  const html = decodeText(fetched.bytes, fetched.contentType)
  const page = parseHtml(html, fetched.url)
  const metadata = readMetadata(page, fetched.url)
  const [more = [], cited = []] = [finders.readMore, finders.sources].map((finder) =>
    finder ? find(page, finder) : [],
  )
  const next = finders.nextPage?.isGuess
    ? guessNextPage(page, fetched.url, finders.earlierPages ?? [], finders.nextPage.is ?? [])
    : find(page, finders.nextPage ?? {})
  const isAside = (node: Node): boolean => !/^(body|html)?$/.test((node as Element).closest(ASIDE)?.localName ?? '')
  let readMore = linksOf(page, finders.readMore?.isGuess ? more.filter((node) => !isAside(node)) : more)
  const nextPage = linksOf(page, next)
  const sources = linksOf(page, cited)

  const anchors = (nodes: Node[]): Element[] => (nodes as Element[]).filter(({ localName }) => localName === 'a')
  for (const link of anchors(more)) link.remove()
  for (const link of [...anchors(next), ...linksBack(page, finders.earlierPages?.[0])]) removeWithPager(link)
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
