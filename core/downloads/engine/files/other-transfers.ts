import { statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { addTo } from '../../../../shared/util/collections'
import type { StoredFile, Transfer } from '../../transfers/transfer-format'

export interface FileUser {
  transfer: Transfer
  file: StoredFile
}

/** A snapshot of the files that other transfers use. */
export class FileUsers {
  /** By file name, which is cheap to index. */
  readonly #byName = new Map<string, FileUser[]>()
  /** For each name, its users by path and by stamp. Built on first use, since thousands of files may share a name. */
  readonly #byNameAndKey = new Map<string, Map<string, FileUser[]>>()

  constructor(transfers: Transfer[], own: Transfer) {
    for (const transfer of transfers) {
      for (const file of (transfer !== own && transfer.files) || []) {
        if (file && file.state !== 'displaced') addTo(this.#byName, basename(file.path), { transfer, file })
      }
    }
  }

  /** The transfers that have a file at `path`. An equal stamp finds one that is reached through a linked folder. */
  of(path: string, stamp: string | null = null): FileUser[] {
    // A hard link has an equal stamp too, but is a file of its own to delete.
    const linked = this.#matching(path, stamp).filter(
      (user) => pathOf(user) !== path && isOneFolder(dirname(pathOf(user)), dirname(path)),
    )
    return [...this.#matching(path, path).filter(({ file }) => file.stamp), ...linked]
  }

  usageAt(path: string, stamp: string | null = null): 'unfinished' | 'finished' | null {
    const users = this.of(path, stamp)
    return users.some(({ file }) => file.state === 'partial') ? 'unfinished' : users.length > 0 ? 'finished' : null
  }

  /** Another transfer has chosen this name and is about to make the file. */
  isReserved(path: string): boolean {
    return this.#matching(path, path).some(({ file }) => file.state === 'partial')
  }

  /** The users whose file has the same name as `path`, and `key` for its path or its stamp. */
  #matching(path: string, key: string | null): FileUser[] {
    const name = basename(path)
    const namesakes = this.#byName.get(name)
    if (!namesakes || key === null) return []
    const byKey = this.#byNameAndKey.get(name) ?? indexByPathAndStamp(namesakes)
    this.#byNameAndKey.set(name, byKey)
    return byKey.get(key) ?? []
  }
}

function indexByPathAndStamp(users: FileUser[]): Map<string, FileUser[]> {
  const byKey = new Map<string, FileUser[]>()
  for (const user of users) for (const key of [pathOf(user), user.file.stamp]) if (key) addTo(byKey, key, user)
  return byKey
}

function isOneFolder(first: string, second: string): boolean {
  try {
    const [a, b] = [statSync(first, { bigint: true }), statSync(second, { bigint: true })]
    return a.dev === b.dev && a.ino === b.ino
  } catch {
    return false
  }
}

function pathOf({ transfer, file }: FileUser): string {
  return join(transfer.savePath ?? '', file.path)
}
