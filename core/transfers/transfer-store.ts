import { existsSync, readdirSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import * as z from 'zod'
import { WeirError } from '../../shared/errors'
import { placementSchema } from '../../shared/take'
import type { Events } from '../events'
import { backupPath, PRIVATE, setAside } from '../storage/damage'
import { DeferredSave } from '../storage/deferred-save'
import { diskCause } from '../storage/disk-errors'
import { JsonFile, type Storage } from '../storage/json-file'
import type { WorkerPool } from '../workers/worker-pool'
import type { Metainfo } from './metainfo'

const claimSchema = z.object({
  /** Under the save folder. */
  path: z.string(),
  /** Tells the file that Weir made from another put in its place. Null until it is made. */
  stamp: z.string().nullable(),
  /** It was there already with the same data, so it is seeded but never written or deleted. */
  adopted: z.boolean(),
})
export type Claim = z.infer<typeof claimSchema>

const transferSchema = placementSchema.extend({
  infoHash: z.string(),
  name: z.string(),
  takeId: z.string(),
  rule: z.string().nullable(),
  addedAt: z.number(),
  magnet: z.string().nullable(),
  /** It came from a public feed, so its trackers and web seeds may not be at private addresses. */
  publicOnly: z.boolean(),
  /** Of the ticked files. Null until a magnet's metadata is in. */
  size: z.number().nullable(),
  progress: z.number().default(0),
  finishedAt: z.number().nullable().default(null),
  error: z.string().nullable().default(null),
  uploaded: z.number().default(0),
  /** Time spent seeding, and looking for a magnet's metadata. */
  seedingMs: z.number().default(0),
  lookingMs: z.number().default(0),
  /** Resumed after its seeding limit was reached. */
  seedsOn: z.boolean().default(false),
  /** The other client had it before Weir sent it. */
  wasThere: z.boolean().default(false),
  /** The other client found some of its data on the disk. Null until that is known. */
  foundData: z.boolean().nullable().default(null),
  /** The other client stops this magnet once its files are known, for Weir to check them and start it again. */
  isHeld: z.boolean().default(false),
  /** Each file's place on disk; null for an unticked one. */
  claims: z.array(claimSchema.nullable()).nullable().default(null),
  /** Base 64, a bit for each verified piece. */
  bitfield: z.string().nullable().default(null),
})
export type Transfer = z.infer<typeof transferSchema>

export function newTransfer(fields: z.input<typeof transferSchema>): Transfer {
  return transferSchema.parse(fields)
}

interface Kept {
  transfer: Transfer
  file: JsonFile<Transfer>
  saving: DeferredSave
}

/** A file for each transfer, with its .torrent beside it. */
export class TransferStore {
  readonly #storage: Storage
  readonly #events: Events
  readonly #workers: WorkerPool
  readonly #dir: string
  readonly #kept = new Map<string, Kept>()

  constructor({ storage, events, workers }: { storage: Storage; events: Events; workers: WorkerPool }) {
    this.#workers = workers
    this.#storage = storage
    this.#events = events
    this.#dir = join(storage.configDir, 'transfers')
    const names = existsSync(this.#dir) ? readdirSync(this.#dir) : []
    const hashes = new Set(names.flatMap((name) => /^([a-f\d]{40})\.json(\.bak)?$/.exec(name)?.[1] ?? []))
    const loaded = [...hashes].flatMap((hash) => this.#fileOf(hash).load() ?? [])
    for (const transfer of loaded.sort((a, b) => a.addedAt - b.addedAt))
      this.#keep(transfer, this.#fileOf(transfer.infoHash))
  }

  /** Oldest first. */
  all(): Transfer[] {
    return Array.from(this.#kept.values(), ({ transfer }) => transfer)
  }

  find(infoHash: string): Transfer | undefined {
    return this.#kept.get(infoHash)?.transfer
  }

  get(infoHash: string): Transfer {
    const transfer = this.find(infoHash)
    if (!transfer) throw new WeirError('There is no such transfer')
    return transfer
  }

  async add(transfer: Transfer): Promise<void> {
    const file = this.#fileOf(transfer.infoHash)
    await file.save(transfer)
    this.#keep(transfer, file)
    this.#events.changed('transfers')
  }

  /** Resolves once the change is on the disk. */
  async update(transfer: Transfer, changes: Partial<Transfer>): Promise<void> {
    this.note(transfer, changes, 0)
    await this.#keptFor(transfer)?.saving.now()
  }

  /** A change that a crash may lose, saved within `delay`. */
  note(transfer: Transfer, changes: Partial<Transfer>, delay: number): void {
    Object.assign(transfer, changes)
    this.#keptFor(transfer)?.saving.soon(delay)
    this.#events.changed('transfers')
  }

  async remove(transfer: Transfer): Promise<void> {
    const kept = this.#keptFor(transfer)
    this.#kept.delete(transfer.infoHash)
    this.#events.changed('transfers')
    kept?.saving.cancel()
    await kept?.saving.flush()
    await kept?.file.remove()
    for (const kind of ['torrent.bak', 'torrent', 'parts'] as const)
      await rm(this.pathOf(transfer.infoHash, kind), { force: true })
  }

  /** `parts` holds the bytes of unticked files that share a piece with ticked ones. */
  pathOf(infoHash: string, kind: 'json' | 'torrent' | 'torrent.bak' | 'parts'): string {
    return join(this.#dir, `${infoHash}.${kind}`)
  }

  /** The stored .torrent, restored from its second copy if need be. Null if no sound copy is there. */
  async loadTorrent(infoHash: string): Promise<{ bytes: Buffer; meta: Metainfo } | null> {
    const path = this.pathOf(infoHash, 'torrent')
    for (const copy of [path, backupPath(path)]) {
      const bytes = await readFile(copy).catch(() => null)
      const meta = bytes && (await this.#workers.run('readMetainfo', bytes).catch(() => null))
      if (!bytes || meta?.infoHash !== infoHash) continue
      if (copy !== path) {
        this.#storage.alert(`${setAside(path)}. The last good copy is restored.`)
        await this.writeTorrent(infoHash, bytes)
      }
      return { bytes, meta }
    }
    return null
  }

  async writeTorrent(infoHash: string, bytes: Uint8Array): Promise<void> {
    const path = this.pathOf(infoHash, 'torrent')
    try {
      await writeFile(path, Buffer.from(bytes), PRIVATE)
      await writeFile(backupPath(path), Buffer.from(bytes), { ...PRIVATE, fsync: false })
    } catch (error) {
      throw new WeirError(`Cannot save ${path}: ${diskCause(error)}`)
    }
  }

  async flush(): Promise<void> {
    await Promise.all(Array.from(this.#kept.values(), ({ saving }) => saving.flush()))
  }

  #keptFor(transfer: Transfer): Kept | undefined {
    const kept = this.#kept.get(transfer.infoHash)
    return kept?.transfer === transfer ? kept : undefined
  }

  #fileOf(infoHash: string): JsonFile<Transfer> {
    return new JsonFile(this.#storage, this.pathOf(infoHash, 'json'), { schema: transferSchema, compact: true })
  }

  #keep(transfer: Transfer, file: JsonFile<Transfer>): void {
    this.#kept.set(transfer.infoHash, {
      transfer,
      file,
      saving: new DeferredSave(this.#storage, () => file.save(transfer)),
    })
  }
}
