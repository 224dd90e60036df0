import * as z from 'zod'
import { type Article, articleSchema } from '../../shared/model/article'
import type { Migrations, Stored } from '../platform/storage/format'
import { withSizeOutsideTorrent } from './head-format'
import type { FeedContent } from './merge'

// A feed's articles are stored by column, each text field of all of them as one string. Reading a few long strings is
// three times as fast as reading many short ones.

const textColumnSchema = z.object({ joined: z.string(), lengths: z.array(z.number()) })
type TextColumn = z.infer<typeof textColumnSchema>

const numbers = z.array(z.number().nullable())
const NO_TEXT = -1
const NO_CATEGORIES: string[] = []

const othersSchema = articleSchema.omit({
  id: true,
  guid: true,
  title: true,
  link: true,
  torrent: true,
  size: true,
  seeders: true,
  duty: true,
  published: true,
  date: true,
  read: true,
  markup: true,
})
const OPTIONAL_KEYS = othersSchema.keyof().exclude(['categories']).options

const columnsSchema = z.object({
  id: textColumnSchema,
  guid: textColumnSchema,
  title: textColumnSchema,
  link: textColumnSchema,
  torrentUrl: textColumnSchema,
  infoHash: textColumnSchema,
  markup: textColumnSchema,
  published: numbers,
  date: numbers,
  size: numbers,
  seeders: numbers,
  dutyRatio: numbers,
  dutyMinutes: numbers,
  read: z.array(z.boolean()),
  /** The fields that most articles lack, by the article's index. */
  others: z.record(z.string(), othersSchema),
})

function addsUp({ others: _, ...columns }: z.infer<typeof columnsSchema>): boolean {
  return Object.values(columns).every((column) => {
    if (Array.isArray(column)) return column.length === columns.read.length
    const total = column.lengths.reduce((sum, length) => sum + Math.max(length, 0), 0)
    return column.lengths.length === columns.read.length && total === column.joined.length
  })
}

export const removedSchema = articleSchema
  .pick({ id: true, date: true, read: true, updated: true })
  .extend({ print: z.string() })

export const articleColumnsSchema = z.compile(
  z.object({
    articles: columnsSchema.refine(addsUp),
    dropped: z.array(z.string()),
    removed: z.array(removedSchema).optional(),
    mostListed: z.int().optional(),
    /** The feed's journal goes on from this number. */
    revision: z.int().optional(),
  }),
)
export type ArticleColumns = z.infer<typeof articleColumnsSchema>

function addDutyColumns(feedContent: Stored): Stored {
  const columns = feedContent.articles as { read: unknown[] }
  const unstated = columns.read.map(() => null)
  return { ...feedContent, articles: { dutyRatio: unstated, dutyMinutes: unstated, ...columns } }
}

function moveUnfilteredSizes(feedContent: Stored): Stored {
  const columns = feedContent.articles as { others: Record<string, Stored> }
  const others = Object.entries(columns.others).map(([index, fields]) => [index, withSizeOutsideTorrent(fields)])
  return { ...feedContent, articles: { ...columns, others: Object.fromEntries(others) } }
}

/** This format also has a journal beside it, which an older Weir would overlook. */
function addMarkupColumn(feedContent: Stored): Stored {
  const columns = feedContent.articles as { read: unknown[] }
  return { ...feedContent, articles: { markup: packTexts(columns.read.map(() => null)), ...columns } }
}

export const COLUMN_MIGRATIONS: Migrations = [addDutyColumns, moveUnfilteredSizes, addMarkupColumn]

function packTexts(texts: (string | null | undefined)[]): TextColumn {
  return { joined: texts.join(''), lengths: texts.map((text) => text?.length ?? NO_TEXT) }
}

function unpackTexts({ joined, lengths }: TextColumn): (string | null)[] {
  let end = 0
  return lengths.map((length) => {
    if (length === NO_TEXT) return null
    end += length
    return joined.slice(end - length, end)
  })
}

export function toColumns({ articles, dropped, removed, mostListed }: FeedContent): ArticleColumns {
  const others: ArticleColumns['articles']['others'] = {}
  for (const [index, article] of articles.entries()) {
    if (article.categories.length > 0 || OPTIONAL_KEYS.some((key) => article[key] !== undefined))
      others[index] = othersSchema.parse(article)
  }
  return {
    articles: {
      id: packTexts(articles.map(({ id }) => id)),
      guid: packTexts(articles.map(({ guid }) => guid)),
      title: packTexts(articles.map(({ title }) => title)),
      link: packTexts(articles.map(({ link }) => link)),
      torrentUrl: packTexts(articles.map(({ torrent }) => torrent?.url)),
      infoHash: packTexts(articles.map(({ torrent }) => torrent?.infoHash)),
      markup: packTexts(articles.map(({ markup }) => markup)),
      published: articles.map(({ published }) => published),
      date: articles.map(({ date, published }) => (date === published ? null : date)),
      size: articles.map(({ size }) => size),
      seeders: articles.map(({ seeders }) => seeders),
      dutyRatio: articles.map(({ duty }) => duty?.ratio ?? null),
      dutyMinutes: articles.map(({ duty }) => duty?.minutes ?? null),
      read: articles.map(({ read }) => read),
      others,
    },
    dropped: [...dropped],
    removed: removed && [...removed],
    mostListed,
  }
}

export function fromColumns(packed: ArticleColumns): FeedContent {
  const { articles: columns, revision: _, ...remembered } = packed
  const markups = unpackTexts(columns.markup)
  const { id, guid, title, link, torrentUrl, infoHash } = columns
  const [ids, guids, titles, links, urls, hashes] = [id, guid, title, link, torrentUrl, infoHash].map(unpackTexts)
  const articles = columns.read.map((read, index): Article => {
    const [url, published] = [urls?.[index], columns.published[index] ?? null]
    const article: Article = {
      guid: guids?.[index] ?? '',
      title: titles?.[index] ?? '',
      link: links?.[index] ?? null,
      published,
      categories: NO_CATEGORIES,
      torrent: url ? { url, infoHash: hashes?.[index] ?? null } : null,
      size: columns.size[index] ?? null,
      seeders: columns.seeders[index] ?? null,
      id: ids?.[index] ?? '',
      date: columns.date[index] ?? published ?? 0,
      read,
      markup: markups[index] ?? undefined,
    }
    const [ratio, minutes] = [columns.dutyRatio[index] ?? null, columns.dutyMinutes[index] ?? null]
    if (ratio !== null || minutes !== null) article.duty = { ratio, minutes }
    return index in columns.others ? Object.assign(article, columns.others[index]) : article
  })
  return { articles, ...remembered }
}
