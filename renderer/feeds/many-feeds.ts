import type { FeedChanges, FeedView } from '../../shared/model/feed'
import { isWithin, renamed } from '../../shared/model/feed-folder'
import { describeCaught, nameFeeds } from '../../shared/model/feed-words'
import { plural } from '../../shared/util/units'
import { call } from '../app/bridge'
import { confirm } from '../app/dialogs'
import { showToast } from '../app/toasts'
import { showArticles, useArticles } from '../articles/articles-store'
import { useRules } from '../rules/rules-store'
import { changeLayout, useSettings } from '../settings/settings-store'
import { reveal, whileRenaming } from './feed-choice'
import { useFeeds } from './feeds-store'

function describeChange(subject: string, { folder, enabled }: FeedChanges): string {
  if (folder !== undefined) return `Moved ${subject} to ${folder || 'the top of the list'}.`
  return enabled === undefined ? `Saved ${subject}.` : `Switched ${subject} ${enabled ? 'on' : 'off'}.`
}

export async function changeFeeds(feeds: FeedView[], changes: FeedChanges): Promise<void> {
  const ids = feeds.map(({ id }) => id)
  await call('feeds.editMany', { ids, changes })
  if (changes.folder) reveal(changes.folder)
  const { count } = await call('feeds.caught', { ids })
  const done = describeChange(nameFeeds(feeds), changes)
  showToast(count > 0 ? `${done} ${describeCaught(count)}` : done)
}

export function renameFolder(path: string, typed: string): Promise<void> {
  return whileRenaming(async () => {
    const { folder } = useArticles.getState()
    const { collapsedFolders } = useSettings.getState().layout
    const { path: to } = await call('folders.rename', { path, to: typed })
    await Promise.all([useFeeds.reload(), useRules.reload()])
    changeLayout({ collapsedFolders: collapsedFolders.map((closed) => renamed(closed, path, to)) })
    if (folder !== null) showArticles({ feedId: null, folder: renamed(folder, path, to) })
  })
}

export async function removeFolder(path: string): Promise<void> {
  const readers = (useRules.getState() ?? []).filter(({ folders }) => folders.some((read) => isWithin(read, path)))
  const loss = ` ${plural(readers.length, 'rule')} will stop reading it, and any that reads nothing else is switched off.`
  const text = `The folders inside it go too. Its feeds stay, and move up a level.${readers.length > 0 ? loss : ''}`
  if (await confirm(`Remove the folder ${path}?`, text, 'Remove')) await call('folders.remove', { path })
}
