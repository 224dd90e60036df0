import * as z from 'zod'
import { isMagnet } from '../util/magnet'
import { type Article, headSchema } from './article'
import { type ReasonCode, reasonSchema } from './reason'
import { episodeSchema } from './rule'
import { placeSchema } from './show'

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
  /** When it was last decided on or tried, which is what History shows and sorts by. */
  decidedAt: z.number().optional(),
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
  /** What a pack brings: the gaps that it is taken for, and then what its ticked files hold. Else its title tells. */
  holds: z.array(episodeSchema).optional(),
  /** For a pack that is taken for gaps: of this episode and the later ones, only the missing are ticked. */
  ticksFrom: placeSchema.optional(),
  placement: placementSchema,
  infoHash: z.string().nullable(),
  /** A magnet whose files are not known yet, and which may still be refused. */
  unverified: z.boolean().default(false),
  /** The user asked for it again, after it was refused or already downloaded. */
  insisted: z.boolean().default(false),
  /** The user had it taken at once, so no budget holds it back. */
  ignoresLimits: z.boolean().optional(),
  /** Of its ticked files, once its torrent has been read. */
  size: z.number().optional(),
  attempts: z.int().default(0),
  failingSince: z.number().nullable().default(null),
  /** When a failed or waiting take is next due. A failed one without it is given up. */
  dueAt: z.number().nullable().default(null),
  finishedAt: z.number().nullable().default(null),
  /** Why no more news of its transfer will come: it was removed, or it is with a client that Weir cannot follow. */
  ending: z.enum(['removed', 'handed-over']).nullable().default(null),
  endedAt: z.number().optional(),
  /**
   * Why its episode is open to another release although its torrent is added: it gets nowhere, or the user asked for
   * another. `isPaused` means that Weir has paused it for that other one.
   */
  setAside: z
    .object({ why: z.enum(['stalled', 'replaced']), at: z.number(), isPaused: z.boolean() })
    .nullable()
    .optional(),
  /** It has been shown as waiting, so it stays in History when it loses to another release. */
  wasHeld: z.boolean().optional(),
  /** How often it has been changed, by which a restore tells the later of two states. */
  revision: z.int().optional(),
})
export type Take = z.infer<typeof takeSchema>

/** How far the torrent of an added take got. `removed` means removed before it finished. */
export type Delivery = 'unfinished' | 'finished' | 'removed' | 'handed-over'

/**
 * What a take means for its episode. A `stalled` or `replaced` one leaves it open to any other release, and one that was `removed`
 * unfinished to later ones.
 */
export type Holding = 'had' | 'skipped' | 'coming' | 'stalled' | 'replaced' | 'removed'

/** `adder` is the take that added its torrent, which for a duplicate is another. */
export function holdingOf(take: Take, { finishedAt, ending, setAside }: Take): Holding | null {
  if (take.status === 'handled') return take.reason?.code === 'marked-skipped' ? 'skipped' : 'had'
  if (!isDownloaded(take)) return take.status === 'intended' ? 'coming' : null
  if (finishedAt !== null || ending === 'handed-over') return setAside?.why === 'replaced' ? 'replaced' : 'had'
  if (ending === 'removed') return setAside ? 'replaced' : 'removed'
  return setAside ? 'stalled' : 'coming'
}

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
  /** Why another release may take its place. */
  setAside: NonNullable<Take['setAside']>['why'] | null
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
