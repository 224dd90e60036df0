import { rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { writeFile } from 'atomically'
import { LRUCache } from 'lru-cache'
import { MAX_UPLOAD_BYTES } from '../../../shared/model/web'
import { WeirError } from '../../../shared/util/errors'
import { HOUR } from '../../../shared/util/units'
import { newId } from '../../platform/ids'
import { portableName } from '../../platform/paths'
import { PRIVATE } from '../../platform/storage/damage'
import { diskCause } from '../../platform/storage/disk-errors'

/** It also runs from a timer, where a disk that has turned read-only must not end Weir. The next start tries again. */
function removeFolder(path: string): void {
  try {
    rmSync(path, { recursive: true, force: true })
  } catch {}
}

/** Files that browsers have sent, for a call to open soon after. A browser knows each by a token, not by its path. */
export class Uploads {
  readonly #dir: string
  readonly #paths = new LRUCache<string, string>({
    max: 1000,
    maxSize: 8 * MAX_UPLOAD_BYTES,
    ttl: HOUR,
    ttlAutopurge: true,
    dispose: (path) => removeFolder(dirname(path)),
  })

  constructor(dir: string) {
    this.#dir = dir
    removeFolder(dir)
  }

  async add(fileName: string, content: Uint8Array): Promise<string> {
    const [id, name] = [newId(8), portableName(fileName)]
    const [token, path] = [`upload:${id}/${name}`, join(this.#dir, id, name)]
    await writeFile(path, content, { ...PRIVATE, fsync: false }).catch((error) => {
      throw new WeirError(`Cannot keep ${name}: ${diskCause(error)}`)
    })
    this.#paths.set(token, path, { size: content.length || 1 })
    return token
  }

  pathOf(token: string): string | undefined {
    return this.#paths.get(token)
  }

  clear(): void {
    this.#paths.clear()
  }
}
