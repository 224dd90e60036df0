import * as z from 'zod'
import { dutySchema } from '../../../shared/model/seeding-duty'
import { placementSchema } from '../../../shared/model/take'
import type { Migrations, Stored } from '../../platform/storage/format'

const fileSchema = z.object({
  /** Relative to the save folder. */
  path: z.string(),
  /**
   * - `partial`: still being downloaded.
   * - `borrowed`: another transfer's or a read-only file, which is compared with the pieces that arrive, never written.
   * - `displaced`: unfinished, and what has its name is something else, so it needs another name.
   * - `whole`, `changed`, `missing`: it was finished, and is never written again.
   */
  state: z.enum(['partial', 'borrowed', 'displaced', 'whole', 'changed', 'missing']),
  /** Its size and times when it was last judged or written. Null while no file is there. */
  stamp: z.string().nullable(),
  /** Weir made it, so it may delete it. */
  isOwn: z.boolean(),
  /** A hash of a finished file's bytes in the pieces that it shares, so that it can be judged without its neighbours. */
  edgeHash: z.string().optional(),
  /** The file's earlier path, kept until the right pieces have been copied from there. */
  source: z.string().optional(),
  /** A repair: once whole, this file takes the place of the changed one. */
  replaces: z.object({ path: z.string(), stamp: z.string().nullable(), isOwn: z.boolean().default(false) }).optional(),
})
export type StoredFile = z.infer<typeof fileSchema>

/** When another client stops seeding a torrent. A value may also be `CLIENT_LIMIT` or `NO_LIMIT`. */
const limitsSchema = z.object({ ratio: z.number(), minutes: z.number(), idleMinutes: z.number() })
export type SeedLimits = z.infer<typeof limitsSchema>

export const transferSchema = placementSchema.extend({
  infoHash: z.string(),
  name: z.string(),
  takeId: z.string(),
  rule: z.string().nullable(),
  addedAt: z.number(),
  magnet: z.string().nullable(),
  /** It came from a public feed, so its trackers and web seeds may not be at private addresses. */
  publicOnly: z.boolean(),
  /** Of the ticked files. Null until a magnet's metadata is in. */
  size: z.number().nullable(),
  progress: z.number().default(0),
  finishedAt: z.number().nullable().default(null),
  error: z.string().nullable().default(null),
  uploaded: z.number().default(0),
  /** Time spent seeding, and looking for a magnet's metadata. */
  seedingMs: z.number().default(0),
  lookingMs: z.number().default(0),
  /** Resumed after its seeding limit was reached. */
  seedsOn: z.boolean().default(false),
  /** Started by the user although it waited for space. */
  ignoresFreeSpace: z.boolean().default(false),
  /** Null until its metadata has been read. */
  isPrivate: z.boolean().nullable().default(null),
  /** The minimums that its article stated, and those that the user set on its feed. */
  statedDuty: dutySchema.prefault({}),
  feedDuty: dutySchema.prefault({}),
  /** Its limits in the other client are lifted until its duty is met, and are then set to these. */
  limitsAfterDuty: limitsSchema.nullable().default(null),
  /** Weir told the other client to seed it regardless of that client's queue. */
  skipsClientQueue: z.boolean().default(false),
  /** Its place in the queue, lowest first. Null means `addedAt`. */
  queueRank: z.number().nullable().default(null),
  /** Since when a download has received nothing. Null while data arrives, and until it has been tried. */
  stalledSince: z.number().nullable().default(null),
  /** For how long of that it has been trying with a working network, as counted at `at`, when it had this progress. */
  stall: z.object({ ms: z.number(), at: z.number(), progress: z.number() }).nullable().default(null),
  /** Trackers from later magnets for the same torrent. They are dropped if it turns out to be private. */
  laterTrackers: z.array(z.string()).default([]),
  /** The other client had it before Weir sent it. */
  wasThere: z.boolean().default(false),
  /** The other client found some of its data on the disk. Null until that is known. */
  foundData: z.boolean().nullable().default(null),
  /** The files that the last recheck in the other client found faulty, by their places in its list. */
  clientFaults: z
    .array(z.object({ index: z.int(), path: z.string(), fault: z.enum(['changed', 'missing']) }))
    .default([]),
  /** The other client stops this magnet once its files are known, for Weir to check them and start it again. */
  isHeld: z.boolean().default(false),
  /** In the torrent's order. The list is null until the first start, and so is a file that has no place on disk. */
  files: z.array(fileSchema.nullable()).nullable().default(null),
  /** Base 64, a bit for each piece that is verified and flushed to the disk. */
  bitfield: z.string().nullable().default(null),
  /** Base 64, a bit for each piece of an unfinished file whose place holds bytes that could not be verified. */
  doubtful: z.string().nullable().default(null),
  /** The pieces in the parts file, in its order. Null means the order of format 1. */
  partSlots: z.array(z.int()).nullable().default([]),
  /** Resumed although a file has changed, so that the others are seeded. */
  seedsTheRest: z.boolean().default(false),
  listsNamedPadding: z.boolean().default(false),
  /** A move under way: copies are made in `moveTo`, then `savePath` changes and the files leave `movedFrom`. */
  moveTo: z.string().nullable().default(null),
  movedFrom: z.string().nullable().default(null),
})
export type Transfer = z.infer<typeof transferSchema>

/** Format 1 kept no times. A stamp that starts with this holds the time by which the file was finished. */
export const FINISHED_BY = 'finished by '

interface Claim {
  path: string
  stamp: string | null
  adopted: boolean
}

/** Format 1 knew a file by its inode, and could not tell whether its pieces had reached the disk. */
function judgeFilesByContent({ claims, ...transfer }: Stored): Stored {
  const { finishedAt, addedAt, error } = transfer
  // Format 1 forgot that a transfer had finished once it missed a file, even if only the drive was away.
  const wasFinished = Boolean(claims) && /^Files are missing .* Resume downloads them again\.$/.test(String(error))
  const fileOf = ({ stamp, adopted }: Claim): Pick<StoredFile, 'state' | 'stamp'> => {
    if (finishedAt) return { state: 'whole', stamp: `${FINISHED_BY}${finishedAt}` }
    if (wasFinished) return { state: stamp ? 'whole' : 'missing', stamp: 'unknown' }
    return { state: adopted ? 'borrowed' : 'partial', stamp: stamp && 'unknown' }
  }
  const files = (claims as (Claim | null)[] | null)?.map(
    (claim) => claim && { path: claim.path, isOwn: !claim.adopted, ...fileOf(claim) },
  )
  return {
    ...transfer,
    ...(wasFinished && { finishedAt: addedAt, error: null }),
    listsNamedPadding: transfer.size !== null,
    files: files ?? null,
    partSlots: files?.includes(null) ? null : [],
  }
}

export const TRANSFER_MIGRATIONS: Migrations = [judgeFilesByContent]
