import { check } from '../../../shared/api/contract'
import { type ClientDraft, type ClientView, clientDraftSchema } from '../../../shared/model/client'
import { WeirError } from '../../../shared/util/errors'
import { type Client, tidyClient } from '../../downloads/clients/client-store'
import type { Transfer } from '../../downloads/transfers/transfer-store'
import { retriesWithClient } from '../../takes/retry-policy'
import type { Services } from '../parts'
import type { Area } from './area'

export function clientHandlers(services: Services): Area<'clients'> {
  const { clientStore, clients, settings, rules, history, transferStore, transfers, runner, log } = services

  function view(client: Client): ClientView {
    const { name, type, url, user, password, proxyUser } = client
    const isDefault = settings.current.defaultClient === name
    return {
      name,
      type,
      url,
      user,
      proxyUser,
      hasPassword: password !== '',
      isDefault,
      problem: clients.problemOf(client),
    }
  }

  function merged(saved: Client | undefined, changes: Partial<ClientDraft>): ClientDraft {
    return tidyClient(check(clientDraftSchema, { ...saved, ...changes }))
  }

  function transfersIn(name: string): Transfer[] {
    return transferStore.all().filter(({ client }) => client === name)
  }

  /** Tries again the takes that waited for this client, or were given up for want of it or its password. */
  async function retryTakes(name: string): Promise<void> {
    for (const take of history.where(({ client, status }) => client === name && status === 'failed')) {
      if (retriesWithClient(take)) await history.update(take, { dueAt: Date.now(), failingSince: null })
    }
    runner.review()
  }

  async function repoint(from: string, client: string): Promise<void> {
    await Promise.all([
      ...transfersIn(from).map((transfer) => transferStore.update(transfer, { client })),
      settings.current.defaultClient === from && settings.set({ defaultClient: client }),
      rules.renameClient(from, client),
      ...history
        .where((brief) => brief.client === from)
        .map((take) => history.update(take, { placement: { ...take.placement, client } })),
    ])
  }

  return {
    'clients.list': () => clientStore.all.map(view),

    async 'clients.add'({ client }) {
      await clientStore.add(tidyClient(client))
      log.info(`Added client ${client.name}`)
      await retryTakes(client.name)
      return view(clientStore.get(client.name))
    },

    async 'clients.edit'({ name, changes }) {
      const before = clientStore.get(name)
      const draft = merged(before, changes)
      if (draft.type !== before.type && transfersIn(name).length > 0)
        throw new WeirError(`“${name}” has transfers, so it cannot become another kind of client`)
      await clientStore.edit(name, () => ({ ...draft, isLockedOut: false }))
      if (draft.name !== name) await repoint(name, draft.name)
      await Promise.all([...new Set([name, draft.name])].map((one) => clients.reconnect(one)))
      await retryTakes(draft.name)
      return view(clientStore.get(draft.name))
    },

    async 'clients.remove'({ name }) {
      clientStore.get(name)
      if (settings.current.defaultClient === name)
        throw new WeirError(`“${name}” is the default client. Choose another default first.`)
      const users = rules.all.filter(({ client }) => client === name).map((rule) => `“${rule.name}”`)
      if (users.length > 0)
        throw new WeirError(`Rules send to “${name}”: ${users.join(', ')}. Choose another client for them first.`)
      await clientStore.remove(name)
      await clients.reconnect(name)
      // With the client gone, this only takes them off Weir's list.
      for (const { infoHash } of transfersIn(name)) await transfers.remove(infoHash, false)
      log.info(`Removed client ${name}`)
    },

    async 'clients.test'({ name, changes }) {
      const saved = name === undefined ? undefined : clientStore.get(name)
      const draft = merged(saved, changes)
      const isSaved = (['type', 'url', 'user', 'password', 'proxyUser', 'proxyPassword'] as const).every(
        (key) => saved?.[key] === draft[key],
      )
      const message = await clients.test({ ...draft, name: draft.name || 'The client' }, isSaved ? saved : undefined)
      if (saved && isSaved) {
        if (clients.problemOf(clientStore.get(saved.name))) {
          await clientStore.edit(saved.name, () => ({ isLockedOut: false }))
          await clients.reconnect(saved.name)
        }
        await retryTakes(saved.name)
      }
      return { message }
    },
  }
}
