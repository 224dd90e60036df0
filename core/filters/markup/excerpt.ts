import type { FilterParameters } from '../../../shared/model/pipe-filter'
import { InputError } from '../../../shared/util/errors'
import { htmlOfConstruct, toXhtml } from './xhtml'
import { childNamed, childrenOf, isText, NAMESPACES, parseXml, remove, unwrap, xhtmlElements } from './xml'

export function wholeNumber(name: string, written: string): number {
  if (!/^\s*\d+\s*$/.test(written)) throw new InputError(`${name} must be a whole number, not “${written}”`)
  return Number(written)
}

function isInLink({ parentNode }: Node): boolean {
  return parentNode !== null && ((parentNode as Element).localName === 'a' || isInLink(parentNode))
}

/** An image becomes a link to itself, or only its label where it is in a link already. */
function omitImage(image: Element): void {
  const document = image.ownerDocument
  const label = document.createTextNode(image.getAttribute('alt') || '<img>')
  const link = document.createElementNS(NAMESPACES.xhtml, 'a')
  link.setAttribute('href', image.getAttribute('src') ?? '')
  link.appendChild(label)
  image.parentNode?.replaceChild(isInLink(image) ? label : link, image)
}

/** Cuts the text at a word, and removes all that follows. Gives the room that is left, or -1 once it has cut. */
function shorten(node: Node, room: number, width: number): number {
  if (isText(node)) {
    const letters = [...node.data.replace(/\s+/g, ' ')]
    if (letters.length <= room) return room - letters.length
    if (!letters.slice(room).join('').trim()) return 0
    const space = letters.lastIndexOf(' ', room)
    // Some scripts have no spaces to cut at.
    const end = space >= 0 ? space : room === width ? room : 0
    node.textContent = `${letters.slice(0, end).join('')} …`
    return -1
  }
  let left = room
  for (const child of Array.from(node.childNodes)) {
    if (left < 0) remove(child)
    else left = shorten(child, left, width)
  }
  return left
}

export function addExcerpt(document: Document, parameters: FilterParameters): void {
  const { width = '500', omit = '', target = 'planet:excerpt' } = parameters
  const room = wholeNumber('width', width)
  const [, prefix = 'atom', name = ''] = /^(?:(atom|planet):)?([a-z][\w-]*)$/i.exec(target.trim()) ?? []
  if (!name) throw new InputError(`target must be like planet:excerpt or atom:summary, not “${target}”`)
  const entry = document.documentElement
  const original = childNamed(entry, 'summary') ?? childNamed(entry, 'content')
  if (!original) return

  const copy = parseXml(`<div xmlns="${NAMESPACES.xhtml}">${toXhtml(htmlOfConstruct(original))}</div>`).documentElement
  const omitted = new Set(omit.split(/[\s,]+/))
  for (const element of xhtmlElements(copy).filter(({ localName }) => omitted.has(localName))) {
    if (element.localName === 'img') omitImage(element)
    else unwrap(element)
  }
  shorten(copy, room, room)

  const namespace = prefix === 'planet' ? NAMESPACES.planet : NAMESPACES.atom
  const excerpt = document.createElementNS(namespace, prefix === 'planet' ? `planet:${name}` : name)
  if (childrenOf(copy).length > 0) {
    excerpt.setAttribute('type', 'xhtml')
    excerpt.appendChild(document.importNode(copy, true))
  } else excerpt.textContent = copy.textContent
  const replaced = childNamed(entry, name)
  if (replaced?.namespaceURI === namespace) entry.replaceChild(excerpt, replaced)
  else entry.appendChild(excerpt)
}
