import { unescape as percentDecode } from 'node:querystring'
import { isMagnet, magnetParameters } from '../../../shared/util/magnet'
import type { ParsedPage } from '../../platform/markup/dom'
import { stripTags } from '../../platform/markup/html-text'
import { parseDate } from '../feed/dates'
import { collapse } from '../feed/entry'
import { namesTorrentFile } from '../feed/link-kinds'
import { isTorrentLink, type Row } from './row'

const LABEL_WORDS =
  /\b(?:download|dl|get|torrent|magnet|link|file|here|click|now|this|the|read|more|continue|reading|details?|view|info|comments?|size|seed(?:er)?s?|leech(?:er)?s?|[kmgt]i?b|ago|via|using|direct)\b|télécharger|herunterladen|descargar|скачать|下载|下載|磁力链接|磁力|种子|ダウンロード|\P{L}/giu
const SIDE_LINK =
  /[/?&](?:c|cats?|category|categories|tags?|genres?|users?|uploader|author|profile|members?)[/=.]|#comment/i
const NAVIGATION =
  /(?:^|\s)(?:(?:site|main|top|page)[-_]?)?(?:nav|navbar|navigation|menu|sidebar|footer|pagination|pager|breadcrumbs?)(?:\s|$)/i
const COLUMNS = {
  seeders: /^(?:s|se|s\/l|↑|▲)$|seed|做种|сид/i,
  size: /size|größe|taille|大小|サイズ|размер/i,
  title: /name|title|release|名称|标题|タイトル|назван/i,
  date: /date|added|uploaded|time|modified|时间|日期|日付|дата/i,
}

export interface Anchor {
  element: Element
  link: string
}

export const textOf = (node: Node | null | undefined): string => collapse(node?.textContent ?? '')
const within = (row: Element, selector: string): Element[] => Array.from(row.querySelectorAll(selector))

/** More than an icon, a figure or a word such as "Download". */
function isTitle(text: string): boolean {
  const letters = text.replace(LABEL_WORDS, '').length
  return letters > 1 && (letters > 'september'.length || parseDate(text) === null || /^\p{L}+[._]/u.test(text))
}

export function isNavigation(element: Element): boolean {
  for (let at: Element | null = element; at && at.localName !== 'body'; at = at.parentElement) {
    const names = `${at.getAttribute('role') ?? ''} ${at.id} ${at.getAttribute('class') ?? ''}`
    if (/^(nav|header|footer|aside|thead)$/.test(at.localName) || NAVIGATION.test(names)) return true
  }
  return false
}

export function anchorsIn(row: Element, page: ParsedPage): Anchor[] {
  return (row.hasAttribute('href') ? [row] : within(row, 'a[href]')).flatMap((element) => {
    const written = element.getAttribute('href') ?? ''
    const link = written.startsWith('#') ? null : page.resolve(written)
    return link ? { element, link } : []
  })
}

/** Listings cut long names short, and keep the whole in a tooltip. */
export function wordsOf(element: Element): string {
  const text = textOf(element)
  const isCut = /(?:…|\.\.[.>])$/.test(text)
  const tip = element.getAttribute('title') ?? (text ? '' : element.querySelector('img')?.getAttribute('alt'))
  return tip && (isCut || !text) ? collapse(tip) : text
}

export function dateOf(element: Element): string {
  const stated = ['datetime', 'data-timestamp', 'content', 'title'].map((name) => element.getAttribute(name) ?? '')
  return stated.find((value) => parseDate(value) !== null) ?? textOf(element)
}

function nameInLink(link: string): string {
  if (isMagnet(link)) return magnetParameters(link).get('dn') ?? ''
  return namesTorrentFile(link) ? percentDecode(/([^/=?]*)\.torrent/i.exec(link)?.[1] ?? '') : ''
}

const headingsByTable = new WeakMap<Element, string[]>()

/** One for each column. Long words or figures in the first row are an item's, not a heading. */
function headingsOf(table: Element): string[] {
  const known = headingsByTable.get(table)
  if (known) return known
  const cells = Array.from(table.querySelector('tr')?.children ?? [])
  const headings = cells.flatMap((cell) => {
    const words = wordsOf(cell) || (cell.querySelector('[title]')?.getAttribute('title') ?? '')
    const span = Math.min(Number(cell.getAttribute('colspan')) || 1, 100)
    return Array<string>(span).fill(words.length < 20 && !/\d/.test(words) ? words : '')
  })
  headingsByTable.set(table, headings)
  return headings
}

