import { createDocument } from '@mixmark-io/domino'
import { Parser } from 'htmlparser2'
import xpath from 'xpath'
import { InputError, WeirError } from '../../../shared/util/errors'
import type { FetchedDocument } from '../fetch/document'
import { decodeText } from '../storage/read-input'
import { resolveLink } from './links'
import { MAX_NESTING } from './xml-repair'

// The DOM is large and parses untrusted pages, so only worker threads use it, and they import it on first use.

const MAX_ELEMENTS = 200_000

export interface ParsedPage {
  document: Document
  /** A link as the page writes it, made absolute; null unless it is http, https or a magnet. */
  resolve(written: string | null): string | null
}

interface Evaluator {
  parse(expression: string): { select(options: { node: Node; isHtml: boolean }): Node[] }
}

/** Building a tree costs the square of its depth, so its size is looked at first. */
function refuseHuge(html: string): void {
  let [depth, elements] = [0, 0]
  new Parser({
    onopentagname() {
      if (++depth > MAX_NESTING) throw new WeirError(`the page’s elements are nested more than ${MAX_NESTING} deep`)
      if (++elements > MAX_ELEMENTS) throw new WeirError(`the page has more than ${MAX_ELEMENTS} elements`)
    },
    onclosetag: () => depth--,
  }).end(html)
}

/** A page as a browser would build it. Its scripts never run. */
export function parseHtml(html: string, url: string): ParsedPage {
  refuseHuge(html)
  const document = createDocument(html, true)
  const base = resolveLink(document.querySelector('base[href]')?.getAttribute('href') ?? '', url) ?? url
  return { document, resolve: (written) => resolveLink(written ?? '', base) }
}

export function parsePage({ bytes, contentType, url }: FetchedDocument): ParsedPage {
  return parseHtml(decodeText(bytes, contentType), url)
}

export function selectByXPath(within: Node, expression: string): Node[] {
  try {
    return (xpath as unknown as Evaluator).parse(expression).select({ node: within, isHtml: true })
  } catch {
    throw new InputError(`“${expression}” is not an XPath expression that selects nodes`)
  }
}

/** XPath if it starts as a path does, and otherwise a CSS selector. */
export function select(within: Document | Element, selector: string): Node[] {
  if (/^\s*(\(*\.{0,2}\/|@|\.\.?\s*$)/.test(selector)) return selectByXPath(within, selector)
  try {
    return Array.from(within.querySelectorAll(selector))
  } catch {
    throw new InputError(`“${selector}” is not a CSS selector`)
  }
}
