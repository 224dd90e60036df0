import { isAbsolute, join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import * as z from 'zod'
import { type ClientDraft, clientDraftSchema } from '../../../shared/model/client'
import { BUILT_IN } from '../../../shared/model/settings'
import { InputError } from '../../../shared/util/errors'
import type { Events } from '../../platform/events'
import { expandHome } from '../../platform/paths'
import type { Migrations } from '../../platform/storage/format'
import type { Storage } from '../../platform/storage/json-file'
import { ListFile } from '../../platform/storage/list-file'

/** Names that no client may have, because they mean something else where a client is chosen. */
const RESERVED = [BUILT_IN, 'default', 'none', 'null']

const clientSchema = clientDraftSchema.extend({
  /** The client refused the password, so nothing more is sent to it until the user edits or tests it. */
  isLockedOut: z.boolean().default(false),
  /** Torrents whose hand-over began and has not ended. If the client has one, Weir sent it: it is no duplicate. */
  sending: z.array(z.string()).default([]),
})
export type Client = z.infer<typeof clientSchema>

/** Format 2 adds the login for a proxy and the path mappings, which an older Weir would drop on saving. */
const MIGRATIONS: Migrations = [(older) => older]

function readFolder(typed: string, what = 'A watch folder'): string {
  try {
    const path = /^file:/i.test(typed) ? fileURLToPath(typed) : expandHome(typed)
    if (isAbsolute(path)) return resolve(path)
  } catch {
    // Refused below, like any other that is not a full path.
  }
  throw new InputError(`${what} must be a full path or a file: URL`)
}

function readWebAddress(typed: string): string {
  const url = URL.parse(typed.includes('://') ? typed : `http://${typed}`)
  if (!url || !/^https?:$/.test(url.protocol) || /^[/.~]/.test(typed))
    throw new InputError('The address must be an http or https one, such as http://localhost:8080')
  if (url.username || url.password) throw new InputError('Give the user name and password apart from the address')
  return url.origin + url.pathname.replace(/(?<!\/)\/+$/, '')
}

export function tidyClient(draft: ClientDraft): ClientDraft {
  // Transmission's own login takes the header that a proxy's would need.
  const hasProxyLogin = draft.type === 'qbittorrent' && draft.proxyUser
  const kept = hasProxyLogin ? draft : { ...draft, proxyUser: undefined, proxyPassword: undefined }
  const pathMappings = draft.pathMappings?.map(({ from, to }) => ({
    from,
    to: readFolder(to, 'This computer’s folder'),
  }))
  return draft.type === 'folder'
    ? { ...kept, url: readFolder(draft.url), user: '', password: '' }
    : { ...kept, pathMappings, url: readWebAddress(draft.url) }
}

function checkName(name: string, others: readonly Client[]): void {
  if (!name) throw new InputError('A client needs a name')
  if (RESERVED.includes(name.toLowerCase())) throw new InputError(`A client cannot be named “${name}”`)
  if (others.some((other) => other.name.toLowerCase() === name.toLowerCase()))
    throw new InputError(`There is already a client named “${name}”`)
}

/** The other clients and their passwords, in a file of their own that is never synced or exported. */
export class ClientStore {
  readonly #file: ListFile<Client>
  readonly #events: Events

  constructor({ storage, events }: { storage: Storage; events: Events }) {
    this.#file = new ListFile(storage, join(storage.configDir, 'clients.json'), clientSchema, MIGRATIONS)
    this.#events = events
  }

  get all(): readonly Client[] {
    return this.#file.entries
  }

  find(name: string): Client | undefined {
    return this.all.find((client) => client.name === name)
  }

  get(name: string): Client {
    const client = this.find(name)
    if (!client) throw new InputError(`There is no client named “${name}”`)
    return client
  }

  /** Refuses a choice of destination that names nothing. */
  checkChoice(name: string | null | undefined): void {
    if (typeof name === 'string' && name !== BUILT_IN) this.get(name)
  }

  add(draft: ClientDraft): Promise<void> {
    return this.#change((clients) => {
      checkName(draft.name, clients)
      return [...clients, clientSchema.parse(draft)]
    })
  }

  edit(name: string, changesTo: (client: Client) => Partial<Client>): Promise<void> {
    return this.#change((clients) => {
      const before = this.get(name)
      const edited = { ...before, ...changesTo(before) }
      const others = clients.filter((client) => client !== before)
      checkName(edited.name, others)
      return clients.map((client) => (client === before ? edited : client))
    })
  }

  async setSending(name: string, infoHash: string, isSending: boolean): Promise<void> {
    if (this.get(name).sending.includes(infoHash) === isSending) return
    await this.edit(name, ({ sending }) => ({
      sending: isSending ? [...sending, infoHash] : sending.filter((hash) => hash !== infoHash),
    }))
  }

  remove(name: string): Promise<void> {
    return this.#change((clients) => clients.filter((client) => client.name !== name))
  }

  async #change(rewrite: (clients: readonly Client[]) => Client[]): Promise<void> {
    await this.#file.change(rewrite)
    this.#events.changed('clients')
  }
}
