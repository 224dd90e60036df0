import { mkdir } from 'node:fs/promises'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Recheck, Removal } from '../../../../shared/model/transfer'
import { WeirError } from '../../../../shared/util/errors'
import { exactStatsAt } from '../../../platform/disk'
import type { EventLog } from '../../../platform/event-log'
import { Serial } from '../../../platform/serial'
import type { SettingsStore } from '../../../platform/settings/settings-store'
import { diskCause } from '../../../platform/storage/disk-errors'
import type { Storage } from '../../../platform/storage/json-file'
import { NOTHING_DELETED } from '../../transfers/destination'
import type { Metainfo } from '../../transfers/metainfo'
import type { StoredFile, Transfer } from '../../transfers/transfer-format'
import type { TransferStore } from '../../transfers/transfer-store'
import { findAbsentFolder } from './absence'
import { deleteFiles, deleteUnticked } from './deleting'
import { DiskState, wasFinished } from './disk-state'
import { describeFaults, faultOf, faultyFiles } from './faults'
import { hashPieces, type Task } from './hashing'
import { isYetToBeMade, type JudgingOptions, judgeFiles, markWholeFiles } from './judging'
import type { KnownFolders } from './known-folders'
import { rootOf, shownPath } from './names'
import { FileUsers } from './other-transfers'
import { chooseRoot, copyRightPieces, makeFiles, nameFiles, uncopiedSources } from './placing'
import { abandonRepairs, beginRepair, finishRepairs, isDamaged } from './repairing'
import { isSameButForLinks, stampAt, stampOf } from './stamps'

export interface Needs {
  transferStore: TransferStore
  folders: KnownFolders
  storage: Storage
  settings: SettingsStore
  log: EventLog
}

export class FolderAway extends WeirError {
  constructor(folder: string) {
    super(`The folder ${folder} is not there. Is its drive connected?`)
  }
}

/** Everything that is done to a transfer's files besides downloading and moving. The transfer must not be running. */
export class TransferFiles {
  readonly folders: KnownFolders
  readonly #with: Needs
  /** Transfers make their files one at a time, so that two cannot take the same new file for their own. */
  readonly #making = new Serial()
  /** The last .torrent that was read, cached because the details pane asks for it every second. */
  #meta: Metainfo | null = null

  constructor(needs: Needs) {
    this.#with = needs
    this.folders = needs.folders
  }

  /** The stored state of the files. Null while a magnet's files are not known, or if the .torrent file is lost. */
  async stateOf(transfer: Transfer): Promise<DiskState | null> {
    const { infoHash } = transfer
    const meta =
      this.#meta?.infoHash === infoHash ? this.#meta : (await this.#with.transferStore.loadTorrent(infoHash))?.meta
    this.#meta = meta ?? null
    return meta ? this.#newState(transfer, meta) : null
  }

