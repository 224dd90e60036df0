import { unescape as percentDecode } from 'node:querystring'
import { isMagnet, magnetParameters } from '../../../../shared/util/magnet'
import { parseDate } from '../../feed/dates'
import { namesTorrentFile } from '../../feed/link-kinds'
import { type Anchor, CUT_SHORT, textOf, wordsOf } from './elements'

const LABEL_WORDS =
  /\b(?:download|dl|get|torrent|magnet|link|file|here|click|now|this|the|read|more|continue|reading|details?|view|info|comments?|size|seed(?:er)?s?|leech(?:er)?s?|[kmgt]i?b|ago|via|using|direct|mirror)\b|télécharger|herunterladen|descargar|скачать|下载|下載|磁力链接|磁力|种子|ダウンロード|\P{L}/giu
const PARENT_FOLDER = /^\W{0,3}(?:\.\.|(?:to |up to )?(?:parent|higher level) (?:directory|folder)|go up|up)\W{0,3}$/i
const MIN_CUT_LETTERS = 8

/** More than an icon, a figure or a word such as "Download". */
export function isTitle(text: string): boolean {
  const letters = text.replace(LABEL_WORDS, '').length
  return letters > 1 && (letters > 'september'.length || parseDate(text) === null || /^\p{L}+[._]/u.test(text))
}

export function longest<Value>(values: Value[], wordsIn: (value: Value) => string): Value | undefined {
  return values.filter((value) => isTitle(wordsIn(value))).sort((a, b) => wordsIn(b).length - wordsIn(a).length)[0]
}

export function nameInTorrentLink(link: string): string {
  if (isMagnet(link)) return magnetParameters(link).get('dn') ?? ''
  return namesTorrentFile(link) ? percentDecode(/[/=?]([^/=?]*)\.torrent/i.exec(link)?.[1] ?? '') : ''
}

/** The name of the file or folder that the link leads to, if its words are that name or the start of it. */
export function fileNameOf({ element, link }: Anchor): string | null {
  const [, last = '', slash = ''] = link.includes('?') ? [] : (/\/([^/]+)(\/?)$/.exec(link) ?? [])
  const [name, text] = [percentDecode(last), textOf(element)]
  if (!name || !text) return null
  if (text === name || text === `${name}/`) return text
  // A server that counts bytes may cut a name within a character.
  const start = text.replace(CUT_SHORT, '').replace(/\ufffd+$/, '')
  return start && start !== text && name.startsWith(start) ? name + slash : null
}

/** A name that is cut short, with its rest from a part of an address that spells it with hyphens. */
function completedBy(link: string, cut: string): string | null {
  const start = cut.replace(CUT_SHORT, '')
  const letters = start.toLowerCase().match(/[\p{L}\d]/gu) ?? []
  for (const part of letters.length < MIN_CUT_LETTERS ? [] : link.split(/[/?&=]/)) {
    const slug = percentDecode(part).replace(/(?:-torrent)?(?:-\d{5,})?(?:\.html?|\.torrent)?$/, '')
    const spelt = [...slug.toLowerCase().matchAll(/[\p{L}\d]/gu)]
    if (spelt.length > letters.length && letters.every((letter, at) => letter === spelt[at]?.[0])) {
      const rest = slug.slice((spelt[letters.length - 1]?.index ?? 0) + 1)
      return start.replace(/[ ._-]$/, '') + rest.replace(/[-+_]/g, start.includes(' ') ? ' ' : '.')
    }
  }
  return null
}

/** A link's words, completed from its tooltip, its address or the row's torrent where they are cut short. */
export function wholeName(anchor: Anchor, torrents: string[]): string {
  const words = (fileNameOf(anchor) ?? wordsOf(anchor.element)).replace(/\.torrent$/i, '')
  if (!CUT_SHORT.test(words)) return words
  // A file that is named by its hash has no better name.
  const names = torrents.map(nameInTorrentLink).filter((name) => !/^[\da-f]{40}$/i.test(name))
  return (
    longest(names, String) ?? [...torrents, anchor.link].map((link) => completedBy(link, words)).find(Boolean) ?? words
  )
}

/** A link to the parent folder, or one that sorts a folder listing. */
export function leadsOutOfList({ element }: Anchor): boolean {
  const [written, text] = [element.getAttribute('href') ?? '', textOf(element)]
  if (/^\.\.?\/?$|^\?(?:C=[NMSD]\b|[NMSD]=[AD]$)/.test(written)) return true
  return written.endsWith('/') && PARENT_FOLDER.test(text) && !/\/up\/$|^up\/$/i.test(written)
}
