import type { EpisodeState, EpisodeView, ShowSearch, ShowView } from '../../shared/model/show-view'
import { isDownloaded } from '../../shared/model/take'
import { describeTake } from '../../shared/model/take-words'
import { plural } from '../../shared/util/units'
import type { Action } from '../app/action'
import { call } from '../app/bridge'
import { confirm, openDialog } from '../app/dialogs'
import { focusInView, showPane, useNavigation } from '../app/navigation'
import { showToast } from '../app/toasts'
import { titleOf } from './episodes'
import { currentDetails, currentQuestion, reloadShows, useShows } from './shows-store'

const isOpen = (): boolean => useNavigation.getState().view === 'shows'
const details = (): ReturnType<typeof currentDetails> => currentDetails(useShows.getState())

function onShow(run: (show: ShowView) => unknown, suits: (show: ShowView) => boolean = () => true): Action {
  const suited = (): ShowView | null => {
    const { chosen } = useShows.getState()
    return isOpen() && chosen && suits(chosen) ? chosen : null
  }
  return { run: () => run(suited() as ShowView), isEnabled: () => suited() !== null }
}

function onEpisode(
  suits: (episode: EpisodeView) => boolean,
  run: (show: ShowView, episode: EpisodeView) => Promise<unknown>,
): Action {
  const episode = (): EpisodeView | null => useShows.getState().episode
  return onShow(
    (show) => run(show, episode() as EpisodeView).then(reloadShows),
    () => episode() !== null && suits(episode() as EpisodeView),
  )
}

const isIn =
  (...states: EpisodeState[]) =>
  ({ state }: EpisodeView): boolean =>
    states.includes(state)
const isLacking = isIn('missing', 'late', 'waiting', 'expected')

function showSearch({ searched, added, problems }: ShowSearch): void {
  const outcome = added > 0 ? `Added ${plural(added, 'torrent')}` : 'Found nothing to add'
  const where = searched > 0 ? `, after searching for ${plural(searched, 'show')}` : ' among the stored articles'
  showToast([outcome + where, ...problems].join('\n'), problems.length > 0 ? 'error' : 'info')
}

async function tryAnother({ id, name }: ShowView, place: EpisodeView): Promise<void> {
  const text = 'This release will no longer count, and no rule takes it again. Weir looks for the next best.'
  if (await confirm(`Try another release of ${titleOf(name, place)}?`, text, 'Try another'))
    showSearch(await call('shows.replace', { id, place }))
}

async function unfollow({ id, name }: ShowView): Promise<void> {
  if (!(await confirm(`Unfollow ${name}?`, 'Its rule is removed. Its downloads and the history stay.', 'Unfollow')))
    return
  await call('shows.unfollow', { id })
  await reloadShows()
}

/** Take this: adds the release to where the show's rule would send it. */
export async function takeRelease(showId: string, articleId: string): Promise<void> {
  const take = await call('shows.take', { id: showId, articleId })
  if (!isDownloaded(take)) showToast(`${take.title}: ${describeTake(take)}`, 'error')
}

function answering(yes: boolean): Action {
  const id = (): string | undefined => currentQuestion(useShows.getState())?.id
  return {
    run: () => call('shows.answer', { id: id() ?? '', yes }).then(reloadShows),
    isEnabled: () => isOpen() && id() !== undefined,
  }
}

const marking =
  (as: 'had' | 'skipped' | null) =>
  ({ id }: ShowView, place: EpisodeView): Promise<unknown> =>
    call('shows.mark', { id, place, as })

export const showActions = {
  followByName: { run: () => openDialog({ kind: 'follow' }) },
  findMissing: { run: async () => showSearch(await call('shows.search', {})) },
  chooseRelease: {
    ...onShow(
      () => {
        showPane('shows', 1)
        focusInView('.releases button')
      },
      () => Boolean(details()?.value?.releases.length),
    ),
    keysWithin: '[role=grid]',
  },
  tryAnother: onEpisode((episode) => isIn('have', 'downloading')(episode) && !details()?.value?.isMarked, tryAnother),
  markHad: onEpisode(({ state }) => state !== 'have', marking('had')),
  markSkipped: onEpisode(isLacking, marking('skipped')),
  unmark: onEpisode(() => details()?.value?.isMarked === true, marking(null)),
  searchShow: onShow(
    async ({ id }) => showSearch(await call('shows.search', { id })),
    ({ isSearching }) => !isSearching,
  ),
  answerYes: answering(true),
  answerNo: answering(false),
  editShowRule: onShow(({ ruleId }) => openDialog({ kind: 'rule', id: ruleId })),
  editShowNames: onShow((show) => openDialog({ kind: 'show-names', show })),
  unfollow: onShow(unfollow, ({ isFollowed }) => isFollowed),
} satisfies Record<string, Action>
