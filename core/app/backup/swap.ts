import { existsSync } from 'node:fs'
import { cp, readdir, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { flushFile, flushFolder } from '../../downloads/engine/files/disk'
import { backupPath } from '../../platform/storage/damage'
import { undoFolderIn } from '../undo/undo-store'
import { STATE, stateFilesIn, USER_FOLDERS } from './contents'

// A restore is decided by one rename, of the unpacked folder to `restored`. Whoever opens the config folder next finishes
// it, so a crash leaves the old state or the new and never a mixture.

const CLEARING = '.clearing'

export const unpackedIn = (configDir: string): string => join(configDir, 'restoring')
const decidedIn = (configDir: string): string => join(configDir, 'restored')

export async function decideRestore(configDir: string): Promise<void> {
  const unpacked = unpackedIn(configDir)
  await writeFile(join(unpacked, CLEARING), '')
  for (const path of stateFilesIn(unpacked)) await flushFile(join(unpacked, path))
  await rename(unpacked, decidedIn(configDir))
  await flushFolder(configDir)
}

export async function finishRestore(configDir: string): Promise<void> {
  const decided = decidedIn(configDir)
  if (!existsSync(decided)) return
  if (existsSync(join(decided, CLEARING))) {
    for (const path of STATE.map((name) => join(configDir, name)))
      for (const copy of [path, backupPath(path)]) await rm(copy, { recursive: true, force: true })
    // What could be undone belongs to the state that is being replaced.
    await rm(undoFolderIn(configDir), { recursive: true, force: true })
    await rm(join(decided, CLEARING))
    await flushFolder(decided)
  }
  for (const name of await readdir(decided)) {
    const [from, to] = [join(decided, name), join(configDir, name)]
    if (USER_FOLDERS.includes(name)) await cp(from, to, { recursive: true, dereference: true })
    else if (STATE.includes(name)) await rename(from, to)
  }
  await flushFolder(configDir)
  await rm(decided, { recursive: true })
}
