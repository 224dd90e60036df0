import { ArrowDownUp, History, ListFilter, type LucideIcon, Rss, ScrollText, Search, Settings, Tv } from 'lucide-react'
import type { ReactNode } from 'react'
import type { View } from '../../shared/api/commands'
import { unreadInAll } from '../../shared/model/feed'
import { useFeeds } from '../feeds/feeds-store'
import { useNeedingYou } from '../shows/needing-you'
import { useTransfers } from '../transfers/transfers-store'
import { Button, IconButton } from '../ui/button'
import { isCompact, useCompact } from '../ui/compact'
import { Keys } from '../ui/keys'
import { runCommand } from './actions'
import { showPane, showView, useNavigation } from './navigation'
import { PaneHeading } from './pane-heading'

function Tab({
  view,
  icon: Icon,
  label,
  count,
}: {
  view: View
  icon: LucideIcon
  label: string
  count?: number
}): ReactNode {
  const isCurrent = useNavigation((state) => state.view === view)
  return (
    <button
      type="button"
      className="tab"
      aria-current={isCurrent ? 'page' : undefined}
      onClick={() => (isCurrent && isCompact() ? showPane(view, 0) : showView(view))}
    >
      <Icon />
      {label} {count ? <span className="count">{count.toLocaleString('en')}</span> : null}
    </button>
  )
}

export function TopBar(): ReactNode {
  const unread = useFeeds((feeds) => unreadInAll(feeds ?? []))
  const hasPanes = useCompact()
  const needingYou = useNeedingYou()
  const unfinished = useTransfers(
    (transfers) => transfers.filter(({ progress, state }) => progress < 1 && state !== 'sent').length,
  )
  return (
    <header className="top-bar">
      <h1 className="unseen">Weir</h1>
      {hasPanes && <PaneHeading />}
      <nav aria-label="Views">
        <Tab view="transfers" icon={ArrowDownUp} label="Transfers" count={unfinished} />
        <Tab view="history" icon={History} label="History" />
        <Tab view="rss" icon={Rss} label="RSS" count={unread} />
        <Tab view="shows" icon={Tv} label="Shows" count={needingYou} />
        <Tab view="rules" icon={ListFilter} label="Rules" />
        <Tab view="log" icon={ScrollText} label="Event Log" />
      </nav>
      <Button icon={Search} onClick={() => runCommand('palette')}>
        <span className="label">Commands</span> <Keys of="palette" />
      </Button>
      <IconButton icon={Settings} label="Settings" onClick={() => runCommand('showSettings')} />
    </header>
  )
}
