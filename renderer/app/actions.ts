import { type CommandId, commandIds } from '../../shared/api/commands'
import { summariseRun } from '../../shared/rules/summary'
import { articleActions } from '../articles/article-actions'
import { feedActions } from '../feeds/feed-actions'
import { importActions } from '../importing/import-actions'
import { ruleActions } from '../rules/rule-actions'
import { searchActions } from '../search/search-actions'
import { backupActions } from '../settings/backup-page'
import { showActions } from '../shows/show-actions'
import { transferActions } from '../transfers/transfer-actions'
import type { Action } from './action'
import { bridge, call } from './bridge'
import { openDialog, useDialogs } from './dialogs'
import { focusInView, showPane, showView, useNavigation } from './navigation'
import { attempt, showToast } from './toasts'
import { undoAction } from './undo'

export function openSources(sources: string[]): void {
  // Dialogs stack, so the first is opened last.
  for (const source of sources.toReversed()) openDialog({ kind: 'add', from: { source } })
}

function focusFilter(): void {
  const { view } = useNavigation.getState()
  if (view !== 'settings') showPane(view, view === 'rss' ? 1 : 0)
  focusInView('input[type=search]:not(.feed-narrowing *)')
}

const actions: Record<CommandId, Action> = {
  ...feedActions,
  ...articleActions,
  ...searchActions,
  ...showActions,
  ...ruleActions,
  ...transferActions,
  ...importActions,
  ...backupActions,
  addLink: { run: () => openDialog({ kind: 'link' }) },
  addFile: {
    run: async () => openSources(await call('desktop.pickFiles', { title: 'Torrent files', extensions: ['torrent'] })),
  },
  newRule: { run: () => openDialog({ kind: 'rule' }) },
  showRules: { run: () => showView('rules') },
  runRules: { run: async () => showToast(summariseRun(await call('rules.run', {}))) },
  undo: undoAction,
  showSettings: { run: () => showView('settings') },
  quit: { run: () => call('desktop.quit', {}), isEnabled: () => !bridge.isBrowser },
  showTransfers: { run: () => showView('transfers') },
  showHistory: { run: () => showView('history') },
  showRss: { run: () => showView('rss') },
  showShows: { run: () => showView('shows') },
  showLog: { run: () => showView('log') },
  filter: { run: focusFilter },
  palette: { run: () => openDialog({ kind: 'palette' }) },
  shortcuts: { run: () => openDialog({ kind: 'shortcuts' }) },
}

export function isEnabled(id: CommandId): boolean {
  return actions[id].isEnabled?.() ?? true
}

export function isOn(id: CommandId): boolean {
  return actions[id].isOn?.() ?? false
}

/** The commands that can run now. While a dialog is open, only Quit can. */
export function availableCommands(): CommandId[] {
  return useDialogs.getState().length > 0 ? ['quit'] : commandIds.filter(isEnabled)
}

export function takesKeysAt(id: CommandId, target: Element): boolean {
  const { keysWithin } = actions[id]
  return !keysWithin || target.matches(keysWithin)
}

export function runCommand(id: CommandId): void {
  if (isEnabled(id)) attempt(actions[id].run())
}
