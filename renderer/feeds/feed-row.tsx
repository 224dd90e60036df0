import {
  ChevronDown,
  ChevronRight,
  CirclePause,
  Funnel,
  Globe,
  Inbox,
  LoaderCircle,
  Rss,
  TriangleAlert,
} from 'lucide-react'
import { memo, type ReactNode } from 'react'
import type { FeedView } from '../../shared/model/feed'
import { Glyph } from '../ui/notes'
import { setFolderOpen } from './feed-choice'
import { FeedIcon } from './feed-icon'
import type { Row } from './feed-rows'
import { statusOf } from './feeds-store'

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

function Twisty({ path, isOpen }: NonNullable<Row['folder']>): ReactNode {
  return (
    // biome-ignore lint/a11y/noStaticElementInteractions: the list's left and right arrows do the same.
    <span
      className="twisty"
      onMouseDown={({ button }) => button === 0 && setFolderOpen(path, !isOpen)}
      onDoubleClick={(event) => event.stopPropagation()}
    >
      <Glyph icon={isOpen ? ChevronDown : ChevronRight} label={isOpen ? 'open folder' : 'closed folder'} />
    </span>
  )
}

/** Memoised, so that moving through the feeds draws none of them again. */
export const FeedRow = memo(function FeedRow({ row: { name, unread, feed, folder } }: { row: Row }): ReactNode {
  return (
    <>
      {feed ? <FeedGlyph feed={feed} /> : folder ? <Twisty {...folder} /> : <Inbox />}
      <span className="grow clipped">{name}</span>{' '}
      {folder && !folder.isOpen && folder.failing > 0 && (
        <Glyph icon={TriangleAlert} label={`${folder.failing} failing`} className="bad" />
      )}
      {unread > 0 && <span className="count">{unread.toLocaleString('en')}</span>}
    </>
  )
})
