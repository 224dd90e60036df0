import { lstat, rm } from 'node:fs/promises'
import type { Removal } from '../../../../shared/model/transfer'
import { pruneFolders } from '../../../platform/disk'
import { diskCause } from '../../../platform/storage/disk-errors'
import type { DiskState, PlacedFile } from './disk-state'
import type { FileUsers } from './other-transfers'
import { hasSize, stampAt, stampOf } from './stamps'

const MAY_BE_EDITED = 'it may hold data that Weir did not write'

/** By inode, a file's stamp before one of its hard links was deleted. Deleting a link changes the others' ctime. */
type Unlinked = Map<bigint, { stamp: string; mtimeNs: bigint }>

function whyItStays(state: DiskState, placed: PlacedFile, users: FileUsers): string | null {
  const { file } = placed
  const path = state.pathOf(file)
  const [user] = users.of(path, file.stamp)
  if (file.state === 'displaced') return 'it is another file than the one that was being downloaded'
  if (file.state === 'changed') return 'it was changed after it was downloaded'
  if (user) return `the transfer ${user.transfer.name} uses it too`
  if (!file.isOwn) return 'it was there before the transfer was added'
  return state.isInDoubt(placed) ? MAY_BE_EDITED : null
}

/** Deletes the file unless it was edited. Gives the reason if it stays. */
async function deleteUnedited(state: DiskState, { file }: PlacedFile, unlinked: Unlinked): Promise<string | null> {
  const path = state.pathOf(file)
  const stats = await lstat(path, { bigint: true })
  const before = unlinked.get(stats.ino)
  const stamp = before?.mtimeNs === stats.mtimeNs ? before.stamp : stampOf(stats)
  if (stamp !== file.stamp) return MAY_BE_EDITED
  await rm(path)
  if (stats.nlink > 1n) unlinked.set(stats.ino, { stamp, mtimeNs: stats.mtimeNs })
  return null
}

/** Deletes the files that Weir made, that nobody has changed and that no other transfer uses. */
export async function deleteFiles(state: DiskState, users: FileUsers): Promise<Removal> {
  const removal: Removal = { deleted: [], stayed: [], leftTo: null }
  const unlinked: Unlinked = new Map()
  for (const placed of state.placed().filter(({ file }) => file.stamp !== null)) {
    const { path } = placed.file
    try {
      const why = whyItStays(state, placed, users) ?? (await deleteUnedited(state, placed, unlinked))
      if (why) removal.stayed.push({ path, why })
      else removal.deleted.push(path)
    } catch (error) {
      removal.stayed.push({ path, why: `it could not be deleted: ${diskCause(error)}` })
    }
  }
  const own = state.placed().filter(({ file }) => file.isOwn)
  await pruneFolders(
    state.folder,
    own.map(({ file }) => file.path),
  )
  return removal
}

/** Deletes the still empty files that were made for what has now been unticked. */
export async function deleteUnticked(state: DiskState): Promise<void> {
  const empty = state
    .placed()
    .filter(({ index, file }) => state.skipped.has(index) && file.isOwn && hasSize(file.stamp, 0))
  for (const { index, file } of empty) {
    if ((await stampAt(state.pathOf(file))) === file.stamp) await rm(state.pathOf(file))
    state.files[index] = null
  }
  await pruneFolders(
    state.folder,
    empty.map(({ file }) => file.path),
  )
}
