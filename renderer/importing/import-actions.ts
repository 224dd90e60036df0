import type { ExportKind } from '../../shared/model/imports'
import type { Action } from '../app/action'
import { bridge, call } from '../app/bridge'
import { openDialog } from '../app/dialogs'
import { showToast } from '../app/toasts'
import { download } from '../browser/files'

async function exportTo(kind: ExportKind, name: string): Promise<void> {
  const path = bridge.isBrowser ? undefined : await call('desktop.pickSaveFile', { title: 'Export', name })
  if (path === null) return
  const { text, warning } = await call('exports.run', { kind, path })
  if (bridge.isBrowser) download(name, text)
  showToast(warning ?? `Saved ${path ?? name}`, warning ? 'alert' : 'info')
}

export const importActions = {
  import: { run: () => openDialog({ kind: 'import' }) },
  exportFeeds: { run: () => exportTo('opml', 'weir-feeds.opml') },
  exportRules: { run: () => exportTo('rules', 'weir-rules.json') },
} satisfies Record<string, Action>
