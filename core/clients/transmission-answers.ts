import * as z from 'zod'
import type { TransferState } from '../../shared/transfer'
import type { PieceMap, RemoteStatus } from './remote-api'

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
})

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
/** The lower numbers are a tracker's complaints, which do not stop the torrent. */
const LOCAL_ERROR = 3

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
