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
}: Services): Area<'settings' | 'log' | 'status'> {
  return {
    'settings.get': () => settings.current,
    async 'settings.set'({ changes }) {
      await settings.set(changes)
      await sync.exchange()
      return settings.current
    },
    'log.list': ({ limit = 0 }) => log.list().slice(-limit),
    'status.get': () => ({
      nextRefreshAt: isoOrNull(scheduler.nextRefreshAt()),
      unfinished: taker.underWay + engine.unfinished,
    }),
  }
}
