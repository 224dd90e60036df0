import * as z from 'zod'
import { type Article, articleSchema, type Body, bodySchema } from '../../shared/model/article'
import { removedSchema } from './columns'
import { applyEdit, editBetween } from './list-edits'
import type { FeedContent } from './merge'

const run = z.tuple([z.int().min(0), z.int().min(1)])

/** A line of a feed's journal: what one refresh, or some read marks, changed. */
export const feedChangeSchema = z.object({
  /** One more than that of the state which it changes. */
  revision: z.int(),
  articles: z.array(z.union([run, articleSchema])).optional(),
  /** New values of single fields, by the article's id. */
  fields: z.record(z.string(), articleSchema.partial()).optional(),
  dropped: z.array(z.union([run, z.string()])).optional(),
  removed: z.array(z.union([run, removedSchema])).optional(),
  mostListed: z.int(),
  bodies: z.record(z.string(), bodySchema).optional(),
})
export type FeedChange = z.infer<typeof feedChangeSchema>

export type WholeContent = Required<FeedContent>

/** What has been changed in place, and so does not show in a comparison of two lists. */
export interface Alterations {
  fields: Map<Article, Set<keyof Article>>
  bodies: Map<string, Body>
}

export function changeBetween(
  before: WholeContent,
  after: WholeContent,
  { fields, bodies }: Alterations,
): Omit<FeedChange, 'revision'> {
  // JSON cannot say that a field has gone, so such an article is written whole.
  const hasLostField = (article: Article): boolean =>
    fields.has(article) && [...(fields.get(article) ?? [])].some((key) => article[key] === undefined)
  const values = Array.from(fields, ([article, keys]) => [
    article.id,
    Object.fromEntries(Array.from(keys, (key) => [key, article[key]])),
  ])
  return {
    articles: editBetween(before.articles, after.articles, hasLostField),
    fields: fields.size > 0 ? Object.fromEntries(values) : undefined,
    dropped: editBetween(before.dropped, after.dropped),
    removed: editBetween(before.removed, after.removed),
    mostListed: after.mostListed,
    bodies: bodies.size > 0 ? Object.fromEntries(bodies) : undefined,
  }
}

/** The articles of `before` are altered too. */
export function applyChange(before: WholeContent, change: FeedChange): WholeContent {
  const fields = new Map(Object.entries(change.fields ?? {}))
  for (const article of fields.size > 0 ? before.articles : []) Object.assign(article, fields.get(article.id))
  return {
    articles: applyEdit(before.articles, change.articles),
    dropped: applyEdit(before.dropped, change.dropped),
    removed: applyEdit(before.removed, change.removed),
    mostListed: change.mostListed,
  }
}
