import { WeirError } from '../../../shared/util/errors'
import { Sections } from '../../platform/markup/xml-repair'
import type { XmlReader } from './xml-elements'

export const MAX_ITEMS = 100_000

export interface SplitFeed {
  /** The document without its items. */
  shell: string
  /** Each item's start tag and content. */
  items: { tag: string; content: string }[]
}

/** A section that runs over an item's end and into another section was never closed. */
function swallowsItems(section: string): boolean {
  return section.includes('<![CDATA[', 1) && /<\/(?:[\w.-]+:)?(?:item|entry)>/i.test(section)
}

/** Cuts the items out before anything is parsed, so that a fault in one cannot reach the others. */
export function splitItems(xml: string, itemName: 'item' | 'entry', reader: XmlReader): SplitFeed {
  const marks = new RegExp(`<!\\[CDATA\\[|<!--|<(/?)((?:[\\w.-]+:)?${itemName})(?:\\s[^<>]*)?/?>`, 'gi')
  const sections = new Sections(xml)
  const split: SplitFeed = { shell: '', items: [] }
  let openTag: string | null = null
  let position = 0
  let unclosedUpTo = 0

  const cut = (end: number): void => {
    const content = xml.slice(position, end)
    if (openTag) split.items.push({ tag: openTag, content })
    else split.shell += content
    if (split.items.length > MAX_ITEMS) throw new WeirError(`the feed has more than ${MAX_ITEMS} items`)
  }

  for (let match = marks.exec(xml); match; match = marks.exec(xml)) {
    const [token, closing, name] = match
    if (name === undefined) {
      if (match.index < unclosedUpTo) continue
      const end = sections.endOf(token, match.index)
      if (end < 0) continue
      const isUnclosed = token !== '<!--' && swallowsItems(xml.slice(match.index, end))
      if (isUnclosed) unclosedUpTo = xml.lastIndexOf('<![CDATA[', end - 1)
      else marks.lastIndex = end
    } else if (reader.vocabularyOf(name) === 'core') {
      cut(match.index)
      position = marks.lastIndex
      openTag = closing || token.endsWith('/>') ? null : token
    }
  }

  const ending = openTag ? xml.slice(position).search(/<\/(?:[\w.-]+:)?(?:channel|feed|rdf)\s*>/i) : -1
  if (ending >= 0) {
    cut(position + ending)
    position += ending
    openTag = null
  }
  cut(xml.length)
  return split
}
