import { feedIdOf } from '../../../shared/model/article'
import type { ShowSearch, ShowView } from '../../../shared/model/show-view'
import { showKey } from '../../../shared/release/show-key'
import { isPack } from '../../../shared/rules/episode'
import { InputError, WeirError } from '../../../shared/util/errors'
import { articleOf } from '../../rules/planning'
import { summarise } from '../../rules/runner'
import type { Tracked } from '../../rules/shows/tracked-shows'
import { placeByRule } from '../../takes/placement'
import type { Services } from '../parts'
import type { Area } from './area'

const SWITCHED_OFF = 'The show’s rule is switched off'

export function showHandlers(services: Services): Area<'shows'> {
  const { trackedShows, showViews, following, episodeChoices, replacements, seeker, searcher, runner, showUpkeep } =
    services
  const { rules, history, articles, feeds, settings, manualAdds } = services

  const view = async (show: Tracked): Promise<ShowView> => (await showViews.of([show]))[0] as ShowView

  /** A rule that takes each episode once has a show under its id only if it follows one. */
  async function viewNamed({ id, name }: Tracked): Promise<ShowView> {
    const known = services.showStore.open()
    const all = trackedShows.all()
    return view(
      all.find((one) => one.id === id) ??
        all.find((one) => known.of(one.name) === known.of(name)) ??
        trackedShows.get(id),
    )
  }

  async function search(shows: Tracked[]): Promise<ShowSearch> {
    const sum: ShowSearch = { searched: 0, added: 0, problems: [] }
    for (const show of shows) {
      const { searched, added, problems } = await seeker.seek(show, { byHand: true })
      Object.assign(sum, {
        searched: sum.searched + searched,
        added: sum.added + added,
        problems: [...new Set([...sum.problems, ...problems])],
      })
    }
    return sum
  }

  return {
    'shows.list': ({ followedOnly, latest }) =>
      showViews.of(followedOnly ? trackedShows.followed() : trackedShows.all(), latest),
    async 'shows.needingYou'() {
      const shows = trackedShows.mayNeedUser()
      return { count: shows.length && (await showViews.of(shows, 0)).filter(({ needsYou }) => needsYou).length }
    },
    'shows.get': ({ id }) => view(trackedShows.get(id)),
    async 'shows.episode'({ id, place }) {
      const show = trackedShows.get(id)
      return showViews.episode(show, await episodeChoices.locate(show, place))
    },
    'shows.draft': ({ from }) =>
      'articleId' in from
        ? following.fromArticle(articles.get(from.articleId))
        : following.fromName(from.name, from.reading),

    async 'shows.follow'({ id, rule: draft, chosenId }) {
      if (!draft.follow) throw new InputError('The rule follows no show')
      services.clientStore.checkChoice(draft.client)
      following.checkStart(draft)
      const rule = id === undefined ? (await rules.add([draft]))[0] : await rules.edit(id, draft)
      const show = trackedShows.get(rule?.id ?? '')
      await searcher.keep(chosenId ? [chosenId] : [])
      const standing = await trackedShows.standingOf(show)
      // Packs wait for the search, unless the user chose one or nothing will be searched for.
      const fillsGaps =
        !settings.current.autoDownload ||
        (chosenId !== undefined &&
          standing.facts.seen.some(({ article, episode }) => article?.id === chosenId && isPack(episode)))
      await runner.lookThrough([show.id], trackedShows.articlesFor(standing), { byHand: true, chosenId, fillsGaps })
      await runner.settled()
      showUpkeep.catchUp()
      return view(show)
    },

    async 'shows.edit'({ id, addNames, removeNames, addNumberings, removeSeasons }) {
      const show = trackedShows.get(id)
      if (removeNames.some((name) => showKey(name) === showKey(show.name)))
        throw new InputError(`“${show.name}” is the show’s own name, so it cannot be split off`)
      const merged = following.mergedBy(show.compiled.rule, addNames)
      await runner.changeShows((known) => {
        for (const name of addNames) known.merge(known.of(show.name), known.of(name))
        for (const name of removeNames) known.split(known.of(show.name), name)
        const { numberings, unlinkedSeasons } = known.of(show.name)
        const added = addNumberings.map(({ season }) => season)
        if (added.length + removeSeasons.length === 0) return
        known.change(known.of(show.name), {
          numberings: [
            ...numberings.filter(
              ({ season, written }) => !removeSeasons.includes(season) && !(added.includes(season) && written === null),
            ),
            ...addNumberings,
          ],
          unlinkedSeasons: [...unlinkedSeasons.filter((season) => !added.includes(season)), ...removeSeasons],
        })
      })
      for (const rule of merged) {
        await rules.remove(rule.id)
        services.log.info(`Rule ‘${rule.name}’ is removed, as ‘${show.compiled.rule.name}’ now follows that show`)
        runner.review()
      }
      showUpkeep.catchUp()
      await runner.settled()
      return viewNamed(show)
    },

    async 'shows.answer'({ id, yes }) {
      const { reason, status } = history.get(id)
      if (status !== 'waiting' || (reason?.code !== 'doubtful-name' && reason?.code !== 'doubtful-number'))
        throw new WeirError('That question has been settled')
      await runner.changeShows((known) => {
        const show = known.of(reason.params.show)
        if (reason.code === 'doubtful-name')
          yes ? known.merge(show, known.of(reason.params.name)) : known.split(show, reason.params.name)
        else if (yes) known.change(show, { numberings: [...show.numberings, reason.params.numbering] })
        else known.change(show, { unlinkedSeasons: [...show.unlinkedSeasons, reason.params.numbering.season] })
      })
      await runner.settled()
    },

    async 'shows.unfollow'({ id }) {
      const { name, compiled } = trackedShows.get(id)
      if (!compiled.rule.follow)
        throw new InputError(`${name} is not followed. The rule “${compiled.rule.name}” takes it.`)
      await rules.remove(id)
      runner.review()
    },

    'shows.search'({ id }) {
      const chosen =
        id === undefined
          ? trackedShows.followed().filter(({ compiled }) => compiled.rule.enabled)
          : [trackedShows.get(id)]
      if (id !== undefined && !chosen[0]?.compiled.rule.enabled) throw new WeirError(SWITCHED_OFF)
      return search(chosen)
    },

    async 'shows.mark'({ id, place, as }) {
      const show = trackedShows.get(id)
      await episodeChoices.mark(show, await episodeChoices.locate(show, place), as)
      await runner.settled()
      return view(show)
    },

    async 'shows.replace'({ id, place: typed }) {
      const show = trackedShows.get(id)
      if (!show.compiled.rule.enabled) throw new WeirError(SWITCHED_OFF)
      const place = await episodeChoices.locate(show, typed)
      await episodeChoices.replace(show, place)
      const found = await seeker.seek(show, { byHand: true, only: place })
      await replacements.check({ isEngineRunning: false, looksAgain: false })
      return found
    },

    async 'shows.take'({ id, articleId }) {
      const show = trackedShows.get(id)
      const { rule } = show.compiled
      await searcher.keep([articleId])
      const earlier = history.withArticleId(articleId).at(-1) ?? history.find(articleId)
      const article = articles.find(articleId) ?? (earlier ? articleOf(earlier) : articles.get(articleId))
      const placement = placeByRule(settings.current, rule, article, feeds.find(feedIdOf(articleId))?.name ?? '')
      const part = services.transfers.isFollowed(placement) ? await episodeChoices.gapsIn(show, article) : undefined
      const take = history.adderOf(await manualAdds.download(article, placement, part))
      // A download that was set aside gets another chance.
      const transfer = take.setAside ? services.transferStore.find(take.infoHash ?? '') : undefined
      if (transfer) {
        await history.update(take, { setAside: null })
        await services.transferStore.update(transfer, { stall: null })
        if (transfer.finishedAt === null) await services.transfers.resume(transfer.infoHash, false)
      }
      return history.view(take)
    },

    async 'shows.afterRemoval'({ takeId, choice }) {
      const take = history.get(takeId)
      if (choice === 'skip') return episodeChoices.skip(take).then(() => summarise([]))
      await episodeChoices.setAside(take)
      const takes = await replacements.tryAnother(take, { byHand: true })
      await runner.settled()
      showUpkeep.catchUp()
      return summarise(takes)
    },
  }
}