  usersBesides(transfer: Transfer): FileUsers {
    return new FileUsers(this.#with.transferStore.all(), transfer)
  }

  findAbsentFolder(transfer: Transfer): Promise<string | null> {
    const { transferStore, settings } = this.#with
    const { downloadDir } = settings.current
    return findAbsentFolder(transfer, { folders: this.folders, transfers: transferStore.all(), downloadDir })
  }

  async acceptFolder({ savePath }: Transfer): Promise<void> {
    const folder = savePath ?? ''
    await mkdir(folder, { recursive: true }).catch((error) => {
      throw new WeirError(`Cannot write to ${folder}: ${diskCause(error)}`)
    })
    await this.folders.remember(folder)
  }

  /** Whether the files have their stored stamps. It hashes nothing, and does not read the .torrent file. */
  async areAsStored({ files, savePath }: Transfer, { finishedOnly }: { finishedOnly: boolean }): Promise<boolean> {
    for (const file of files ?? []) {
      if (!file || (finishedOnly && !wasFinished(file))) continue
      const stats = await exactStatsAt(join(savePath ?? '', file.path)).catch(() => undefined)
      if (stats === undefined || (stats && !isYetToBeMade(file, stats) ? stampOf(stats) : null) !== file.stamp)
        return false
    }
    return true
  }

  /** Judges the files that may have changed, or all of them, and stores the outcome. It makes no file. */
  async examine(transfer: Transfer, task: Task, { hashAll = false } = {}): Promise<DiskState> {
    await this.#requireFolder(transfer)
    const state = await this.#requireState(transfer)
    await judgeFiles(state, { ...this.#judging(transfer, task), hashAll })
    await markWholeFiles(state)
    await finishRepairs(state)
    // The folder is checked again: a drive that went during the check would have made its files look missing.
    await this.#requireFolder(transfer)
    if (state.placed().length > 0) await this.folders.remember(state.folder)
    this.#tellOfLosses(transfer, state)
    await this.save(transfer, state)
    return state
  }

  /** Does work that adds hard links to finished files. That changes their stamps, which are renewed to spare a check. */
  async link<Result>(transfer: Transfer, work: () => Promise<Result>): Promise<Result> {
    const stampNow = ({ path }: StoredFile): Promise<string | null> =>
      stampAt(join(transfer.savePath ?? '', path)).catch(() => null)
    const unchanged = new Set<StoredFile>()
    for (const file of transfer.files ?? [])
      if (file?.state === 'whole' && (await stampNow(file)) === file.stamp) unchanged.add(file)
    try {
      return await work()
    } finally {
      const files: Transfer['files'] = []
      for (const file of transfer.files ?? []) {
        const stamp = file && unchanged.has(file) ? await stampNow(file) : null
        files.push(file && stamp && isSameButForLinks(stamp, file.stamp) ? { ...file, stamp } : file)
      }
      if (unchanged.size > 0) await this.#with.transferStore.update(transfer, { files })
    }
  }

  /** Gets the files ready to be downloaded or seeded. */
  async prepare(transfer: Transfer, task: Task): Promise<DiskState> {
    const examined = await this.examine(transfer, task)
    const state = transfer.files ? examined : await this.#chooseRoot(transfer, examined.meta, task)
    await this.#place(transfer, state, task)
    await hashPieces(state.meta, state.layout(), state.piecesInParts(), task, ({ piece, verdict }) =>
      state.held.set(piece, verdict === 'right'),
    )
    await this.save(transfer, state)
    return state
  }

  /** Stops using a file in which the engine found other data than the torrent's. */
  async giveUpFile(transfer: Transfer, index: number): Promise<void> {
    const state = await this.#requireState(transfer)
    for (const { file, meta } of state.placed().filter((placed) => placed.index === index)) {
      file.state = wasFinished(file) ? 'changed' : 'displaced'
      state.dropPieces(meta)
    }
    await this.save(transfer, state)
  }

  async recheck(transfer: Transfer, repair: boolean, task: Task): Promise<Recheck> {
    const state = await this.examine(transfer, task, { hashAll: true })
    const differing = state.placed().flatMap((placed) => {
      const fault = faultOf(placed.file) ?? (isDamaged(state, placed) ? 'changed' : null)
      return fault && !state.skipped.has(placed.index) ? { path: shownPath(placed.file), fault } : []
    })
    const outcome = { differing, progress: transfer.progress, isRepairing: repair && differing.length > 0 }
    if (!outcome.isRepairing) return outcome
    for (const { file } of state.placed()) if (file.state === 'missing') file.state = 'partial'
    beginRepair(state)
    await this.save(transfer, state, { paused: false, error: null })
    await this.#place(transfer, state, task)
    return outcome
  }

  async chooseFiles(transfer: Transfer, skipFiles: number[]): Promise<void> {
    const state = await this.#requireState(transfer)
    state.skipped.clear()
    for (const index of skipFiles) state.skipped.add(index)
    if (!(await this.findAbsentFolder(transfer))) {
      await abandonRepairs(state, (index) => state.skipped.has(index))
      await deleteUnticked(state)
    }
    for (const { index, file } of state.placed())
      if (file.state === 'missing' && state.skipped.has(index)) state.files[index] = null
    await this.save(transfer, state)
  }

  /** Deals with the files of a transfer that is being removed. Those that others use become theirs to delete. */
  async release(transfer: Transfer, shouldDelete: boolean, task: Task): Promise<Removal> {
    let removal = NOTHING_DELETED
    try {
      if (transfer.files?.some((file) => file && (shouldDelete || file.replaces))) {
        const state = await this.examine(transfer, task)
        await abandonRepairs(state, () => true)
        if (shouldDelete) removal = await deleteFiles(state, this.usersBesides(transfer))
      }
    } catch (error) {
      task.signal.throwIfAborted()
      const why =
        error instanceof FolderAway
          ? `the folder ${transfer.savePath} is not there`
          : `they could not be checked (${diskCause(error)})`
      if (shouldDelete) removal = { ...NOTHING_DELETED, stayed: [{ path: null, why }] }
    }
    await this.passOnOwnership(transfer)
    return removal
  }

  async passOnOwnership(transfer: Transfer, folder = transfer.savePath ?? ''): Promise<void> {
    const own = (transfer.files ?? []).filter((file) => file?.isOwn)
    if (own.length === 0) return
    const users = this.usersBesides(transfer)
    const heirs = own.flatMap((file) => (file ? users.of(join(folder, file.path), file.stamp) : []))
    for (const { file } of heirs) file.isOwn = true
    for (const heir of new Set(heirs.map(({ transfer }) => transfer))) await this.#with.transferStore.update(heir, {})
  }

  /** Stores the state. A transfer that lacks a file is unfinished again, and a new fault stops its seeding again. */
  save(transfer: Transfer, state: DiskState, more: Partial<Transfer> = {}): Promise<void> {
    const stored = state.toStored()
    const hasNewFault = faultyFiles({ ...transfer, ...stored }).length > faultyFiles(transfer).length
    const finishedAt = state.isComplete ? transfer.finishedAt : null
    const changes = { ...stored, finishedAt, seedsTheRest: transfer.seedsTheRest && !hasNewFault, ...more }
    const isNews = Object.entries(changes).some(
      ([key, value]) => !isDeepStrictEqual(transfer[key as keyof Transfer], value),
    )
    return isNews ? this.#with.transferStore.update(transfer, changes) : Promise.resolve()
  }

  async #requireFolder(transfer: Transfer): Promise<void> {
    const absent = await this.findAbsentFolder(transfer)
    if (absent) throw new FolderAway(absent)
  }

  async #requireState(transfer: Transfer): Promise<DiskState> {
    if (transfer.size === null) throw new WeirError('Its files are not known yet')
    const state = await this.stateOf(transfer)
    if (!state) throw new WeirError('Its stored .torrent file is lost. Remove it, then use Download again in History.')
    return state
  }

  #newState(transfer: Transfer, meta: Metainfo): DiskState {
    return new DiskState(transfer, meta, this.#with.transferStore.pathOf(transfer.infoHash, 'parts'))
  }

  #judging(transfer: Transfer, task: Task): JudgingOptions {
    const isTransferFinished = transfer.finishedAt !== null
    return { task, hashAll: false, isTransferFinished, usersOf: () => this.usersBesides(transfer) }
  }