/** The cell under a heading that says so, or else an element whose class does. */
function fieldOf(row: Element, field: keyof typeof COLUMNS, className: string): Element | undefined {
  const table = row.localName === 'tr' ? row.closest('table') : null
  const headings = table ? headingsOf(table) : []
  let column = 0
  for (const cell of Array.from(row.children)) {
    if (COLUMNS[field].test(headings[column] ?? '') && textOf(cell)) return cell
    column += Number(cell.getAttribute('colspan')) || 1
  }
  return row.querySelector(`[class*="${className}"]`) ?? undefined
}

function longest<Value>(values: Value[], wordsIn: (value: Value) => string): Value | undefined {
  return values.filter((value) => isTitle(wordsIn(value))).sort((a, b) => wordsIn(b).length - wordsIn(a).length)[0]
}

function looseTexts(row: Element): string[] {
  const nodes = [row, ...within(row, ':not(a):not(script):not(style)')].flatMap(({ childNodes }) =>
    Array.from(childNodes),
  )
  return (row.localName === 'a' ? [row.previousSibling] : nodes).filter((node) => node?.nodeType === 3).map(textOf)
}

function titleAndLink(row: Element, anchors: Anchor[], torrents: string[]): Pick<Row, 'title' | 'link'> {
  const own = anchors.filter(({ link }) => isTorrentLink(link) || !SIDE_LINK.test(link))
  const head = [
    row.querySelector('h1, h2, h3, h4, h5, h6'),
    fieldOf(row, 'title', 'title'),
    row.querySelector('.name'),
  ].find((element) => element && isTitle(textOf(element)))
  const near = head ? own.filter(({ element }) => head.contains(element) || element.contains(head)) : own
  const named = longest(near, ({ element }) => textOf(element))
  const fallback = torrents[0] ?? (near[0] ?? own[0])?.link ?? null
  if (head && !(named && head.contains(named.element))) return { title: wordsOf(head), link: named?.link ?? fallback }

  const inLink = longest(torrents.map(nameInLink), String)
  if (named) {
    const words = wordsOf(named.element).replace(/\.torrent$/i, '')
    return { title: /(?:…|\.\.[.>])$/.test(words) ? (inLink ?? words) : words, link: named.link }
  }
  const loose = longest(looseTexts(row), String)?.replace(/[\s|:–—-]{1,9}$/, '')
  const tip = longest(
    own.map(({ element }) => wordsOf(element)),
    String,
  )
  // A film may well be called "1917".
  const bare = torrents.length > 0 ? own.find(({ element }) => /^\d+$/.test(textOf(element))) : undefined
  return { title: loose ?? inLink ?? tip ?? textOf(bare?.element), link: fallback }
}

/** Works an item out from its element alone, so that it reads the same whatever stands around it. */
export function guessRow(row: Element, page: ParsedPage): Row {
  const anchors = anchorsIn(row, page)
  const torrents = anchors.map(({ link }) => link).filter(isTorrentLink)
  const { title, link } = titleAndLink(row, anchors, torrents)
  const date = row.querySelector('time') ?? fieldOf(row, 'date', 'date')
  const after = row.localName === 'a' && row.nextSibling?.nodeType === 3 ? textOf(row.nextSibling) : ''
  return {
    link,
    title,
    torrents,
    date: date ? dateOf(date) : '',
    size: textOf(fieldOf(row, 'size', 'size')),
    seeders: textOf(fieldOf(row, 'seeders', 'seed')),
    description: '',
    text: `${collapse(stripTags(row.innerHTML)).replace(title, '')} ${after}`,
  }
}

/** Leaves out the menus, headings and "parent folder" links that share the items' markup. */
export function guessRows(elements: Element[], page: ParsedPage): Row[] {
  const inBody = elements.filter((element) => !isNavigation(element))
  const rows = (inBody.length > 0 ? inBody : elements)
    .filter((element) => element.localName !== 'tr' || element.querySelector('td'))
    .map((element) => guessRow(element, page))
    .filter(({ link }) => link)
  const withTorrents = rows.filter(({ torrents }) => torrents.length > 0)
  return withTorrents.length * 2 >= rows.length ? withTorrents : rows
}
