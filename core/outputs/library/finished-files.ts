import { isAbsolute, join } from 'node:path'
import * as z from 'zod'
import type { ClientDraft } from '../../../shared/model/client'
import type { TorrentFile } from '../../../shared/model/transfer'
import { WeirError } from '../../../shared/util/errors'
import { mapPath } from '../../downloads/clients/path-mapping'
import { isWithin } from '../../downloads/engine/files/known-folders'
import type { Transfer } from '../../downloads/transfers/transfer-store'
import type { Transfers } from '../../downloads/transfers/transfers'
import { statsAt } from '../../platform/disk'

/** Enough to place a download's files even if its transfer is removed first. */
export const finishedSchema = z.object({
  takeId: z.string(),
  finishedAt: z.number(),
  client: z.string().nullable(),
  /** As its client names it. */
  savePath: z.string(),
  files: z.array(z.object({ path: z.string(), size: z.number(), isFaulty: z.boolean() })),
})
export type Finished = z.infer<typeof finishedSchema>

/** Null while its client does not list the files. */
export async function readFinished(transfer: Transfer, transfers: Transfers): Promise<Finished | null> {
  const { takeId, finishedAt, client, infoHash } = transfer
  const { files, location } = await transfers.details(infoHash)
  const ticked = files.filter(({ wanted }) => wanted)
  const isWhole = ticked.length > 0 && ticked.every(({ progress, fault }) => progress >= 1 || fault)
  if (finishedAt === null || !isWhole) return null
  return {
    takeId,
    finishedAt,
    client,
    savePath: (client === null ? transfer.savePath : location) ?? '',
    files: ticked.map(({ path, size, fault }) => ({ path, size, isFaulty: fault !== undefined })),
  }
}

export async function locate(file: TorrentFile, finished: Finished, client: ClientDraft | undefined): Promise<string> {
  const folder = mapPath(finished.savePath, client?.pathMappings)
  const path = join(folder, file.path)
  const stats = isAbsolute(folder) && isWithin(path, join(folder, '.')) ? await statsAt(path) : null
  if (stats?.isFile() && stats.size === file.size) return path
  const advice = client ? `. If ${client.name} knows that folder by another path, give it a path mapping` : ''
  throw new WeirError(stats ? `${path} is not the file that was downloaded` : `${path} is not there${advice}`)
}
