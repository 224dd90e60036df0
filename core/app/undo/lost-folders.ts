import { isWithin, parentOf, renamed } from '../../../shared/model/feed-folder'
import { WeirError } from '../../../shared/util/errors'
import { NO_FEEDS_LEFT } from '../../rules/rule-store'
import type { Loss, LostFolder } from './losses'
import type { FeedNeeds } from './lost-feeds'

/** All that removing this folder takes away. */
export function lossOfFolder({ feeds, rules }: FeedNeeds, path: string): LostFolder {
  return {
    kind: 'folder',
    path,
    feeds: feeds.all.flatMap(({ id, folder }) => (isWithin(folder, path) ? { id, folder } : [])),
    readers: rules.all
      .filter(({ folders }) => folders.some((folder) => isWithin(folder, path)))
      .map(({ id, folders, enabled, problem }) => ({ id, folders, enabled, problem })),
  }
}

/** A feed that has been moved since then stays where it is, and so does what has been changed in a rule. */
export async function restoreFolder(needs: FeedNeeds, loss: LostFolder): Promise<void> {
  const { path } = loss
  const places = new Map(loss.feeds.map(({ id, folder }) => [id, folder]))
  const readers = new Map(loss.readers.map((reader) => [reader.id, reader]))
  // Merging with a new folder of that name would have the rules of each read the feeds of the other.
  const namesake = lossOfFolder(needs, path)
  if (namesake.feeds.some(({ id }) => !places.has(id)) || namesake.readers.some(({ id }) => !readers.has(id)))
    throw new WeirError(`There is another folder “${path}” now. Rename it first.`)

  await needs.rules.rewrite((rule) => {
    const before = readers.get(rule.id)
    if (!before || rule.feeds === 'all') return rule
    const kept = before.folders.filter((folder) => isWithin(folder, path) || rule.folders.includes(folder))
    const { enabled, problem } = rule.problem === NO_FEEDS_LEFT ? before : rule
    return { ...rule, folders: [...new Set([...kept, ...rule.folders])], enabled, problem }
  })
  const unmoved = [...places.keys()].filter((id) => needs.feeds.find(id)?.folder === parentOf(path))
  await needs.subscriptions.editMany(unmoved, ({ id }) => ({ folder: places.get(id) }))
}

/** The loss as it would be had the folder been renamed first, so that what comes back finds its folder. */
export function afterRename(loss: Loss, from: string, to: string): Loss {
  const moved = <Holder extends { folder: string }>(one: Holder): Holder => ({
    ...one,
    folder: renamed(one.folder, from, to),
  })
  const following = <Reader extends { folders: string[] }>(one: Reader): Reader => ({
    ...one,
    folders: one.folders.map((folder) => renamed(folder, from, to)),
  })
  if (loss.kind === 'feeds') return { ...loss, feeds: loss.feeds.map((one) => ({ ...one, entry: moved(one.entry) })) }
  if (loss.kind === 'rules')
    return { ...loss, rules: loss.rules.map((one) => ({ ...one, entry: following(one.entry) })) }
  // A folder at or below the path of a removed one is only its namesake.
  if (loss.kind !== 'folder' || isWithin(from, loss.path)) return loss
  return {
    ...loss,
    path: renamed(loss.path, from, to),
    feeds: loss.feeds.map(moved),
    readers: loss.readers.map(following),
  }
}
