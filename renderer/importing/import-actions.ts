import type { ExportKind } from '../../shared/model/imports'
import type { Action } from '../app/action'
import { call } from '../app/bridge'
import { openDialog } from '../app/dialogs'
import { showToast } from '../app/toasts'

async function exportTo(kind: ExportKind, name: string): Promise<void> {
  const path = await call('desktop.pickSaveFile', { title: 'Export', name })
  if (!path) return
  const { warning } = await call('exports.run', { kind, path })
  showToast(warning ?? `Saved ${path}`, warning ? 'alert' : 'info')
}

export const importActions = {
  import: { run: () => openDialog({ kind: 'import' }) },
  exportFeeds: { run: () => exportTo('opml', 'weir-feeds.opml') },
  exportRules: { run: () => exportTo('rules', 'weir-rules.json') },
} satisfies Record<string, Action>
