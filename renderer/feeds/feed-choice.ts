import { create } from 'zustand'
import type { FeedView } from '../../shared/model/feed'
import { foldersOf, isWithin, pathsTo } from '../../shared/model/feed-folder'
import { returnToList } from '../app/navigation'
import { showArticles, useArticles } from '../articles/articles-store'
import { useRules } from '../rules/rules-store'
import { changeLayout, useSettings } from '../settings/settings-store'
import { type Choice, type Chosen, choose, NOTHING_CHOSEN, rangeOf } from '../ui/selection'
import { ALL, folderRowId, type Narrowing, type Row, rowsOf } from './feed-rows'
import { findFeed, useFeeds } from './feeds-store'

interface State extends Narrowing {
  rows: Row[]
  /** Its cursor is the row whose articles are shown. */
  chosen: Chosen
}

const only = (id: string): Chosen => ({ ...NOTHING_CHOSEN, ids: new Set([id]), cursorId: id })

/** What the feed list shows, and what is chosen in it. */
export const useFeedList = create<State>(() => ({ words: '', failingOnly: false, rows: [], chosen: only(ALL) }))

const collapsedFolders = (): string[] => useSettings.getState().layout?.collapsedFolders ?? []
const readFolders = (): string[] => useRules.getState()?.flatMap(({ folders }) => folders) ?? []

export function knownFolders(): string[] {
  return foldersOf([...(useFeeds.getState() ?? []).map(({ folder }) => folder), ...readFolders()])
}

export function narrowFeeds(changes: Partial<Narrowing>): void {
  const narrowing = { ...useFeedList.getState(), ...changes }
  useFeedList.setState({
    ...changes,
    rows: rowsOf(useFeeds.getState() ?? [], readFolders(), collapsedFolders(), narrowing),
  })
}

export function setFolderOpen(path: string, isOpen: boolean): void {
  const known = new Set(knownFolders())
  const others = collapsedFolders().filter((other) => other !== path && known.has(other))
  changeLayout({ collapsedFolders: isOpen ? others : [...others, path] })
}

/** Opens the folders on the way to this one, and itself. */
export function reveal(path: string): void {
  const closed = collapsedFolders()
  const others = closed.filter((folder) => !isWithin(path, folder))
  if (others.length < closed.length) changeLayout({ collapsedFolders: others })
}

export function chooseRow(index: number, how: Choice): void {
  const { rows, chosen } = useFeedList.getState()
  const row = rows[index]
  if (!row) return
  const [from, to] = rangeOf(
    chosen,
    rows.findIndex(({ id }) => id === chosen.cursorId),
    index,
    how,
    rows.length,
  )
  useFeedList.setState({
    chosen: choose(
      chosen,
      index,
      how,
      from,
      rows.slice(from, to + 1).map(({ id }) => id),
    ),
  })
  showArticles({ feedId: row.feed?.id ?? null, folder: row.folder?.path ?? null })
}

/** The feeds that a command is about. A folder stands for its feeds. Of several chosen rows, only those listed count. */
export function chosenFeeds(): FeedView[] {
  const { rows, chosen } = useFeedList.getState()
  const shown = chosen.ids.size === 1 ? findFeed([...chosen.ids][0]) : undefined
  return shown ? [shown] : [...new Set(rows.flatMap(({ id, feeds }) => (chosen.ids.has(id) ? feeds : [])))]
}

/** The folder, if nothing else is chosen. */
export function chosenFolder(): string | undefined {
  const { rows, chosen } = useFeedList.getState()
  return chosen.ids.size === 1 ? rows.find(({ id }) => chosen.ids.has(id))?.folder?.path : undefined
}

let renames = 0

function follow(): void {
  narrowFeeds({})
  const { folder } = useArticles.getState()
  if (folder === null || renames > 0 || knownFolders().includes(folder)) return
  returnToList('rss')
  showArticles({ feedId: null })
}

/** The lists lose a folder's old name before its new one is shown, which must not pass for the folder's removal. */
export async function whileRenaming(rename: () => Promise<void>): Promise<void> {
  renames++
  await rename().finally(() => {
    renames--
    follow()
  })
}

follow()
useFeeds.subscribe(follow)
useRules.subscribe(follow)
useSettings.subscribe((now, before) => now.layout !== before.layout && narrowFeeds({}))
useArticles.subscribe(({ feedId, folder }) => {
  const id = feedId ?? (folder === null ? ALL : folderRowId(folder))
  if (id === useFeedList.getState().chosen.cursorId) return
  useFeedList.setState({ chosen: only(id) })
  reveal(findFeed(feedId)?.folder ?? pathsTo(folder ?? '').at(-2) ?? '')
})
