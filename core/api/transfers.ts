import { fold } from '../../shared/rules/fold'
import { parseWanted } from '../../shared/rules/words'
import type { Take } from '../../shared/take'
import type { Services } from '../services'
import { isWorthShowing, takeView } from '../takes/history'
import { place } from '../takes/placement'
import type { Area } from './area'

export function transferHandlers({
  transfers,
  offers,
  history,
  settings,
  clients,
  clientStore,
}: Services): Area<'transfers' | 'offers' | 'history'> {
  return {
    async 'transfers.list'() {
      await clients.catchUp()
      return transfers.list()
    },
    'transfers.details': ({ infoHash }) => transfers.details(infoHash),
    'transfers.pause': ({ infoHash }) => transfers.pause(infoHash),
    'transfers.resume': ({ infoHash }) => transfers.resume(infoHash),
    'transfers.remove': ({ infoHash, deleteFiles }) => transfers.remove(infoHash, deleteFiles),

    'offers.open': ({ from }) => offers.open(from),
    'offers.get': ({ id }) => offers.get(id),
    'offers.place': ({ choices }) => place(settings.current, choices),
    async 'offers.accept'({ id, placement }) {
      clientStore.checkChoice(placement.client)
      return takeView(await offers.accept(id, placement))
    },
    'offers.close': ({ id }) => offers.close(id),

    'history.page'({ filter, offset, limit }) {
      const wanted = parseWanted(filter)
      const matches = ({ article, ruleName, feedName, status }: Take): boolean =>
        wanted?.test(fold(`${article.title} ${ruleName ?? ''} ${feedName ?? ''} ${status}`)) ?? true
      const takes = history
        .all()
        .filter((take) => isWorthShowing(take) && matches(take))
        .reverse()
      return { total: takes.length, rows: takes.slice(offset, limit && offset + limit).map(takeView) }
    },
    'history.again': async ({ id }) => takeView(await offers.again(history.get(id))),
  }
}
