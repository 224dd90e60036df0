import xpath from 'xpath'
import type { FilterParameters } from '../../../shared/model/pipe-filter'
import { compilePcre } from '../../../shared/regex/pcre'
import { InputError, messageOf } from '../../../shared/util/errors'
import { isElement, isText, NAMESPACES } from './xml'

const UNSEARCHED = /^(id|source|updated|published|link)$/
const SPOKEN_ATTRIBUTES = ['alt', 'title', 'label', 'term']

interface Evaluator {
  parse(expression: string): { evaluateBoolean(options: { node: Node; namespaces: object }): boolean }
}

/** Every `require` must match, and no `exclude` may. All are tried, so that an invalid one is always reported. */
function passes({ require = '', exclude = '' }: FilterParameters, matches: (expression: string) => boolean): boolean {
  const test = (expression: string): boolean => {
    try {
      return matches(expression)
    } catch (error) {
      throw new InputError(`“${expression}” does not read: ${messageOf(error)}`)
    }
  }
  const results = (lines: string): boolean[] => lines.split('\n').flatMap((line) => (line.trim() ? test(line) : []))
  const [required, excluded] = [results(require), results(exclude)]
  return !required.includes(false) && !excluded.includes(true)
}

function flatten(node: Node): string {
  if (isText(node)) return node.data
  if (!isElement(node)) return ''
  // A hash or a size would match numbers by chance.
  if (node.namespaceURI === NAMESPACES.torrent || UNSEARCHED.test(node.localName)) return ' '
  const spoken = SPOKEN_ATTRIBUTES.map((name) => node.getAttribute(name)).find(Boolean) ?? ''
  return ` ${spoken} ${Array.from(node.childNodes, flatten).join('')} `
}

export function passesRegexps(document: Document, parameters: FilterParameters): boolean {
  const text = flatten(document.documentElement).replace(/\s+/g, ' ')
  return passes(parameters, (expression) => {
    const pattern = compilePcre(expression)
    return pattern.test(text) || pattern.test(text.trim())
  })
}

export function passesXPaths(document: Document, parameters: FilterParameters): boolean {
  return passes(parameters, (expression) =>
    (xpath as unknown as Evaluator).parse(expression).evaluateBoolean({ node: document, namespaces: NAMESPACES }),
  )
}
