import { WHERE_TO_CHANGE } from '../../shared/api/browser-access'
import type { FeedDraft, FeedView } from '../../shared/model/feed'
import { isWithin, spellAsKnown } from '../../shared/model/feed-folder'
import { nameFeeds } from '../../shared/model/feed-words'
import { pageSourceAt } from '../../shared/model/page-feed'
import { holdsSecret, MASK } from '../../shared/util/secrets'
import { plural } from '../../shared/util/units'
import { maySet } from '../app/access'
import type { Action } from '../app/action'
import { call, until } from '../app/bridge'
import { ask, confirm, openDialog } from '../app/dialogs'
import { focusInView, showPane, useNavigation } from '../app/navigation'
import { showToast } from '../app/toasts'
import { showArticles, useArticles } from '../articles/articles-store'
import { BLANK_SET } from '../filtered/condition-rows'
import { changeSettings } from '../settings/settings-store'
import { chosenFeeds, chosenFolder, knownFolders, useFeedList } from './feed-choice'
import { findFeed, useFeeds } from './feeds-store'
import { changeFeeds, removeFolder } from './many-feeds'

const hasFeeds = (): boolean => Boolean(useFeeds.getState()?.length)
const isReading = (): boolean => useNavigation.getState().view === 'rss' && hasFeeds()

function onChosenFeeds(run: (feeds: FeedView[]) => unknown, isFit = (_feeds: FeedView[]): boolean => true): Action {
  return {
    run: () => run(chosenFeeds()),
    isEnabled: () => isReading() && chosenFeeds().length > 0 && isFit(chosenFeeds()),
  }
}

function onChosenFolder(run: (path: string) => unknown): Action {
  return { run: () => run(chosenFolder() ?? ''), isEnabled: () => isReading() && chosenFolder() !== undefined }
}

/** The feeds whose articles are listed. Undefined for one feed, or for all. */
function listedFeedIds(): string[] | undefined {
  const { folder } = useArticles.getState()
  if (useFeedList.getState().chosen.ids.size > 1) return chosenFeeds().map(({ id }) => id)
  return folder === null
    ? undefined
    : useFeeds.getState()?.flatMap((feed) => (isWithin(feed.folder, folder) ? feed.id : []))
}

export async function removeFeeds(feeds: FeedView[]): Promise<void> {
  const ids = feeds.map(({ id }) => id)
  const notes = await call('feeds.removalNotes', { ids })
  const articles = ids.length > 1 ? 'Their articles go with them.' : 'Its articles go with it.'
  const text = [articles, 'The torrents already added stay.', ...notes].join(' ')
  if (await confirm(`Remove ${nameFeeds(feeds)}?`, text, 'Remove')) await call('feeds.removeMany', { ids })
}

function editFeeds(feeds: FeedView[]): void {
  openDialog(feeds.length > 1 ? { kind: 'feeds', feeds } : { kind: 'feed', id: feeds[0]?.id })
}

async function refresh(id: string | null, ids?: string[]): Promise<void> {
  const feed = ids ? undefined : findFeed(id)
  if (feed && !feed.enabled) return showToast(`${feed.name} is switched off. Edit the feed to switch it on.`)
  const failed = (await call('feeds.refresh', ids ? { ids } : { id: id ?? undefined })).filter(({ error }) => error)
  const [first] = failed
  // The chosen feed's own failure is already in the banner above its articles.
  if (!first || (first.id === useArticles.getState().feedId && failed.length === 1 && isReading())) return
  showToast(
    `${first.name}: ${first.error}${failed.length > 1 ? ` (and ${plural(failed.length - 1, 'other feed')} failed)` : ''}`,
    'error',
  )
}

export async function saveFeed(id: string | undefined, typed: FeedDraft, signal: AbortSignal): Promise<void> {
  const feed = { ...typed, folder: spellAsKnown(typed.folder, knownFolders()) }
  const ask = until(signal)
  const saved = await (id ? ask('feeds.edit', { id, changes: feed }) : ask('feeds.add', { feed }))
  await useFeeds.reload()
  if (!id) showArticles({ feedId: saved.id })
}

async function copyAddress({ id }: FeedView): Promise<void> {
  if (!(await call('feeds.address', { id })).isPublished) {
    if (!maySet('publish')) return void showToast(`Weir does not publish its feeds. Switch that on ${WHERE_TO_CHANGE}.`)
    const text =
      'Other readers can get it only while Weir publishes. Settings → Network says where, and switches it off again.'
    if ((await ask({ title: 'Publish the feeds that Weir makes?', text, answers: [{ label: 'Publish' }] })) === null)
      return
    await changeSettings({ publish: true })
  }
  const { url } = await call('feeds.address', { id })
  await call('desktop.copy', { text: url })
  if (url.includes(MASK)) showToast('Copied, without its passkey: a browser is not given that.')
  else showToast(holdsSecret(url) ? 'Copied. The address holds your passkey: keep it to yourself.' : 'Copied')
}

export const feedActions = {
  addFeed: { run: () => openDialog({ kind: 'feed' }) },
  addFilteredFeed: { run: () => openDialog({ kind: 'feed', source: { kind: 'filtered', sets: [BLANK_SET] } }) },
  addPageFeed: { run: () => openDialog({ kind: 'feed', source: pageSourceAt('') }) },
  editFeed: onChosenFeeds(editFeeds),
  moveFeeds: onChosenFeeds((feeds) => openDialog({ kind: 'feeds', feeds, isMove: true })),
  switchFeedsOn: onChosenFeeds(
    (feeds) => changeFeeds(feeds, { enabled: true }),
    (feeds) => feeds.some(({ enabled }) => !enabled),
  ),
  switchFeedsOff: onChosenFeeds(
    (feeds) => changeFeeds(feeds, { enabled: false }),
    (feeds) => feeds.some(({ enabled }) => enabled),
  ),
  copyFeedAddress: onChosenFeeds(
    ([feed]) => feed && copyAddress(feed),
    (feeds) => feeds.length === 1,
  ),
  removeFeed: { ...onChosenFeeds(removeFeeds), keysWithin: '.feeds' },
  renameFolder: onChosenFolder((path) => openDialog({ kind: 'feed-folder', path })),
  removeFolder: onChosenFolder(removeFolder),
  filterFeeds: {
    run() {
      showPane('rss', 0)
      focusInView('.feed-narrowing input')
    },
    isEnabled: isReading,
  },
  refreshFeed: { run: () => refresh(useArticles.getState().feedId, listedFeedIds()), isEnabled: isReading },
  refreshAll: { run: () => refresh(null), isEnabled: hasFeeds },
  markFeedRead: {
    run() {
      const among = listedFeedIds()
      return call('articles.markFeed', { feedId: among ? null : useArticles.getState().feedId, among })
    },
    isEnabled: isReading,
  },
} satisfies Record<string, Action>
