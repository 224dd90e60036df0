import { CheckCheck, Inbox, SearchX } from 'lucide-react'
import type { ReactNode } from 'react'
import { feedIdOf, type SortKey } from '../../shared/model/article'
import type { ArticleRow } from '../../shared/model/article-view'
import { formatShortDate } from '../../shared/util/dates'
import { formatSize } from '../../shared/util/units'
import { runCommand } from '../app/actions'
import { openContextMenu } from '../app/menu-store'
import { focusInView, showPane } from '../app/navigation'
import { attempt } from '../app/toasts'
import { findFeed, useFeeds } from '../feeds/feeds-store'
import { VerdictCell } from '../rules/verdict-row'
import { NoResults } from '../search/search-bar'
import { changeLayout, useSettings } from '../settings/settings-store'
import { Button } from '../ui/button'
import { Grid } from '../ui/grid'
import type { Column } from '../ui/grid-columns'
import { Empty } from '../ui/notes'
import { articleAt, chooseArticle, idsOf, onScrolled, setOpen, showArticles, useArticles } from './articles-store'
import { TitleCell } from './title-cell'

const COLUMNS: (Column<ArticleRow> & { id: SortKey })[] = [
  {
    id: 'title',
    label: 'Title',
    hasGlyph: true,
    compact: 'title',
    minWidth: 310,
    cell: (row) => <TitleCell row={row} />,
  },
  {
    id: 'size',
    label: 'Size',
    width: 84,
    isFigure: true,
    cell: ({ size }) => size && formatSize(size),
  },
  {
    id: 'seeders',
    label: 'Seeders',
    width: 84,
    isFigure: true,
    cell: ({ seeders }) => seeders?.toLocaleString('en'),
  },
  {
    id: 'date',
    label: 'Date',
    width: 104,
    minWidth: 96,
    cell: ({ published }) => published !== null && formatShortDate(published),
  },
  {
    id: 'feed',
    label: 'Feed',
    width: 132,
    cell: ({ id }) => <span className="clipped">{findFeed(feedIdOf(id))?.name}</span>,
  },
]

const VERDICT: Column<ArticleRow> = {
  id: 'verdict',
  label: 'Rules',
  width: 200,
  cell: ({ verdict }) => verdict && <VerdictCell verdict={verdict} />,
}
const RESULT_COLUMNS = [...COLUMNS, VERDICT]

function onSort(id: string): void {
  if (id === VERDICT.id) return
  const { sort, descending } = useSettings.getState().layout
  changeLayout({ sort: id as SortKey, descending: id === sort ? !descending : id !== 'title' && id !== 'feed' })
}

function NoArticles(): ReactNode {
  const { search, filter, unreadOnly } = useArticles()
  if (search !== null) return <NoResults words={search} />
  if (filter.trim()) {
    const clear = <Button onClick={() => showArticles({ filter: '' })}>Clear the filter</Button>
    return (
      <Empty icon={SearchX} title="No title has those words" actions={clear}>
        Try fewer words, or look in All feeds.
      </Empty>
    )
  }
  if (unreadOnly) {
    const showRead = <Button onClick={() => showArticles({ unreadOnly: false })}>Show read articles</Button>
    return (
      <Empty icon={CheckCheck} title="Nothing unread" actions={showRead}>
        New articles appear here as the feeds refresh.
      </Empty>
    )
  }
  const refresh = <Button onClick={() => runCommand('refreshFeed')}>Refresh now</Button>
  return (
    <Empty icon={Inbox} title="No articles yet" actions={refresh}>
      They appear here as soon as the feed has some.
    </Empty>
  )
}

export function ArticleTable(): ReactNode {
  const { page, chosen, cursor, scroll, search } = useArticles()
  const { sort, descending } = useSettings((settings) => settings.layout)
  // Subscribes to the feeds, so that the Feed column is redrawn when one is renamed.
  useFeeds()
  const group = articleAt(cursor)?.group
  if (page?.total === 0) return <NoArticles />
  return (
    <Grid
      label="Articles"
      columns={search === null ? COLUMNS : RESULT_COLUMNS}
      total={page?.total ?? 0}
      rowAt={articleAt}
      rowClass={({ read }) => (read ? '' : 'unread')}
      selection={{
        cursor,
        has: (row) => idsOf(row)?.some((id) => chosen.ids.has(id)) ?? false,
        choose: (index, how, isForMenu) => attempt(chooseArticle(index, how, isForMenu)),
      }}
      sort={{ id: sort, descending, onSort }}
      scroll={scroll}
      reveal={scroll?.by === 'top' ? scroll : undefined}
      onRange={onScrolled}
      onOpen={() => runCommand('openArticle')}
      onTap={() => showPane('rss', 2)}
      onMenu={(point) => openContextMenu('Article', point)}
      onLeft={() => (group?.isOpen ? setOpen(group, false) : focusInView('.feeds'))}
      onRight={() => group && setOpen(group, true)}
    />
  )
}
