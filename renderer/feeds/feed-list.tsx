import { CirclePause, Funnel, Globe, Inbox, LoaderCircle, Plus, Rss, TriangleAlert } from 'lucide-react'
import type { KeyboardEvent, ReactNode } from 'react'
import { type FeedView, unreadInAll } from '../../shared/model/feed'
import { runCommand } from '../app/actions'
import { openContextMenu } from '../app/context-menu'
import { enterArticles, showArticles, useArticles } from '../articles/articles-store'
import { Button } from '../ui/button'
import { Keys } from '../ui/keys'
import { ListBox } from '../ui/list-box'
import { Glyph } from '../ui/notes'
import { FeedIcon } from './feed-icon'
import { statusOf, useFeeds } from './feeds-store'

const ALL = 'all'
const KIND_ICONS = { feed: Rss, filtered: Funnel, page: Globe }

export function FeedGlyph({ feed }: { feed: FeedView }): ReactNode {
  if (feed.refreshing) return <Glyph icon={LoaderCircle} label="refreshing" className="spinning accent" />
  if (!feed.enabled) return <Glyph icon={CirclePause} label={statusOf(feed)} />
  const Icon = KIND_ICONS[feed.kind]
  return feed.error ? (
    <Glyph icon={TriangleAlert} label={statusOf(feed)} className="bad" />
  ) : (
    <FeedIcon feed={feed}>
      <Icon />
    </FeedIcon>
  )
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.key !== 'ArrowRight') return
  event.preventDefault()
  enterArticles()
}

export function FeedList({ width }: { width: number }): ReactNode {
  const feeds = useFeeds() ?? []
  const feedId = useArticles((state) => state.feedId)
  const filtered = feeds.filter(({ kind }) => kind === 'filtered')
  const all = { id: ALL, name: 'All feeds', unread: unreadInAll(feeds) }
  return (
    <div className="sidebar" style={{ width }}>
      <ListBox<FeedView | typeof all>
        label="Feeds"
        className="feeds"
        items={[all, ...feeds.filter((feed) => !filtered.includes(feed)), ...filtered]}
        chosenId={feedId ?? ALL}
        onChoose={({ id }) => showArticles({ feedId: id === ALL ? null : id })}
        onOpen={enterArticles}
        onMenu={(point) => openContextMenu('Feed', point)}
        onKeyDown={onKeyDown}
        optionProps={(feed) =>
          'url' in feed
            ? {
                title: `${feed.name}: ${statusOf(feed)}`,
                className: feed === filtered[0] ? 'first-filtered' : undefined,
              }
            : {}
        }
      >
        {(feed) => (
          <>
            {'url' in feed ? <FeedGlyph feed={feed} /> : <Inbox />}
            <span className="grow clipped">{feed.name}</span>{' '}
            {feed.unread > 0 && <span className="count">{feed.unread.toLocaleString('en')}</span>}
          </>
        )}
      </ListBox>
      <Button icon={Plus} onClick={() => runCommand('addFeed')}>
        Add feed… <Keys of="addFeed" />
      </Button>
    </div>
  )
}
