import { check } from '../../../shared/api/contract'
import { isFailing } from '../../../shared/model/feed'
import {
  type FolderView,
  folderSchema,
  foldersNamedBy,
  isWithin,
  parentOf,
  pathsTo,
  renamed,
  spellAsKnown,
} from '../../../shared/model/feed-folder'
import { InputError } from '../../../shared/util/errors'
import type { Services } from '../parts'
import type { Area } from './area'

export function folderHandlers({ feeds, rules, articles, subscriptions, runner, undo }: Services): Area<'folders'> {
  const known = (): string[] => foldersNamedBy(feeds.all, rules.all)

  function requireKnown(path: string): void {
    if (!known().includes(path)) throw new InputError(`There is no folder “${path}”`)
  }

  function moveFeeds(from: string, newPathOf: (path: string) => string): Promise<void> {
    const ids = feeds.all.flatMap(({ id, folder }) => (isWithin(folder, from) ? id : []))
    return subscriptions.editMany(ids, ({ folder }) => ({ folder: newPathOf(folder) }))
  }

  return {
    'folders.list'() {
      const views = new Map(
        known().map((path): [string, FolderView] => [path, { path, feeds: 0, unread: 0, failing: 0, rules: [] }]),
      )
      for (const feed of feeds.all) {
        for (const view of pathsTo(feed.folder).flatMap((path) => views.get(path) ?? [])) {
          view.feeds++
          view.unread += articles.of(feed.id).unread
          view.failing += Number(isFailing(feed))
        }
      }
      for (const { name, folders } of rules.all) for (const path of folders) views.get(path)?.rules.push(name)
      return [...views.values()]
    },

    async 'folders.rename'({ path, to: typed }) {
      requireKnown(path)
      // Its own name is left out, so that a rename can change only the letter case.
      const to = spellAsKnown(
        typed,
        known().filter((other) => !isWithin(other, path)),
      )
      if (to === path) return { path }
      if (isWithin(to, path)) throw new InputError('A folder cannot go inside itself')
      // Merging two folders would have the rules of each read the feeds of the other.
      if (known().includes(to))
        throw new InputError(`There is already a folder “${to}”. Move the feeds into it instead.`)
      for (const inner of known()) check(folderSchema, renamed(inner, path, to))
      await undo.renameFolder(path, to, async () => {
        // Rules read both names while the feeds move, so that no article is missed, even after a crash.
        await rules.changeFolders((folder) => [folder, renamed(folder, path, to)])
        await moveFeeds(path, (folder) => renamed(folder, path, to))
        await rules.changeFolders((folder) => (isWithin(folder, path) ? [] : [folder]))
      })
      runner.review()
      return { path: to }
    },

    async 'folders.remove'({ path }) {
      requireKnown(path)
      await undo.removeFolder(path, async () => {
        await rules.changeFolders((folder) => (isWithin(folder, path) ? [] : [folder]))
        await moveFeeds(path, () => parentOf(path))
      })
      runner.review()
    },
  }
}
