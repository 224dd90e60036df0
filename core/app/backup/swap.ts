import { existsSync, lstatSync, statSync } from 'node:fs'
import { copyFile, cp, mkdir, readdir, readFile, realpath, rename, rm, stat, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import pLimit from 'p-limit'
import { flushFile, flushFolder } from '../../platform/disk'
import { backupPath } from '../../platform/storage/damage'
import { diskCause } from '../../platform/storage/disk-errors'
import { undoFolderIn } from '../undo/undo-store'
import { STATE, stateFilesIn, userFilesIn } from './contents'

// A restore is decided by one rename, of the unpacked folder to `restored`. Whoever opens the config folder next finishes
// it, so a crash leaves the old state or the new and never a mixture.

const CLEARING = '.clearing'
const RUNS = 0o100
const FLUSHES_AT_ONCE = 16

export const unpackedIn = (configDir: string): string => join(configDir, 'restoring')
const decidedIn = (configDir: string): string => join(configDir, 'restored')

export async function decideRestore(configDir: string): Promise<void> {
  const unpacked = unpackedIn(configDir)
  await writeFile(join(unpacked, CLEARING), '')
  await flushAll(unpacked, stateFilesIn(unpacked))
  await rename(unpacked, decidedIn(configDir))
  await flushFolder(configDir)
}

/** Gives what the user must be told. */
export async function finishRestore(configDir: string): Promise<string[]> {
  const decided = decidedIn(configDir)
  // A restore that was killed before it was decided leaves a whole unpacked backup.
  await rm(unpackedIn(configDir), { recursive: true, force: true, maxRetries: 3 })
  if (!existsSync(decided)) return []
  if (existsSync(join(decided, CLEARING))) {
    // What could be undone belongs to the state that is being replaced.
    await rm(undoFolderIn(configDir), { recursive: true, force: true })
    for (const name of STATE) await clear(join(configDir, name), existsSync(join(decided, name)))
    await rm(join(decided, CLEARING))
    await flushFolder(decided)
  }
  for (const name of STATE.filter((one) => existsSync(join(decided, one)))) {
    const [from, to] = [join(decided, name), join(configDir, name)]
    if (!isLink(to)) await rename(from, to)
    else {
      await cp(from, await realpath(to), { recursive: true })
      await flushAll(
        configDir,
        stateFilesIn(decided).filter((one) => one.split('/')[0] === name),
      )
    }
  }
  // One of the user's files that cannot be written must not keep Weir from opening.
  const failures: string[] = []
  for (const path of userFilesIn(decided))
    await putBack(join(decided, path), join(configDir, path)).catch((error) =>
      failures.push(`${join(configDir, path)} was not restored: ${diskCause(error)}`),
    )
  await flushFolder(configDir)
  await rm(decided, { recursive: true })
  return failures
}

/** A file system commits flushes that come together as one. */
function flushAll(root: string, paths: string[]): Promise<unknown> {
  return pLimit(FLUSHES_AT_ONCE).map(paths, (path) => flushFile(join(root, path)))
}

function isLink(path: string): boolean {
  return existsSync(path) && lstatSync(path).isSymbolicLink()
}

/** A symbolic link stays, since the user keeps that part somewhere else on purpose. */
async function clear(path: string, isReplaced: boolean): Promise<void> {
  const isFolder = statSync(path, { throwIfNoEntry: false })?.isDirectory()
  const inside = isLink(path) && isFolder ? (await readdir(path)).map((name) => join(path, name)) : null
  for (const old of [...(inside ?? (isLink(path) && isReplaced ? [] : [path])), backupPath(path)])
    await rm(old, { recursive: true, force: true })
}

/** A file that has not changed is left alone, so one that is a link, such as a virtual environment's Python, stays one. */
async function putBack(from: string, to: string): Promise<void> {
  const [backed, own] = [await stat(from), await stat(to).catch(() => null)]
  const isAlike = own?.isFile() && own.size === backed.size && (own.mode & RUNS) === (backed.mode & RUNS)
  if (isAlike && (await readFile(from)).equals(await readFile(to))) return
  await mkdir(dirname(to), { recursive: true })
  if (!own?.isDirectory()) await rm(to, { force: true })
  await copyFile(from, to)
}
