import * as z from 'zod'
import type { TransferState } from '../../../shared/model/transfer'
import { SECOND } from '../../../shared/util/units'
import { NO_LIMIT, type RemoteStatus } from './remote-api'

const amount = z.number().catch(0)
const limit = z.number().catch(NO_LIMIT)
const text = z.string().catch('')

export const torrentsSchema = z.array(
  z.object({
    hash: z.string(),
    infohash_v1: text,
    name: text,
    state: text,
    save_path: text,
    progress: amount,
    size: amount,
    total_size: amount,
    dlspeed: amount,
    upspeed: amount,
    num_seeds: amount,
    num_leechs: amount,
    uploaded: amount,
    completed: amount,
    downloaded: amount,
    downloaded_session: amount,
    seeding_time: amount,
    ratio_limit: limit,
    seeding_time_limit: limit,
    inactive_seeding_time_limit: limit,
    priority: amount,
    seq_dl: z.boolean().catch(false),
  }),
)
export type Listed = z.infer<typeof torrentsSchema>[number]

export const filesSchema = z.array(z.object({ name: z.string(), size: amount, progress: amount, priority: amount }))
export const spansSchema = z.array(z.object({ size: amount, piece_range: z.tuple([z.int(), z.int()]) }))
export const pieceStatesSchema = z.array(z.number())
export const preferencesSchema = z.object({ refresh_interval: z.number().catch(1500) })
export const propertiesSchema = z.object({ is_private: z.boolean().nullable().catch(null) })
export const trackersSchema = z.array(z.object({ url: z.string(), status: amount, msg: text }))
export const peersSchema = z.object({
  peers: z.record(z.string(), z.object({ client: text, dl_speed: amount, up_speed: amount })).default({}),
})

export const TRACKER_STATES = ['Off', 'Not contacted yet', 'Working', 'Updating']

const STATES: [RegExp, TransferState][] = [
  [/^(error|missingFiles)$/, 'error'],
  [/^(paused|stopped)UP$/, 'finished'],
  [/^(paused|stopped)DL$/, 'paused'],
  [/^(checking|allocating)/, 'checking'],
  [/^moving$/, 'moving'],
  [/metaDL$/i, 'metadata'],
  [/^queuedUP$/, 'finished'],
  [/^uploading$|UP$/, 'seeding'],
  [/^(downloading|stalledDL|forcedDL)$/, 'downloading'],
]

const MESSAGES = new Map([
  ['error', 'qBittorrent reports an error; its log has the cause'],
  ['missingFiles', 'qBittorrent cannot find its files'],
])

export function statusOf(listed: Listed): RemoteStatus {
  return {
    name: listed.name,
    state: STATES.find(([pattern]) => pattern.test(listed.state))?.[1] ?? 'queued',
    isStopped: /^(paused|stopped)/.test(listed.state),
    message: MESSAGES.get(listed.state) ?? null,
    progress: listed.progress,
    size: listed.size > 0 || listed.total_size > 0 ? listed.size : null,
    savePath: listed.save_path,
    downloadSpeed: listed.dlspeed,
    uploadSpeed: listed.upspeed,
    peers: listed.num_seeds + listed.num_leechs,
    uploaded: listed.uploaded,
    held: listed.completed,
    fetched: Math.max(listed.downloaded, listed.downloaded_session),
    // `downloaded_session` is exact but restarts with the torrent. `downloaded` lags, and a stop keeps the lag.
    isFetchedExact: listed.downloaded <= listed.downloaded_session,
    seedingMs: listed.seeding_time * SECOND,
    limits: {
      ratio: listed.ratio_limit,
      minutes: listed.seeding_time_limit,
      idleMinutes: listed.inactive_seeding_time_limit,
    },
    isQueuedSeed: listed.state === 'queuedUP',
    isForced: listed.state.startsWith('forced'),
    queuePosition: listed.priority > 0 ? listed.priority : null,
    inOrder: listed.seq_dl,
  }
}
