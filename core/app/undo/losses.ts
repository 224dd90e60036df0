import * as z from 'zod'
import { bodySchema } from '../../../shared/model/article'
import { feedSchema } from '../../../shared/model/feed'
import { ruleSetSchema } from '../../../shared/model/filtered-feed'
import { ruleSchema } from '../../../shared/model/rule'
import { articleColumnsSchema } from '../../articles/columns'
import { recordSchema } from '../../filters/entry-records'

const index = z.int().min(0)

const lostFeedsSchema = z.object({
  kind: z.literal('feeds'),
  feeds: z.array(
    z.object({
      index,
      entry: feedSchema,
      columns: articleColumnsSchema,
      bodies: z.record(z.string(), bodySchema),
      records: z.array(recordSchema).optional(),
    }),
  ),
  /** The rules that named one of the feeds, as they were. */
  readers: z.array(ruleSchema.pick({ id: true, feeds: true, enabled: true, problem: true })),
  /** The filtered feeds that drew on one of them. */
  followers: z.array(z.object({ id: z.string(), sets: z.array(ruleSetSchema) })),
})
export type LostFeeds = z.infer<typeof lostFeedsSchema>

const lostFolderSchema = z.object({
  kind: z.literal('folder'),
  path: z.string(),
  feeds: z.array(z.object({ id: z.string(), folder: z.string() })),
  /** The rules that named it or a folder inside it, as they were. */
  readers: z.array(ruleSchema.pick({ id: true, folders: true, enabled: true, problem: true })),
})
export type LostFolder = z.infer<typeof lostFolderSchema>

/** What a change took away: all that is needed to undo it. */
export const lossSchema = z.discriminatedUnion('kind', [
  lostFeedsSchema,
  lostFolderSchema,
  z.object({ kind: z.literal('rules'), rules: z.array(z.object({ index, entry: ruleSchema })) }),
  z.object({ kind: z.literal('unread'), articleIds: z.array(z.string()) }),
])
export type Loss = z.infer<typeof lossSchema>
