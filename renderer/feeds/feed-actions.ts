import type { FeedDraft, FeedView } from '../../shared/model/feed'
import { pageSourceAt } from '../../shared/model/page-feed'
import { holdsSecret } from '../../shared/util/secrets'
import { plural } from '../../shared/util/units'
import type { Action } from '../app/action'
import { call, until } from '../app/bridge'
import { ask, confirm, openDialog } from '../app/dialogs'
import { useNavigation } from '../app/navigation'
import { showToast } from '../app/toasts'
import { showArticles, useArticles } from '../articles/articles-store'
import { BLANK_SET } from '../filtered/condition-rows'
import { changeSettings } from '../settings/settings-store'
import { findFeed, useFeeds } from './feeds-store'

const hasFeeds = (): boolean => Boolean(useFeeds.getState()?.length)
const isReading = (): boolean => useNavigation.getState().view === 'rss' && hasFeeds()

function onChosenFeed(run: (feed: FeedView) => unknown): Action {
  const chosen = (): FeedView | undefined => findFeed(useArticles.getState().feedId)
  return { run: () => run(chosen() as FeedView), isEnabled: () => isReading() && chosen() !== undefined }
}

export async function removeFeed({ id, name }: FeedView): Promise<void> {
  const notes = await call('feeds.removalNotes', { ids: [id] })
  const text = ['Its articles go with it. The torrents already added stay.', ...notes].join(' ')
  if (await confirm(`Remove ${name}?`, text, 'Remove')) await call('feeds.remove', { id })
}

async function refresh(id: string | null): Promise<void> {
  const failed = (await call('feeds.refresh', { id: id ?? undefined })).filter(({ error }) => error)
  const [first] = failed
  // The chosen feed's own failure is already in the banner above its articles.
  if (!first || (first.id === useArticles.getState().feedId && failed.length === 1 && isReading())) return
  showToast(
    `${first.name}: ${first.error}${failed.length > 1 ? ` (and ${plural(failed.length - 1, 'other feed')} failed)` : ''}`,
    'error',
  )
}

export async function saveFeed(id: string | undefined, feed: FeedDraft, signal: AbortSignal): Promise<void> {
  const ask = until(signal)
  const saved = await (id ? ask('feeds.edit', { id, changes: feed }) : ask('feeds.add', { feed }))
  await useFeeds.reload()
  if (!id) showArticles({ feedId: saved.id })
}

async function copyAddress({ id }: FeedView): Promise<void> {
  if (!(await call('feeds.address', { id })).isPublished) {
    const text =
      'Other readers can get it only while Weir publishes. Settings → Network says where, and switches it off again.'
    if ((await ask({ title: 'Publish the feeds that Weir makes?', text, answers: [{ label: 'Publish' }] })) === null)
      return
    await changeSettings({ publish: true })
  }
  const { url } = await call('feeds.address', { id })
  await call('desktop.copy', { text: url })
  showToast(holdsSecret(url) ? 'Copied. The address holds your passkey: keep it to yourself.' : 'Copied')
}

export const feedActions = {
  addFeed: { run: () => openDialog({ kind: 'feed' }) },
  addFilteredFeed: { run: () => openDialog({ kind: 'feed', source: { kind: 'filtered', sets: [BLANK_SET] } }) },
  addPageFeed: { run: () => openDialog({ kind: 'feed', source: pageSourceAt('') }) },
  editFeed: onChosenFeed(({ id }) => openDialog({ kind: 'feed', id })),
  copyFeedAddress: onChosenFeed(copyAddress),
  removeFeed: { ...onChosenFeed(removeFeed), keysWithin: '.feeds' },
  refreshFeed: { run: () => refresh(useArticles.getState().feedId), isEnabled: isReading },
  refreshAll: { run: () => refresh(null), isEnabled: hasFeeds },
  markFeedRead: {
    run: () => call('articles.markFeed', { feedId: useArticles.getState().feedId }),
    isEnabled: isReading,
  },
} satisfies Record<string, Action>
