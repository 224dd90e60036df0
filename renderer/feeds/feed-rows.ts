import { type FeedView, isFailing, unreadInAll } from '../../shared/model/feed'
import { foldersOf, namesOf, parentOf, pathsTo } from '../../shared/model/feed-folder'
import { addTo, groupBy } from '../../shared/util/collections'

export const ALL = 'all'

export interface Row {
  id: string
  name: string
  depth: number
  unread: number
  /** The listed feeds that choosing the row stands for. */
  feeds: FeedView[]
  feed?: FeedView
  folder?: { path: string; isOpen: boolean; failing: number }
  /** The first filtered feed outside any folder has a heading. */
  startsFiltered?: boolean
}

export interface Narrowing {
  words: string
  failingOnly: boolean
}

export const folderRowId = (path: string): string => `/${encodeURIComponent(path)}`

const plain = (text: string): string => text.toLowerCase().normalize('NFD').replace(/\p{M}/gu, '')

/** The feed list from top to bottom. A narrowed list opens every folder, so that nothing found is hidden. */
export function rowsOf(all: FeedView[], readFolders: string[], collapsed: string[], narrowing: Narrowing): Row[] {
  const words = plain(narrowing.words).split(/\s+/).filter(Boolean)
  const isNarrowed = words.length > 0 || narrowing.failingOnly
  const hasWords = ({ folder, name }: FeedView): boolean =>
    words.every((word) => plain(`${folder} ${name}`).includes(word))
  const feeds = all.filter((feed) => (!narrowing.failingOnly || isFailing(feed)) && hasWords(feed))
  const byFolder = groupBy(feeds, ({ folder }) => folder)
  const byParent = groupBy(foldersOf([...byFolder.keys(), ...(isNarrowed ? [] : readFolders)]), parentOf)
  const within = new Map<string, FeedView[]>()
  for (const [folder, own] of byFolder)
    for (const path of pathsTo(folder)) for (const feed of own) addTo(within, path, feed)

  const closed = new Set(isNarrowed ? [] : collapsed)
  const rows: Row[] = [{ id: ALL, name: 'All feeds', depth: 0, unread: unreadInAll(all), feeds: [] }]
  function addRowsIn(parent: string, depth: number): void {
    for (const path of byParent.get(parent) ?? []) {
      const inside = within.get(path) ?? []
      const folder = { path, isOpen: !closed.has(path), failing: inside.filter(isFailing).length }
      const unread = inside.reduce((sum, feed) => sum + feed.unread, 0)
      rows.push({ id: folderRowId(path), name: namesOf(path).at(-1) ?? '', depth, unread, feeds: inside, folder })
      if (folder.isOpen) addRowsIn(path, depth + 1)
    }
    const own = byFolder.get(parent) ?? []
    const filtered = own.filter(({ kind }) => kind === 'filtered')
    for (const feed of [...own.filter(({ kind }) => kind !== 'filtered'), ...filtered]) {
      const startsFiltered = depth === 0 && feed === filtered[0]
      rows.push({ id: feed.id, name: feed.name, depth, unread: feed.unread, feeds: [feed], feed, startsFiltered })
    }
  }
  addRowsIn('', 0)
  return rows
}
