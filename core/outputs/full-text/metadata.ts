import { decodeHTML } from 'entities'
import { isoOrNull } from '../../../shared/util/units'
import type { ParsedPage } from '../../platform/markup/dom'
import { parseJson } from '../../platform/storage/json'
import { parseDate } from '../../sources/feed/dates'
import { collapse } from '../../sources/feed/entry'

/** What a page says of itself, under the names that an ArticleItem uses. */
export interface Metadata {
  url: string
  lang: string | null
  author: string | null
  description: string | null
  kind: string | null
  published_time: string | null
  modified_time: string | null
  site_name: string | null
  title: string | null
}

type Thing = Record<string, unknown>

const ISO_TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?$/
const isThing = (value: unknown): value is Thing => typeof value === 'object' && value !== null

function thingsIn(document: Document): Thing[] {
  return Array.from(document.querySelectorAll('script[type="application/ld+json"]'))
    .flatMap(({ textContent }) => parseJson(textContent ?? ''))
    .filter(isThing)
    .flatMap((thing) => [thing, thing['@graph']].flat())
    .filter(isThing)
}

/** A time that is ISO 8601 already keeps its offset. */
function isoTime(written: string | null): string | null {
  if (!written) return null
  return ISO_TIME.test(written) && !Number.isNaN(Date.parse(written)) ? written : isoOrNull(parseDate(written))
}

export function readMetadata({ document, resolve }: ParsedPage, fetchedFrom: string): Metadata {
  const tags = new Map<string, string>()
  for (const tag of Array.from(document.querySelectorAll('meta[content]')).reverse()) {
    const content = collapse(tag.getAttribute('content') ?? '')
    for (const key of ['name', 'property']) if (content) tags.set(tag.getAttribute(key)?.toLowerCase() ?? '', content)
  }
  const things = thingsIn(document)
  const byId = new Map(things.map((thing) => [thing['@id'], thing]))
  const ofType = (pattern: RegExp): Thing | undefined =>
    things.find((thing) => [thing['@type']].flat().some((type) => typeof type === 'string' && pattern.test(type)))
  const article = ofType(/Article|Posting|Report/) ?? things.find(({ headline }) => headline) ?? ofType(/Page$/) ?? {}
  const linked = (key: string, inner = 'name'): string | null => {
    const [value] = [article[key]].flat()
    const found = isThing(value) ? (value[inner] ?? (value['@id'] && byId.get(value['@id'])?.[inner])) : value
    return (typeof found === 'string' && collapse(inner === 'name' ? decodeHTML(found) : found)) || null
  }

  return {
    url: resolve(tags.get('og:url') ?? linked('url', '@id') ?? linked('mainEntityOfPage', '@id')) ?? fetchedFrom,
    lang: document.documentElement.getAttribute('lang')?.trim().split(/[-_]/)[0]?.toLowerCase() || null,
    author: tags.get('author') ?? tags.get('og:author') ?? linked('author'),
    description: tags.get('og:description') ?? linked('description'),
    kind: tags.get('og:type') ?? linked('@type'),
    published_time: isoTime(tags.get('article:published_time') ?? linked('datePublished')),
    modified_time: isoTime(tags.get('article:modified_time') ?? linked('dateModified')),
    site_name: tags.get('og:site_name') ?? linked('publisher'),
    title: tags.get('og:title') ?? linked('headline') ?? (collapse(document.title) || null),
  }
}
