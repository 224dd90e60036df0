import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { bodySchema, type Item } from '../../shared/model/article'

const text = z.string().nullable()
const number = z.number().nullable()

const fieldsSchema = z.object({
  guid: z.string(),
  title: z.string(),
  link: text,
  published: number,
  categories: z.array(z.string()),
  linkMayBeTorrent: z.boolean(),
  url: text,
  infoHash: text,
  size: number,
  seeders: number,
  html: z.string(),
  summary: text,
  author: text,
  magnet: text,
  enclosures: bodySchema.shape.enclosures.unwrap(),
})
type Fields = z.infer<typeof fieldsSchema>

/** Only what the filters changed. The rest stays as the feed has it, so nothing is lost on the way through Atom. */
export const changesSchema = fieldsSchema.partial()
export type Changes = Partial<Fields>

function fieldsOf(item: Item): Fields {
  const { guid, title, link, published, categories, size, seeders, linkMayBeTorrent = false, torrent, body } = item
  const { url = null, infoHash = null } = torrent ?? {}
  const { html, summary = null, author = null, magnet = null, enclosures = [] } = body
  const head = { guid, title, link, published, categories, linkMayBeTorrent }
  return { ...head, url, infoHash, size, seeders, html, summary, author, magnet, enclosures }
}

export function changesBetween(before: Item, after: Item): Changes {
  const old = fieldsOf(before)
  const all = Object.entries(fieldsOf(after))
  return Object.fromEntries(all.filter(([name, value]) => !isDeepStrictEqual(old[name as keyof Fields], value)))
}

export function withChanges(item: Item, changes: Changes): Item {
  if (Object.keys(changes).length === 0) return item
  const { url, infoHash, html, summary, author, magnet, enclosures, linkMayBeTorrent, ...head } = {
    ...fieldsOf(item),
    ...changes,
  }
  const { guid, title, link, published, torrent, size } = item
  return {
    ...item,
    ...head,
    linkMayBeTorrent: linkMayBeTorrent || undefined,
    torrent: url === null ? null : { url, infoHash },
    unfiltered: item.unfiltered ?? { guid, title, link, published, torrent, size },
    body: {
      html,
      ...(summary && { summary }),
      ...(author && { author }),
      ...(magnet && { magnet }),
      ...(enclosures.length > 0 && { enclosures }),
    },
  }
}
