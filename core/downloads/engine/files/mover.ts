import { realpath } from 'node:fs/promises'
import { join } from 'node:path'
import { describeStayed } from '../../../../shared/model/transfer-words'
import { WeirError } from '../../../../shared/util/errors'
import { exactStatsAt } from '../../../platform/disk'
import { leadsInto } from '../../../platform/real-paths'
import { diskCause } from '../../../platform/storage/disk-errors'
import type { Transfer } from '../../transfers/transfer-format'
import type { Task } from './hashing'
import { callOffMove, completeMove, type Movable, type Move, prepareMove } from './moving'
import { rootOf } from './names'
import { FolderAway, type Needs, type TransferFiles } from './transfer-files'

async function isOneFolder(first: string, second: string): Promise<boolean> {
  const [a, b] = await Promise.all([first, second].map((path) => realpath(path).catch(() => path)))
  return a === b
}

/** Moves a transfer to another folder. Each stage is stored first, so a move that a crash cuts short is finished later. */
export class Mover {
  readonly #with: Needs
  readonly #files: TransferFiles

  constructor(needs: Needs, files: TransferFiles) {
    this.#with = needs
    this.#files = files
  }

  async move(transfer: Transfer, folder: string, task: Task): Promise<void> {
    const { transferStore } = this.#with
    await this.finish(transfer, task)
    const from = transfer.savePath ?? ''
    await this.#requireFolders(transfer, folder)
    if (await isOneFolder(from, folder)) return transferStore.update(transfer, { savePath: folder })
    const root = rootOf(transfer.files)
    if (root && (await leadsInto(this.#with.storage.configDir, join(folder, root))))
      throw new WeirError(`Cannot move it there: ${join(folder, root)} holds Weir’s config folder`)
    await transferStore.update(transfer, { moveTo: folder })
    await this.finish(transfer, task)
  }

  /** Carries on with the move that is stored, if there is one. */
  async finish(transfer: Transfer, task: Task): Promise<void> {
    if (transfer.moveTo !== null)
      await this.#prepare(transfer, this.#moveOf(transfer, transfer.savePath ?? '', transfer.moveTo, task))
    if (transfer.movedFrom !== null)
      await this.#complete(transfer, this.#moveOf(transfer, transfer.movedFrom, transfer.savePath ?? '', task))
  }

  /** Gives up a move that has changed nothing yet. */
  async callOff(transfer: Transfer, task: Task): Promise<void> {
    if (transfer.moveTo === null) return
    await callOffMove(this.#moveOf(transfer, transfer.savePath ?? '', transfer.moveTo, task))
    await this.#with.transferStore.update(transfer, { moveTo: null })
  }

  async #requireFolders(transfer: Transfer, to: string): Promise<void> {
    const absentTarget = await this.#files.findAbsentFolder({ ...transfer, savePath: to, files: null })
    if (absentTarget) throw new FolderAway(absentTarget)
    const absent = await this.#files.findAbsentFolder(transfer)
    if (absent && !(await this.#hasNothingToBring(transfer, to))) throw new FolderAway(absent)
  }

  /** True if the transfer has no files yet, or the new folder has them, as when a drive is mounted somewhere else. */
  async #hasNothingToBring({ files }: Transfer, folder: string): Promise<boolean> {
    const paths = (files ?? []).flatMap((file) => (file?.stamp ? file.path : []))
    for (const path of paths) if (await exactStatsAt(join(folder, path))) return true
    return paths.length === 0
  }

  async #prepare(transfer: Transfer, move: Move): Promise<void> {
    const { from, to, task } = move
    let alreadyThere: Movable[]
    try {
      await this.#requireFolders(transfer, to)
      alreadyThere = await prepareMove(move)
      await this.#files.folders.remember(to)
    } catch (error) {
      task.signal.throwIfAborted()
      await this.callOff(transfer, task)
      throw new WeirError(`Nothing was moved to ${to}: ${diskCause(error)}`)
    }
    await this.#files.passOnOwnership(transfer)
    for (const file of alreadyThere) file.isOwn &&= false
    await this.#with.transferStore.update(transfer, { savePath: to, moveTo: null, movedFrom: from })
  }

  async #complete(transfer: Transfer, move: Move): Promise<void> {
    const { transferStore, log } = this.#with
    const { from, to, task } = move
    if (!(await this.#files.folders.isSame(to)) && (await this.#files.findAbsentFolder(transfer)))
      throw new FolderAway(to)
    const stayed = await completeMove(move).catch((error) => {
      task.signal.throwIfAborted()
      throw new WeirError(
        `The move from ${from} to ${to} stopped part-way: ${diskCause(error)}. Resume goes on with it.`,
      )
    })
    await transferStore.update(transfer, { movedFrom: null, error: null })
    if (stayed.length > 0) log.alert(`Moved ${transfer.name} to ${to}. ${describeStayed(stayed).join(' ')}`)
    else log.info(`Moved ${transfer.name} to ${to}`)
  }

  /** The move gets the transfer's own file entries, not copies, so the stamps that it renews are saved. */
  #moveOf(transfer: Transfer, from: string, to: string, task: Task): Move {
    const users = this.#files.usersBesides(transfer)
    const inUse = (transfer.files ?? []).filter((file) => file && file.state !== 'displaced')
    const files = inUse.flatMap((file) => (file ? [file, ...(file.replaces ? [file.replaces] : [])] : []))
    return { from, to, files, isShared: (path, stamp) => users.usageAt(path, stamp) !== null, task }
  }
}
