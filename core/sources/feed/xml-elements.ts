import { XMLParser } from 'fast-xml-parser'
import { remember } from '../../../shared/util/collections'
import { decodeEntities } from '../../platform/markup/html-text'
import { repairContent } from '../../platform/markup/xml-repair'

/** `core` is the feed format's own vocabulary, under whatever prefix. */
export type Vocabulary = 'core' | 'dc' | 'content' | 'media' | 'other'

interface Name {
  vocabulary: Vocabulary
  /** Without its prefix, in lower case. */
  name: string
  /** The vocabulary and the name, as in `dc:title`. */
  qualified: string
}

export interface XmlElement extends Name {
  /** By lower-case name without the prefix, still escaped. */
  attributes: Record<string, string | undefined>
  /** The content as written. */
  inner: string
}

const BATCH = 50
const KNOWN_NAMESPACES: [RegExp, Vocabulary][] = [
  [/w3\.org\/2005\/atom|purl\.org\/atom|purl\.org\/rss\/1\.[01]\/?$|userland\.com\/rss|netscape\.com\/rdf/i, 'core'],
  [/purl\.org\/dc\//i, 'dc'],
  [/modules\/content/i, 'content'],
  [/yahoo\.com\/mrss/i, 'media'],
]
const USUAL_PREFIXES: [string, Vocabulary][] = [
  ['', 'core'],
  ['atom', 'core'],
  ['dc', 'dc'],
  ['dcterms', 'dc'],
  ['content', 'content'],
  ['media', 'media'],
]

const RESERVED = new Set(['__proto__', 'constructor', 'prototype'])

// Children stay unparsed: that is much faster, and markup inside a field stays that field's text.
const parser = new XMLParser({
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  parseTagValue: false,
  processEntities: false,
  jPath: false,
  stopNodes: ['parent.*'],
  transformTagName: (name) => (RESERVED.has(name) ? `x-${name}` : name),
})

type ParsedNode = Record<string, { '#text'?: string }[]> & { ':@'?: Record<string, string> }

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1).toLowerCase()
}

/** Reads elements with the namespace prefixes that one document declares. */
export class XmlReader {
  readonly #names = new Map<string, Name>()
  readonly #prefixes = new Map(USUAL_PREFIXES)

  constructor(document: string) {
    for (const [, prefix = '', uri = ''] of document.matchAll(/xmlns:([\w.-]{1,64})\s*=\s*["']([^"'<>]*)/g)) {
      const known = KNOWN_NAMESPACES.find(([pattern]) => pattern.test(uri))
      if (known) this.#prefixes.set(prefix, known[1])
    }
  }

  /** All that the document as a whole decides about how an element reads. */
  get context(): string {
    return String([...this.#prefixes])
  }

  vocabularyOf(name: string): Vocabulary {
    return this.#prefixes.get(name.slice(0, Math.max(name.indexOf(':'), 0))) ?? 'other'
  }

  children(content: string): XmlElement[] {
    return this.#childrenOfEach([content])[0] ?? []
  }

  /** Gives `read` each content's children. They are parsed in batches, which are garbage before V8 would move them. */
  readEach<Result>(contents: string[], read: (children: XmlElement[], index: number) => Result): Result[] {
    const results: Result[] = []
    for (let start = 0; start < contents.length; start += BATCH)
      for (const children of this.#childrenOfEach(contents.slice(start, start + BATCH)))
        results.push(read(children, results.length))
    return results
  }

  /** Each content is repaired apart from the others; parsing them in one go is then safe, and much faster. */
  #childrenOfEach(contents: string[]): XmlElement[][] {
    const xml = contents.map((content) => `<parent>${repairContent(content)}</parent>`).join('')
    return (parser.parse(xml) as { parent: ParsedNode[] }[]).map(({ parent }) => {
      const elements: XmlElement[] = []
      for (const node of parent) {
        const written = Object.keys(node).find((key) => key !== ':@')
        if (!written || written === '#text') continue
        const attributes: XmlElement['attributes'] = {}
        for (const key in node[':@']) attributes[localName(key.slice(1))] = node[':@'][key]
        const { vocabulary, name, qualified } = remember(this.#names, written, () => this.#nameOf(written))
        elements.push({ vocabulary, name, qualified, attributes, inner: node[written]?.[0]?.['#text'] ?? '' })
      }
      return elements
    })
  }

  #nameOf(written: string): Name {
    const [vocabulary, name] = [this.vocabularyOf(written), localName(written)]
    return { vocabulary, name, qualified: `${vocabulary}:${name}` }
  }
}

/** An element's text: CDATA as it stands, the rest unescaped. */
export function textOf({ inner }: XmlElement): string {
  if (!inner.includes('<![CDATA[')) return decodeEntities(inner).trim()
  const pieces = inner.split(/<!\[CDATA\[(.*?)\]\]>/s)
  return pieces
    .map((piece, index) => (index % 2 ? piece : decodeEntities(piece)))
    .join('')
    .trim()
}

export function attributeOf(element: XmlElement | undefined, name: string): string {
  return decodeEntities(element?.attributes[name] ?? '').trim()
}
