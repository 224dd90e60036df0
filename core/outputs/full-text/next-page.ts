import { remember } from '../../../shared/util/collections'
import { isWebLink } from '../../../shared/util/magnet'
import type { ParsedPage } from '../../platform/markup/dom'
import { bare, labelOf, leadOf } from './link-labels'
import { isPageOf, laterPageNumber } from './page-numbers'

// For worker threads only.

const SAYS_PAGE = /page|ページ|页|頁|seite|página/
const PAGE_LABEL = /^(?:(?:page|seite|página) ?|第)?(\d{1,3})(?: ?(?:ページ|页|頁))?$/
const OTHER_PART = /(?:^|[-_])(?:comments?|commentlist|disqus|replies|responses|related|sidebar)(?:$|[-_])/
/** Classes such as "has-comments" and "comments-open" describe the article itself. */
const DESCRIBES_ARTICLE = /^(?:has|with|no|tag|category|layout)[-_]|[-_](?:open|closed|enabled|disabled)$/
const COMMENTS_ADDRESS = /comment-page-\d|\/comments(?:[/?]|$)|[?&](?:cpage|comments?[-_]?page)=|#comment/i
const PAGER_TEXT = /^(?:pages?|seiten?|páginas?|ページ|previous|prev|next|first|last|of|[^\p{L}])*$/u
const MAX_PAGER_CHARACTERS = 200

const numberIn = (label: string): number => Number(PAGE_LABEL.exec(label)?.[1])
const isRelNext = (link: Element): boolean => /(^|\s)next(\s|$)/i.test(link.getAttribute('rel') ?? '')

/** The link with the numbers and words such as "Pages:" around it, or else the link alone. */
function pagerOf(link: Element): Element {
  let pager = link
  for (let around = link.parentElement; around && around.localName !== 'body'; around = around.parentElement) {
    const text = around.childNodes.length > MAX_PAGER_CHARACTERS ? null : labelOf(around)
    if (text === null || text.length > MAX_PAGER_CHARACTERS || !PAGER_TEXT.test(text.replace(labelOf(link), ''))) break
    pager = around
  }
  return pager
}

const isAmongPages = (link: Element): boolean => SAYS_PAGE.test(labelOf(pagerOf(link)))

/** Tells whether an element is in the comments, a sidebar or a list of other articles. */
function outsideArticleTest(document: Document): (element: Element | null) => boolean {
  const known = new Map<Element, boolean>()
  for (let around = document.querySelector('h1')?.parentElement; around; around = around.parentElement)
    known.set(around, false)
  const isOtherPart = (element: Element): boolean =>
    element.localName === 'aside' ||
    `${element.getAttribute('id') ?? ''} ${element.getAttribute('class') ?? ''}`
      .toLowerCase()
      .split(/\s+/)
      .some((name) => OTHER_PART.test(name) && !DESCRIBES_ARTICLE.test(name))
  const isOutside = (element: Element | null): boolean =>
    element !== null &&
    !/^(main|body|html)$/.test(element.localName) &&
    remember(known, element, () => isOtherPart(element) || isOutside(element.parentElement))
  return isOutside
}

/**
 * The links that lead on to the article's next page, the likeliest first. One that says "page" is believed, and so is
 * the next number of "Pages: 1 2 3". A bare "Next", `rel="next"` or number is as often the next article, so its address
 * must be that of a later page.
 */
export function guessNextPage(page: ParsedPage, current: string, earlier: string[], usualTexts: string[]): Element[] {
  const isOutside = outsideArticleTest(page.document)
  const all = Array.from(page.document.querySelectorAll('a[href], link[rel][href]')).flatMap((element) => {
    const url = page.resolve(element.getAttribute('href'))
    if (!url || !isWebLink(url) || !URL.canParse(url)) return []
    const label = bare(labelOf(element))
    const isNumber = numberIn(label) > 1
    const isForComments = COMMENTS_ADDRESS.test(url) && !COMMENTS_ADDRESS.test(current)
    return { element, url, place: url.split('#')[0], label, isNumber, isElsewhere: isForComments || isOutside(element) }
  })
  // The head's rel="next" may only repeat the link that turns the pages of the comments.
  const elsewhere = new Set(all.flatMap(({ place, isElsewhere }) => (isElsewhere ? place : [])))
  const links = all.filter(
    ({ element, place, isElsewhere }) => !isElsewhere && (element.localName === 'a' || !elsewhere.has(place)),
  )
  const inPager = new Set(links.flatMap(({ place, isNumber }) => (isNumber ? place : [])))
  const calledNext = new Set(links.flatMap(({ place, element }) => (isRelNext(element) ? place : [])))

  const ranked = links.flatMap(({ element, url, place, label, isNumber }) => {
    const text = [label, leadOf(element)].find((one) => usualTexts.includes(one))
    const saysPage = text !== undefined && SAYS_PAGE.test(text)
    if (!text && !isNumber && !isRelNext(element)) return []
    const isNextInPager =
      isNumber && numberIn(label) === earlier.length + 2 && (calledNext.has(place) || isAmongPages(element))
    const rank =
      saysPage || isNextInPager ? 0 : laterPageNumber(url, current, earlier[0] ?? current, inPager.has(place))
    return rank === null ? [] : { element, rank }
  })
  return ranked.sort((a, b) => a.rank - b.rank).map(({ element }) => element)
}

/** A later page's "1", by which the pager of the last page is found. */
export function linksBack({ document, resolve }: ParsedPage, first?: string): Element[] {
  if (!first) return []
  return Array.from(document.querySelectorAll('a[href]')).filter((link) => {
    const url = numberIn(bare(labelOf(link))) === 1 && resolve(link.getAttribute('href'))
    return url && URL.canParse(url) && isPageOf(url, first)
  })
}

/** Takes a link out of the text, with the "Pages: 1 2 3" that it stands in. */
export function removeWithPager(link: Element): void {
  pagerOf(link).remove()
}
