import { link, lstat, mkdir, rename, rm, statfs, writeFile } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { WeirError } from '../../../shared/util/errors'
import { DAY } from '../../../shared/util/units'
import { copyWhole, diskOf, flushFolder, pruneFolders, statsAt } from '../../platform/disk'
import { digest } from '../../platform/ids'
import { isUntouched, type Placed, type PlacedFiles } from './placed-files'

const KEPT_FOLDER = '.weir-replaced'
const KEPT_FOR_MS = 7 * DAY

/**
 * Makes a hard link, or where that cannot be a copy, under a hidden name beside `target`. The name is the same at each
 * try, so a draft that a crash left is cleared by the next.
 */
export async function makeDraft(source: string, target: string, spare: number, signal: AbortSignal): Promise<string> {
  const draft = join(dirname(target), `.weir-${digest(basename(target))}.part`)
  await mkdir(dirname(target), { recursive: true })
  await rm(draft, { force: true })
  try {
    await link(source, draft).catch(async () => {
      const [{ size }, { bavail, bsize }] = await Promise.all([lstat(source), statfs(dirname(target))])
      if (bavail * bsize - size < spare)
        throw new WeirError(`There is too little room for a copy in ${dirname(target)}`)
      await copyWhole(source, draft, signal)
    })
    return draft
  } catch (error) {
    await rm(draft, { force: true })
    throw error
  }
}

/** Gives a draft its name. False, with the draft gone, if something else has that name. */
export async function publish(draft: string, target: string): Promise<boolean> {
  // Unlike a rename, a link cannot replace a file. Some file systems have none.
  const isPublished = await link(draft, target).then(
    () => true,
    async () => !(await statsAt(target)) && rename(draft, target).then(() => true),
  )
  await rm(draft, { force: true })
  await flushFolder(dirname(target))
  return isPublished
}

/** Moves a file that Weir placed out of the players' sight. */
export async function setAside(placed: Placed, records: PlacedFiles): Promise<void> {
  // A show's folder may be a link to another disk, from which a file cannot be renamed into the library's top.
  const [top, own] = await Promise.all([placed.library, dirname(placed.path)].map(diskOf))
  const folder = join(top === own ? placed.library : dirname(placed.path), KEPT_FOLDER)
  const keptAt = join(folder, placed.takeId, basename(placed.path))
  await mkdir(dirname(keptAt), { recursive: true })
  await writeFile(join(folder, '.ignore'), '')
  await records.record({ ...placed, state: 'replaced', keptAt })
  await rename(placed.path, keptAt)
}

/** Deletes what was replaced over a week ago. A library that is away keeps its own until it is back. */
export async function deleteExpired(records: PlacedFiles): Promise<void> {
  for (const placed of records.all) {
    const { state, keptAt, at } = placed
    if (state !== 'replaced' || !keptAt || Date.now() - at < KEPT_FOR_MS) continue
    if (!(await statsAt(dirname(dirname(keptAt))))) continue
    if (isUntouched(placed, await statsAt(keptAt))) await rm(keptAt)
    await pruneFolders(dirname(dirname(keptAt)), [join(placed.takeId, basename(keptAt))])
    await records.record({ ...placed, state: 'deleted' })
  }
}
