import { rm } from 'node:fs/promises'
import type { Removal } from '../../../shared/transfer'
import { diskCause } from '../../storage/disk-errors'
import { hasSize, pruneFolders, stampAt } from './disk'
import type { DiskState, PlacedFile } from './disk-state'
import type { FileUsers } from './other-transfers'

async function whyItStays(state: DiskState, placed: PlacedFile, users: FileUsers): Promise<string | null> {
  const { file } = placed
  const path = state.pathOf(file)
  const [user] = users.of(path, file.stamp)
  if (file.state === 'displaced') return 'it is another file than the one that was being downloaded'
  if (file.state === 'changed') return 'it was changed after it was downloaded'
  if (user) return `the transfer ${user.transfer.name} uses it too`
  if (!file.isOwn) return 'it was there before the transfer was added'
  const isEdited = state.isInDoubt(placed) || (await stampAt(path)) !== file.stamp
  return isEdited ? 'it may hold data that Weir did not write' : null
}

/** Deletes the files that Weir made, that nobody has changed and that no other transfer uses. */
export async function deleteFiles(state: DiskState, users: FileUsers): Promise<Removal> {
  const removal: Removal = { deleted: [], stayed: [], leftTo: null }
  for (const placed of state.placed().filter(({ file }) => file.stamp !== null)) {
    const { path } = placed.file
    try {
      const why = await whyItStays(state, placed, users)
      if (why) removal.stayed.push({ path, why })
      else await rm(state.pathOf({ path })).then(() => removal.deleted.push(path))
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
