import { copyFileSync, createReadStream, createWriteStream, linkSync, mkdirSync, realpathSync } from 'node:fs'
import { mkdir, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createGunzip, createGzip } from 'node:zlib'
import * as z from 'zod'
import { WeirError } from '../../../shared/util/errors'
import { GIB } from '../../../shared/util/units'
import { newId } from '../../platform/ids'
import { PRIVATE } from '../../platform/storage/damage'
import { codeOf, diskCause } from '../../platform/storage/disk-errors'
import { parseJson } from '../../platform/storage/json'
import { STATE, stateFilesIn, USER_FOLDERS, userFilesIn } from './contents'

const MANIFEST = 'weir-backup.json'
const FORMAT = 1
const MAX_UNPACKED = 16 * GIB

const manifestSchema = z.object({ version: z.number(), createdAt: z.number(), files: z.number() })

/**
 * Takes the stored files as they are at one moment, which to Weir is no worse than a crash. A JSON file is only ever
 * replaced whole, so a link to it keeps that moment; any other is copied.
 */
function freeze(configDir: string, into: string): string[] {
  const state = new Set(stateFilesIn(configDir))
  return [...state, ...userFilesIn(configDir)].filter((path) => {
    const [from, to] = [join(configDir, path), join(into, path)]
    mkdirSync(dirname(to), { recursive: true })
    // Some file systems have no links.
    for (const take of state.has(path) && path.endsWith('.json') ? [linkSync, copyFileSync] : [copyFileSync]) {
      try {
        // A link to a symbolic link would be packed as one, without its contents.
        take(realpathSync(from), to)
        return true
      } catch (error) {
        if (codeOf(error) === 'ENOENT') return false
        if (take === copyFileSync) throw error
      }
    }
    return false
  })
}

/** A backup is a gzipped tar file. It appears whole or not at all, and only its user can read it. */
export async function writeBackup(configDir: string, path: string): Promise<void> {
  const [frozen, draft] = [join(configDir, 'cache', 'backup'), `${path}.${newId()}.part`]
  try {
    const { Pack } = await import('tar')
    // A backup that was killed leaves its files here.
    await rm(frozen, { recursive: true, force: true })
    await mkdir(frozen, { recursive: true })
    const files = freeze(configDir, frozen)
    await writeFile(
      join(frozen, MANIFEST),
      JSON.stringify({ version: FORMAT, createdAt: Date.now(), files: files.length }),
    )
    const pack = new Pack({ cwd: frozen, portable: true, strict: true })
    for (const file of [MANIFEST, ...files]) pack.add(file)
    await pipeline(
      pack.end(),
      createGzip({ level: 3 }),
      createWriteStream(draft, { ...PRIVATE, flags: 'wx', flush: true }),
    )
    await rename(draft, path)
  } catch (error) {
    throw new WeirError(`Cannot save ${path}: ${diskCause(error)}`)
  } finally {
    await Promise.allSettled([rm(frozen, { recursive: true }), rm(draft)])
  }
}

/** Unpacks a backup into an empty folder, and gives the time when it was made. */
export async function unpackBackup(path: string, into: string): Promise<number> {
  const { Unpack } = await import('tar')
  const damaged = new WeirError(`${path} is damaged, or is not a backup of Weir’s. Nothing was changed.`)
  const tooLarge = new AbortController()
  let [count, bytes] = [0, 0]
  const unpack = new Unpack({
    cwd: into,
    strict: true,
    preserveOwner: false,
    filter(name, entry) {
      bytes += entry.size
      if (bytes > MAX_UNPACKED) tooLarge.abort()
      const isKnown = [MANIFEST, ...STATE, ...USER_FOLDERS].includes(name.split('/')[0] ?? '')
      return isKnown && 'type' in entry && entry.type === 'File' && ++count > 0
    },
  })
  await mkdir(into, { recursive: true, mode: 0o700 })
  await pipeline(createReadStream(path), createGunzip(), unpack, { signal: tooLarge.signal }).catch((error) => {
    if (tooLarge.signal.aborted) throw new WeirError(`${path} holds more than 16 GB, so it is not a backup of Weir’s`)
    throw error.syscall ? new WeirError(`Cannot restore ${path}: ${diskCause(error)}`) : damaged
  })
  const stored = parseJson(await readFile(join(into, MANIFEST), 'utf8').catch(() => ''))
  if (
    manifestSchema
      .pick({ version: true })
      .refine(({ version }) => version > FORMAT)
      .safeParse(stored).success
  )
    throw newerBackup(path)
  const manifest = manifestSchema.safeParse(stored).data
  if (!manifest || manifest.files !== count - 1) throw damaged
  await rm(join(into, MANIFEST))
  return manifest.createdAt
}

export function newerBackup(path: string): WeirError {
  return new WeirError(`${path} was made by a newer Weir. Upgrade Weir first. Nothing was changed.`)
}
