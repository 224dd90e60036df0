import { isOnThisComputer } from '../../../shared/model/client'
import type { Removal } from '../../../shared/model/transfer'
import { nameFiles } from '../../../shared/model/transfer-words'
import { SECOND } from '../../../shared/util/units'
import { allStay, NOTHING_DELETED } from '../transfers/destination'
import type { Transfer, TransferStore } from '../transfers/transfer-store'
import type { Client } from './client-store'
import { settleByBirth, whyNotOwned } from './ownership'
import type { RemoteApi, RemoteFile, RemoteStatus } from './remote-api'
import { isSameFolder } from './remote-move'
import { findVisible, type VisibleFile } from './visible-files'
import { askUntil } from './waiting'

const DELETING_MS = 15 * SECOND

interface Needs {
  transferStore: TransferStore
  client: Client
  api: RemoteApi
}

function whyChanged({ clientFaults }: Transfer, visible: VisibleFile[]): string | null {
  const changed = new Set([
    ...clientFaults.filter(({ fault }) => fault === 'changed').map(({ path }) => path),
    ...visible.filter(({ progress, size, stats }) => progress === 1 && stats.size !== size).map(({ path }) => path),
  ])
  return changed.size > 0 ? `${nameFiles([...changed])} changed after the download` : null
}

/**
 * Why the files must stay for another transfer that uses them, or null. Only transfers of the same name are asked for
 * their files, since the name is that of the top file or folder.
 */
async function whyShared(
  { transferStore, api }: Needs,
  transfer: Transfer,
  files: RemoteFile[],
): Promise<string | null> {
  const paths = new Set(files.map(({ path }) => path))
  for (const other of transferStore.all()) {
    const isNeighbour = other.client === transfer.client && other.name === transfer.name && other !== transfer
    const status = isNeighbour ? await api.find(other.infoHash) : undefined
    if (!status || !isSameFolder(status.savePath, transfer.savePath ?? '')) continue
    if ((await api.files(other.infoHash)).some(({ path }) => paths.has(path)))
      return 'another transfer uses some of them too'
  }
  return null
}

/** Takes a torrent out of the client, with its files unless any of them must stay: a client deletes all or none. */
export async function removeWithFiles(needs: Needs, transfer: Transfer, status: RemoteStatus): Promise<Removal> {
  const { transferStore, client, api } = needs
  const files = await api.files(transfer.infoHash)
  const visible = await findVisible(status.savePath, files)
  await settleByBirth(transferStore, transfer, visible)
  const why =
    whyNotOwned(transfer, status) ?? whyChanged(transfer, visible) ?? (await whyShared(needs, transfer, files))
  await api.remove(transfer.infoHash, why === null)
  if (files.length === 0) return NOTHING_DELETED
  if (why !== null) return allStay(why)

  const left = await askUntil(
    () => findVisible(status.savePath, visible),
    ({ length }) => length === 0,
    DELETING_MS,
  )
  // If the client is on another computer, the files at the same path here may be only copies of its own.
  const wereItsFiles = left.length < visible.length || (visible.length > 0 && isOnThisComputer(client))
  if (!wereItsFiles) return { ...NOTHING_DELETED, leftTo: client.name }
  const stayed = new Set(left.map(({ path }) => path))
  return {
    deleted: visible.map(({ path }) => path).filter((path) => !stayed.has(path)),
    stayed: Array.from(stayed, (path) => ({ path, why: `${client.name} has not deleted it` })),
    leftTo: null,
  }
}
