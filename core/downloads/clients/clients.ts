import type { ClientDraft } from '../../../shared/model/client'
import { describeRefusedLogin } from '../../../shared/rules/reason-words'
import { remember } from '../../../shared/util/collections'
import { messageOf, WeirError } from '../../../shared/util/errors'
import type { Storage } from '../../platform/storage/json-file'
import type { Destination } from '../transfers/destination'
import { reasonOf } from '../transfers/refusals'
import type { TransferWatcher } from '../transfers/transfer-watcher'
import { ClientConnection, type Lock, lockedOut } from './client-connection'
import type { Client } from './client-store'
import type { Needs as RemoteNeeds } from './follower'
import { missingClient } from './missing'
import { apiFor, Remote } from './remote'
import { WatchFolder } from './watch-folder'

interface Needs extends RemoteNeeds {
  storage: Storage
}

/** The other clients as destinations. */
export class Clients {
  readonly #with: Needs
  readonly #open = new Map<string, Remote | WatchFolder>()
  #watcher: TransferWatcher | null = null
  #isStarted = false

  constructor(needs: Needs) {
    this.#with = needs
  }

  watch(watcher: TransferWatcher): void {
    this.#watcher = watcher
  }

  /** Starts polling. A one-off command never calls this, so it asks clients only on demand. */
  start(): void {
    for (const remote of this.#remotes()) remote.start()
    this.#isStarted = true
  }

  async close(): Promise<void> {
    this.#isStarted = false
    await Promise.all(this.#remotes().map((remote) => remote.close()))
  }

  get unfinished(): number {
    return this.#remotes().reduce((sum, remote) => sum + remote.unfinished, 0)
  }

  destination(name: string): Destination {
    const client = this.#with.clientStore.find(name)
    if (!client || !this.#watcher) return missingClient(name)
    const watcher = this.#watcher
    return remember(this.#open, name, () => {
      if (client.type === 'folder') return new WatchFolder(this.#with, client)
      const remote = new Remote(this.#with, client, this.#lockOf(client), watcher)
      if (this.#isStarted) remote.start()
      return remote
    })
  }

  problemOf({ name, isLockedOut }: Client): string | null {
    const open = this.#open.get(name)
    return isLockedOut ? lockedOut(name).message : open instanceof Remote ? open.problem : null
  }

  /** Polls each client once, for a one-off command, in which nothing else does. */
  async catchUp(): Promise<void> {
    if (!this.#isStarted && !this.#with.storage.readOnly) await Promise.all(this.#remotes().map((one) => one.poll()))
  }

  /** Drops the connection to a client whose settings have changed, and forgets its last failure. */
  async reconnect(name: string): Promise<void> {
    const open = this.#open.get(name)
    this.#open.delete(name)
    if (open instanceof Remote) await open.close()
    this.#remotes()
    this.#with.events.changed('transfers', 'clients')
  }

  /** Signs in afresh, once, and says what answered. `saved` is the stored client, if the draft is the same. */
  async test(draft: ClientDraft, saved?: Client): Promise<string> {
    if (draft.type === 'folder') return new WatchFolder(this.#with, draft).test()
    const rememberRefusal = async (): Promise<void> => {
      if (!saved) return
      await this.#lockOf(saved).remember()
      await this.reconnect(saved.name)
    }
    const connection = new ClientConnection(
      draft,
      { isLockedOut: false, remember: rememberRefusal },
      this.#with.certificates,
    )
    try {
      return `Connected to ${await apiFor(connection).version()}`
    } catch (error) {
      // The advice to test the client is left out, as this is that test.
      const isLockedOut = reasonOf(error).code === 'client-locked-out'
      const refuser = connection.isRefusedByProxy ? `The proxy in front of ${draft.name}` : draft.name
      throw new WeirError(isLockedOut ? describeRefusedLogin(refuser) : messageOf(error))
    } finally {
      await connection.close()
    }
  }

  #lockOf({ name, isLockedOut }: Client): Lock {
    return { isLockedOut, remember: () => this.#with.clientStore.edit(name, () => ({ isLockedOut: true })) }
  }

  #remotes(): Remote[] {
    return this.#with.clientStore.all.map(({ name }) => this.destination(name)).filter((one) => one instanceof Remote)
  }
}
