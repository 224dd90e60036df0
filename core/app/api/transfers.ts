import { nameEpisode } from '../../../shared/rules/episode'
import { pageOfHistory } from '../../takes/history-page'
import { place, placeByRule } from '../../takes/placement'
import type { Services } from '../parts'
import type { Area } from './area'

export function transferHandlers({
  transfers,
  manualAdds,
  history,
  settings,
  engine,
  clients,
  clientStore,
  searcher,
  rules,
  transferStore,
  trackedShows,
  packs,
  episodeChoices,
}: Services): Area<'transfers' | 'offers' | 'history'> {
  return {
    async 'transfers.list'() {
      await Promise.all([clients.catchUp(), engine.catchUp()])
      return transfers.list()
    },
    'transfers.details': ({ infoHash }) => transfers.details(infoHash),
    'transfers.pause': ({ infoHash }) => transfers.pause(infoHash),
    'transfers.resume': ({ infoHash, anyway }) => transfers.resume(infoHash, anyway),
    async 'transfers.remove'({ infoHash, deleteFiles }) {
      const take = history.find(transferStore.get(infoHash).takeId)
      const removal = await transfers.remove(infoHash, deleteFiles)
      const isOpen = take?.episode && history.holdingOf(take) === 'removed' && (await trackedShows.ofTake(take))
      const label = take?.episode && `${take.episode.show}, ${nameEpisode(take.episode)}`
      return isOpen && label ? { ...removal, openEpisode: { takeId: take.id, label } } : removal
    },
    'transfers.recheck': ({ infoHash, repair }) => transfers.recheck(infoHash, repair),
    'transfers.move': ({ infoHash, folder }) => transfers.move(infoHash, folder),
    'transfers.queue': ({ infoHashes, to }) => transfers.moveInQueue(infoHashes, to),
    'transfers.announce': ({ infoHash }) => transfers.announce(infoHash),
    'transfers.setInOrder': ({ infoHash, inOrder }) => transfers.setInOrder(infoHash, inOrder),
    async 'transfers.chooseFiles'({ infoHash, want, skip }) {
      await transfers.chooseFiles(infoHash, want, skip)
      const take = history.find(transferStore.get(infoHash).takeId)
      const holds = take?.holds && packs.heldIn(take, (await transfers.details(infoHash)).files)
      if (take && holds) await episodeChoices.retick(take, holds)
    },

    'offers.open': ({ from }) => manualAdds.open(from),
    'offers.get': ({ id, skipFiles }) => manualAdds.get(id, skipFiles),
    'offers.place': ({ choices }) => place(settings.current, choices),
    async 'offers.accept'({ id, placement }) {
      clientStore.checkChoice(placement.client)
      await searcher.keep([manualAdds.articleIdOf(id) ?? []].flat())
      return history.view(await manualAdds.accept(id, placement))
    },
    'offers.close': ({ id }) => manualAdds.close(id),

    'history.page': (asked) => pageOfHistory(history, asked),
    async 'history.again'({ id }) {
      const take = history.get(id)
      const rule = rules.find(take.ruleId)
      const now = rule && placeByRule(settings.current, rule, take.article, take.feedName ?? '')
      return history.view(await manualAdds.again(take, now && { ...now, skipFiles: take.placement.skipFiles }))
    },
  }
}
