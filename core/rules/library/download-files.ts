import { realpath, stat } from 'node:fs/promises'
import { basename, dirname, join } from 'node:path'
import { addTo, remember } from '../../../shared/util/collections'
import type { ClientStore } from '../../downloads/clients/client-store'
import { mapPath } from '../../downloads/clients/path-mapping'
import type { TransferStore } from '../../downloads/transfers/transfer-store'

export interface Needs {
  transferStore: TransferStore
  clientStore: ClientStore
}

interface Claim {
  /** Null where another client's folder is not known. */
  folder: string | null
  isFinished: boolean
}

/** Tells the transfers' files from the user's, for a library that holds a download folder. It is a view of one moment. */
export class DownloadFiles {
  /** By name: each file of the built-in engine, and the top file or folder of each transfer in another client. */
  readonly #claims = new Map<string, Claim[]>()
  readonly #realPaths = new Map<string, Promise<string | null>>()

  constructor({ transferStore, clientStore }: Needs) {
    for (const { client, savePath, name, files, finishedAt } of transferStore.all()) {
      if (client !== null) {
        const folder = savePath && mapPath(savePath, clientStore.find(client)?.pathMappings)
        addTo(this.#claims, name, { folder, isFinished: finishedAt !== null })
      }
      for (const file of files ?? []) {
        if (!file || file.state === 'displaced' || file.state === 'borrowed') continue
        const folder = dirname(join(savePath ?? '', file.path))
        addTo(this.#claims, basename(file.path), { folder, isFinished: file.state !== 'partial' })
      }
    }
  }

  /** Null if the file at this full path is no transfer's. */
  async stateOf(path: string): Promise<'finished' | 'unfinished' | null> {
    for (let at = path; dirname(at) !== at; at = dirname(at))
      for (const { folder, isFinished } of this.#claims.get(basename(at)) ?? []) {
        const real = folder && (await this.#realPathOf(folder))
        if (real && real === (await this.#realPathOf(dirname(at)))) return isFinished ? 'finished' : 'unfinished'
      }
    return null
  }

  /** An empty or unfinished file is no episode, whatever its name. A link to a drive that is away still is one. */
  async isPlayable(path: string): Promise<boolean> {
    return (await stat(path).catch(() => null))?.size !== 0 && (await this.stateOf(path)) !== 'unfinished'
  }

  #realPathOf(folder: string): Promise<string | null> {
    return remember(this.#realPaths, folder, () => realpath(folder).catch(() => null))
  }
}
