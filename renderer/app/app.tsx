import { X } from 'lucide-react'
import type { ReactNode } from 'react'
import { RssView } from '../articles/rss-view'
import { LostConnection } from '../browser/lost-connection'
import { HistoryView } from '../history/history-view'
import { LogView } from '../history/log-view'
import { RulesView } from '../rules/rule-list'
import { SettingsView } from '../settings/settings-view'
import { ShowsView } from '../shows/shows-view'
import { TransfersView } from '../transfers/transfers-view'
import { Button, IconButton } from '../ui/button'
import { useChoosing } from '../ui/choosing'
import { ContextMenu } from './context-menu'
import { DialogStack } from './dialog-stack'
import { useNavigation, usePane } from './navigation'
import { StatusBar } from './status-bar'
import { attempt, dismiss, useToasts } from './toasts'
import { TopBar } from './top-bar'

const VIEWS = {
  transfers: TransfersView,
  history: HistoryView,
  shows: ShowsView,
  rules: RulesView,
  log: LogView,
  settings: SettingsView,
}

function Toasts(): ReactNode {
  return (
    <section className="toasts" aria-label="Messages">
      {useToasts().map((toast) => (
        <div key={toast.message} className={`toast ${toast.kind}`} role={toast.kind === 'info' ? 'status' : 'alert'}>
          <span>{toast.message}</span>
          {toast.action && (
            <Button look="link" onClick={() => attempt(toast.action?.run())}>
              {toast.action.label}
            </Button>
          )}
          <IconButton icon={X} label="Dismiss" quiet onClick={() => dismiss(toast)} />
        </div>
      ))}
    </section>
  )
}

export function App(): ReactNode {
  const view = useNavigation((state) => state.view)
  const pane = usePane(view)
  const choosing = useChoosing()
  const Other = view === 'rss' ? null : VIEWS[view]
  return (
    <>
      <TopBar />
      <main data-view={view} data-pane={pane} data-choosing={choosing}>
        {/* The RSS view stays mounted while hidden, so that the user comes back to the same place. */}
        <div className="view" hidden={view !== 'rss'}>
          <RssView />
        </div>
        {Other && (
          <div className="view">
            <Other />
          </div>
        )}
        <ContextMenu />
      </main>
      <StatusBar />
      <Toasts />
      <DialogStack />
      <LostConnection />
    </>
  )
}
