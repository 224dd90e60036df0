import { constants } from 'node:fs'
import { access, lstat, readFile, rename, rm, writeFile } from 'node:fs/promises'
import { join, sep } from 'node:path'
import type { ClientDraft } from '../../../shared/model/client'
import type { Removal, TransferDetails } from '../../../shared/model/transfer'
import { WeirError } from '../../../shared/util/errors'
import { newId } from '../../platform/ids'
import { portableName } from '../../platform/paths'
import { Serial } from '../../platform/serial'
import { diskCause } from '../../platform/storage/disk-errors'
import {
  type Activity,
  AT_REST,
  allStay,
  type Destination,
  NO_DETAILS,
  NOTHING_DELETED,
} from '../transfers/destination'
import { ClientDown } from '../transfers/refusals'
import type { TorrentSource } from '../transfers/torrent-source'
import type { Transfer, TransferStore } from '../transfers/transfer-store'
import { onOneLine } from './remote-api'

interface Needs {
  transferStore: TransferStore
}

function refuse(what: string): Promise<never> {
  return Promise.reject(new WeirError(`It was left in a watch folder: ${what} in the client that took it`))
}

/** A folder that some client watches. Files go in, and nothing comes back. */
export class WatchFolder implements Destination {
  readonly seesFiles = false
  readonly #with: Needs
  readonly #client: ClientDraft
  readonly #writes = new Serial()

  constructor(needs: Needs, client: ClientDraft) {
    this.#with = needs
    this.#client = client
  }

  async test(): Promise<string> {
    await access(this.#client.url + sep, constants.W_OK).catch((error) => this.#fail(error))
    return 'The folder can be written to'
  }

  add(_transfer: Transfer, source: TorrentSource): Promise<void> {
    const [content, extension] = source.bytes
      ? [Buffer.from(source.bytes), '.torrent']
      : [Buffer.from(onOneLine(source.magnet)), '.magnet']
    const stem = portableName(source.name)
    return this.#writes.run(() => this.#put(stem, extension, content)).catch((error) => this.#fail(error))
  }

  track(): void {}

  pause(): Promise<never> {
    return refuse('pause it')
  }

  resume(): Promise<never> {
    return refuse('resume it')
  }

  recheck(): Promise<never> {
    return refuse('check it')
  }

  move(): Promise<never> {
    return refuse('move it')
  }

  chooseFiles(): Promise<never> {
    return refuse('choose its files')
  }

  async remove(_transfer: Transfer, deleteFiles: boolean): Promise<Removal> {
    return deleteFiles ? allStay('only the client that took it can delete them') : NOTHING_DELETED
  }

  activityOf(): Activity {
    return { ...AT_REST, state: 'sent' }
  }

  async detailsOf({ infoHash }: Transfer): Promise<TransferDetails> {
    const files = (await this.#with.transferStore.loadTorrent(infoHash))?.meta.files ?? []
    return {
      ...NO_DETAILS,
      files: files.map(({ path, size }) => ({ path, size, wanted: true, progress: 0 })),
      location: this.#client.url,
    }
  }

  /** The folder is never made: one that is missing may be a drive that is not mounted. */
  async #put(stem: string, extension: string, content: Buffer): Promise<void> {
    const folder = this.#client.url
    // The file is written under a name that no client picks up, and gets its own once it is whole.
    const partial = join(folder, `.weir-${newId()}.tmp`)
    try {
      await writeFile(partial, content, { flag: 'wx', flush: true })
      for (let number = 1; ; number++) {
        const path = join(folder, `${stem}${number > 1 ? ` (${number})` : ''}${extension}`)
        const there = await lstat(path).catch(() => null)
        if (!there) return await rename(partial, path)
        if (there.isFile() && there.size === content.length && content.equals(await readFile(path))) return
      }
    } finally {
      await rm(partial, { force: true })
    }
  }

  #fail(error: unknown): never {
    throw new ClientDown(`${this.#client.name} cannot be written to (${this.#client.url}): ${diskCause(error)}`)
  }
}
