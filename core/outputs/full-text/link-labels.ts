export const folded = (text: string | null): string =>
  (text ?? '').normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase()

export const labelOf = (link: Element): string =>
  folded(link.textContent) || folded(link.querySelector('img')?.getAttribute('alt') ?? link.getAttribute('aria-label'))

/** The text without the arrows or dots around it. */
export function bare(text: string): string {
  return /[\p{L}\p{N}](?:.*[\p{L}\p{N}])?/u.exec(text)?.[0] ?? text
}

/** The words before a link's subtitle, such as "next page" in "Next page: What came after". */
export function leadOf(link: Element): string {
  const label = bare(labelOf(link))
  const [beforeSign = ''] = label.split(/[:|(»›→>–—「【]| - /, 1)
  const firstPart = bare(folded(link.firstChild?.textContent ?? null))
  // A subtitle in an element of its own needs no sign before it.
  return beforeSign === label && firstPart && link.childNodes.length > 1 ? firstPart : bare(beforeSign)
}
