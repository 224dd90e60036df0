import { basename, join } from 'node:path'
import { addTo } from '../../../shared/collections'
import type { StoredFile, Transfer } from '../../transfers/transfer-format'

export interface FileUser {
  transfer: Transfer
  file: StoredFile
}

/** The files that other transfers use, as they stand when this is made. */
export class FileUsers {
  /** By file name, which is cheap to index and leaves few paths to compare. */
  readonly #byName = new Map<string, FileUser[]>()

  constructor(transfers: Transfer[], own: Transfer) {
    for (const transfer of transfers) {
      for (const file of (transfer !== own && transfer.files) || []) {
        if (file && file.state !== 'displaced') addTo(this.#byName, basename(file.path), { transfer, file })
      }
    }
  }

  /** Those that have a file at `path`. An equal stamp finds one that is reached through a linked folder. */
  of(path: string, stamp: string | null = null): FileUser[] {
    return this.#withName(path).filter(
      (user) => user.file.stamp && (pathOf(user) === path || user.file.stamp === stamp),
    )
  }

  usageAt(path: string): 'unfinished' | 'finished' | null {
    const users = this.of(path)
    return users.some(({ file }) => file.state === 'partial') ? 'unfinished' : users.length > 0 ? 'finished' : null
  }

  /** Another transfer has chosen this name and is about to make the file. */
  isReserved(path: string): boolean {
    return this.#withName(path).some((user) => user.file.state === 'partial' && pathOf(user) === path)
  }

  #withName(path: string): FileUser[] {
    return this.#byName.get(basename(path)) ?? []
  }
}

function pathOf({ transfer, file }: FileUser): string {
  return join(transfer.savePath ?? '', file.path)
}
