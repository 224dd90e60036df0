import { BUILT_IN } from '../../shared/settings'
import { isoOrNull } from '../../shared/units'
import type { Services } from '../services'
import type { Area } from './area'

export function generalHandlers({
  settings,
  sync,
  log,
  scheduler,
  taker,
  engine,
  clients,
  clientStore,
}: Services): Area<'settings' | 'log' | 'status'> {
  return {
    'settings.get': () => settings.current,
    async 'settings.set'({ changes }) {
      clientStore.checkChoice(changes.defaultClient)
      await settings.set(changes.defaultClient === BUILT_IN ? { ...changes, defaultClient: null } : changes)
      await sync.exchange()
      return settings.current
    },
    'log.list': ({ limit = 0 }) => log.list().slice(-limit),
    'status.get': () => ({
      nextRefreshAt: isoOrNull(scheduler.nextRefreshAt()),
      unfinished: taker.underWay + engine.unfinished + clients.unfinished,
    }),
  }
}
