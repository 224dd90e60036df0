import { ChevronLeft, EllipsisVertical, ListChecks } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Command, View } from '../../shared/api/commands'
import { useArticles } from '../articles/articles-store'
import { findFeed, useFeeds } from '../feeds/feeds-store'
import { Button, IconButton } from '../ui/button'
import { stopChoosing, useChoosing } from '../ui/choosing'
import { goBack } from './back'
import { openContextMenu } from './menu-store'
import { useNavigation, usePane } from './navigation'

interface Pane {
  /** If absent, the pane is named after the feed or page that it shows. */
  title?: string
  /** The menu for what the pane is about. */
  menu?: Command['menu']
  /** The menu for its rows, where several can be chosen. */
  rowMenu?: Command['menu']
}

const PANES: Record<View, Pane[]> = {
  rss: [
    { title: 'Feeds', rowMenu: 'Feed' },
    { menu: 'Feed', rowMenu: 'Article' },
    { title: 'Article', menu: 'Article' },
  ],
  transfers: [
    { title: 'Transfers', rowMenu: 'Transfer' },
    { title: 'Transfer', menu: 'Transfer' },
  ],
  shows: [{ title: 'Shows' }, { title: 'Show', menu: 'Show' }],
  rules: [{ title: 'Rules', rowMenu: 'Rule' }],
  history: [{ title: 'History' }],
  log: [{ title: 'Event Log' }],
  settings: [{ title: 'Settings' }, {}],
}

function useListName(): string {
  useFeeds()
  return useArticles(({ search, feedId, folder }) =>
    search === null ? (findFeed(feedId)?.name ?? folder ?? 'All feeds') : 'Search results',
  )
}

/** The compact layout's heading: the way back, the pane's name, and what a right click or Ctrl would offer. */
export function PaneHeading(): ReactNode {
  const { view, earlier, settingsPage } = useNavigation()
  const index = usePane(view)
  const choosing = useChoosing()
  const listName = useListName()
  const { title = view === 'rss' ? listName : settingsPage, menu, rowMenu } = PANES[view][index] ?? {}
  const offered = choosing === 'off' ? menu : rowMenu
  return (
    <div className="pane-heading">
      {(index > 0 || (view === 'settings' && earlier.length > 0)) && choosing === 'off' && (
        <IconButton icon={ChevronLeft} label="Back" onClick={goBack} />
      )}
      <h2 className="grow clipped">{choosing === 'off' ? title : 'Tap to choose'}</h2>
      {choosing !== 'off' ? (
        <Button onClick={stopChoosing}>Done</Button>
      ) : (
        rowMenu && (
          <IconButton icon={ListChecks} label="Choose several" onClick={() => useChoosing.setState('started', true)} />
        )
      )}
      {offered && (
        <IconButton
          icon={EllipsisVertical}
          label="More"
          aria-haspopup="menu"
          disabled={choosing === 'started'}
          onClick={() => openContextMenu(offered, { x: 0, y: 0 })}
        />
      )}
    </div>
  )
}
