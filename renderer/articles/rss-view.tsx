import { CheckCheck, Layers, ListFilter, RefreshCw, Rss, TriangleAlert } from 'lucide-react'
import { type ReactNode, useEffect } from 'react'
import { runCommand } from '../app/actions'
import { setPane, usePane } from '../app/navigation'
import { attempt } from '../app/toasts'
import { FeedList } from '../feeds/feed-list'
import { statusOf, useFeeds } from '../feeds/feeds-store'
import { MoveIn } from '../importing/move-in'
import { AutoDownloadOff } from '../rules/auto-download-off'
import { useRules } from '../rules/rules-store'
import { SearchBanners, SearchButton } from '../search/search-bar'
import { changeLayout, useSettings } from '../settings/settings-store'
import { BottomPane } from '../ui/bottom-pane'
import { Button } from '../ui/button'
import { Check, SearchBox } from '../ui/fields'
import { Banner, Empty } from '../ui/notes'
import { Splitter, useDraggedSize } from '../ui/splitter'
import { ArticleReader } from './article-reader'
import { ArticleSteps } from './article-steps'
import { ArticleTable } from './article-table'
import { enterArticles, markListedRead, showArticles, useArticles } from './articles-store'

function Toolbar(): ReactNode {
  const filter = useArticles((state) => state.filter)
  const unreadOnly = useArticles((state) => state.unreadOnly)
  const isGrouped = useSettings(({ layout }) => layout.groupEpisodes)
  const isSearch = useArticles((state) => state.search !== null)
  return (
    <div className="toolbar">
      <SearchBox
        label="Filter articles"
        value={filter}
        onChange={(filter) => showArticles({ filter })}
        onDown={enterArticles}
        onEnter={() => runCommand('searchFeeds')}
      />
      <SearchButton />
      {!isSearch && (
        <Check label="Unread only" value={unreadOnly} onChange={(unreadOnly) => showArticles({ unreadOnly })} />
      )}
      <Button
        icon={Layers}
        title="Group the releases of each episode (G)"
        aria-pressed={isGrouped}
        onClick={() => runCommand('toggleGrouping')}
      >
        <span className="wide-only">Group</span>
      </Button>
      <span className="grow" />
      <Button
        icon={CheckCheck}
        onClick={() => (filter.trim() ? attempt(markListedRead()) : runCommand('markFeedRead'))}
      >
        <span className="label">{filter.trim() ? 'Mark these read' : 'Mark all read'}</span>
      </Button>
      <Button icon={RefreshCw} title="Refresh" onClick={() => runCommand('refreshFeed')}>
        <span className="wide-only">Refresh</span>
      </Button>
    </div>
  )
}

function Banners(): ReactNode {
  const search = useArticles((state) => state.search)
  const feedId = useArticles((state) => state.feedId)
  const feed = useFeeds((feeds) => feeds?.find(({ id }) => id === feedId))
  const hasNoRules = useRules((rules) => rules?.length === 0)
  if (search !== null) return <SearchBanners words={search} />
  const edit = (
    <Button look="link" onClick={() => runCommand('editFeed')}>
      Edit feed…
    </Button>
  )
  return (
    <>
      {feed && (feed.error || !feed.enabled) && (
        <Banner icon={TriangleAlert} tone={feed.enabled ? 'bad' : 'warn'} action={edit}>
          {feed.name}: {statusOf({ ...feed, refreshing: false })}
        </Banner>
      )}
      {hasNoRules && (
        <Banner
          icon={ListFilter}
          action={
            <Button look="link" onClick={() => runCommand('newRule')}>
              Write a rule…
            </Button>
          }
        >
          A rule downloads what you want by itself. Start from an article’s title, or from nothing.
        </Banner>
      )}
      <AutoDownloadOff />
    </>
  )
}

function Welcome(): ReactNode {
  const actions = (
    <>
      <Button look="primary" onClick={() => runCommand('addFeed')}>
        Add your first feed…
      </Button>
      <MoveIn />
    </>
  )
  return (
    <Empty icon={Rss} title="Welcome to Weir" actions={actions}>
      Add a feed, then write a rule while you watch what it would catch. What you ask for arrives once, and Weir can
      always say why.
    </Empty>
  )
}

export function RssView(): ReactNode {
  const hasNoFeeds = useFeeds((feeds) => feeds?.length === 0)
  const pane = usePane('rss')
  const hasArticle = useArticles(({ chosen }) => chosen.ids.size > 0)
  useEffect(() => {
    if (hasNoFeeds) setPane('rss', 0)
    else if (pane === 2 && !hasArticle) setPane('rss', 1)
  }, [hasNoFeeds, pane, hasArticle])
  const [width, onDrag] = useDraggedSize(useSettings(({ layout }) => layout.feedsWidth))
  return (
    <>
      <FeedList width={width} />
      <Splitter
        label="Width of the feed list"
        grows="right"
        size={width}
        min={160}
        max={480}
        onDrag={onDrag}
        onDone={(feedsWidth) => changeLayout({ feedsWidth })}
      />
      <div className={hasNoFeeds ? 'column welcome' : 'column'}>
        {hasNoFeeds ? (
          <Welcome />
        ) : (
          <>
            <Toolbar />
            <Banners />
            <ArticleTable />
            <BottomPane label="the article" setting="readerHeight" isOpen={pane === 2}>
              <ArticleReader />
              <ArticleSteps />
            </BottomPane>
          </>
        )}
      </div>
    </>
  )
}
