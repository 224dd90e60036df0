import { existsSync, readdirSync } from 'node:fs'
import { readFile, rm } from 'node:fs/promises'
import { join } from 'node:path'
import { writeFile } from 'atomically'
import type * as z from 'zod'
import { WeirError } from '../../../shared/util/errors'
import type { Events } from '../../platform/events'
import { backupPath, PRIVATE, setAside } from '../../platform/storage/damage'
import { DeferredSave } from '../../platform/storage/deferred-save'
import { diskCause } from '../../platform/storage/disk-errors'
import { JsonFile, type Storage } from '../../platform/storage/json-file'
import type { WorkerPool } from '../../platform/workers/worker-pool'
import type { Metainfo } from './metainfo'
import { TRANSFER_MIGRATIONS, type Transfer, transferSchema } from './transfer-format'

export type { Transfer }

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

  /** Makes a change that is saved within `delay`, and that a crash may lose until then. */
  note(transfer: Transfer, changes: Partial<Transfer>, delay: number): void {
    this.noteUnseen(transfer, changes, delay)
    this.#events.changed('transfers')
  }

  /** Like `note`, for a counter that nobody needs to see change just now. */
  noteUnseen(transfer: Transfer, changes: Partial<Transfer>, delay: number): void {
    Object.assign(transfer, changes)
    this.#keptFor(transfer)?.saving.soon(delay)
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
    const { listsNamedPadding } = this.find(infoHash) ?? {}
    for (const copy of [path, backupPath(path)]) {
      const bytes = await readFile(copy).catch(() => null)
      const meta =
        bytes && (await this.#workers.run('readMetainfo', { torrent: bytes, listsNamedPadding }).catch(() => null))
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
    return new JsonFile(this.#storage, this.pathOf(infoHash, 'json'), {
      schema: transferSchema,
      migrations: TRANSFER_MIGRATIONS,
      compact: true,
    })
  }

  #keep(transfer: Transfer, file: JsonFile<Transfer>): void {
    this.#kept.set(transfer.infoHash, {
      transfer,
      file,
      saving: new DeferredSave(this.#storage, () => file.save(transfer)),
    })
  }
}
