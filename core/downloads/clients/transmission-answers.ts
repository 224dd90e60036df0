import * as z from 'zod'
import type { TransferState } from '../../../shared/model/transfer'
import { SECOND } from '../../../shared/util/units'
import { CLIENT_LIMIT, NO_LIMIT, type PieceMap, type RemoteStatus } from './remote-api'

const amount = z.number().catch(0)
const text = z.string().catch('')

export const torrentSchema = z.object({
  hashString: z.string(),
  name: text,
  status: amount,
  error: amount,
  errorString: text,
  downloadDir: text,
  percentDone: amount,
  metadataPercentComplete: z.number().catch(1),
  sizeWhenDone: amount,
  rateDownload: amount,
  rateUpload: amount,
  peersConnected: amount,
  uploadedEver: amount,
  downloadedEver: amount,
  haveValid: amount,
  secondsSeeding: amount,
  seedRatioMode: amount,
  seedRatioLimit: amount,
  seedIdleMode: amount,
  seedIdleLimit: amount,
  queuePosition: amount,
  sequential_download: z.boolean().catch(false),
})

export const announceTimesSchema = z.object({ trackerStats: z.array(z.object({ lastAnnounceStartTime: amount })) })
export const privacySchema = z.object({ isPrivate: z.boolean().nullable().catch(null) })

/** Whose limit applies to a torrent. */
export const LIMIT_MODES = { client: 0, own: 1, none: 2 }

function limitOf(mode: number, limit: number): number {
  return mode === LIMIT_MODES.own ? limit : mode === LIMIT_MODES.none ? NO_LIMIT : CLIENT_LIMIT
}

export const filesSchema = z.object({
  files: z.array(z.object({ name: z.string(), length: amount, bytesCompleted: amount })),
  fileStats: z.array(z.object({ wanted: z.coerce.boolean() })),
})

export const piecesSchema = z.object({
  /** Base 64, a bit for each piece. */
  pieces: z.string(),
  pieceCount: z.int(),
  pieceSize: z.int(),
  files: z.array(z.object({ length: amount })),
})

export const swarmSchema = z.object({
  peers: z.array(z.object({ address: text, port: amount, clientName: text, rateToClient: amount, rateToPeer: amount })),
  trackerStats: z.array(z.object({ announce: text, lastAnnounceResult: text })),
})

const STATES: TransferState[] = ['paused', 'checking', 'checking', 'queued', 'downloading', 'finished', 'seeding']
/** Transmission's lower error numbers are a tracker's complaints, which do not stop the torrent. */
const LOCAL_ERROR = 3
const WAITING_TO_SEED = 5

function stateOf({
  status,
  error,
  percentDone,
  metadataPercentComplete,
}: z.infer<typeof torrentSchema>): TransferState {
  const state = STATES[status] ?? 'queued'
  // An error stays until the torrent is next started, also while its files are checked.
  if (error === LOCAL_ERROR && state !== 'checking') return 'error'
  if (metadataPercentComplete < 1) return state === 'paused' || state === 'queued' ? state : 'metadata'
  return state === 'paused' && percentDone === 1 ? 'finished' : state
}

export function statusOf(torrent: z.infer<typeof torrentSchema>): RemoteStatus {
  const hasMetadata = torrent.metadataPercentComplete === 1
  return {
    name: torrent.name,
    state: stateOf(torrent),
    isStopped: STATES[torrent.status] === 'paused',
    message: torrent.errorString || null,
    progress: hasMetadata ? torrent.percentDone : 0,
    size: hasMetadata ? torrent.sizeWhenDone : null,
    savePath: torrent.downloadDir,
    downloadSpeed: torrent.rateDownload,
    uploadSpeed: torrent.rateUpload,
    peers: torrent.peersConnected,
    uploaded: torrent.uploadedEver,
    held: torrent.haveValid,
    fetched: torrent.downloadedEver,
    isFetchedExact: true,
    seedingMs: torrent.secondsSeeding * SECOND,
    limits: {
      ratio: limitOf(torrent.seedRatioMode, torrent.seedRatioLimit),
      minutes: NO_LIMIT,
      idleMinutes: limitOf(torrent.seedIdleMode, torrent.seedIdleLimit),
    },
    isQueuedSeed: torrent.status === WAITING_TO_SEED,
    isForced: false,
    queuePosition: torrent.queuePosition + 1,
    inOrder: torrent.sequential_download,
  }
}

export function pieceMapOf({ pieces, pieceCount, pieceSize, files }: z.infer<typeof piecesSchema>): PieceMap {
  const bits = Buffer.from(pieces, 'base64')
  const held = Array.from({ length: pieceCount }, (_, piece) =>
    Boolean((bits[piece >> 3] ?? 0) & (0x80 >> (piece & 7))),
  )
  let end = 0
  const spans = files.map(({ length }): [number, number] => {
    end += length
    return length > 0 ? [Math.floor((end - length) / pieceSize), Math.floor((end - 1) / pieceSize)] : [0, -1]
  })
  return { held, spans }
}
