import { existsSync, lstatSync, renameSync } from 'node:fs'
import { type FileHandle, mkdir, open, readFile, rm, stat } from 'node:fs/promises'
import { basename, dirname, join, parse } from 'node:path'
import { writeFile } from 'atomically'
import { WeirError } from '../../../shared/util/errors'
import { SECOND } from '../../../shared/util/units'
import { PRIVATE } from '../../platform/storage/damage'
import { codeOf, diskCause } from '../../platform/storage/disk-errors'
import type { CollectedLinks } from './collected-links'

// A file is written as a draft under a hidden name, recorded as sealed, then renamed. After a crash, an unsealed draft is
// deleted, a sealed one that is still there is renamed, and a sealed one that is gone has been delivered. The draft is
// created exclusively, so two collectors that share an output never pick the same name.

const draftOf = (path: string): string => join(dirname(path), `.${basename(path)}.part`)
const finalOf = (draft: string): string => join(dirname(draft), basename(draft).slice(1, -'.part'.length))
const isTaken = (path: string): boolean => lstatSync(path, { throwIfNoEntry: false }) !== undefined

function* namesFor(output: string): Generator<string, never> {
  const { dir, name, ext } = parse(output)
  for (let time = Math.floor(Date.now() / SECOND); ; time++) yield join(dir, `${name}-${time}${ext}`)
}

async function claimDraft(output: string): Promise<[string, FileHandle]> {
  await mkdir(dirname(output), { recursive: true })
  for (const names = namesFor(output); ; ) {
    const path = names.next().value
    if (isTaken(path)) continue
    const file = await open(draftOf(path), 'wx').catch((error) =>
      codeOf(error) === 'EEXIST' ? null : Promise.reject(error),
    )
    if (file) return [draftOf(path), file]
  }
}

function deliver(draft: string, output: string): string {
  const names = namesFor(output)
  let path = finalOf(draft)
  while (isTaken(path) || (draftOf(path) !== draft && isTaken(draftOf(path)))) path = names.next().value
  renameSync(draft, path)
  return path
}

/** Holds each link's lines until its round ends, then puts them all in one new file. */
export class Outbox {
  readonly #dir: string
  readonly #collected: CollectedLinks

  constructor(configDir: string, collected: CollectedLinks) {
    this.#dir = join(configDir, 'collect', 'outbox')
    this.#collected = collected
  }

  holds(key: string): boolean {
    return existsSync(join(this.#dir, key))
  }

  async put(key: string, items: object[]): Promise<void> {
    await writeFile(join(this.#dir, key), items.map((item) => `${JSON.stringify(item)}\n`).join(''), PRIVATE)
  }

  /** Delivers the sealed drafts and deletes the others. Gives the files that were delivered. */
  async finishDrafts(): Promise<string[]> {
    const files: string[] = []
    for (const [draft, output] of [...this.#collected.openDrafts]) {
      if (output === null) await rm(draft, { force: true })
      // A sealed draft whose folder is missing stays open, since its disk may only be unplugged.
      else if (!isTaken(dirname(draft))) continue
      else if (isTaken(draft)) files.push(deliver(draft, output))
      await this.#collected.record({ type: 'closed', draft })
    }
    return files
  }

  /** Makes no file if the links yielded no lines. */
  async send(output: string, keys: string[]): Promise<string[]> {
    const paths = keys.map((key) => join(this.#dir, key))
    try {
      let size = 0
      for (const path of paths) size += (await stat(path)).size
      const draft = size > 0 ? await this.#draft(output, paths) : ''
      await this.#collected.record({ type: 'sealed', draft, output, keys })
      const files = await this.finishDrafts()
      for (const path of paths) await rm(path, { force: true })
      return files
    } catch (error) {
      throw error instanceof WeirError ? error : new WeirError(`Cannot save ${output}: ${diskCause(error)}`)
    }
  }

  async #draft(output: string, paths: string[]): Promise<string> {
    const [draft, file] = await claimDraft(output)
    try {
      await this.#collected.record({ type: 'drafted', draft })
      for (const path of paths) await file.appendFile(await readFile(path))
      await file.sync()
      return draft
    } finally {
      await file.close()
    }
  }
}
