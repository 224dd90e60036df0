import { win32 } from 'node:path'
import { isOnThisComputer } from '../../../shared/model/client'
import { nameFiles } from '../../../shared/model/transfer-words'
import { InputError, messageOf, WeirError } from '../../../shared/util/errors'
import { expandHome } from '../../platform/paths'
import type { Transfer, TransferStore } from '../transfers/transfer-store'
import type { Client } from './client-store'
import { settleByBirth } from './ownership'
import { type RemoteApi, type RemoteFile, type RemoteStatus, stillThere } from './remote-api'
import { findVisible, type VisibleFile } from './visible-files'
import { caughtUp, noLonger } from './waiting'

/** Compares by Windows's rules, which read the other systems' paths too, since the client may run on any of them. */
export function isSameFolder(one: string, other: string): boolean {
  return win32.join(one, '.', '\\') === win32.join(other, '.', '\\')
}

/**
 * The files that already exist in the new folder. A finished file that has left the old folder and is in the new one at
 * its full size does not count: the user moved it.
 */
async function filesInTheWay(folder: string, files: RemoteFile[], visible: VisibleFile[]): Promise<string[]> {
  const unmoved = new Set(visible.map(({ path }) => path))
  const there = await findVisible(folder, files)
  return there
    .filter(({ path, size, progress, stats }) => unmoved.has(path) || progress < 1 || stats.size !== size)
    .map(({ path }) => path)
}

/** Has the client move a transfer's files, and gives their new folder once it says that they are there. */
export async function moveInClient(
  { transferStore, client, api }: { transferStore: TransferStore; client: Client; api: RemoteApi },
  transfer: Transfer,
  status: RemoteStatus,
  typed: string,
): Promise<string> {
  const { infoHash } = transfer
  const isHere = isOnThisComputer(client)
  const folder = isHere ? expandHome(typed) : typed
  if (!win32.isAbsolute(folder)) throw new InputError(`The folder must be a full path on ${client.name}’s computer`)
  if (isSameFolder(folder, status.savePath)) return status.savePath

  const files = await api.files(infoHash)
  const visible = await findVisible(status.savePath, files)
  const inTheWay = isHere || visible.length > 0 ? await filesInTheWay(folder, files, visible) : []
  if (inTheWay.length > 0) throw new WeirError(`${folder} already has ${nameFiles(inTheWay)}, so nothing was moved`)
  // Ownership is settled first, because a move to another disk resets the files' creation times.
  await settleByBirth(transferStore, transfer, visible)

  const lagMs = await api.lagMs()
  await api.move(infoHash, folder)
  const after = await caughtUp(
    api,
    infoHash,
    ({ state, savePath }) => state === 'moving' || isSameFolder(savePath, folder),
    lagMs,
  )
    .then(() => noLonger(api, infoHash, 'moving'))
    .catch((error) =>
      Promise.reject(new WeirError(`The move is not confirmed, and may be under way. ${messageOf(error)}`)),
    )
  const { savePath } = stillThere(transfer, after)
  if (!isSameFolder(savePath, folder)) throw new WeirError(`${client.name} did not move it; its log has the cause`)
  return savePath
}
