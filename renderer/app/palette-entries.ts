import { type CommandId, commandIds, commands } from '../../shared/api/commands'
import { foldForFilter } from '../../shared/util/fold'
import { showArticles } from '../articles/articles-store'
import { knownFolders, reveal } from '../feeds/feed-choice'
import { useFeeds } from '../feeds/feeds-store'
import { revealRule } from '../rules/rule-table-store'
import { useRules } from '../rules/rules-store'
import { revealShow } from '../shows/shows-store'
import { showTransfer, useTransfers } from '../transfers/transfers-store'
import { isEnabled, runCommand } from './actions'
import { setPane, showView } from './navigation'

const MOST_OF_A_KIND = 20

export interface Entry {
  key: string
  label: string
  /** A command's menu, or what kind of thing it is. */
  kind: string
  command?: CommandId
  open(): unknown
}

interface Named {
  id: string
  name: string
}

function openFeed(feedId: string): void {
  showArticles({ feedId })
  setPane('rss', 1)
  showView('rss')
}

function openFolder(folder: string): void {
  reveal(folder)
  showArticles({ feedId: null, folder })
  setPane('rss', 1)
  showView('rss')
}

function openShow(id: string): Promise<void> {
  setPane('shows', 1)
  showView('shows')
  return revealShow(id)
}

function openRule(id: string): void {
  revealRule(id)
  showView('rules')
}

/** The commands that have the words, and then the things: of each kind, those whose name begins so come first. */
export function findEntries(typed: string, shows: Named[]): Entry[] {
  const start = foldForFilter(typed.trim())
  const words = start.split(/\s+/)
  const hasWords = (label: string, kind: string): boolean => {
    const text = foldForFilter(`${label} ${kind}`)
    return words.every((word) => text.includes(word))
  }
  const found = commandIds
    .filter((id) => id !== 'palette' && hasWords(commands[id].label, commands[id].menu) && isEnabled(id))
    .map((id) => ({
      key: id,
      label: commands[id].label,
      kind: commands[id].menu,
      command: id,
      open: () => runCommand(id),
    }))
  if (!start) return found

  const rank = ({ name }: Named): number =>
    foldForFilter(name).startsWith(start) ? name.length : Number.MAX_SAFE_INTEGER
  const things = (kind: string, all: Named[], open: (id: string) => unknown): Entry[] =>
    all
      .filter(({ name }) => hasWords(name, kind))
      .sort((a, b) => rank(a) - rank(b))
      .slice(0, MOST_OF_A_KIND)
      .map(({ id, name }) => ({ key: `${kind}-${id}`, label: name, kind, open: () => open(id) }))
  const folders = knownFolders().map((path) => ({ id: path, name: path }))
  const transfers = useTransfers.getState().map(({ infoHash, name }) => ({ id: infoHash, name }))
  return [
    ...found,
    ...things('Feed', useFeeds.getState() ?? [], openFeed),
    ...things('Folder', folders, openFolder),
    ...things('Show', shows, openShow),
    ...things('Rule', useRules.getState() ?? [], openRule),
    ...things('Transfer', transfers, showTransfer),
  ]
}
