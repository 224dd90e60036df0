import { mkdir, open } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { WeirError } from '../../../../shared/util/errors'
import { exactStatsAt } from '../../../platform/disk'
import { leadsInto } from '../../../platform/real-paths'
import { codeOf } from '../../../platform/storage/disk-errors'
import type { StoredFile } from '../../transfers/transfer-format'
import type { DiskState } from './disk-state'
import { hashPieces, type Task } from './hashing'
import { type JudgingOptions, judgeFiles } from './judging'
import { findBlockedFolder, nextName, rootChoice, rootOf, safePaths } from './names'
import type { FileUsers } from './other-transfers'
import { PieceFiles } from './piece-files'
import { stampOf } from './stamps'

/** For files that get a new place, the path that may hold some of their pieces. Null is the parts file. */
export type Sources = Map<number, string | null>

export function unmadeFile(path: string): StoredFile {
  return { path, state: 'partial', stamp: null, isOwn: false }
}

/**
 * Chooses the torrent's name in the save folder, and makes nothing. A name will do if nothing else is in its way, or if
 * some of the torrent's data is there already: then only the files that differ get other names.
 */
export async function chooseRoot(
  blankState: () => DiskState,
  options: JudgingOptions,
  configDir: string,
): Promise<DiskState> {
  for (let choice = 1; ; choice++) {
    const state = blankState()
    const root = rootChoice(state.meta.files, choice)
    // A torrent that is named like a folder on the way to the config folder could put files into it.
    if (await leadsInto(configDir, join(state.folder, root))) continue
    const paths = safePaths(state.meta.files, root)
    if (await findBlockedFolder(state.folder, paths)) continue
    for (const [index, path] of paths.entries()) if (!state.skipped.has(index)) state.files[index] = unmadeFile(path)
    const withRightData = await judgeFiles(state, options)
    const users = options.usersOf()
    const isInTheWay = (file: StoredFile): boolean => file.state === 'displaced' || users.isReserved(state.pathOf(file))
    if (withRightData.length > 0 || !state.placed().some(({ file }) => isInTheWay(file))) return state
  }
}

/** Gives a name to each ticked file that has none or has lost its own. False if there was none to give. */
export function nameFiles(state: DiskState, sources: Sources): boolean {
  const { files, meta, skipped } = state
  for (const { index, file } of state.placed())
    if (file.state === 'displaced' && skipped.has(index)) files[index] = null
  const nameless = [...files.keys()].filter(
    (index) => !skipped.has(index) && (files[index]?.state ?? 'displaced') === 'displaced',
  )
  if (nameless.length === 0) return false

  const isFolder = meta.files[0]?.parts.length !== 1
  const plainPaths = safePaths(meta.files, (isFolder && rootOf(files)) || rootChoice(meta.files, 1))
  const taken = new Set(
    [...plainPaths, ...state.placed().map(({ file }) => file.path)].map((path) => path.toLowerCase()),
  )
  for (const index of nameless) {
    const [old, plain = '', metaFile] = [files[index], plainPaths[index], meta.files[index]]
    if (!sources.has(index)) sources.set(index, old?.path ?? null)
    const file = unmadeFile(old ? nextName(plain, old.path, taken) : plain)
    files[index] = { ...file, source: sources.get(index) ?? undefined }
    taken.add(file.path.toLowerCase())
    if (metaFile) state.dropPieces(metaFile)
  }
  return true
}

/** Makes the files that are named and not there, empty. False if something else got to one of them first. */
export async function makeFiles(state: DiskState, users: FileUsers): Promise<boolean> {
  const unmade = state.placed().filter(({ file }) => file.state === 'partial' && file.stamp === null)
  const blocked = await findBlockedFolder(
    state.folder,
    unmade.map(({ file }) => file.path),
  )
  if (blocked) throw new WeirError(`Cannot write to ${state.pathOf({ path: blocked })}: a file or link is in the way`)
  let areAllMade = true
  for (const { file, meta } of unmade) {
    const path = state.pathOf(file)
    // The new file is empty, so pieces that were held partly in the parts file no longer count.
    state.dropPieces(meta)
    if (users.usageAt(path) === 'unfinished') file.state = 'displaced'
    else {
      await mkdir(dirname(path), { recursive: true })
      await open(path, 'wx').then(
        (made) => made.close(),
        (error) => codeOf(error) === 'EEXIST' || Promise.reject(error),
      )
      // An existing empty file is adopted: it holds nothing to lose, and a crash or a download at 0% leaves one.
      const stats = await exactStatsAt(path)
      if (stats?.isFile() && stats.size === 0n) Object.assign(file, { stamp: stampOf(stats), isOwn: true })
    }
    areAllMade &&= file.stamp !== null
  }
  return areAllMade
}

/** The sources that are still to be copied from, after a pause, a full disk or a crash. */
export function uncopiedSources(state: DiskState): Sources {
  return new Map(state.placed().flatMap(({ index, file }) => (file.source ? [[index, file.source] as const] : [])))
}

/** Copies the pieces that are right from where the files were to where they are now. */
export async function copyRightPieces(state: DiskState, sources: Sources, task: Task): Promise<void> {
  const needed = new Set(state.neededPieces())
  const pieces = state.placed().flatMap(({ index, meta }) => (sources.has(index) ? state.piecesOf(meta) : []))
  const target = new PieceFiles(state.layout(), state.held.toString())
  const from = state.layoutWith((file, index) =>
    sources.has(index) ? (sources.get(index) ?? null) : (file?.path ?? null),
  )
  for (const span of from.spans) if (span.path && !(await exactStatsAt(span.path))?.isFile()) span.path = null
  const usable = [...new Set(pieces)].filter((piece) => needed.has(piece) && !state.doubtful.has(piece))
  await hashPieces(
    state.meta,
    from,
    usable,
    task,
    ({ piece, data, verdict }) => verdict === 'right' && target.write(piece, data),
  )
  const checkpoint = await target.checkpoint()
  if (checkpoint) state.record(checkpoint)
  for (const { file } of state.placed()) file.source = undefined
}
