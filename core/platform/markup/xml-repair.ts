import { WeirError } from '../../../shared/util/errors'

export const MAX_NESTING = 1000

const MARKUP = /<!\[CDATA\[|<!--|<(\/?)([\p{L}_][\p{L}\d_:.-]*)(\s(?:[^<>"']|"[^"<]*"|'[^'<]*')*?)?(\/?)>|</gu
const NEVER_CLOSED = /^(br|hr|img|p|li)$/i

/** Finds where CDATA sections and comments end, without searching twice for an end that is not there. */
export class Sections {
  readonly #xml: string
  readonly #missing = new Set<string>()

  constructor(xml: string) {
    this.#xml = xml
  }

  /** The index after the section that `opener` starts at `index`; -1 if it never ends. */
  endOf(opener: string, index: number): number {
    const closer = opener === '<!--' ? '-->' : ']]>'
    const end = this.#missing.has(closer) ? -1 : this.#xml.indexOf(closer, index + opener.length)
    if (end < 0) this.#missing.add(closer)
    return end < 0 ? -1 : end + closer.length
  }
}

/**
 * Makes an element's content safe for a strict parser: a stray `<` becomes text, comments go, and a child that is
 * never closed ends where the next tag starts.
 */
export function repairContent(xml: string): string {
  const sections = new Sections(xml)
  const parts: string[] = []
  const open: { name: string; part: number }[] = []
  /** The parts that are HTML's unpaired tags, which are safe only inside an element that closes. */
  const loose: number[] = []
  const markup = new RegExp(MARKUP)
  let position = 0

  for (let match = markup.exec(xml); match; match = markup.exec(xml)) {
    const [token, closing, name, , selfClosing] = match
    // A tag's text goes into the same part as the tag, which is where a missing end tag belongs.
    const text = xml.slice(position, match.index)
    if (parts.length > 0) parts[parts.length - 1] += text
    else parts.push(text)
    position = markup.lastIndex

    if (name === undefined) {
      const end = token === '<' ? -1 : sections.endOf(token, match.index)
      if (end >= 0) position = markup.lastIndex = end
      const kept = token === '<' ? '&lt;' : token === '<!--' || end < 0 ? '' : xml.slice(match.index, end)
      parts[parts.length - 1] += kept
    } else if (NEVER_CLOSED.test(name)) {
      loose.push(parts.push(token) - 1)
    } else if (closing) {
      const depth = open.findLastIndex((element) => element.name.toLowerCase() === name.toLowerCase())
      const element = open[depth]
      if (!element) continue
      while ((loose.at(-1) ?? -1) > element.part) loose.pop()
      parts.push(open.splice(depth).reduce((tags, inner) => `</${inner.name}>${tags}`, ''))
    } else {
      if (!selfClosing) open.push({ name, part: parts.length })
      if (open.length > MAX_NESTING) throw new WeirError(`elements are nested more than ${MAX_NESTING} deep`)
      parts.push(token)
    }
  }
  parts.push(xml.slice(position))
  for (const part of loose) parts[part] = ''
  for (const { name, part } of open) parts[part] += `</${name}>`
  return parts.join('')
}
