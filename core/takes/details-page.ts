import { unescape as percentDecode } from 'node:querystring'
import { looksLikeRelease } from '../../shared/release/looks-like'
import { infoHashOfMagnet, isMagnet, magnetParameters, v2HashOfMagnet } from '../../shared/util/magnet'
import type { FetchedDocument } from '../platform/fetch/document'
import { type ParsedPage, parsePage } from '../platform/markup/dom'
import { collapse } from '../sources/feed/entry'
import { isDownloadLink, namesTorrentFile } from '../sources/feed/link-kinds'
import { type Likeness, likeness } from './same-release'

// For worker threads only.

export interface Wanted {
  title: string
  link: string
}

/** With neither link, `offered` says how many torrents were passed over. */
export interface Choice {
  file: string | null
  magnet: string | null
  /** The page itself says that they are this article's. */
  isPlain: boolean
  offered: number
}

interface Offer {
  link: string
  /** Equal for two links to one torrent. */
  key: string
  likeness: Likeness
}

const MAX_OFFERS = 2000
const MAX_NAME_LENGTH = 300
const ASIDE_TAG = /^(aside|nav|footer)$/
const ASIDE_NAME =
  /(?<!(?:has|with|no)[-_])(?:side-?bar|related|similar|recommend|popular|latest|recent|trending|comment|widget)/i

const hashOf = (link: string): string | null => infoHashOfMagnet(link) ?? v2HashOfMagnet(link)

function ancestorsOf(element: Element): Element[] {
  const all: Element[] = []
  for (let at: Element | null = element; at && at.localName !== 'body'; at = at.parentElement) all.push(at)
  return all
}

function isAside(element: Element): boolean {
  return ancestorsOf(element).some(
    (at) => ASIDE_TAG.test(at.localName) || ASIDE_NAME.test(`${at.id} ${at.getAttribute('class')}`),
  )
}

function nameIn(link: string): string {
  if (isMagnet(link)) return magnetParameters(link).get('dn') ?? ''
  return percentDecode(/([^/=?&]+)\.torrent(?:$|[/?&;#])/i.exec(link.slice(0, 2000))?.[1] ?? '').replaceAll('+', ' ')
}

/** The number by which the site knows a torrent, as in details.php?id=12 and /download/12. */
function idIn(link: string): string | undefined {
  const path = link.replace(/^\w+:\/\/[^/]*/, '')
  return (/[?&](?:id|tid|torrentid|t)=(\d+)(?:&|$)/i.exec(path) ?? /\/(\d+)(?:\.torrent)?(?:[/?]|$)/.exec(path))?.[1]
}

/** The texts around a link that are a release's name, from the nearest element that has any. */
function namesAround(anchor: Element): string[] {
  for (const at of ancestorsOf(anchor).slice(0, 3)) {
    if (at.childNodes.length > 30) break
    const texts = [at.getAttribute('title'), ...Array.from(at.childNodes, (node) => node.textContent)]
    const names = texts.map((text) => collapse(text ?? '')).filter((text) => text.length < MAX_NAME_LENGTH)
    if (names.some(looksLikeRelease)) return names.filter(looksLikeRelease)
  }
  return []
}

function judge(link: string, element: Element, wanted: Wanted): Likeness {
  const [hash, id] = [hashOf(link), isMagnet(link) ? undefined : idIn(link)]
  if (hash && wanted.link.toLowerCase().includes(hash)) return 'same'
  const named = likeness(wanted.title, nameIn(link).slice(0, MAX_NAME_LENGTH))
  if (named === 'same' || (id && id === idIn(wanted.link) && named !== 'other')) return 'same'
  if (named === 'other' || isAside(element)) return 'other'
  if (named === 'alike') return named
  const around = new Set(namesAround(element).map((name) => likeness(wanted.title, name)))
  if (around.size === 1) return [...around][0] as Likeness
  return around.has('other') && !around.has('same') ? 'other' : 'silent'
}

function linksOn({ document, resolve }: ParsedPage): [string, Element][] {
  const anchors = Array.from(document.querySelectorAll('a[href]')).flatMap((anchor): [string, Element][] => {
    const link = resolve(anchor.getAttribute('href'))?.replace(/^(http[^#]*)#.*/s, '$1') ?? ''
    const label = `${anchor.textContent} ${anchor.getAttribute('title')} ${anchor.getAttribute('type')}`
    const isFile = namesTorrentFile(link) || (isDownloadLink(link) && !/subtitle|\bnfo\b|\bsrt\b|\bapp\b/i.test(label))
    return (isMagnet(link) ? hashOf(link) : isFile) ? [[link, anchor]] : []
  })
  const written = Array.from(document.querySelectorAll('input[value], textarea, code, pre, p')).flatMap((element) => {
    const [magnet] = /magnet:\?[^\s"<>]+/i.exec(element.getAttribute('value') ?? element.textContent ?? '') ?? []
    const isLinked = element.querySelector('a[href^="magnet:"]')
    return magnet && hashOf(magnet) && !isLinked ? [[magnet, element] as [string, Element]] : []
  })
  return [...anchors, ...written]
}

/** The article's own torrent among those that its page links to. When in doubt, none. */
export function chooseTorrent(fetched: FetchedDocument, wanted: Wanted): Choice {
  const links = linksOn(parsePage(fetched))
  const none = {
    file: null,
    magnet: null,
    isPlain: false,
    offered: new Set(links.map(([link]) => hashOf(link) ?? link)).size,
  }
  if (links.length > MAX_OFFERS) return none
  const manualAdds = links.map(
    ([link, element]): Offer => ({ link, key: hashOf(link) ?? link, likeness: judge(link, element, wanted) }),
  )
  const foreign = new Set(manualAdds.flatMap(({ key, likeness }) => (likeness === 'other' ? key : [])))
  for (const level of ['same', 'alike', 'silent']) {
    const found = manualAdds.filter(
      ({ key, likeness }) => likeness === level && (level !== 'silent' || !foreign.has(key)),
    )
    if (found.length === 0) continue
    const [file = null, magnet = null] = [false, true].map((wantsMagnet) => {
      const ofKind = found.filter(({ link }) => isMagnet(link) === wantsMagnet)
      const isOne = new Set(ofKind.map(({ key }) => key)).size === 1
      // Several files under the article's very name are mirrors.
      return isOne || (level === 'same' && !wantsMagnet) ? ofKind[0]?.link : undefined
    })
    const hasRivals = found.some(({ link }) => (isMagnet(link) ? !magnet : !file && level === 'silent'))
    return hasRivals && !(level === 'same' && file) ? none : { ...none, file, magnet, isPlain: level !== 'silent' }
  }
  return none
}
