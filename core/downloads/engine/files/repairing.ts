import { rename, rm } from 'node:fs/promises'
import { dirname } from 'node:path'
import { exactStatsAt, flushFolder } from '../../../platform/disk'
import type { DiskState, PlacedFile } from './disk-state'
import { nextName } from './names'
import { unmadeFile } from './placing'
import { stampAt } from './stamps'

// A repair downloads beside the changed file and replaces it in one step, so one that cannot finish costs nothing.

const REPAIR_SUFFIX = '.weir-repair'

/** Sets up new copies of the changed files. */
export function beginRepair(state: DiskState): void {
  for (const placed of state.placed()) {
    const { index, file, meta } = placed
    if (state.skipped.has(index) || file.replaces || (file.state !== 'changed' && !isDamaged(state, placed))) continue
    const { path, stamp } = file
    const isOwn = file.isOwn && file.state !== 'displaced'
    state.files[index] = { ...unmadeFile(path + REPAIR_SUFFIX), source: path, replaces: { path, stamp, isOwn } }
    state.dropPieces(meta)
  }
}

/** Whether an unfinished file is displaced, or holds unverified data in a piece that it shares with no other file. */
export function isDamaged(state: DiskState, { file, meta }: PlacedFile): boolean {
  const isWrong = (piece: number): boolean =>
    state.doubtful.has(piece) && !state.held.has(piece) && !state.isShared(piece)
  return file.state === 'displaced' || (file.state === 'partial' && state.piecesOf(meta).some(isWrong))
}

export function hasFinishedRepair(state: DiskState): boolean {
  return state.files.some((file) => file?.replaces && file.state === 'whole')
}

/** Puts each whole new copy in the changed file's place, or beside it if that was edited again after the request. */
export async function finishRepairs(state: DiskState): Promise<void> {
  for (const { file } of state.placed()) {
    if (!file.replaces || file.state !== 'whole') continue
    let { path } = file.replaces
    const copyStamp = await stampAt(state.pathOf(file))
    // If the copy is gone, a crash came just after it was renamed, and judging the file will show that.
    if (copyStamp !== null) {
      if (copyStamp !== file.stamp) continue
      const found = await exactStatsAt(state.pathOf({ path }))
      const isAsAsked =
        !found || (!found.isDirectory() && (await stampAt(state.pathOf({ path }))) === file.replaces.stamp)
      while (!isAsAsked && (await exactStatsAt(state.pathOf({ path }))))
        path = nextName(file.replaces.path, path, new Set())
      await rename(state.pathOf(file), state.pathOf({ path }))
      await flushFolder(dirname(state.pathOf(file)))
      file.stamp = await stampAt(state.pathOf({ path }))
    } else file.stamp = null
    Object.assign(file, { path, replaces: undefined })
  }
}

/** Gives up the repairs of these files, which are changed files again. */
export async function abandonRepairs(state: DiskState, isChosen: (index: number) => boolean): Promise<void> {
  for (const { index, file, meta } of state.placed()) {
    if (!file.replaces || !isChosen(index)) continue
    if (file.isOwn && file.state !== 'displaced' && file.state !== 'changed')
      await rm(state.pathOf(file), { force: true })
    state.files[index] = { ...file.replaces, state: 'changed' }
    state.dropPieces(meta)
  }
}
