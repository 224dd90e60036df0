import { collapse } from '../../feed/entry'
import { isTorrentLink } from '../row'
import { type Anchor, textOf } from './elements'
import { lineOf } from './lines'
import { isTitle } from './names'
import type { Linked, Titled } from './titles'

/** Whether the link leads to a part of the numbered page, as `?id=7&torrent=31` does of `?id=7`. */
const isPartOf = (page: string, link: string): boolean =>
  link.startsWith(page) && /^[&?/#]./.test(link.slice(page.length))

/** The link's words with those before it, such as an artist, and the plain text after it, such as a year. */
function groupTitle({ element }: Anchor): string {
  const line = lineOf(element, new Set())
  const end = line.indexOf(element) + (element.nextSibling?.nodeType === 3 ? 2 : 1)
  const words = line.slice(0, end).map(({ textContent }) => textContent)
  return collapse(words.join(''))
}

/**
 * Some sites name a work in one row, and list its torrents below with only their formats. Each of those gets the work's
 * name, and the work's own row goes.
 */
export function withEditions<Draft extends Linked & Titled>(drafts: Draft[]): Draft[] {
  const groups = new Set<Draft>()
  let above: { draft: Draft; pages: Anchor[] } | undefined
  const named = drafts.map((draft) => {
    if (!draft.anchors.some(({ link }) => isTorrentLink(link))) {
      const pages = draft.anchors.filter(({ link, element }) => /\d$/.test(link) && isTitle(textOf(element)))
      if (pages.length > 0) above = { draft, pages }
      return draft
    }
    for (const page of above?.pages ?? []) {
      const own = draft.anchors.find(
        ({ link, element }) => isPartOf(page.link, link) && !isTorrentLink(link) && isTitle(textOf(element)),
      )
      if (!above || !own) continue
      groups.add(above.draft)
      const words = textOf(own.element)
      const isWhole = words.replace(/[._]/g, ' ').includes(textOf(page.element))
      const title = isWhole ? words : `${groupTitle(page)} ${words}`
      return { ...draft, title, link: own.link, node: own.element, isInColumn: true }
    }
    return draft
  })
  return named.filter((draft) => !groups.has(draft))
}
