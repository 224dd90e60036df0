import * as z from 'zod'
import { WeirError } from '../../../shared/util/errors'
import { escapeMarkup } from '../../platform/markup/html-text'
import { resolveLink } from '../../platform/markup/links'
import { parseJson } from '../../platform/storage/json'
import { collapse, type ParsedFeed, toItems } from './entry'
import type { Entry } from './entry-shape'
import { MAX_ITEMS } from './xml-split'

// A field of the wrong type is treated as absent: it costs neither its item nor the feed.
const text = z.union([z.string(), z.number().transform(String)]).catch('')
const list = <Schema extends z.ZodType>(schema: Schema): z.ZodType<z.output<Schema>[]> =>
  z
    .array(z.unknown())
    .catch([])
    .transform((values) => values.flatMap((value) => schema.safeParse(value).data ?? []))

const itemSchema = z.looseObject({
  id: text,
  title: text,
  url: text,
  external_url: text,
  content_html: text,
  content_text: text,
  summary: text,
  date_published: text,
  date_modified: text,
  tags: list(z.string()),
  authors: list(z.object({ name: text })),
  attachments: list(
    z.object({ url: text, mime_type: text, size_in_bytes: z.number().positive().nullable().catch(null) }),
  ),
})
const feedSchema = z.object({ title: text, items: z.array(z.unknown()) })

/** JSON Feed's extensions are objects under names that start with an underscore. */
function extensionFields(item: Record<string, unknown>): Entry['fields'] {
  const extensions = Object.entries(item).filter(([name, value]) => name.startsWith('_') && value)
  const pairs = extensions.flatMap(([, value]) => (typeof value === 'object' ? Object.entries(value as object) : []))
  return new Map(pairs.map(([name, value]) => [name.toLowerCase().replace(/[_-]/g, ''), text.parse(value)]))
}

function toEntry(item: z.output<typeof itemSchema>, base: string): Entry {
  return {
    guid: item.id,
    title: item.title,
    link: resolveLink(item.url || item.external_url, base),
    dates: [item.date_published, item.date_modified],
    categories: item.tags,
    html: item.content_html || escapeMarkup(item.content_text || item.summary),
    author: item.authors[0]?.name,
    enclosures: item.attachments.flatMap(({ url: written, mime_type, size_in_bytes }) => {
      const url = resolveLink(written, base)
      return url ? { url, type: mime_type.toLowerCase(), length: size_in_bytes } : []
    }),
    fields: extensionFields(item),
  }
}

/** Null when the document is JSON but not a JSON Feed. */
export function parseJsonFeed(document: string, url: string): ParsedFeed | null {
  const json = parseJson(document.trim())
  if (json === undefined) throw new WeirError('the JSON is cut off or broken')
  const feed = feedSchema.safeParse(json).data
  if (!feed) return null
  if (feed.items.length > MAX_ITEMS) throw new WeirError(`the feed has more than ${MAX_ITEMS} items`)
  const items = list(itemSchema).parse(feed.items)
  return { title: collapse(feed.title), items: toItems(items.map((item) => toEntry(item, url))) }
}
