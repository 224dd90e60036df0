const TRACKING_KEY = /^(utm_\w+|source|ref)$/i
const PAGE_KEY = /^(page|pg|pn|paged|pagenum|page_no|seite|start)$/i
const SUFFIX = /(?<=[^/])([-_/]p(?:age)?[-_/]?|[-_/])([1-9]\d?)$/

interface Numbered {
  /** The address without its number. */
  base: string
  number: number
  /** What stands before the number: "page", or else a sign that an article's own number could follow too. */
  mark: string
}

function partsOf(link: string): { path: string; query: URLSearchParams } {
  const { pathname, searchParams: query } = new URL(link)
  for (const key of [...query.keys()]) if (TRACKING_KEY.test(key)) query.delete(key)
  query.sort()
  return { path: pathname.replace(/\.\w{3,5}$|\/$/, ''), query }
}

function wholeOf(link: string): string {
  const { path, query } = partsOf(link)
  return `${path}?${query}`
}

function numberedOf(link: string): Numbered | null {
  const { path, query } = partsOf(link)
  const keys = [...query.keys()].filter((key) => /^\d+$/.test(query.get(key) ?? ''))
  const key = keys.find((one) => PAGE_KEY.test(one)) ?? keys.find((one) => one === 'p')
  if (key) {
    const number = Number(query.get(key))
    query.delete(key)
    return { base: `${path}?${query}`, number, mark: key === 'p' ? '=' : 'page' }
  }
  const [suffix, mark = '', digits] = SUFFIX.exec(path) ?? []
  if (!suffix) return null
  const base = `${path.slice(0, -suffix.length)}?${query}`
  return { base, number: Number(digits), mark: mark.includes('p') ? 'page' : mark }
}

/** True if `link` is `first`, with or without a page number. */
export function isPageOf(link: string, first: string): boolean {
  return [wholeOf(link), numberedOf(link)?.base].includes(wholeOf(first))
}

/**
 * The page number of `link`, if its address makes it a later page of the article that began at `first` and has reached
 * `current`. `isInPager` says that a link with a number for its text leads there.
 */
export function laterPageNumber(link: string, current: string, first: string, isInPager: boolean): number | null {
  const [next, here, start] = [link, current, first].map(numberedOf)
  if (!next) return null
  const { base, number, mark } = next
  const extendsFirst = base === wholeOf(first)
  if (!extendsFirst && base !== here?.base && base !== wholeOf(current)) return null
  const reached = here?.base === base ? here.number : null
  if (mark === 'page') return number > (reached ?? 0) ? number : null
  if (number !== (reached ?? 1) + 1) return null
  // "/notes-2" is as often a second article of that name, and "/posts/13" the one after "/posts/12".
  if (extendsFirst) return isInPager || mark !== '-' ? number : null
  const namesArticle = mark !== '-' && /-|\d{3}/.test(base.slice(base.lastIndexOf('/')))
  return start?.number === 1 && (isInPager || namesArticle) ? number : null
}
