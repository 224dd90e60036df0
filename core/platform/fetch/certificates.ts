import { join } from 'node:path'
import { LRUCache } from 'lru-cache'
import { type Certificate, certificateHost, certificateSchema } from '../../../shared/model/certificate'
import { InputError } from '../../../shared/util/errors'
import type { Events } from '../events'
import type { Storage } from '../storage/json-file'
import { ListFile } from '../storage/list-file'

const MAX_REFUSED = 100

/** The certificates that the user has accepted, one for a host, and those that were lately refused. */
export class Certificates {
  readonly #file: ListFile<Certificate>
  readonly #refused = new LRUCache<string, Certificate>({ max: MAX_REFUSED })
  readonly #events: Events

  constructor({ storage, events }: { storage: Storage; events: Events }) {
    this.#file = new ListFile(storage, join(storage.configDir, 'certificates.json'), certificateSchema)
    this.#events = events
  }

  list(): { accepted: Certificate[]; refused: Certificate[] } {
    return { accepted: [...this.#file.entries], refused: [...this.#refused.values()] }
  }

  /** Whether the user has accepted it. One that they have not is remembered, so that it can be offered to them. */
  admit({ host, fingerprint }: Certificate): boolean {
    if (this.#file.entries.some((entry) => entry.host === host && entry.fingerprint === fingerprint)) return true
    this.#refused.set(host, { host, fingerprint })
    this.#events.changed('certificates')
    return false
  }

  async accept({ host: typed, fingerprint }: Certificate): Promise<Certificate> {
    const host = certificateHost(typed)
    if (!host) throw new InputError(`“${typed}” is not the name of a host`)
    await this.#file.change((entries) => [...entries.filter((entry) => entry.host !== host), { host, fingerprint }])
    this.#refused.delete(host)
    this.#events.changed('certificates')
    return { host, fingerprint }
  }

  async remove(typed: string): Promise<void> {
    const host = certificateHost(typed)
    if (!this.#file.entries.some((entry) => entry.host === host))
      throw new InputError(`No certificate is accepted for “${typed}”`)
    await this.#file.change((entries) => entries.filter((entry) => entry.host !== host))
    this.#events.changed('certificates')
  }
}