  async #chooseRoot(transfer: Transfer, meta: Metainfo, task: Task): Promise<DiskState> {
    const state = await chooseRoot(
      () => this.#newState(transfer, meta),
      this.#judging(transfer, task),
      this.#with.storage.configDir,
    )
    await this.save(transfer, state)
    const root = rootOf(state.files)
    if (root !== meta.name) this.#with.log.info(`${meta.name} is saved as ${root}`)
    return state
  }

  /** The names are stored before the files are made, so a crash between the two does not leave strays in the way. */
  async #place(transfer: Transfer, state: DiskState, task: Task): Promise<void> {
    const sources = uncopiedSources(state)
    try {
      for (;;) {
        while (nameFiles(state, sources)) await judgeFiles(state, this.#judging(transfer, task))
        if (!state.files.some((file) => file?.state === 'partial' && file.stamp === null)) break
        await this.save(transfer, state)
        await this.#requireFolder(transfer)
        const areAllMade = await this.#making.run(async () => {
          await mkdir(state.folder, { recursive: true })
          await this.folders.remember(state.folder)
          return makeFiles(state, this.usersBesides(transfer)).finally(() => this.save(transfer, state))
        })
        if (areAllMade) break
        // New names are given first: judging takes any empty file as free, even one that is another transfer's.
        nameFiles(state, sources)
        await judgeFiles(state, this.#judging(transfer, task))
      }
    } catch (error) {
      throw error instanceof WeirError ? error : new WeirError(`Cannot write to ${state.folder}: ${diskCause(error)}`)
    }
    for (const { index, file } of state.placed()) {
      const old = sources.get(index)
      if (old && !file.replaces)
        this.#with.log.warn(`${old} holds other data and is left alone. The download goes on as ${file.path}`)
    }
    if (sources.size > 0) await copyRightPieces(state, sources, task)
    await markWholeFiles(state)
    await finishRepairs(state)
    await this.folders.remember(state.folder)
    await this.save(transfer, state)
  }

  #tellOfLosses(transfer: Transfer, state: DiskState): void {
    const { log } = this.#with
    const faults = describeFaults({ ...transfer, files: state.files })
    if (faults && faults !== describeFaults(transfer)) log.warn(`${transfer.name}: ${faults}`)
    const lost = state
      .placed()
      .find(({ index, file }) => file.state === 'partial' && !file.stamp && transfer.files?.[index]?.stamp)
    if (lost) log.warn(`${transfer.name}: Files are missing (${lost.file.path}), and will be fetched again`)
  }
}
