import { networkInterfaces } from 'node:os'
import { entryFiltersSchema } from '../../../shared/model/pipe-filter'
import { BUILT_IN, type Settings } from '../../../shared/model/settings'
import { maskProxy, withLoginOf } from '../../../shared/util/proxy'
import { MASK } from '../../../shared/util/secrets'
import { isoOrNull } from '../../../shared/util/units'
import { checkFilters } from '../../filters/filter-check'
import { nextRefreshAt } from '../../refresh/schedule'
import type { Services } from '../parts'
import type { WebInterface } from '../web/web-interface'
import type { Area } from './area'

export function generalHandlers(
  services: Services,
  web: WebInterface,
): Area<'calls' | 'certificates' | 'settings' | 'log' | 'status'> {
  const { settings, sync, log, feeds, taker, engine, clients, clientStore, publisher } = services
  const { certificates, tickets } = services
  const shown = (): Settings => ({
    ...settings.current,
    torrentProxy: maskProxy(settings.current.torrentProxy),
    mediaServerToken: settings.current.mediaServerToken && MASK,
  })
  return {
    'calls.abandon': ({ ticket }) => tickets.abandon(ticket),
    'certificates.list': () => certificates.list(),
    'certificates.accept': (certificate) => certificates.accept(certificate),
    'certificates.remove': ({ host }) => certificates.remove(host),
    'settings.get': shown,
    'settings.publishing': async () => ({ problem: (await publisher.state()).problem }),
    'settings.interfaces': () =>
      Object.entries(networkInterfaces()).flatMap(([name, all = []]) => {
        const addresses = all.filter(({ internal, scopeid }) => !internal && !scopeid).map(({ address }) => address)
        return addresses.length > 0 ? { name, addresses } : []
      }),
    async 'settings.set'({ changes }) {
      clientStore.checkChoice(changes.defaultClient)
      const { defaultClient, torrentProxy } = changes
      const pipeFilters = entryFiltersSchema.safeParse(changes.pipeFilters).data
      if (pipeFilters) await checkFilters(services, pipeFilters, settings.current.pipeFilters)
      await settings.set({
        ...changes,
        ...(changes.mediaServerToken === MASK && { mediaServerToken: settings.current.mediaServerToken }),
        ...(defaultClient === BUILT_IN && { defaultClient: null }),
        ...(typeof torrentProxy === 'string' && {
          torrentProxy: withLoginOf(settings.current.torrentProxy, torrentProxy),
        }),
      })
      await sync.exchange()
      if (Object.keys(changes).some((key) => key.startsWith('publish'))) await publisher.follow()
      if (Object.keys(changes).some((key) => key.startsWith('web'))) await web.follow()
      return shown()
    },
    'log.list': ({ limit = 0 }) => log.list().slice(-limit),
    'status.get': () => ({
      nextRefreshAt: isoOrNull(nextRefreshAt(feeds.all, settings.current.refreshMinutes)),
      unfinished: taker.underWay + engine.unfinished + clients.unfinished,
    }),
  }
}
