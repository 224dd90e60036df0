import * as z from 'zod'
import { isMagnet } from '../util/magnet'
import { type Article, headSchema } from './article'
import { type ReasonCode, reasonSchema } from './reason'
import { episodeSchema } from './rule'

/** Where a torrent goes and how it starts. */
export const placementSchema = z.object({
  /** Null leaves the folder to the other client. */
  savePath: z.string().nullable(),
  category: z.string(),
  paused: z.boolean(),
  /** Null is the built-in engine. */
  client: z.string().nullable(),
  seedRatio: z.number().nullable().default(null),
  seedMinutes: z.number().nullable().default(null),
  /** Indexes of the unticked files. */
  skipFiles: z.array(z.int()).default([]),
  /** Its pieces are fetched first to last instead of rarest first. */
  inOrder: z.boolean().default(false),
})
export type Placement = z.infer<typeof placementSchema>

const statusSchema = z.enum([
  'waiting',
  'intended',
  'added',
  'duplicate',
  'failed',
  'refused',
  'skipped',
  'notified',
  'handled',
])
export type TakeStatus = z.infer<typeof statusSchema>

/** One entry of the history. It holds all that is needed to carry it out, so it outlives its article. */
export const takeSchema = z.object({
  id: z.string(),
  status: statusSchema,
  reason: reasonSchema.nullable().default(null),
  createdAt: z.number(),
  updatedAt: z.number(),
  /** Null for a torrent that came from no feed. */
  articleId: z.string().nullable(),
  article: headSchema.extend({ date: z.number() }),
  /** The magnet that the article gives beside its .torrent link, for when that is dead. */
  magnet: z.string().optional(),
  feedName: z.string().nullable(),
  /** Null when the user asked. */
  ruleId: z.string().nullable(),
  ruleName: z.string().nullable(),
  /** Null once forgotten. */
  episode: episodeSchema.nullable(),
  placement: placementSchema,
  infoHash: z.string().nullable(),
  /** A magnet whose files are not known yet, and which may still be refused. */
  unverified: z.boolean().default(false),
  /** The user asked for it again, after it was refused or already downloaded. */
  insisted: z.boolean().default(false),
  attempts: z.int().default(0),
  failingSince: z.number().nullable().default(null),
  /** When a failed or waiting take is next due. A failed one without it is given up. */
  dueAt: z.number().nullable().default(null),
  finishedAt: z.number().nullable().default(null),
  /** Why no more news of its transfer will come: it was removed, or it is with a client that Weir cannot follow. */
  ending: z.enum(['removed', 'handed-over']).nullable().default(null),
})
export type Take = z.infer<typeof takeSchema>

/** How far the torrent of an added take got. `removed` means removed before it finished. */
export type Delivery = 'unfinished' | 'finished' | 'removed' | 'handed-over'

export interface TakeView extends Pick<Take, 'id' | 'status' | 'articleId' | 'ruleId' | 'infoHash'> {
  /** In words; empty when there is none. */
  reason: string
  reasonCode: ReasonCode | null
  time: string
  title: string
  rule: string | null
  feed: string | null
  savePath: string | null
  /** When it is tried or judged again. */
  dueAt: string | null
  finishedAt: string | null
  /** Null unless its torrent was added. A duplicate has that of the take which added it. */
  delivery: Delivery | null
}

/** No rule takes it again: it is downloaded, or was handled by the client that the user moved from. */
export function isDealtWith(take: Pick<Take, 'status'>): boolean {
  return isDownloaded(take) || take.status === 'handled'
}

/** Its torrent has been added, by this take or by an earlier one. It need not have finished: see `Delivery`. */
export function isDownloaded({ status }: Pick<Take, 'status'>): boolean {
  return status === 'added' || status === 'duplicate'
}

/** Whether the article links to the .torrent of a magnet that one of these takes added, and that has no files yet. */
export function completesMagnet({ torrent }: Article, takes: readonly Take[]): boolean {
  if (!torrent?.infoHash || isMagnet(torrent.url)) return false
  const same = takes.filter((take) => isDownloaded(take) && take.infoHash === torrent.infoHash)
  return same.some(({ unverified }) => unverified) && !same.some(({ article }) => article.torrent?.url === torrent.url)
}
